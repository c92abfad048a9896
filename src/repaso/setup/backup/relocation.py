"""Turns the paths of the computer that made a backup into this one's."""

import json
import os
import re
import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any

from repaso.memory.layouts.claude_code import folder_name
from repaso.setup.backup.databases import columns_of, quoted

# What was said or written stays as it is, since quotes and edits are found by their exact text.
_WORDS = frozenset(("text", "quote", "current", "proposed", "shown"))
_AGENTS_COLUMNS = ("directory", "worktree")


class Relocation:
    def __init__(self, moves: Mapping[str, str]) -> None:
        """Where several apply, the longest counts, also one that stays in place."""
        self._moves = {old: moves[old] for old in sorted(moves, key=len, reverse=True) if old != "/"}
        self.changes = {old: new for old, new in self._moves.items() if old != new}
        self._names = {folder_name(old): folder_name(new) for old, new in self._moves.items()}

    def resolved(self) -> "Relocation":
        """For what is stored by its real path, where the new place lies behind a symlink."""
        return Relocation({old: os.path.realpath(new) if old != new else new for old, new in self._moves.items()})

    def path(self, path: str) -> str:
        old = next((old for old in self._moves if path == old or path.startswith(f"{old}/")), None)
        return self._moves[old] + self.renamed(path[len(old) :]) if old else self.renamed(path)

    def text(self, text: str) -> str:
        """Of a settings file, in which JSON may have escaped a path's accents."""
        if not self.changes:
            return text
        moves = {json.dumps(old)[1:-1]: json.dumps(new)[1:-1] for old, new in self._moves.items()}
        moves |= {old: json.dumps(new, ensure_ascii=False)[1:-1] for old, new in self._moves.items()}
        olds = "|".join(map(re.escape, sorted(moves, key=len, reverse=True)))
        pattern = rf"(?<![\w.~}}-])(?:{olds})(?![\w.-])|{_named_folder(self._names)}"
        return re.sub(pattern, lambda found: (moves | self._names)[found[0]], text)

    def renamed(self, path: str) -> str:
        """Claude Code names a project's folder after the project's path, which has moved too."""
        if "/projects/-" not in path or not self.changes:
            return path
        return re.sub(_named_folder(self._names), lambda found: self._names[found[0]], path)

    def database(self, db: sqlite3.Connection, is_ours: bool) -> None:
        """In repaso's own: every value that is a path, in any table and at any depth of JSON."""
        if not self.changes:
            return
        db.create_function("moved", 1, self._cell, deterministic=True)
        db.execute("BEGIN")
        former = db.execute("SELECT folder, root, name FROM projects").fetchall() if is_ours else []
        tables = dict(db.execute("SELECT name, sql LIKE 'CREATE VIRTUAL%' FROM sqlite_master WHERE type = 'table'"))
        indexes = ("sqlite_", *(f"{name}_" for name, is_virtual in tables.items() if is_virtual))
        for table in (name for name, is_virtual in tables.items() if not (is_virtual or name.startswith(indexes))):
            columns = columns_of(db, table)
            for column in map(quoted, (c for c in columns if (c not in _WORDS if is_ours else c in _AGENTS_COLUMNS))):
                db.execute(
                    f"""UPDATE OR REPLACE {quoted(table)} SET {column} = moved({column})
                        WHERE substr(CAST({column} AS TEXT), 1, 1) IN ('/', '{{', '[')
                        AND {column} != moved({column})"""
                )
        # Transcripts keep the folder that they were held in, and it must go on naming the same project.
        for folder, root, name in former:
            db.execute("INSERT OR IGNORE INTO projects VALUES (?, ?, ?)", (folder, self.path(root), name))
        db.execute("COMMIT")

    def _cell(self, value: str | bytes) -> str | bytes:
        if isinstance(value, bytes):
            return os.fsencode(self.path(os.fsdecode(value)))
        if value.startswith("/"):
            return self.path(value)
        try:
            moved = self._within(before := json.loads(value))
        except ValueError:
            return value
        return value if moved == before else json.dumps(moved)

    def _within(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.path(key): inner if key in _WORDS else self._within(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(self._within, value))
        return self.path(value) if isinstance(value, str) else value


def _named_folder(names: Iterable[str]) -> str:
    return rf"(?<=/projects/)(?:{'|'.join(names)})(?![A-Za-z0-9])"
