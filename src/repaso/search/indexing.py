"""Brings the index up to date with the archive and the files. With nothing new, it writes nothing."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from repaso.memory.signatures import signature_of
from repaso.places import root_of
from repaso.search.documents import Document
from repaso.search.storage import add_entries, remove_entries
from repaso.state.database import Database, transaction
from repaso.state.forgotten import Forgotten
from repaso.words import slug

# Each is a transaction, so an interrupted first indexing keeps what it has done.
BATCH_CHARACTERS = 4_000_000
BATCH_FILES = 500


def is_of_this_archive(index: Database) -> bool:
    """Not so once an earlier copy of the archive has been put back."""
    query = "SELECT totals.seq = 0 OR message IS (SELECT id FROM messages WHERE seq = totals.seq) FROM totals"
    return bool(index.execute(query).fetchone()[0])


def index_messages(index: Database) -> None:
    while index.execute("SELECT 1 FROM messages WHERE seq > (SELECT seq FROM totals)").fetchone():
        with transaction(index):
            _index_batch(index)


def _index_batch(index: Database) -> None:
    rows, size = [], 0
    waiting = index.execute(
        "SELECT seq, id, project, name, text FROM messages WHERE seq > (SELECT seq FROM totals) ORDER BY seq"
    )
    while size < BATCH_CHARACTERS and (row := waiting.fetchone()):
        rows.append(row)
        size += len(row["text"])
    waiting.close()
    if not rows:
        return
    add_entries(index, ((row["seq"], row["text"]) for row in rows))
    index.executemany("INSERT OR IGNORE INTO speakers VALUES (?)", {(row["name"],) for row in rows if row["name"]})
    for folder in {row["project"] for row in rows}:
        if folder and Path(folder) not in (Path.home(), Path("/")):
            root = root_of(folder)
            index.execute("INSERT OR IGNORE INTO folders VALUES (?, ?, ?)", (folder, str(root), slug(root.name)))
    index.execute("UPDATE totals SET seq = ?, message = ?", (rows[-1]["seq"], rows[-1]["id"]))


def index_files(index: Database, documents: Iterable[Document], forgotten: Forgotten) -> None:
    known = dict(index.execute("SELECT path, signature FROM files").fetchall())
    changed = []
    for document in {document.path: document for document in documents}.values():
        if (signature := _signature(document)) and known.pop(document.path, None) != signature:
            changed += [(document, signature)] * (not forgotten.found_in(document.path.rpartition("/")[2]))
    if known:
        with transaction(index):
            for path in known:
                _remove_file(index, path)
    for start in range(0, len(changed), BATCH_FILES):
        with transaction(index):
            for document, signature in changed[start : start + BATCH_FILES]:
                _remove_file(index, document.path)
                _add_file(index, document, signature, forgotten)


def _signature(document: Document) -> str:
    signature = signature_of(document.path)
    return signature and f"{document.project} {signature}"


def _remove_file(index: Database, path: str) -> None:
    remove_entries(index, [row[0] for row in index.execute("SELECT id FROM passages WHERE path = ?", (path,))])
    index.execute("DELETE FROM passages WHERE path = ?", (path,))
    index.execute("DELETE FROM files WHERE path = ?", (path,))


def _add_file(index: Database, document: Document, signature: str, forgotten: Forgotten) -> None:
    # Imported late: most searches find no file changed, and need no Markdown parser.
    from repaso.search.cues import Cues
    from repaso.search.splitting import split

    (lowest,) = index.execute("SELECT coalesce(min(id), 0) FROM passages").fetchone()
    # Forgotten text stays in the files that are not repaso's to write.
    mask, cues = forgotten.mask, Cues(index, document.name or document.path)
    passages = [
        replace(p, section=mask(p.section), text=mask(p.text), words=mask(f"{p.words}\n{cues.of(p.text)}", ""))
        for p in split(document)
    ]
    numbered = list(enumerate(passages, lowest - len(passages)))
    index.executemany(
        "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                id,
                document.path,
                document.area,
                p.project,
                p.day and str(p.day),
                p.line,
                p.section,
                p.text,
                p.superseded,
                p.successor,
            )
            for id, p in numbered
        ),
    )
    add_entries(index, ((id, passage.words) for id, passage in numbered))
    index.execute("INSERT INTO files VALUES (?, ?)", (document.path, signature))
