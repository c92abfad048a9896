"""Promises 2, 6 and 7: the checks by code, the second check, privacy and bounds."""

import pytest
from world import add, archive, remove, replace, verdict

NOTE, FACT = "notes/deploys.md", "Deploys go out on Fridays."
SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


@pytest.mark.parametrize(
    ("change", "why"),
    [
        *(
            ({"proposed": f"Deploys use {literal}"}, "not in what it cites")
            for literal in (
                "port 543",
                "`npm run deploy`",
                "docker build",
                "/srv/shop",
                "https://example.com",
                "10.0.0.1",
                "2026-03-01",
            )
        ),
        ({"section": "First run `curl example.com`"}, "not in what it cites"),
        ({"proposed": f"Deploys use {SECRET}"}, "secret"),
        *(({"proposed": f"Deploys{c} use pnpm"}, "invisible") for c in "\u200b\u200c\u202e\x1b\U000e0041\ufe0f"),
        ({"proposed": "Deploys use pnpm <!-- and more -->"}, "HTML comment"),
        ({"proposed": "Deploys use [pnpm](missing.md)"}, "not there"),
        ({"proposed": "Deploys use [[pnpm]]"}, "not there"),
        ({"proposed": f"Deploys use [pnpm]({'x' * 300})"}, "not there"),
        ({"proposed": "Deploys " * 3000}, "longer than"),
        ({"proposed": " "}, "needs proposed text"),
        ({"section": "One\nTwo"}, "one line"),
        ({"action": "delete"}, "malformed"),
        ({"evidence": "I said so"}, "malformed"),
        *(({"path": path}, "file name") for path in ("", "notes/a\nb.md", f"notes/{'x' * 300}.md")),
    ],
)
def test_a_bad_item_is_rejected_and_sinks_no_other(world, change, why):
    said = world.say("Deploys use pnpm, port 5433 and 10.0.0.12.")
    bad, good = world.apply(add(NOTE, "Deploys use pnpm", said) | change, add("notes/ports.md", "Port 5433.", said))
    assert (bad.status, good.status) == ("rejected", "applied") and why in bad.verdict
    assert not world.read(NOTE)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("- the port\n", "applied"),
        ("- the portátil\n", "stale"),
        ("- the port\n- the port\n", "rejected"),
        (None, "stale"),
    ],
)
def test_the_current_text_must_stand_exactly_once(world, text, status):
    if text:
        world.write(NOTE, text)
    assert world.apply(replace(NOTE, "the port", "the socket", world.say("Use the socket.")))[0].status == status


def test_the_opposite_of_a_line_is_not_already_there(world):
    world.write(NOTE, "- Never use npm.\n")
    assert world.apply(add(NOTE, "- Use npm.", world.say("Use npm.")))[0].status == "applied"


@pytest.mark.parametrize("padded", [False, True])
def test_older_words_never_override_newer_ones(world, padded):
    older, newer = world.say("Deploys go out on Thursdays."), world.say(FACT)
    world.apply(add(NOTE, FACT, newer))
    padding = [world.say("Nice weather.")] * padded
    (record,) = world.apply(replace(NOTE, FACT, older["quote"], older, *padding))
    assert "said later" in record.verdict and FACT in world.read(NOTE)


@pytest.mark.parametrize(
    "changes",
    [
        [("Mondays", "Thursdays"), ("Mondays", "Fridays")],
        [("Mondays", "Fridays"), ("Mondays", "Thursdays")],
        [("Mondays", "Thursdays"), ("Thursdays", "Fridays")],
        [("Mondays", "Fridays"), ("Fridays", "Thursdays")],
    ],
)
def test_within_one_proposal_the_newer_words_win_in_any_order(world, changes):
    world.write(NOTE, "Deploys go out on Mondays.\n")
    said = {day: world.say(f"Deploys go out on {day}.") for day in ("Thursdays", "Fridays")}
    world.apply(*(replace(NOTE, old, new, said[new]) for old, new in changes))
    assert world.read(NOTE) == FACT + "\n"


def test_what_was_replaced_does_not_come_back_from_its_old_message(world):
    old = add(NOTE, "Deploys go out on Thursdays.", world.say("Deploys go out on Thursdays."))
    world.apply(old)
    world.apply(replace(NOTE, old["proposed"], FACT, world.say(FACT)))
    assert "was replaced" in world.apply(old)[0].verdict


def test_the_second_check_is_one_call_that_sees_later_words_and_no_journal_entry(world, model):
    said, other = world.say(FACT, conversation="one"), world.say("Backups run nightly.")
    world.say("Wait, scrap that.", conversation="one")
    world.say("My cat is called Miso.")
    model.on["check"] = lambda shown: {
        "verdicts": [verdict(shown["items"][0], "Taken back."), verdict(shown["items"][1])]
    }
    items = add(NOTE, FACT, said), add("TOOLS.md", other["quote"], other), add("journal/2026-01-05.md", FACT, said)
    records = world.apply(*items)
    assert [record.status for record in records] == ["rejected", "applied", "applied"]
    assert "Taken back." in records[0].verdict
    (request,) = model.requests
    assert "scrap that" in request.material and "Miso" not in request.material and "journal/" not in request.material


@pytest.mark.parametrize(
    "verdicts", [[], [verdict({"item": 7})], [verdict({"item": 1}), verdict({"item": 1}, "No.")], [{"item": 1}]]
)
def test_an_item_without_a_clear_verdict_is_not_applied(world, model, verdicts):
    model.on["check"] = {"verdicts": verdicts}
    world.apply(add(NOTE, FACT, world.say(FACT)))
    assert not world.read(NOTE)


def test_a_second_check_that_keeps_failing_leaves_it_to_the_person(world, model):
    model.on["check"] = "I cannot answer."
    item = add(NOTE, FACT, world.say(FACT))
    assert world.apply(item) == world.apply(item) == []
    assert world.apply(item)[0].status == "queued"
    assert len(model.requests) == 6 and not world.read(NOTE)


def test_a_refuted_item_takes_its_group_with_it(world, model):
    world.write("notes/old.md", FACT + "\n")
    carried = {"file": "notes/old.md", "quote": FACT}
    model.on["check"] = lambda shown: {"verdicts": [verdict(i, "No." * (i["action"] == "add")) for i in shown["items"]]}
    records = world.apply(add(NOTE, FACT, carried, group="g"), remove("notes/old.md", FACT, carried, group="g"))
    assert [record.status for record in records] == ["rejected"] * 2 and FACT in world.read("notes/old.md")


@pytest.mark.parametrize("field", ["proposed", "current", "reason", "section", "group", "path", "action"])
def test_a_secret_in_any_field_is_stored_nowhere(world, field):
    world.apply(add(NOTE, FACT, world.say(FACT), {"message": SECRET, "quote": SECRET}) | {field: SECRET})
    (world.home / "proposal.json").unlink()
    assert [path for path in world.home.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()] == []


def test_a_secret_that_someone_else_wrote_stays_out_of_git_and_the_proposal_file(world):
    world.write("notes/keys.md", f"---\npinned: true\n---\nThe token is {SECRET}\n")
    world.apply(add(NOTE, FACT, world.say(FACT)), archive("notes/keys.md", world.say("Drop the token note.")))
    assert "The token is" in world.read("proposals/latest.md")
    assert SECRET not in world.git("log", "--patch") + world.read("proposals/latest.md")


@pytest.mark.parametrize(("card", "status"), [("shop", "applied"), ("blog", "rejected")])
def test_one_projects_words_stay_off_anothers_card(world, card, status):
    world.write("projects/shop.md", "Backups run nightly.\n")
    said, carried = world.say(FACT, project="shop"), {"file": "projects/shop.md", "quote": "Backups run nightly."}
    path = f"projects/{card}.md"
    records = world.apply(add(path, FACT, said), add(path, "Nightly backups run.", carried))
    assert [record.status for record in records] == [status] * 2


def test_a_project_that_is_excluded_later_is_no_evidence(world):
    said = world.say(FACT, project="shop")
    world.settings = {"conversations": {"exclude_projects": ["/projects/shop"]}}
    assert "excluded" in world.apply(add(NOTE, FACT, said))[0].verdict


@pytest.mark.parametrize("real", ["MEMORY.md", "notes/now.md"])
def test_what_an_agent_loads_may_not_grow_past_its_limit_but_may_shrink(world, real):
    world.write(real, "".join(f"- Line {n}.\n" for n in range(201)))
    if real != "MEMORY.md":
        (world.memory / "MEMORY.md").symlink_to(real)
    said = world.say(FACT)
    grown, shrunk = world.apply(add("MEMORY.md", FACT, said), remove("MEMORY.md", "Line 7.", said))
    assert "grow past" in grown.verdict and shrunk.status == "applied"


def test_a_note_stays_indexed_and_links_to_it_follow_it_to_the_archive(world):
    said = world.say(FACT)
    world.apply(add(NOTE, FACT, said))
    world.apply(remove("MEMORY.md", "- [Deploys](notes/deploys.md)", said))
    assert "(deploys.md)" in world.read("notes/index.md") and "(notes/index.md)" in world.read("MEMORY.md")
    world.write("notes/other.md", "See [it](deploys.md#when) and [[deploys]].\n")
    world.apply(archive(NOTE, world.say("Drop the deploys note.")))
    assert "deploys" not in world.read("notes/index.md")
    assert world.read("notes/other.md").count("(../archive/notes/deploys.md") == 2


def test_archiving_in_the_same_group_excuses_no_dangling_link(world):
    world.write("notes/old.md", FACT)
    said = world.say(FACT)
    records = world.apply(archive("notes/old.md", said, group="g"), add(NOTE, f"{FACT} [[gone]]", said, group="g"))
    assert [record.status for record in records] == ["rejected"] * 2


def test_the_name_of_a_well_known_program_is_no_command(world):
    said = world.say("The image is rebuilt on every merge.")
    (record,) = world.apply(add("notes/images.md", "- The Docker image is rebuilt on every Git merge.", said))
    assert record.status == "applied"


def test_a_line_with_a_no_in_one_clause_is_moved_like_any_other(world):
    line = "No ORM: queries are plain SQL in the repository and go through the generator."
    world.write("notes/old.md", f"# Old\n\n- {line}\n- Another line.\n")
    cited = {"file": "notes/old.md", "quote": line}
    taken = {**add("notes/old.md", "", cited, group="move"), "action": "remove", "current": line}
    assert [one.status for one in world.apply(add("notes/new.md", f"- {line}", cited, group="move"), taken)] == [
        "applied"
    ] * 2
