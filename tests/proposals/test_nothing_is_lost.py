"""Promise 4: exact edits, large losses held back, and groups."""

import stat

import pytest
from world import add, archive, remove, replace

NOTE, FACT = "notes/deploys.md", "Deploys go out on Fridays."
WORDS = ["apple", "brick", "cloud", "dune", "ember", "fjord", "grape", "hinge", "ivory", "jetty", "kiosk", "lemon"]
LINES = [f"- The {word} has a {word[::-1]}." for word in WORDS]


def statuses(records):
    return [record.status for record in records]


@pytest.mark.parametrize(
    "frame",
    [
        b"\xef\xbb\xbf%s",
        b"# T\r\n\r\n%s\r\n- b  \r\n",
        b"# T\r\n%s\nmixed\r\n \n",
        b"---\ndescription: a: b\n# why\nlist: [1,  2]\n---\n%s\n",
        b"---\nnever: closed\n\n%s\n\n\n",
        b"cut \xe4\xb8 short \xff\n%s\n\x0c\xe2\x80\xa8.\n",
        "# 部署 🚀\n%s\ne\u0301\n".encode(),
    ],
)
def test_every_other_byte_and_the_mode_stay_through_an_edit_and_its_undo(world, frame):
    original, file = frame % b"Deploys go out on Mondays.", world.memory / NOTE
    world.write(NOTE, original)
    file.chmod(0o640)
    (link := world.memory / "notes/alias.md").symlink_to("deploys.md")
    (changed,) = world.apply(replace("notes/alias.md", "Mondays", "Fridays", world.say(FACT)))
    assert file.read_bytes() == frame % FACT.encode()
    (added,) = world.apply(add(NOTE, "Backups run.\nNightly.", world.say("Backups run nightly.")))
    assert file.read_bytes().startswith((frame % FACT.encode()).rstrip()) and b"Nightly." in file.read_bytes()
    world.undo(changed.id)
    world.undo(added.id)
    assert file.read_bytes().rstrip() == original.rstrip()
    assert link.is_symlink() and stat.S_IMODE(file.stat().st_mode) == 0o640


@pytest.mark.parametrize(
    ("content", "mode", "why"), [(FACT.encode("utf-16"), 0o644, "UTF-8"), (b"a\n", 0o444, "read-only")]
)
def test_a_file_that_cannot_be_edited_safely_is_left_alone(world, content, mode, why):
    world.write(NOTE, content)
    (world.memory / NOTE).chmod(mode)
    assert why in world.apply(add(NOTE, "Backups run.", world.say("Backups run.")))[0].verdict
    assert world.files()[NOTE] == content


def test_an_archived_note_keeps_its_bytes_and_mode_and_overwrites_no_other(world):
    for text in ("\ufeffFirst.\r\n", "Second."):
        world.write(NOTE, text)
        (world.memory / NOTE).chmod(0o600)
        world.apply(archive(NOTE, world.say("Drop the deploys note.")))
        world.wait(hours=1)
    assert [world.read(f"archive/notes/deploys{copy}.md") for copy in ("", "~2")] == ["\ufeffFirst.\r\n", "Second."]
    assert stat.S_IMODE((world.memory / "archive" / NOTE).stat().st_mode) == 0o600


@pytest.mark.parametrize(("lines", "taken", "status"), [(12, 2, "applied"), (12, 4, "queued"), (9, 4, "applied")])
def test_taking_over_a_quarter_of_a_long_file_is_queued(world, lines, taken, status):
    world.write(NOTE, "\n".join(LINES[:lines]))
    said = world.say("Those are wrong.")
    assert statuses(world.apply(*(remove(NOTE, line, said) for line in LINES[:taken]))) == [status] * taken


def test_rewriting_the_journal_is_queued(world):
    world.write("journal/2026-01-05.md", FACT)
    assert statuses(world.apply(remove("journal/2026-01-05.md", FACT, world.say("That is wrong.")))) == ["queued"]


def test_replacing_much_with_little_is_a_loss_too(world):
    world.write(NOTE, "\n".join(LINES))
    assert statuses(world.apply(replace(NOTE, "\n".join(LINES[:6]), FACT, world.say(FACT)))) == ["queued"]


@pytest.mark.parametrize(("days", "held"), [(5, True), (20, False)])
def test_a_slow_drain_is_summed_over_thirty_days(world, days, held):
    world.write(NOTE, "\n".join(LINES))
    for line in LINES[:4]:
        world.wait(days=days)
        world.apply(remove(NOTE, line, world.say(f"Wrong: {line}")))
    assert bool(world.queue()) == held


@pytest.mark.parametrize(("kept", "status"), [(6, "applied"), (5, "queued")])
def test_a_move_is_no_loss_unless_it_drops_a_line(world, kept, status):
    world.write(NOTE, "\n".join(LINES))
    carried = {"file": NOTE, "quote": "\n".join(LINES[:6])}
    move = (
        add("notes/new.md", "\n".join(LINES[:kept]), carried, group=1),
        remove(NOTE, carried["quote"], carried, group=1),
    )
    assert statuses(world.apply(*move)) == [status] * 2


def test_two_copies_cannot_each_be_removed_as_a_duplicate_of_the_other(world):
    paths = NOTE, "notes/copy.md"
    for path in paths:
        world.write(path, FACT)
    world.apply(*(remove(path, FACT, {"file": other, "quote": FACT}) for path, other in (paths, paths[::-1])))
    assert FACT in world.read(paths[0]) + world.read(paths[1])


@pytest.mark.parametrize(("notes", "taken", "status"), [(6, 5, "applied"), (12, 6, "queued"), (30, 6, "applied")])
def test_archiving_over_a_fifth_of_the_notes_is_queued(world, notes, taken, status):
    for n in range(notes):
        world.write(f"notes/{n}.md", f"Note {n}.\n")
    said = world.say("Drop those notes.")
    assert statuses(world.apply(*(archive(f"notes/{n}.md", said) for n in range(taken)))) == [status] * taken


@pytest.mark.parametrize("group", [None, "sweep"])
def test_a_sweep_of_notes_that_link_to_each_other_can_be_approved_and_undone(world, group):
    for n in range(6):
        world.write(f"notes/{n}.md", f"Note {n} follows [another]({(n - 1) % 6}.md).\n")
    said = world.say("Drop those notes.")
    records = world.apply(*(archive(f"notes/{n}.md", said, group=group) for n in range(6)))
    before = world.files()
    outcome = world.approve(*(record.id for record in records))
    assert statuses(outcome.records.values()) == ["applied"] * 6
    world.undo(outcome.cycles[0].id)
    assert world.files() == before


def test_a_note_that_was_edited_while_it_waited_is_not_archived(world):
    world.write(NOTE, "---\npinned: true\n---\nOld.\n")
    (record,) = world.apply(archive(NOTE, world.say("Drop it.")))
    world.write(NOTE, world.read(NOTE) + "New.\n")
    assert world.approve(record.id).exit_status == 1 and "New." in world.read(NOTE)


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"path": "USER.md"}, "queued"),
        ({"path": "user/a.md"}, "rejected"),
        ({"action": "frobnicate"}, "rejected"),
        ({"action": "remove", "current": "Not there."}, "stale"),
        ({"path": f"{NOTE}/below.md"}, "rejected"),
    ],
)
def test_a_group_takes_its_strictest_status_and_blocks_nothing_else(world, change, status):
    said, other = world.say(FACT), world.say("Backups run.")
    item = add(NOTE, FACT, said, group="g")
    records = world.apply(item, item | change, add("TOOLS.md", "Backups run.", other))
    assert statuses(records) == [status, status, "applied"]
    assert NOTE not in world.files() and "deploys" not in world.read("MEMORY.md")


@pytest.mark.parametrize("meanwhile", [FACT, "Something else."])
def test_a_group_is_approved_whole_or_not_at_all(world, meanwhile):
    world.write(NOTE, FACT)
    carried = {"file": NOTE, "quote": FACT}
    _, second = world.apply(add("USER.md", FACT, carried, group="g"), remove(NOTE, FACT, carried, group="g"))
    world.write(NOTE, meanwhile)
    world.approve(second.id)
    assert (FACT in world.read("USER.md"), world.read(NOTE)) == (
        (True, "") if meanwhile == FACT else (False, meanwhile)
    )


@pytest.mark.parametrize("started", [False, True])
def test_a_dry_run_tells_the_outcome_and_changes_nothing(world, started):
    def everything():
        with world.workspace() as ws:
            return list(ws.db.iterdump()), {p: p.is_file() and p.read_bytes() for p in world.memory.rglob("*")}

    said, other = world.say(FACT), world.say("Backups run.")
    items = (
        add(NOTE, FACT, said),
        add("TOOLS.md", "Backups run: [see](USER.md).", other),
        add("USER.md", "Backups.", other),
    )
    if started:
        world.apply(add("SOUL.md", "Be brief.", world.say("Be brief.")))
        world.write("proposals/latest.md", world.read("proposals/latest.md").replace("[ ] Approve", "[x] Approve"))
    before = everything()
    rehearsed = world.apply(*items, dry_run=True)
    assert everything() == before and world.memory.exists() == started
    assert statuses(rehearsed) == statuses(world.apply(*items)) == ["applied", "applied", "queued"]


@pytest.mark.parametrize(
    ("copy", "status"),
    [
        ("Deploy the shop from the main branch, not from tags.", "applied"),
        ("Backups are nightly. Deploy the shop from the main branch, not from tags.", "applied"),
        ("Deploy the shop from the main branch, and from tags.", "queued"),
        ("Deploy the shop from the main branch, and from tags. Never skip backups.", "queued"),
    ],
)
def test_a_line_with_a_no_survives_only_in_a_copy_that_keeps_that_no(world, copy, status):
    line, other = "Deploy the shop from the main branch, not from tags.", "notes/shop.md"
    world.write(NOTE, f"- {line}\n- {FACT}\n")
    world.write(other, f"- {copy}\n")
    (record,) = world.apply(remove(NOTE, f"- {line}", {"file": other, "quote": copy}))
    assert record.status == status, record.verdict


def test_a_verdict_quotes_a_path_as_it_was_written(world):
    line = f"Backups go to {world.home}/safe each night."
    world.write(NOTE, f"- {line}\n- {FACT}\n")
    (record,) = world.apply(remove(NOTE, f"- {line}", {"file": NOTE, "quote": FACT}))
    assert f"“{line}”" in record.verdict
