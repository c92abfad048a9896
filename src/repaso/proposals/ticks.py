"""Reads the person's ticks from a proposal file."""

import hashlib
import re
from collections import defaultdict
from contextlib import suppress

from repaso.memory.store import Unusable, readable
from repaso.proposals.workspace import Workspace
from repaso.state.database import transaction
from repaso.words import squash

LATEST = "proposals/latest.md"
# Only at the very start of a line, where the page never puts text from a conversation.
_BOX = re.compile(r"^[-*+] +\[([^\]\n]{0,4})\] *(approve|reject) +([0-9a-f]{6})[ \t\r]*$", re.MULTILINE | re.IGNORECASE)


def week_path(week: str) -> str:
    return f"proposals/{week}.md"


def _plain(text: str) -> str:
    """What is left when line ends, wrapping, bullets and ticks are set aside: editors change those freely."""
    unticked = _BOX.sub(lambda box: f"- [ ] {box[2].title()} {box[3]}", readable(text).removeprefix("\ufeff"))
    return squash(re.sub(r"(?m)^(\s*)[*+] ", r"\1- ", unticked))


def digest(text: str) -> str:
    return hashlib.sha256(_plain(text).encode()).hexdigest()


def open_files(ws: Workspace) -> dict[str, str]:
    """The files that have boxes to tick, by path. Some editors save latest.md as a file of its own."""
    paths = [week_path(row[0]) for row in ws.db.execute("SELECT week FROM proposal_files WHERE has_boxes")]
    texts = {}
    for path in paths + [LATEST] * (not (ws.store.root / LATEST).is_symlink()):
        try:
            if (text := ws.store.read(path)) is not None:
                texts[path] = text
        except Unusable as error:
            ws.warn(f"Ticks could not be read: {error}")
    return texts


def ticked(text: str) -> dict[str, set[str]]:
    choices = defaultdict(set)
    for mark, choice, id in _BOX.findall(text):
        if mark.strip(" \ufe0f") in tuple("xX✓✔✅"):
            choices[id.lower()].add(choice.lower())
    return choices


def read_ticks(ws: Workspace) -> None:
    """Stores each tick with its item, where it is safe from a rewrite of the file until it is acted on."""
    if not (files := open_files(ws)):
        return
    shown = dict(ws.db.execute("SELECT id, shown FROM items WHERE status = 'queued' AND shown IS NOT NULL").fetchall())
    found = {}
    for path, text in files.items():
        for id, choices in ticked(text).items():
            with suppress(KeyError):
                if _plain(shown[id]) not in _plain(text):
                    ws.warn(f"{path}: {id} was edited, so its tick does not count. To reword it, use: repaso review")
                elif len(choices) > 1:
                    ws.warn(f"{path}: both boxes of {id} are ticked, so it still waits. Tick one.")
                else:
                    found[id] = min(choices)
    with transaction(ws.db):
        ws.db.executemany("UPDATE items SET tick = ? WHERE id = ?", [(found.get(id), id) for id in shown])


def stored_ticks(ws: Workspace) -> dict[str, str]:
    return dict(ws.db.execute("SELECT id, tick FROM items WHERE status = 'queued' AND tick IS NOT NULL").fetchall())
