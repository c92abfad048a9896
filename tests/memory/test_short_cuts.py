"""What spares a run work on thousands of notes must give what the long way does."""

import os

import frontmatter
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from repaso.memory import signatures
from repaso.memory.header import fields_of, is_readable
from repaso.memory.layouts.own import Own
from repaso.memory.store import Store

PIECES = ["2026-12-25", "2026-02-30", "0", "7", "010", "_", "Yes", "no", "NULL", "a b", '"', "\\", *" #:,'(-./é\t"]
FIELD = st.tuples(
    st.sampled_from(["created", "type", "on"]), st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
)


@settings(deadline=None, max_examples=500)
@given(st.lists(FIELD, max_size=2), st.sampled_from(["\n", "\r\n"]))
def test_frontmatter_is_read_as_a_yaml_parser_reads_it(fields, newline):
    text = newline.join(["---", *(f"{name}: {value}" for name, value in fields), "---", "Words."])
    try:
        wanted = frontmatter.parse(text)[0]
    except (yaml.YAMLError, ValueError):
        assert not is_readable(text)
    else:
        assert repr(fields_of(text)) == repr(wanted)


@pytest.mark.parametrize("settling", [-1, 2])
def test_an_edit_that_keeps_a_notes_size_and_date_is_seen(tmp_path, monkeypatch, settling):
    monkeypatch.setattr(signatures, "SETTLING_SECONDS", settling)
    store, note = Store(Own(tmp_path, is_home=True)), tmp_path / "TOOLS.md"
    note.write_text("Port 5432.")
    before = note.stat()
    assert store.read("TOOLS.md") == "Port 5432."
    note.write_text("Port 5433.")
    os.utime(note, ns=(before.st_atime_ns, before.st_mtime_ns))
    while settling < 0 and note.stat().st_ctime_ns == before.st_ctime_ns:  # As for a file that was at rest.
        os.utime(note, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert store.read("TOOLS.md") == "Port 5433."


def test_a_note_that_has_become_a_symlink_or_a_folder_is_surveyed_as_that(tmp_path):
    store, notes = Store(Own(tmp_path, is_home=True)), tmp_path / "notes"
    notes.mkdir()
    for name in "abc":
        (notes / f"{name}.md").write_text("Words.")
    assert len(store.survey()[0]) == 3
    (notes / "a.md").unlink()
    (notes / "a.md").symlink_to("c.md")
    (notes / "b.md").unlink()
    (notes / "b.md").mkdir()
    assert store.survey() == ({"notes/c.md"}, {"notes/a.md": "notes/c.md"})
