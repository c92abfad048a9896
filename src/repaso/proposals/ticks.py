"""Reads the person's ticks from a proposal file."""

import hashlib
import re
from collections import defaultdict

from repaso.memory.store import to_text
from repaso.places import is_utf16
from repaso.proposals.workspace import Workspace
from repaso.state.database import transaction
from repaso.words import readable, squash

LATEST = "proposals/latest.md"
# Parts an item's wordings, one for each language. The page itself never holds a control character.
BETWEEN_WORDINGS = "\f"
_CHOICES = {"approve": "approve", "aprobar": "approve", "reject": "reject", "rechazar": "reject"}
# Only at the very start of a line, where the page never puts text from a conversation.
_BOX = re.compile(rf"(?im)^[-*+] +\[([^\]\n]{{0,4}})\] *({'|'.join(_CHOICES)}) +([0-9a-f]{{6}})[ \t\r]*$")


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
    # Last week's may have been open in an editor when its boxes moved on.
    weeks = ws.db.execute("SELECT week, has_boxes FROM proposal_files ORDER BY week DESC")
    paths = [week_path(week) for age, (week, has_boxes) in enumerate(weeks) if has_boxes or age < 2]
    paths += [LATEST] * (not (ws.store.root / LATEST).is_symlink())
    return {path: text for path in paths if (text := read_page(ws, path))}


def read_page(ws: Workspace, path: str) -> str:
    """Unlike a note, it may be of any size, and is never edited in place, so any encoding will do."""
    try:
        content = (ws.store.root / path).read_bytes()
    except FileNotFoundError:
        return ""
    except OSError as error:
        ws.warn(f"The ticks in {path} could not be read: {error.strerror}.")
        return ""
    if is_utf16(content):
        text = content.decode("utf-16", "replace")
    elif readable(text := to_text(content)) != text:
        text = content.decode("cp1252", "replace")
    return re.sub(r"\r\n?", "\n", text)


def ticked(text: str) -> dict[str, set[str]]:
    choices = defaultdict(set)
    for mark, choice, id in _BOX.findall(text):
        if mark.strip(" \ufe0f") in tuple("xX✓✔✅"):
            choices[id.lower()].add(_CHOICES[choice.lower()])
    return choices


def read_ticks(ws: Workspace) -> None:
    """Stores each tick with its item, where it is safe from a rewrite of the file until it is acted on."""
    if not (files := open_files(ws)):
        return
    shown = dict(ws.db.execute("SELECT id, shown FROM items WHERE status = 'queued' AND shown IS NOT NULL").fetchall())
    choices: dict[str, set[str]] = defaultdict(set)
    for path, text in files.items():
        ticks = {id: its_choices for id, its_choices in ticked(text).items() if id in shown}
        plain = _plain(text) if ticks else ""
        for id in ticks:
            if any(_plain(wording) in plain for wording in shown[id].split(BETWEEN_WORDINGS)):
                choices[id] |= ticks[id]
            else:
                ws.warn(f"{path}: {id} was edited, so its tick does not count. To reword it, use: repaso review")
    found = {id: min(its_choices) for id, its_choices in choices.items() if len(its_choices) == 1}
    for id in choices.keys() - found.keys():
        ws.warn(f"Both boxes of {id} are ticked, so it still waits. Tick one.")
    with transaction(ws.db):
        ws.db.executemany("UPDATE items SET tick = ? WHERE id = ?", [(found.get(id), id) for id in shown])


def stored_ticks(ws: Workspace) -> dict[str, str]:
    return dict(ws.db.execute("SELECT id, tick FROM items WHERE status = 'queued' AND tick IS NOT NULL").fetchall())
