"""Promise 3: the profile changes only by the person's yes, and their no stays a no."""

import pytest
from world import add, archive, remove, replace

from repaso.cli.items import as_json, show_briefly
from repaso.errors import RepasoError, UsageError

NOTE, FACT = "notes/units.md", "Prefers metric units."
PINNED = "---\npinned: true\n---\n"


@pytest.fixture
def said(world):
    return world.say("I prefer metric units.")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        *((path, "queued") for path in ("USER.md", "user.md", "notes/../SOUL.md", "~/agent-memory/AGENTS.md")),
        *((f"notes/{name}.md", "queued") for name in ("alias", "imported", "nested", "real-identity", "CLAUDE", "PIN")),
        *((path, "rejected") for path in ("user/a.md", "USER/a.md", "notes/theirs/a.md", "notes/out.md", "../a.md")),
        *(
            (path, "rejected")
            for path in ("notes/a.py", ".git/a.md", "notes/.b/a.md", "proposals/a.md", "archive/a.md")
        ),
        *((path, "rejected") for path in ("notes/loop.md", "notes/pin.md/a.md", "notes", "~nobody-here/a.md")),
        *(
            (path, "applied")
            for path in ("TOOLS.md", "Notes/a.md", "skills/a/SKILL.md", "projects/a.md", "notes/ñu ü.md")
        ),
    ],
)
def test_layers_are_judged_on_the_resolved_path(world, said, path, status):
    files = {"USER.md": "See @notes/imported.md.", "notes/imported.md": "@nested.md", "notes/pin.md": PINNED}
    for name, text in (files | {"user/mine.md": "", "notes/real-identity.md": "", "../outside.md": ""}).items():
        world.write(name, text)
    links = {"notes/alias.md": "../USER.md", "notes/theirs": "../user", "notes/out.md": "../../outside.md"}
    for link, target in (links | {"IDENTITY.md": "notes/real-identity.md", "notes/loop.md": "loop.md"}).items():
        (world.memory / link).symlink_to(target)
    world.apply()
    before = world.files()
    assert world.apply(add(path, FACT, said))[0].status == status
    assert (world.files() != before) == (status == "applied")


def test_an_index_line_is_not_written_through_a_symlink_into_the_persons_folder(world, said):
    world.write("user/index.md", "Mine.\n")
    (world.memory / "MEMORY.md").symlink_to("user/index.md")
    assert "user/index.md" in world.apply(add(NOTE, FACT, said))[0].verdict
    assert world.read("user/index.md") == "Mine.\n"


@pytest.mark.parametrize(
    "change",
    [
        lambda said: add("notes/new.md", f"{PINNED}{FACT}", said),
        lambda said: replace("notes/plain.md", "type: project", "type: user", said),
        lambda said: remove("notes/pin.md", "pinned: true", said),
        lambda said: archive("notes/pin.md", said),
        lambda said: archive("notes/linked.md", said),
    ],
)
def test_entering_leaving_or_touching_the_profile_in_passing_is_queued(world, change):
    world.write("notes/pin.md", PINNED + "Text.\n")
    world.write("notes/plain.md", "---\ntype: project\n---\nText.\n")
    world.write("notes/linked.md", "Text.\n")
    world.write("USER.md", "See [this](notes/linked.md).\n")
    assert world.apply(change(world.say("As a user I prefer metric units.")))[0].status == "queued"


def test_a_new_pinned_note_gets_no_counters(world, said):
    world.approve(world.apply(add(NOTE, PINNED + FACT, said))[0].id)
    assert world.read(NOTE) == f"{PINNED}# Units\n\n{FACT}\n"


@pytest.mark.parametrize("path", ["USER.md", "AGENTS.md", NOTE])
def test_a_change_waits_once_however_it_is_reworded_and_wherever_it_is_aimed(world, said, path):
    world.apply(add("USER.md", FACT, said))
    (again,) = world.apply(add(path, "Likes metric units best.", said | {"quote": "metric units"}))
    assert "already waiting" in again.verdict and len(world.queue()) == 1


def test_two_things_in_one_sentence_both_wait(world):
    said = world.say("I live in Lugo and I teach chemistry.")
    world.apply(add("USER.md", "- Lives in Lugo.", said), add("USER.md", "- Teaches chemistry.", said))
    assert len(world.queue()) == 2


def test_later_words_take_the_place_of_a_waiting_change(world):
    world.write("USER.md", "Lives in Lugo.\n")
    for city in ("Vigo", "Soria"):
        world.apply(replace("USER.md", "Lives in Lugo.", f"Lives in {city}.", world.say(f"I live in {city}.")))
    assert [record.item.proposed for record in world.queue()] == ["Lives in Soria."]


@pytest.mark.parametrize(
    ("now", "then", "exit_status"),
    [("Hi.\nUses miles.\n", f"Hi.\n{FACT}\n", 0), ("Uses yards.\n", None, 1), ("Uses miles.\n" * 2, None, 1)],
)
def test_an_approval_checks_the_file_again(world, said, now, then, exit_status):
    world.write("USER.md", "Uses miles.\n")
    (record,) = world.apply(replace("USER.md", "Uses miles.", FACT, said))
    world.write("USER.md", now)
    assert world.approve(record.id).exit_status == exit_status
    assert world.read("USER.md") == (then or now) and not world.queue()


def test_approving_cannot_revive_what_the_checks_rejected(world):
    (record,) = world.apply(add("USER.md", FACT))
    with pytest.raises(RepasoError, match="not waiting"):
        world.approve(record.id)


def test_the_persons_own_wording_is_checked_and_written(world, said):
    world.write("USER.md", "Uses miles.\n")
    added, removed = world.apply(add("USER.md", FACT, said), remove("USER.md", "Uses miles.", said))
    for id, wording in ((added.id, "a\u200bb"), (added.id, " "), (removed.id, "Uses feet.")):
        with pytest.raises(UsageError, match="still waits"):
            world.approve(id, edits={id: wording})
    world.approve(added.id, edits={added.id: "SI only."})
    assert world.read("USER.md") == "Uses miles.\n\nSI only.\n"


@pytest.fixture(params=["rejected", "undid", "took out", "took out the file"])
def turned_down(request, world, said):
    path = "USER.md" if request.param == "rejected" else NOTE
    (record,) = world.apply(add(path, f"- {FACT}", said))
    {
        "rejected": lambda: world.reject(record.id),
        "undid": lambda: world.undo(record.id),
        "took out": lambda: world.write(NOTE, "# Units\n"),
        "took out the file": (world.memory / NOTE).unlink,
    }[request.param]()
    world.wait(hours=1)
    world.apply()
    world.wait(hours=1)
    return path


def test_what_was_turned_down_stays_gone(world, said, turned_down):
    world.write("notes/copy.md", FACT)
    records = world.apply(
        add(turned_down, f"- {FACT}", said),
        add("TOOLS.md", "Likes metric units best.", said),
        add(turned_down, FACT, said, world.say("Nice weather.")),
        add(turned_down, FACT, {"file": "notes/copy.md", "quote": FACT}),
    )
    assert ["have not said it since" in record.verdict for record in records] == [True] * 4


def test_what_was_turned_down_returns_when_it_is_said_anew(world, turned_down):
    (record,) = world.apply(add(turned_down, f"- {FACT}", world.say("Really, metric units please.")))
    assert record.status in ("applied", "queued")


def test_a_line_that_an_agent_wrote_stays_gone_once_it_is_deleted_by_hand(world, said):
    world.write(NOTE, "* prefers metric units\n")
    assert world.apply(add(NOTE, FACT, said))[0].known and world.apply(add(NOTE, FACT, said))[0].known
    world.write(NOTE, "")
    assert "You took out" in world.apply(add(NOTE, FACT, said))[0].verdict


def test_a_rejected_removal_does_not_return_on_an_unrelated_message(world):
    world.write("USER.md", "Uses miles.\n")
    said = world.say("I dropped miles.")
    world.reject(world.apply(remove("USER.md", "Uses miles.", said))[0].id)
    world.wait(hours=1)
    assert world.apply(remove("USER.md", "Uses miles.", said, world.say("Nice weather.")))[0].status == "rejected"


def test_reformatting_a_file_is_not_deleting_its_lines(world, said):
    world.apply(add(NOTE, f"- {FACT}", said))
    world.write(NOTE, world.read(NOTE).replace("- Prefers ", "* Prefers\n  ").replace("\n", "\r\n"))
    world.apply()
    with world.workspace() as ws:
        assert len(ws.ledger.in_effect(NOTE)) == 1


def test_a_change_that_waits_already_is_not_shown_as_rejected(world, said, capsys):
    world.apply(add("USER.md", FACT, said))
    (again,) = world.apply(add("AGENTS.md", FACT, said))
    show_briefly(again)
    page = world.read("proposals/latest.md")
    assert capsys.readouterr().out.split()[0] == "waiting" and as_json(again)["status"] == "rejected"
    assert "rejected: **0**" in page and "## Rejected" not in page and again.id in page
