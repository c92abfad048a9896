"""The index keeps itself up to date, and is never in the way."""

import sqlite3
import stat
from contextlib import closing

import pytest

from repaso.search import indexing, storage
from repaso.search.storage import drop_index, index_file


@pytest.fixture
def index(home):
    return index_file(home / ".local/share/repaso")


@pytest.mark.parametrize("settling", [0, 2])
def test_a_hand_edit_shows_at_the_next_search(monkeypatch, world, texts, settling):
    monkeypatch.setattr("repaso.memory.signatures.SETTLING_SECONDS", settling)
    world.write("notes/zoo.md", "A zebra.\n")
    assert texts("zebra") == ["A zebra."]
    world.write("notes/zoo.md", "A tiger.\n")
    assert (texts("zebra"), texts("tiger")) == ([], ["A tiger."])
    (world.memory / "notes/zoo.md").unlink()
    assert texts("tiger") == []


def test_new_messages_are_indexed_in_batches_and_once(monkeypatch, hear, texts):
    monkeypatch.setattr(indexing, "BATCH_CHARACTERS", 10)
    hear("Zebra 1.", "Zebra 2.", "Zebra 3.")
    assert len(texts("zebra")) == 3
    hear("Zebra 4.")
    assert texts("zebra") == ["Zebra 4.", "Zebra 3.", "Zebra 2.", "Zebra 1."]


def test_a_search_does_not_wait_for_a_run_nor_see_what_it_has_not_committed(hear, db, find, texts):
    hear("A zebra.", project="/projects/new")
    db.execute("BEGIN IMMEDIATE")
    db.execute("UPDATE messages SET text = 'A tiger.'")
    assert texts("zebra") == ["A zebra."] and not find.warnings


def test_a_search_makes_do_while_another_writes_the_index(monkeypatch, hear, index, find, texts):
    monkeypatch.setattr(storage, "WAIT_SECONDS", 0)
    hear("Zebra 1.")
    texts("zebra")
    hear("Zebra 2.")
    with closing(sqlite3.connect(index)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert texts("zebra") == ["Zebra 1."] and "may be missing" in find.warnings[0]
    assert len(texts("zebra")) == 2


@pytest.mark.parametrize("kept", [0, 8192])
def test_a_damaged_index_is_made_anew(hear, index, texts, kept):
    hear("A zebra.")
    texts("zebra")
    index.write_bytes(index.read_bytes()[:kept] + b"junk" * 10_000)
    assert texts("zebra") == ["A zebra."]
    assert stat.S_IMODE(index.stat().st_mode) == 0o600


def test_the_index_follows_an_archive_that_was_put_back(hear, db, texts):
    hear("A zebra.")
    texts("zebra")
    db.executescript("DELETE FROM messages; DELETE FROM sqlite_sequence")
    hear("A tiger.")
    assert (texts("zebra"), texts("tiger")) == ([], ["A tiger."])


def test_dropping_the_index_leaves_no_word_of_a_deleted_file(world, index, texts):
    world.write("notes/zoo.md", "A zebra.\n")
    texts("zebra")
    (world.memory / "notes/zoo.md").unlink()
    drop_index(index.parent)
    assert not any(b"zebra" in file.read_bytes() for file in index.parent.iterdir() if file.is_file())
