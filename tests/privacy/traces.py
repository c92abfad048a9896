"""Looks for a word as a stranger with the disk would, without any of repaso's code."""

import sqlite3
import zlib
from contextlib import closing, suppress

from repaso import runner
from repaso.forgetting.findings import hash_of
from repaso.search.finder import Finder

STATE = ".local/share/repaso"


def forget(world, text):
    return world.do(runner.forget, hash_of(text))


def search(world, query):
    with world.workspace() as ws:
        return Finder(ws.db, ws.settings, ws.clock).search(query)


def traces(world, word, *, but=()):
    """Where the word's first five letters stand, which is what an index keeps: in any name, byte or packed blob."""
    stem, found = word[:5].lower().encode(), []
    for file in world.home.rglob("*"):
        name = str(file.relative_to(world.home))
        if ".git/" in name or name.startswith(("proposal.json", "chats/", *but)):
            continue
        if stem in name.encode().lower() or (file.is_file() and stem in file.read_bytes().lower()):
            found.append(name)
    with closing(sqlite3.connect(next(world.home.rglob("repaso.db")))) as db:
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            cells = [cell for row in db.execute(f"SELECT * FROM [{table}]") for cell in row]
            found += [table] * any(stem in unpacked(cell).lower() for cell in cells)
    return found


def unpacked(cell):
    with suppress(zlib.error, TypeError):
        return zlib.decompress(cell)
    return cell if isinstance(cell, bytes) else str(cell).encode()
