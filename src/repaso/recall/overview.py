"""What happened in a period: its stories, its journal, and what the person said."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from repaso.clock import week_of
from repaso.conversations.archive import is_excluded
from repaso.memory.layout import JOURNAL, day_file, month_file, week_file
from repaso.memory.store import Store
from repaso.proposals.workspace import Workspace
from repaso.recall.pieces import Piece
from repaso.recall.projects import known_projects
from repaso.recall.shelf import Shelf
from repaso.search.periods import Period
from repaso.words import content_words

MESSAGES = 150
FEWEST_WORDS = 3
# Below the journal, which may have kept little: under the rules backend, only explicit statements.
SAID = 0.5


def overview(ws: Workspace, shelf: Shelf, period: Period, project: str) -> list[Piece]:
    """Without a project, of all of them."""
    written = (piece for piece in _written(ws.store, shelf, period) if not project or piece.project in ("", project))
    said = (piece for piece in _said(ws, shelf, period) if project in ("", piece.project))
    return [*(replace(piece, relevance=1) for piece in written), *(replace(piece, relevance=SAID) for piece in said)]


def stories_of(store: Store, day: date) -> Iterator[str]:
    return map(store.place, (month_file(f"{day:%Y-%m}"), week_file(week_of(day))))


def _journal_of(store: Store, day: date) -> list[str]:
    others = (layout for layout in store.others if JOURNAL in layout.places)
    paths = dict.fromkeys(layout.place(day_file(day)) for layout in (store.home, *others))
    return [*paths, *map(store.archive_of, paths)]


def _written(store: Store, shelf: Shelf, period: Period) -> Iterator[Piece]:
    first, last = period
    days = list(map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1)))
    paths = dict.fromkeys(path for day in days for path in (*stories_of(store, day), *_journal_of(store, day)))
    for piece in (piece for path in paths for piece in shelf.pieces(path)):
        # A month's story would drown a question about one day of it.
        if (when := piece.when) and when[0] <= last and first <= when[1] and (when[1] - when[0]).days <= len(days):
            yield piece


def _said(ws: Workspace, shelf: Shelf, period: Period) -> Iterator[Piece]:
    span, names = [ws.clock.start_of(period[0]), ws.clock.start_of(period[1] + timedelta(1))], known_projects(ws)
    for message in list(ws.archive.select("speaker = 'human' AND time >= ? AND time < ?", span))[-MESSAGES:]:
        is_wanted = len(content_words(message.text)) >= FEWEST_WORDS and not is_excluded(message, ws.exclusions)
        if is_wanted and (piece := shelf.said(message, names.get(message.project or "", ""))):
            yield piece
