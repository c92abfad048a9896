"""The promises that hold for each reader, in each form that its agent saves."""

import json
import shutil

import pytest
from conversations import formats
from conversations.formats import FORMATS
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from repaso.conversations.readers import READERS
from repaso.limits import LONGEST_MESSAGE

TURNS = [("Añade sal.\u2028Ya.", "Hecho."), ("yes", "Done."), ("yes", "Done.")]
SAID = [pair for prompt, reply in TURNS for pair in (("human", prompt), ("assistant", reply))]
ODD_VALUES = [
    None,
    True,
    -1,
    1e300,
    10**30,
    "",
    "\0",
    "\ud800",
    "~nobody/x",
    "user",
    [],
    [None],
    [[]],
    {},
    {"type": []},
]

quickly = settings(
    max_examples=8, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
words = st.text('ab ñ😀"\\{}[],\n', min_size=1, max_size=8).map(lambda text: f"a{text}z")


class Saved:
    def __init__(self, format, disk):
        self.format, self.disk, self.project = format, disk, disk.home / "my_work/rye.bakery"
        self.project.mkdir(parents=True)

    def files(self, turns=TURNS):
        return self.format.files(turns, str(self.project))

    def write(self, files):
        for name, content in files.items():
            if not (path := self.disk.home / name).exists() or path.read_bytes() != content:
                self.disk.write(name, content)

    def ingest(self, files=(), **settings):
        """Only what no agent saves by itself has to be named."""
        self.write(dict(files))
        saved = self.disk.home / "saved"
        return self.disk.ingest(folders=[saved] if saved.exists() else [], **settings)

    def said(self):
        return [(message.speaker, message.text) for message in self.disk.archive.messages()]

    def archived(self):
        return list(self.disk.archive.messages()), self.disk.reads()

    def clear(self):
        self.disk.db.executescript("DELETE FROM messages; DELETE FROM reads; DELETE FROM cursors; DELETE FROM reverts")
        shutil.rmtree(self.disk.home / ".local/share/opencode", ignore_errors=True)

    def foreign_files(self):
        paths = (path for path in self.disk.home.rglob("*") if path.is_file() and path.parent.name != "repaso")
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}


@pytest.fixture(params=FORMATS, ids=lambda format: format.files.__name__)
def saved(request, disk):
    disk.db.execute("PRAGMA synchronous = OFF")
    return Saved(request.param, disk)


def test_every_reader_is_under_this_suite():
    assert {format.agent for format in FORMATS} == set(READERS)


def test_what_was_said_and_read_is_found_and_no_file_is_touched(saved, disk):
    saved.write(saved.files())
    before, found = saved.foreign_files(), saved.ingest()
    assert (found.conversations, found.warnings, saved.said()) == (1, [], SAID)
    messages, project = list(disk.archive.messages()), str(saved.project) if saved.format.has_project else None
    assert {(message.agent, message.project) for message in messages} == {(saved.format.agent, project)}
    assert [message.time[:16] for message in messages[::2]] == [f"2026-03-02T10:0{n}" for n in (1, 2, 3)]
    assert disk.reads() == [f"{project}/notes.md"] * 3 * saved.format.has_reads
    assert saved.foreign_files() == before and not disk.holds("CLUTTER")


def test_a_copy_of_the_agents_folder_reads_the_same_and_adds_nothing(saved, disk):
    saved.write({f"copy/{name}": content for name, content in saved.files().items()})
    assert (disk.ingest(disk.home / "copy").warnings, saved.said()) == ([], SAID)
    first = saved.archived()
    assert saved.ingest(saved.files()).messages == 0 and saved.archived() == first


def test_no_secret_and_nothing_excluded_reaches_the_database(saved, disk):
    token = "ghp_" + "a1B2" * 9
    saved.write(saved.files([(f"Barley {token}", f"Using {token}")]))
    exclusions = [{"exclude_conversations": ["one"]}, {"exclude_projects": [saved.project]}]
    for exclusion in exclusions[: 1 + saved.format.has_project]:
        assert saved.ingest(**exclusion).messages == 0 and not disk.holds("Barley") and not disk.holds("notes.md")
    saved.ingest()
    assert disk.said() == ["Barley [redacted]", "Using [redacted]"] and not disk.holds(token[:12])


def test_a_message_past_the_limit_is_named_and_the_rest_is_read(saved, disk):
    (warning,) = saved.ingest(saved.files([TURNS[0], ("x" * (LONGEST_MESSAGE + 1), "Long."), TURNS[1]])).warnings
    assert "has a message longer than the limit of 4,000,000 characters" in warning
    assert disk.said("human") == [TURNS[0][0], TURNS[1][0]]


@quickly
@given(turns=st.lists(st.tuples(words, words), min_size=1, max_size=3), cuts=st.lists(st.floats(0, 1), max_size=3))
def test_reading_in_pieces_equals_reading_whole_and_reading_again_adds_nothing(saved, disk, turns, cuts):
    saved.clear()
    files = saved.files(turns)
    name, content = next(iter(files.items()))
    for cut in sorted(cuts):
        grown = files | {name: content[: int(cut * len(content))]}
        assert not saved.ingest(
            grown if saved.format.is_log else saved.files(turns[: int(cut * len(turns)) or 1])
        ).warnings
    saved.ingest(files)
    in_pieces = saved.archived()
    disk.db.execute("DELETE FROM cursors")
    assert saved.ingest().messages == 0 and saved.archived() == in_pieces
    saved.clear()
    saved.ingest(files)
    assert saved.archived() == in_pieces and disk.said() == [text for turn in turns for text in turn]


@quickly
@given(start=st.floats(0, 1), length=st.sampled_from([0, 1, 4, 100, 10**6]), junk=st.binary(max_size=4))
def test_damage_at_any_byte_never_raises_and_a_mended_file_is_read(saved, start, length, junk):
    saved.clear()
    files = saved.files()
    name, content = next(iter(files.items()))
    at = int(start * len(content))
    saved.ingest(files | {name: content[:at] + junk + content[at + length :]})
    saved.clear()
    assert (saved.ingest(files).warnings, saved.said()) == ([], SAID)


def places_in(value):
    keys = range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    return [place for key in keys for place in [(value, key), *places_in(value[key])]]


@quickly
@given(random=st.randoms(use_true_random=True))
def test_no_value_in_any_field_raises(saved, disk, monkeypatch, random):
    def spoil(value):
        places = places_in(value := json.loads(json.dumps(value)))
        for holder, key in random.sample(places, min(len(places), random.choice([0, 1, 1, 2]))):
            holder[key] = random.choice(ODD_VALUES)
        return json.dumps(value)

    saved.clear()
    monkeypatch.setattr(formats, "encode", spoil)
    saved.ingest(saved.files())
    first = saved.archived()
    disk.db.execute("DELETE FROM cursors")
    assert saved.ingest().messages == 0 and saved.archived() == first
