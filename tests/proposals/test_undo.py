"""Promise 4: every item and every cycle can be undone, unless a later edit overlaps it."""

import pytest
from world import add, archive, remove, replace

from repaso.errors import RepasoError, UsageError

NOTE, FACT = "notes/deploys.md", "Deploys go out on Fridays."
TEXT = "# Deploys\n\n- First.\n- Deploys go out on Mondays.\n- Last.\n"
CHANGES = {
    "add": lambda said: add(NOTE, f"- {FACT}", said),
    "section": lambda said: add(NOTE, f"- {FACT}", said, section="When"),
    "create": lambda said: add("notes/new.md", f"- {FACT}", said),
    "replace": lambda said: replace(NOTE, "Mondays", "Fridays", said),
    "remove": lambda said: remove(NOTE, "Deploys go out on Mondays.", said),
    "archive": lambda said: archive(NOTE, said),
}


@pytest.fixture
def make(world):
    world.write(NOTE, TEXT)
    world.write("MEMORY.md", "# Memory\n\n## Notes\n\n- [Deploys](notes/deploys.md) — when\n")
    said = world.say(FACT)
    world.apply()
    return lambda change: world.apply(CHANGES[change](said))[0]


@pytest.mark.parametrize("change", CHANGES)
def test_undo_restores_every_byte_and_can_itself_be_undone(world, make, change):
    before, record, after = world.files(), make(change), world.files()
    target = record.id
    for expected in (before, after, before):
        target = world.undo(target).cycles[0].id
        assert world.files() == expected and world.git("status", "--porcelain") == ""


@pytest.mark.parametrize("change", ["add", "section", "replace", "remove"])
@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("Last.", "Last, edited."),
        lambda text: "Mine.\n" + text,
        lambda text: text.replace("\n", "\r\n"),
    ],
)
def test_undo_keeps_later_edits(world, make, change, edit):
    record = make(change)
    world.write(NOTE, edit(world.read(NOTE)))
    world.undo(record.cycle)
    assert world.read(NOTE) == edit(TEXT)


@pytest.mark.parametrize(
    ("change", "path", "edit"),
    [
        ("replace", NOTE, lambda text: text.replace("Fridays", "Fridays at noon")),
        ("add", NOTE, lambda text: text.replace("Fridays", "Sundays")),
        ("remove", NOTE, lambda text: "All new.\n"),
        ("archive", NOTE, lambda text: "A new note of that name.\n"),
        ("archive", f"archive/{NOTE}", lambda text: text + "More.\n"),
        ("archive", f"archive/{NOTE}", lambda text: "---\ntags: [mine]\n---\n" + text),
    ],
)
def test_undo_changes_nothing_when_a_later_edit_overlaps(world, make, change, path, edit):
    record = make(change)
    world.write(path, edit(world.read(path)))
    before = world.files()
    with pytest.raises(RepasoError, match="nothing was changed") as refusal:
        world.undo(record.id)
    assert refusal.value.exit_status == 1 and world.files() == before


@pytest.mark.parametrize(
    ("old", "mine"), [("# New\n", "# My title\n"), ("---\n# ", "tags: [a]\n---\n# "), ("# New\n", "# New\nMine.\n")]
)
def test_a_new_note_outlives_its_undo_if_the_person_has_written_in_it(world, make, old, mine):
    record = make("create")
    world.write(record.path, world.read(record.path).replace(old, mine))
    world.undo(record.id)
    assert mine in world.read(record.path) and FACT not in world.read(record.path)
    assert "(notes/new.md)" in world.read("MEMORY.md")


def test_a_line_that_the_person_has_put_back_is_not_doubled(world, make):
    record = make("remove")
    world.write(NOTE, TEXT + "- Mine.\n")
    world.undo(record.id)
    assert world.read(NOTE) == TEXT + "- Mine.\n"


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_items_of_one_cycle_are_undone_one_by_one_in_any_order(world, order):
    texts = FACT, "Backups run nightly."
    records = world.apply(*(add(NOTE, f"- {text}", world.say(text)) for text in texts))
    world.undo(records[order[0]].id)
    assert [text in world.read(NOTE) for text in texts] == [n == order[1] for n in range(2)]
    assert NOTE in world.read("MEMORY.md")
    world.undo(records[0].cycle)
    assert NOTE not in world.files() and NOTE not in world.read("MEMORY.md")


def test_a_cycle_is_undone_whole_or_not_at_all(world, make):
    said = world.say(FACT)
    first, _ = world.apply(CHANGES["replace"](said), CHANGES["create"](said))
    world.write(NOTE, TEXT.replace("Mondays", "Sundays"))
    with pytest.raises(RepasoError, match="not undone"):
        world.undo(first.cycle)
    assert FACT in world.read("notes/new.md")


def test_undoing_one_item_undoes_its_group(world, make):
    before, carried = world.files(), {"file": NOTE, "quote": "Deploys go out on Mondays."}
    move = add("TOOLS.md", carried["quote"], carried, group="g"), remove(NOTE, carried["quote"], carried, group="g")
    world.undo(world.apply(*move)[0].id)
    assert world.files() == before


def test_what_cannot_be_undone_says_why(world, make):
    undone, (queued,) = make("add"), world.apply(add("USER.md", "Be brief.", world.say("Be brief.")))
    world.undo(undone.id)
    for id, why in ((undone.id, "it is undone"), (undone.cycle, "undone already"), (queued.id, "repaso reject")):
        with pytest.raises(RepasoError, match=why):
            world.undo(id)
    with pytest.raises(UsageError, match="Nothing has the id"):
        world.undo("nonsense")


@pytest.mark.parametrize("which", [0, 1])
def test_a_cycle_is_undone_to_the_byte_after_one_of_its_items_was_undone_and_brought_back(world, which):
    world.write(NOTE, TEXT)
    world.apply()
    before, facts = world.files(), ("Lunch is at noon.", "Backups run nightly.", "Toner is upstairs.")
    records = world.apply(*(add("notes/new.md", f"- {fact}", world.say(fact), section="Office") for fact in facts))
    world.undo(world.undo(records[which].id).cycles[-1].id)
    world.undo(records[0].cycle)
    assert world.files() == before


@pytest.mark.parametrize(("earlier", "kept"), [(["- Lunch is at noon."], "- # of desks"), ([], "## Desks")])
def test_an_undo_leaves_a_note_whose_other_line_looks_like_a_heading(world, earlier, kept):
    lines = [*earlier, kept, "- Toner is upstairs."]
    records = [world.apply(add("notes/new.md", line, world.say(line)))[0] for line in lines]
    for record in records:
        if record.item.proposed != kept:
            world.undo(record.id)
    assert world.read("notes/new.md").rstrip().endswith(f"\n{kept}")
