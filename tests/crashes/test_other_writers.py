"""Whoever else writes at the same moment, nothing of theirs is lost."""

import sys
import time
from types import SimpleNamespace

import pytest
from crashes import mishaps
from crashes.processes import Child
from world import replace

from repaso.files import write_atomically
from repaso.memory import swapping

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, the last look is ahead of the write")


@on_linux
def test_an_agent_writes_the_same_note_at_the_last_instant(desk):
    for way, note in zip(mishaps.WAYS, ("Porto", "Spare", "Kyoto"), strict=True):
        mishaps.write_at(desk, desk.steps.index(f"swap vault/places/{note}.md"), way)


@on_linux
def test_a_note_that_is_emptied_on_its_way_to_being_saved_is_waited_for(world, monkeypatch):
    world.write("notes/kiln.md", text := "It is fired on Mondays.\n")
    said = world.say("The kiln is fired on Sundays.")
    world.apply()
    monkeypatch.setattr(swapping, "SAVING_SECONDS", 600)
    with (world.memory / "notes/kiln.md").open("w") as saving:
        clock = SimpleNamespace(time=time.time, sleep=lambda _: (saving.write(text), saving.close()))
        monkeypatch.setattr(swapping, "time", clock)
        assert world.apply(replace("notes/kiln.md", "Mondays", "Sundays", said))[0].status == "applied"


@pytest.fixture
def saves(monkeypatch, home):
    """What is put in it is saved as the note, one text just ahead of each of repaso's renames."""
    texts, real = [], swapping._rename

    def rename(*arguments):
        if texts:
            (home / "new").write_text(texts.pop(0))
            (home / "new").replace(home / "note.md")
        return real(*arguments)

    monkeypatch.setattr(swapping, "_rename", rename)
    return texts


CHANGES = pytest.mark.parametrize(("before", "after"), [(b"Old.", b"Ours."), (None, b"Ours."), (b"Old.", None)])


@on_linux
@CHANGES
def test_their_save_wins_over_an_edit_a_new_file_and_a_removal(home, saves, before, after):
    if before:
        (home / "note.md").write_bytes(before)
    saves.append("Theirs.")
    assert not swapping.swap(home / "note.md", before, after)
    assert {file.name: file.read_text() for file in home.iterdir()} == {"note.md": "Theirs."}


@on_linux
@pytest.mark.parametrize("after", [b"Ours.", None])
def test_both_of_two_saves_around_the_write_are_kept(home, saves, after):
    (home / "note.md").write_text("Old.")
    saves += ["First.", "Second."]
    with pytest.raises(OSError, match=r"kept as note\.conflict-"):
        swapping.swap(home / "note.md", b"Old.", after)
    assert sorted(file.read_text() for file in home.iterdir()) == ["First.", "Second."]


@CHANGES
def test_a_file_system_that_cannot_swap_gets_a_last_look_and_a_rename(home, monkeypatch, before, after):
    monkeypatch.setattr(swapping, "_rename", lambda *arguments: False)
    if before:
        (home / "note.md").write_bytes(before)
    assert not swapping.swap(home / "note.md", b"Older.", after) and swapping.swap(home / "note.md", before, after)
    assert [file.read_bytes() for file in home.iterdir()] == [after] * bool(after)


def test_two_of_repasos_processes_in_one_folder_do_not_get_each_others_bytes(home):
    def write(name):
        for _ in range(100):
            write_atomically(home / name, name.encode())
            assert (home / name).read_text() == name

    children = [Child(lambda name=name: write(name)) for name in ("one", "other")]
    assert [child.wait().status for child in children] == [0, 0]
