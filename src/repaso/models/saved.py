"""Replies that were kept: valid ones to use again, unusable ones for the person to look at."""

from pathlib import Path

from repaso.files import write_atomically
from repaso.models.backend import Request
from repaso.redaction import redact
from repaso.state.database import Database, make_private
from repaso.state.forgotten import load_forgotten

FAILURES_KEPT = 50


def save_reply(db: Database, backend: str, request: Request, text: str, time: str) -> None:
    db.execute(
        "INSERT OR REPLACE INTO replies (backend, request, task, time, text) VALUES (?, ?, ?, ?, ?)",
        (backend, request.key, request.task, time, text),
    )


def saved_reply(db: Database, backend: str, request: Request) -> str | None:
    row = db.execute("SELECT text FROM replies WHERE backend = ? AND request = ?", (backend, request.key)).fetchone()
    return row["text"] if row else None


def keep_failure(state: Path, request: Request, text: str) -> Path:
    folder = state / "failed-replies"
    make_private(folder)
    newest_first = sorted(folder.iterdir(), key=lambda file: file.stat().st_mtime_ns, reverse=True)
    for old in newest_first[FAILURES_KEPT - 1 :]:
        old.unlink()
    path = folder / f"{request.task}-{request.key}.txt"
    # With its line breaks still escaped, a secret at the start of a line would look like the tail of a word.
    text = redact(text.replace("\\n", "\n").replace('\\"', '"'))
    write_atomically(path, load_forgotten(state).mask(text).encode(errors="replace"), 0o600)
    return path
