"""Noticing that the database is damaged. From then on nothing writes to it, and every command names the way back."""

import shlex
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from repaso.errors import RepasoError
from repaso.files import tidy_path
from repaso.places import DAMAGE_MARK

NAME = "repaso.db"
RESTORING = "restore-unfinished"
SMALLEST_PAGE = 512
CHECKED = "database-checked"
QUICKLY_READ_BYTES = 20_000_000
DAY_SECONDS = 86_400


class Damaged(RepasoError):
    def __init__(self, state: Path, cause: str) -> None:
        from repaso.state.backups import load_backups

        last = load_backups(state)
        file, day = (shlex.quote(last.file), f" ({last.time[:10]})") if last.file else ("FILE", "")
        self.finding = (
            f"{tidy_path(state / NAME)} is damaged: {cause}. repaso has stopped writing to it. "
            "Your Markdown memory and its Git history do not depend on it."
        )
        self.way_back = (
            "Either way back keeps your memory as it is now, and sets the damaged file aside.\n"
            f"From a backup{day}, which loses the queue, log, undo and rejections since then:\n"
            f"  repaso restore {file} --only database --replace\n"
            "Or afresh, which loses all of those, and archived conversations that the agents have since deleted:\n"
            "  repaso restore --afresh"
        )
        super().__init__(f"{self.finding}\n{self.way_back}")


def check_restore_is_over(state: Path) -> None:
    """Half a memory would pass for one whose other notes the person has deleted."""
    if (state / RESTORING).exists():
        raise RepasoError(
            "A restore is under way, or was interrupted. If it was, run the same repaso restore again. "
            f"To go on with the part that it had restored, delete {tidy_path(state / RESTORING)}."
        )


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=30, isolation_level=None)


def flaw_in(db: sqlite3.Connection) -> str:
    """Reads every page. Empty for a sound database."""
    try:
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
        return str(error)
    return "" if verdict == "ok" else f"it fails SQLite's check ({verdict.splitlines()[-1]})"


def check_quickly(state: Path) -> None:
    """By its size alone, unless damage has been found before: a sound copy may have been put in its place."""
    if _is_cut_short(state) or (state / DAMAGE_MARK).exists():
        check_wholly(state)


def check_before_a_run(state: Path) -> None:
    """A query finds only the damage in its way, perhaps when half of a cycle is written. A large file takes long."""
    mark = state / CHECKED
    if _size(state / NAME) <= QUICKLY_READ_BYTES:
        check_wholly(state)
    elif not (mark.exists() and 0 <= time.time() - mark.stat().st_mtime < DAY_SECONDS):
        check_wholly(state)
        mark.touch(mode=0o600)


def check_wholly(state: Path) -> None:
    if _is_cut_short(state):
        # SQLite must not see it: it takes an empty file for a new database, and deletes the log beside it.
        cause = "it has been cut short" if _size(state / NAME) else "it is empty"
    else:
        with closing(read_only(state / NAME)) as db:
            cause = flaw_in(db)
    if cause:
        with suppress(OSError):
            (state / DAMAGE_MARK).touch(mode=0o600)
        raise Damaged(state, cause)
    (state / DAMAGE_MARK).unlink(missing_ok=True)


def _is_cut_short(state: Path) -> bool:
    """A full disk can leave half a page at the end, which the write-ahead log then still holds whole."""
    size = _size(state / NAME)
    return size < SMALLEST_PAGE or bool(size % SMALLEST_PAGE and not _size(state / f"{NAME}-wal"))


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
