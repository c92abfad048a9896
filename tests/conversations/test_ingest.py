import json
import os
import sqlite3
import subprocess
import sys

import pytest
from conversations.transcripts import CLAUDE, CODEX, assistant, call, envelope, meta, plain, result, sent, turn, user

from repaso.conversations import batch, sharing
from repaso.conversations.readers import READERS, claude_code
from repaso.errors import UsageError

INGEST = """
import sys
from repaso.conversations.ingest import ingest
from repaso.settings import load_settings
from repaso.state.database import open_database
settings = load_settings()
print(ingest(open_database(settings.paths.state), settings).messages, "msgspec" in sys.modules)
"""


def start_ingest():
    return subprocess.Popen([sys.executable, "-c", INGEST], stdout=subprocess.PIPE, text=True)


def write_sessions(disk, count):
    for n in range(count):
        disk.write(f".claude/projects/{n % 7}/{n}.jsonl", user(n, f"Loaf {n}.", sessionId=str(n)))


def test_the_agents_folders_and_those_in_the_settings_are_read(disk, home):
    os.environ.update(CLAUDE_CONFIG_DIR=str(home / "c"), CODEX_HOME=str(home / "x"))
    disk.write("c/projects/p/one.jsonl", user(1, "Claude."))
    disk.write("x/sessions/rollout-one.jsonl", meta(), *turn(1, "Codex.", "Yes."))
    disk.write("talks/deep/a.jsonl", plain("Plain."))
    disk.write(CLAUDE, user(2, "Not this one."))
    (home / "talks/deep/circle").symlink_to(home / "talks")
    found = disk.ingest(folders=[home / "talks"])
    assert (found.conversations, found.messages, found.warnings) == (3, 4, [])
    assert disk.said("human") == ["Plain.", "Claude.", "Codex."]


def test_a_missing_path_is_refused_before_anything_is_read(disk, home):
    with pytest.raises(UsageError, match="~/nowhere does not exist"):
        disk.ingest(disk.write("a.jsonl", plain("Rye.")), home / "nowhere")
    assert disk.said() == []


def test_only_what_was_appended_is_read_again(disk, monkeypatch):
    disk.write(CLAUDE, user(1, "Rye."))
    disk.ingest()
    taken, take = [], claude_code.Session.take
    monkeypatch.setattr(claude_code.Session, "take", lambda self, record: taken.append(take(self, record)))
    disk.append(CLAUDE, assistant(2, "Noted."))
    found = disk.ingest()
    assert (found.conversations, found.messages, len(taken)) == (0, 1, 1)


def test_an_idle_ingest_loads_no_reader(disk):
    disk.write(CLAUDE, user(1, "Rye."))
    assert [start_ingest().communicate()[0] for _ in range(2)] == ["1 True\n", "0 False\n"]


@pytest.mark.parametrize("records", [[user(1, "Rye."), user(2, "Oats.")], [plain("Rye."), plain("Oats.")]])
def test_a_half_written_line_waits_and_a_whole_one_needs_no_newline(disk, records):
    for number, line in enumerate(json.dumps(record).encode() for record in records):
        for part, new in ((line[:40], 0), (line[40:], 1), (b"\n", 0)):
            found = disk.ingest(disk.append("talk.jsonl", part))
            assert (found.messages, found.warnings) == (new, []), number
    (warning,) = disk.ingest(disk.append("talk.jsonl", b"oops\n")).warnings
    assert "line 3 " in warning


@pytest.mark.parametrize("rewritten", [[user(3, "Corn.")], [user(3, "Corn."), user(1, "Rye."), user(2, "Oats.")]])
def test_a_rewritten_file_is_read_afresh_and_the_archive_outlives_it(disk, rewritten):
    disk.write(CLAUDE, user(1, "Rye."), user(2, "Oats."))
    disk.ingest()
    path = disk.write(CLAUDE, *rewritten)
    disk.ingest()
    path.unlink()
    disk.ingest()
    assert disk.said() == ["Rye.", "Oats.", "Corn."]


def test_bad_lines_are_counted_and_named_and_the_rest_is_read(disk):
    harmless = {"type": "system", "message": 7}
    disk.write(CLAUDE, b"{oops\n", user(1, 7), harmless, *[b"[" * 9000 + b"\n"] * 5, user(2, "Rye."))
    (warning,) = disk.ingest().warnings
    assert warning.startswith(f"~/{CLAUDE}: skipped 7 lines: line 1 is not valid JSON")
    assert "line 2 has an unexpected shape" in warning and "line 3" not in warning
    assert disk.said() == ["Rye."]


def test_records_of_unknown_kinds_are_counted(disk):
    disk.write(CODEX, meta(), envelope(1, "novelty", {}), envelope(2, "novelty", {}), *turn(3, "Rye.", "Noted."))
    (warning,) = disk.ingest().warnings
    assert "codex 'novelty' (2)" in warning
    assert disk.said() == ["Rye.", "Noted."]


@pytest.mark.parametrize("content", [b'{"kind": "novelty"}\n', b"Dear diary", b"\x00\xff\x01", b"\x28\xb5\x2f\xfd" * 9])
def test_a_file_that_cannot_be_understood_is_never_nothing_new(disk, content):
    disk.write(CLAUDE, content)
    disk.write(CODEX, b"")
    for _ in range(2):
        (warning,) = disk.ingest().warnings
        assert warning.startswith(f"~/{CLAUDE} is ")


def test_a_folder_that_cannot_be_read_is_never_nothing_new(disk, home):
    (home / "circle").symlink_to(home / "circle")
    (home / "empty").mkdir()
    for _ in range(2):
        gone, circle, empty = disk.ingest(folders=[home / "gone", home / "circle", home / "empty"]).warnings
        assert "~/gone cannot be read" in gone and "~/circle cannot be read" in circle and "holds no file" in empty


@pytest.mark.parametrize("record", [user(1, "Sal\0t \ud83d"), plain("Sal\0t \ud83d", id="\ud83d", name="\udc00")])
def test_text_that_sqlite_cannot_hold_is_mended(disk, record):
    assert disk.ingest(disk.write("\udcff.jsonl", record)).warnings == []
    assert disk.said() == ["Salt \ufffd"]


def test_no_secret_reaches_the_database(disk, home):
    token = "ghp_" + "a1B2" * 9
    disk.write(CLAUDE, user(1, f"Use {token}", cwd=f"/w/{token}"), call(2, "Bash", {"command": f"cat {token}"}))
    disk.write(CODEX, meta(), envelope(1, "response_item", sent("user", token)))
    disk.write("talks/a.jsonl", plain("Rye.", timestamp=f"{'-' * 40}{token}"), plain("Oats.", name=token, id=token))
    (warning,) = disk.ingest(folders=[home / "talks"]).warnings
    assert disk.said() == ["Oats.", "Use [redacted]"]
    assert token[:12] not in warning and not disk.holds(token[:12])


@pytest.mark.parametrize("exclusion", [{"exclude_projects": ["/w/bakery"]}, {"exclude_conversations": ["one"]}])
def test_what_is_excluded_stays_out_until_the_exclusion_is_lifted(disk, exclusion):
    inside = {"cwd": "/w/bakery/api"}
    disk.write(CLAUDE, user(1, "Private.", **inside), call(2, "Read", {"file_path": "diary.md"}), result(3, 2))
    disk.write(".claude/projects/p/two.jsonl", user(9, "Public.", cwd="/w/bakery-two", sessionId="two"))
    disk.ingest(**exclusion)
    disk.append(CLAUDE, {"type": "summary"})
    disk.ingest(**exclusion)
    assert disk.said() == ["Public."] and not disk.holds("Private") and not disk.holds("diary")
    disk.ingest()
    assert (disk.said(), disk.reads()) == (["Private.", "Public."], ["/w/bakery/diary.md"])


def test_an_interrupted_ingest_keeps_messages_and_cursor_together(disk, db, monkeypatch):
    monkeypatch.setattr(batch, "FULL", 1)
    disk.write(CLAUDE, user(1, "Rye."), user(2, "Oats."), user(3, "Corn."))
    db.execute(
        "CREATE TEMP TRIGGER crash BEFORE INSERT ON cursors WHEN (SELECT count(*) FROM messages) = 2"
        " BEGIN SELECT raise(ABORT, 'crash'); END"
    )
    with pytest.raises(sqlite3.IntegrityError):
        disk.ingest()
    assert disk.said() == ["Rye."]
    db.execute("DROP TRIGGER crash")
    assert disk.ingest().messages == 2


def test_processes_that_ingest_at_once_add_each_message_once(disk):
    write_sessions(disk, 300)
    counts = [int(process.communicate()[0].split()[0]) for process in [start_ingest() for _ in range(3)]]
    assert sum(counts) == len(disk.said()) == 300


@pytest.mark.parametrize(("python", "read_here"), [(sys.executable, 1), ("/bin/false", 2)])
def test_a_large_ingest_is_shared_and_survives_a_failed_helper(disk, monkeypatch, python, read_here):
    shares, read = [], sharing.Reading.read
    monkeypatch.setattr(sharing.Reading, "read", lambda self, share: shares.append(share) or read(self, share))
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    write_sessions(disk, 400)
    found = disk.ingest()
    assert (found.conversations, found.messages, len(disk.said()), len(shares)) == (400, 400, 400, read_here)
    assert len(shares[0]) < 400


@pytest.mark.parametrize("agent", sorted(READERS.keys() - {"plain"}))
def test_public_transcripts_give_the_model_labelled_words(disk, shared, agent):
    folder = shared / "transcripts"
    disk.ingest(folder / agent)
    typed = "\n".join(disk.said("human"))
    labels = [
        label
        for name, label in json.loads((folder / "expected.json").read_text()).items()
        if name.startswith(f"{agent}/")
    ]
    assert labels and disk.ingest(folder / agent).messages == 0
    assert [text for label in labels for text in label["human"] if text not in typed] == []
    assert [text for label in labels for text in label["not_human"] if text in typed] == []
