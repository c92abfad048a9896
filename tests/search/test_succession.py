"""A superseded fact ranks below its successor."""

from pathlib import Path

import pytest
from snapshots import once
from world import add, remove, replace

NOTE = "notes/deploys.md"
OLD, NEW, NEWEST = (f"Deploys go out on {day}s." for day in ("Thursday", "Friday", "Monday"))


@pytest.fixture
@once
def learned(world):
    said = world.say(f"Remember that {OLD}", conversation="first")
    world.say(f"Noted: {OLD}", role="assistant", conversation="first")
    world.run("reflect")
    world.apply(add(NOTE, f"- {OLD}", said))
    world.wait(days=2)


def correct(world, old, new):
    (record,) = world.apply(replace(NOTE, old, new, world.say(new)))
    assert record.status == "applied", record.verdict
    return record


def test_the_new_fact_leads_even_when_the_old_is_asked_for(world, learned, find):
    correct(world, OLD, NEW)
    for query in ("when do deploys go out", "thursday"):
        hits = find(query)
        assert [("Friday" in hit.text, hit.superseded) for hit in hits] == [(True, False)] * 2 + [(False, True)] * 3
    assert [hit.text for hit in find("thursday", 1, within="conversations")] == [NEW]


def test_the_same_word_elsewhere_stays_current(world, learned, find):
    others = {"The choir meets on Thursdays.": None, OLD: "another"}
    for text, project in others.items():
        world.say(text, project=project)
    world.apply(replace(NOTE, "Thursdays", "Fridays", world.say(NEW)))
    hits = find("thursday", within="conversations")
    assert {hit.text for hit in hits if not hit.superseded} == {NEW, *others}
    assert sum(hit.superseded for hit in hits) == 2


def test_a_successor_can_itself_be_superseded(world, learned, find):
    correct(world, OLD, NEW)
    correct(world, NEW, NEWEST)
    hits = find("thursday", within="conversations")
    assert [(hit.text, hit.superseded) for hit in hits[:2]] == [(NEWEST, False), (NEW, True)]


def test_a_successor_out_of_scope_is_not_brought_in(world, learned, find):
    before = world.now.date()
    world.wait(days=1)
    correct(world, OLD, NEW)
    assert {hit.superseded for hit in find("thursday", until=before, within="conversations")} == {True}


def test_a_removed_fact_is_superseded_by_the_words_that_removed_it(world, learned, find):
    said = world.say("Deploys no longer go out on Thursdays.")
    world.apply(remove(NOTE, OLD, said))
    first, *rest = find("deploys thursday", within="conversations")
    assert (first.message.id, first.superseded) == (said["message"], False) and all(hit.superseded for hit in rest)


def test_a_hand_edit_supersedes_too(world, learned, find):
    world.write(NOTE, world.read(NOTE).replace("Thursday", "Friday"))
    world.apply()
    hits = find("thursday")
    assert "Friday" in hits[0].text and next(hit for hit in hits if hit.text.startswith("Remember")).superseded


def test_an_undone_correction_supersedes_nothing_that_came_before(world, learned, find):
    world.undo(correct(world, OLD, NEW).id)
    assert not any(hit.superseded for hit in find("thursday"))


def test_adding_to_a_fact_leaves_it_true(world, learned, find):
    correct(world, OLD, "Deploys go out on Thursdays before noon.")
    assert not any(hit.superseded for hit in find("deploys"))


def test_a_messages_other_facts_stay_current(world, find):
    said = world.say(f"{OLD} The invoices are kept in the blue cabinet, under the stairs by the kitchen.")
    world.apply(add(NOTE, f"- {OLD}", said))
    correct(world, OLD, NEW)
    assert [hit.superseded for hit in find("invoices")] == [False]


def test_an_archived_note_is_below_the_live_one_but_an_old_day_is_not(world, find):
    world.write("archive/notes/old.md", f"{OLD}\n")
    world.write("notes/releases.md", f"{NEW} Ask Ana first, and write the changelog.\n")
    world.write("archive/journal/2025-01-02.md", "- Saw a zebra.\n")
    assert [(Path(hit.path).name, hit.superseded) for hit in find("deploys thursday")] == [
        ("releases.md", False),
        ("old.md", True),
    ]
    assert not find("zebra")[0].superseded


@pytest.mark.parametrize(
    "opening",
    [
        "# 1. Storage\n\n## Status\n\nSuperseded by [2. Tables](0002-tables.md)\n",
        "---\nstatus: superseded by ADR-0002\n---\n# Storage\n",
        "# Almacenamiento\n\n* Estado: sustituida por la 0002\n",
    ],
)
def test_a_superseded_decision_brings_the_one_that_replaced_it(project, find, opening):
    project("docs/adr/0001-storage.md", f"{opening}\n## Decision\n\nWe use MongoDB.\n")
    project("docs/adr/0002-tables.md", "# 2. Tables\n\n## Status\n\nSupersedes 1\n\n## Decision\n\nPostgres it is.\n")
    assert [(hit.text, hit.superseded) for hit in find("mongodb")] == [
        ("Postgres it is.", False),
        ("We use MongoDB.", True),
    ]
