"""Other people's real memory files: an edit touches its own words only, and its undo leaves no trace."""

import re
import tarfile

import pytest
from world import replace

from repaso import runner
from repaso.memory import adoption

# Workspaces that their repositories keep in a subfolder.
INNER = ("openclaw-template/templates", "nanobot/nanobot/templates", "llm-wiki/wiki")
NEW = "Quokka"


def a_word_of(text):
    """One that stands once in the file, and in its prose if there is any."""
    body = re.sub(r"(?s)\A\ufeff?---.*?\n---|```.*?```|<!--.*?-->|(?m:^#[^\n]*)", "", text)
    words = re.findall(r"(?<= )[A-Za-z]{4,}(?=[ .,])", body) + re.findall(r"\w+", text)
    return next((word for word in words if text.count(word) == 1), "anything")


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"], ids=["as published", "CRLF"])
def test_an_edit_and_its_undo_leave_all_other_bytes_or_the_file_is_skipped_with_a_reason(world, shared, ending):
    with tarfile.open(shared / "memory-files.tar") as archive:
        archive.extractall(world.home, filter="data")
    top = world.home / "memory-files"
    files = sorted(file for file in top.rglob("*.md") if not file.is_symlink())
    if ending == b"\r\n":
        for file in files:
            file.write_bytes(re.sub(rb"\r?\n", ending, file.read_bytes()))
    before = {file: file.read_bytes() for file in files}
    with world.workspace() as ws:
        for root in [*filter(lambda path: path.is_dir(), top.iterdir()), *(top / inner for inner in INNER)]:
            runner.adopt(ws, adoption.found_in(root, ws.settings.places, ws.clock.today()))

    said = world.say(f"Write {NEW} there from now on.")
    words = {file: a_word_of(data.decode(errors="replace")) for file, data in before.items()}
    records = world.apply(*(replace(str(file), word, NEW, said) for file, word in words.items()))
    (approval,) = world.approve(*(record.id for record in world.queue())).cycles

    changed = [record for record in records if record.status != "rejected"]
    assert len(changed) > len(before) / 2
    for (file, data), record in zip(before.items(), records, strict=True):
        if record in changed:
            assert file.read_bytes() == data.replace(words[file].encode(), NEW.encode()), file
        else:
            assert record.verdict and file.read_bytes() == data, file
    world.undo(approval.id)
    world.undo(records[0].cycle)
    assert {file: file.read_bytes() for file in files} == before
