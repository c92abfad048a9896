from world import add

from repaso.setup.doctor import examine

FACT = "The oven is called Brasa."


def test_what_is_saved_can_be_reached_from_what_is_loaded(world, notes):
    notes.folder.write("MEMORY.md", "".join(f"- Line {n}.\n" for n in range(200)))
    (record,) = world.apply(add(notes.path("oven"), FACT, world.say(FACT)))
    assert record.status == "rejected" and notes.read("oven") == "" and "load" in record.verdict


def test_no_index_line_is_written_for_a_note_that_was_refused(world, notes):
    said, link = world.say(FACT), notes.path("oven").removeprefix(f"{notes.folder.root}/")
    records = world.apply(
        add(notes.path("oven"), "It takes 9 trays.", said), add(notes.folder / "MEMORY.md", f"- [Oven]({link})", said)
    )
    assert [record.status for record in records] == ["rejected"] * 2


def test_an_index_line_that_leads_nowhere_is_reported(world, notes):
    world.apply()
    notes.folder.write("MEMORY.md", "- [Oven](oven.md) — its name\n")
    assert [f.level for f in examine() if "MEMORY.md:1 → " in f.text and "oven.md" in f.text] == ["problem"]
