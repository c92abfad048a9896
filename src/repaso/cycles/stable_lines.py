"""Finds the text in the memory home that is about an adopted project, has stopped changing, and may be public."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import PurePosixPath

from repaso.cycles.rounds import version_of
from repaso.cycles.view import View
from repaso.memory.entries import Entry, entries_of
from repaso.memory.header import fields_of
from repaso.memory.labels import is_inferred, without_labels
from repaso.memory.layout import TOPICS, Role
from repaso.memory.links import without_links
from repaso.memory.markdown import occurrences
from repaso.proposals.evidence import records_behind
from repaso.proposals.project_map import wiki_of
from repaso.proposals.public import why_personal
from repaso.proposals.workspace import Workspace
from repaso.state.database import keep_fact, recall_fact

# When repaso first saw each line that it did not write. A file's own time says nothing.
_FIRST_SEEN = "lines-first-seen"


@dataclass(frozen=True)
class Line:
    path: str
    text: str  # As it stands.
    heading: str
    day: date
    is_traced: bool  # To the person's own words.

    @property
    def key(self) -> str:
        return version_of(self.path, self.text)

    @property
    def bare(self) -> str:
        return without_links(without_labels(self.text))


def settled_lines(view: View, ws: Workspace) -> dict[str, list[Line]]:
    """By project. A note settles as a whole; a card, which always changes, line by line."""
    today, seen = ws.clock.today(), json.loads(recall_fact(ws.db, _FIRST_SEEN) or "{}")
    latest, waiting = today - timedelta(ws.settings.projects.settle_days), {r.path for r in ws.ledger.queue()}
    found, untraced = defaultdict[str, list[Line]](list), dict[str, str]()
    for path, project in _files(view, ws):
        lines = [_line(path, entry, seen, ws) for entry in entries_of(view.text(path))]
        untraced |= {line.key: str(line.day) for line in lines if not line.is_traced}
        if path not in waiting and (ws.store.role(path) is Role.CARD or all(line.day <= latest for line in lines)):
            found[project] += [line for line in lines if line.day <= latest and _may_move(line, view)]
    if untraced != seen:
        keep_fact(ws.db, _FIRST_SEEN, json.dumps(untraced))
    return found


def _files(view: View, ws: Workspace) -> Iterator[tuple[str, str]]:
    adopted = {name for name in ws.projects.names() if wiki_of(name, ws)}
    for path in view.draft.paths(TOPICS) if adopted else ():
        is_card = ws.store.role(path) is Role.CARD
        project = PurePosixPath(path).stem if is_card else str(fields_of(view.draft.text(path)).get("project"))
        if project in adopted and ws.store.layout(path).is_home and not view.draft.is_profile(path):
            yield path, project


def _line(path: str, entry: Entry, seen: dict[str, str], ws: Workspace) -> Line:
    behind = records_behind(entry.text, path, ws)
    said = [record.said for record in behind if record.said and occurrences(record.text, entry.text)]
    day = (
        ws.clock.day(max(said))
        if said
        else date.fromisoformat(seen.get(version_of(path, entry.text), str(ws.clock.today())))
    )
    return Line(path, entry.text, entry.heading, day, bool(said))


def _may_move(line: Line, view: View) -> bool:
    is_unique = len(occurrences(view.draft.text(line.path), line.text)) == 1
    return is_unique and not is_inferred(line.text) and not why_personal(line.bare, view.draft)
