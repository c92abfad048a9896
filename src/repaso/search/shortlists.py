"""Picks what a model is shown: the notes on a subject, and what the person typed on it. Kept in the main database."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Iterable

from repaso.conversations.cursors import forgotten_beside
from repaso.memory.draft import Draft
from repaso.memory.header import body_of
from repaso.memory.layout import KNOWLEDGE, PROFILE
from repaso.memory.markdown import title_of
from repaso.memory.store import to_bytes
from repaso.state.database import Database, keep_fact, recall_fact, transaction
from repaso.words import content_words, readable, stem

QUERY_TERMS = 60


def _terms(text: str) -> list[str]:
    return [stem(word) for word in content_words(readable(text))]


def _any_of(terms: Iterable[str]) -> str:
    """Each term is quoted, so no text can be taken for query syntax."""
    return " OR ".join(f'"{term}"' for term in terms) or '""'


class NoteIndex:
    def __init__(self, db: Database, draft: Draft) -> None:
        self._db = db
        known = {row["path"]: row for row in db.execute("SELECT * FROM indexed_files")}
        # The home's profile is always shown, and needs no finding.
        paths = sorted(set(draft.paths(KNOWLEDGE)) - set(map(draft.store.place, PROFILE)))
        forgotten = forgotten_beside(db)
        paths = [path for path in paths if not forgotten.found_in(path.rpartition("/")[2])]
        self._size = len(paths)
        with transaction(db):
            for path in paths:
                body = forgotten.mask(body_of(draft.own_words(path)), "")
                digest, row = hashlib.sha256(to_bytes(body)).hexdigest(), known.pop(readable(path), None)
                if row is None or row["digest"] != digest:
                    if row:
                        self._drop(row["seq"])
                    self._add(readable(path), draft.store.layout(path).inside(readable(path)), body, digest)
            for row in known.values():
                self._drop(row["seq"])

    def _add(self, path: str, name: str, body: str, digest: str) -> None:
        seq = self._db.execute("INSERT INTO indexed_files (path, digest) VALUES (?, ?)", (path, digest)).lastrowid
        name = f"{name.split('/', 1)[-1].removesuffix('.md')} {title_of(body)}"
        self._db.execute(
            "INSERT INTO file_words (rowid, name, body) VALUES (?, ?, ?)",
            (seq, " ".join(_terms(name)), " ".join(_terms(body))),
        )

    def _drop(self, seq: int) -> None:
        self._db.execute("DELETE FROM indexed_files WHERE seq = ?", (seq,))
        self._db.execute("DELETE FROM file_words WHERE rowid = ?", (seq,))

    def relevant(self, text: str, limit: int) -> list[str]:
        """Paths, best first. A long text is searched by the terms that set it apart."""
        counts = Counter(_terms(text))
        known = self._db.execute(
            "SELECT term, doc FROM file_vocabulary WHERE term IN (SELECT value FROM json_each(?))",
            (json.dumps(list(counts)),),
        )
        weight = {term: (1 + math.log(counts[term])) * math.log(1 + self._size / notes) for term, notes in known}
        rows = self._db.execute(
            """SELECT path FROM file_words JOIN indexed_files ON seq = file_words.rowid
               WHERE file_words MATCH ? ORDER BY bm25(file_words, 3, 1), path LIMIT ?""",
            (_any_of(sorted(weight, key=lambda term: -weight[term])[:QUERY_TERMS]), limit),
        )
        return [row[0] for row in rows]


class TypedIndex:
    def __init__(self, db: Database) -> None:
        self._db = db
        with transaction(db):
            done = int(recall_fact(db, "typed-words-indexed") or 0)
            rows = db.execute("SELECT seq, text FROM messages WHERE seq > ? AND speaker = 'human'", (done,))
            db.executemany(
                "INSERT INTO typed_words (rowid, body) VALUES (?, ?)",
                ((seq, " ".join(_terms(text))) for seq, text in rows),
            )
            keep_fact(db, "typed-words-indexed", str(db.execute("SELECT max(seq) FROM messages").fetchone()[0] or 0))

    def said_between(self, subject: str, after: str, until: str, limit: int) -> list[str]:
        """The ids of the person's messages on this subject, best first."""
        rows = self._db.execute(
            """SELECT id FROM typed_words JOIN messages ON seq = typed_words.rowid
               WHERE typed_words MATCH ? AND time > ? AND time <= ? AND NOT withdrawn ORDER BY rank LIMIT ?""",
            (_any_of(list(dict.fromkeys(_terms(subject)))[:QUERY_TERMS]), after, until, limit),
        )
        return [row[0] for row in rows]
