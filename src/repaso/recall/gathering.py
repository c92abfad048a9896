"""Collects the lines that bear on a question: what search finds, the story around it, and the notes it links to."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from repaso.agents import AGENTS
from repaso.clock import week_of
from repaso.conversations.archive import is_excluded
from repaso.conversations.message import Message, conversation_id
from repaso.errors import UsageError
from repaso.memory.layout import JOURNAL, TOPICS, Role, day_file, month_file, week_file
from repaso.proposals.workspace import Workspace
from repaso.recall.budget import Block
from repaso.recall.holds import sentences, wording
from repaso.recall.outdated import SAME_CLAIM, Outdated, terms
from repaso.recall.periods import only_period, with_months_named
from repaso.recall.pieces import Piece, Shelf
from repaso.search.finder import Finder, Hit
from repaso.search.periods import Period
from repaso.search.terms import index_terms, query_words
from repaso.words import all_words, clip, content_words, covered, fold, readable

HITS = 150
QUERY_CHARACTERS = 2_000
QUERY_WORDS_FOR_A_HOOK = 2
# Relevance is a share of the best hit's. Below the floor, a line would only fill the budget.
FLOOR = 0.25
# For a line without the question's words: beside a hit in its note or conversation, or reached from one.
BESIDE, RETOLD, LINKED = 0.5, 0.8, 0.5
FOLLOWED, LINES_PER_LINK = 5, 3
RETELLS = 0.3
ENOUGH_WORDS = 3
_TELLS_POLITELY = re.compile(
    r"\b(?:(?:you|please) (?:remember|note|keep in mind) that|(?:recordar|apuntar|en cuenta) que)\b"
)
_LIGHT_VERBS = re.compile(r"(?i)\b(?:go(?:es)?|(?:use|make|take|need|want|know|think|put|say)s?|us(?:ar?|o)|hacer?)\b")


@dataclass(frozen=True)
class Question:
    text: str
    goal: str = ""
    project: str = ""
    unasked: bool = False  # A hook runs on every prompt, and most prompts call for no memory.
    session: str = ""  # Its messages are before the agent already.


def known_projects(ws: Workspace) -> dict[str, str]:
    """Names, by folder. Search knows them before any cycle has run, and without a write to the archive."""
    return Finder(ws.db, ws.settings, ws.clock).projects()


def project_of(ws: Workspace, given: str = "") -> str:
    """From a name or a folder; by default the working folder's. Empty if there is no such project."""
    finder = Finder(ws.db, ws.settings, ws.clock)
    with suppress(OSError, ValueError):
        return name if (name := finder.project_of(given or ".")) in finder.projects().values() else ""
    return ""


def project_named(ws: Workspace, given: str) -> str:
    if not (name := project_of(ws, given)):
        choices = clip(", ".join(sorted(set(known_projects(ws).values()))), 500) or "none yet"
        raise UsageError(f"No project is called “{clip(given, 80)}”. There are: {choices}.")
    return name


class Gathering:
    def __init__(self, ws: Workspace, question: Question) -> None:
        self._ws, self._question, self._shelf = ws, question, Shelf(ws)
        self._query = with_months_named(readable(question.text[:QUERY_CHARACTERS]), ws.clock.today())
        self._subject = subject if content_words(subject := _LIGHT_VERBS.sub("", self._query)) else self._query
        self._words, self._projects = query_words(self._subject), ws.projects.names()
        named = [name for name in sorted(self._projects) if f"-{name}-" in f"-{'-'.join(all_words(self._query))}-"]
        self._named = question.project if question.project in named else next(iter(named), "")
        self.project = self._named or question.project
        self._enough = 1  # So many of the question's words make a message as relevant as search says.

    def pieces(self) -> list[Piece]:
        period = only_period(self._query, self._ws.clock.today(), self._projects)
        found = [*self._overview(period), *self._said_in(period)] if period else self._searched()
        outdated = Outdated(self._ws)
        return [piece for one in found for piece in self._brought_up_to_date(one, outdated)]

    def _searched(self) -> list[Piece]:
        finder = Finder(self._ws.db, self._ws.settings, self._ws.clock)
        hits = finder.search(self._query, HITS)
        if self._subject != self._query and not any(self._shared(f"{Path(hit.path).stem} {hit.text}") for hit in hits):
            # The best of a bad lot would count as fully relevant.
            hits = finder.search(self._subject, HITS)
        self._enough = min(max((self._shared(hit.text) for hit in hits[:FOLLOWED]), default=0), ENOUGH_WORDS) or 1
        found = [piece for hit in hits for piece in self._in_hit(hit, hit.score / (hits[0].score or 1))]
        found = sorted(filter(self._is_relevant, found), key=lambda piece: -piece.relevance)
        reached = [*self._stories(found), *self._linked(found)]
        return found + [piece for piece in reached if piece.relevance >= FLOOR]

    def _brought_up_to_date(self, piece: Piece, outdated: Outdated) -> Iterator[Piece]:
        """What is no longer true says so, and comes with its successor, which the question's words may have missed."""
        correction = outdated.correction_of(piece.text, piece.when[0]) if piece.is_history and piece.when else None
        yield replace(piece, superseded=True) if correction else piece
        if correction and correction.new:
            for line in self._shelf.pieces(correction.path):
                if len(terms(line.text) & correction.new) >= SAME_CLAIM * len(correction.new):
                    yield replace(line, relevance=piece.relevance)

    def _shared(self, text: str) -> int:
        terms = set(index_terms(text)[0].split())
        return sum(not terms.isdisjoint(word) for word in self._words)

    def _is_relevant(self, piece: Piece) -> bool:
        if not self._question.unasked:
            return piece.relevance >= FLOOR
        # One word is enough only where it is the whole prompt, and a note is on it.
        needed = min(QUERY_WORDS_FOR_A_HOOK, len(self._words) + (piece.block is not Block.CONCEPTS))
        name = Path(piece.path).stem * (self._ws.store.role(piece.path) in TOPICS)
        return piece.relevance >= FLOOR and self._shared(f"{name} {piece.text}") >= needed

    def _in_hit(self, hit: Hit, relevance: float) -> Iterator[Piece]:
        if hit.message:
            said = self._said(hit.message, hit.project, relevance)
            yield from (replace(piece, superseded=hit.superseded) for piece in said)
            return
        path, passage = hit.path.removeprefix(f"{self._ws.store.root}/"), wording(hit.text)
        inside = [p for p in self._shelf.pieces(path) if (own := wording(p.text)) in passage or passage in own]
        shared = [self._shared(f"{piece.text} {piece.cues}") for piece in inside]
        most = max(shared, default=0)
        # A note is on one topic. In the profile or a story, one line may have nothing to do with the next.
        least = BESIDE * ((role := self._ws.store.live_role(path)) in (Role.NOTE, Role.SKILL))
        # Search counts every archived note as superseded, though it may only have gone unread.
        superseded = hit.superseded and not (self._ws.store.role(path) is Role.ARCHIVE and role in TOPICS)
        for piece, words in zip(inside, shared, strict=True):
            share = max(words / most, least) if most else 1
            yield replace(
                piece, relevance=relevance * share, project=piece.project or hit.project, superseded=superseded
            )

    def _said(self, message: Message, project: str, relevance: float) -> Iterator[Piece]:
        is_present = any(conversation_id(agent, self._question.session) == message.conversation for agent in AGENTS)
        if is_present or not (piece := self._shelf.said(message, project)):
            return
        # To have asked the same before is no answer.
        told = " ".join(sentence for sentence in sentences(piece.text) if not _only_asks(sentence))
        if not set(query_words(told)) - set(query_words(self._query)):
            return
        shared, asked = self._shared(told), self._shelf.question_before(message)
        if (with_question := self._shared(f"{asked} {told}")) > shared:
            piece, shared = replace(piece, text=f"{piece.text} (asked: {clip(asked, 200)})"), with_question
        if not shared and len(query_words(told)) < ENOUGH_WORDS:
            return
        # Search scores a message with those around it, so here its own words have to count as well.
        yield replace(piece, relevance=relevance * (BESIDE + (1 - BESIDE) * min(shared / self._enough, 1)))

    def _stories(self, found: list[Piece]) -> Iterator[Piece]:
        """How the month and the week tell of the best episodes, be it in other words than the question's."""
        for episode in [piece for piece in found if piece.block is Block.RECENT][:FOLLOWED]:
            for path in self._stories_of(episode.when[0]) if episode.when else ():
                for piece in self._shelf.pieces(path):
                    if piece.block is Block.SUMMARIES and covered(episode.text, piece.text) >= RETELLS:
                        yield replace(piece, relevance=episode.relevance * RETOLD)

    def _linked(self, found: list[Piece]) -> Iterator[Piece]:
        best = {piece.path: piece.relevance for piece in reversed(found)}
        notes = [path for path in best if self._ws.store.role(path) in (Role.NOTE, Role.SKILL)]
        for path in sorted(notes, key=lambda path: -best[path])[:FOLLOWED]:
            for target in (target for target in self._shelf.linked_from(path) if target not in best):
                nearest = sorted(self._shelf.pieces(target), key=lambda piece: -self._shared(piece.text))
                for piece in nearest[:LINES_PER_LINK]:
                    yield replace(piece, block=Block.LINKED, relevance=best[path] * LINKED)

    def _overview(self, period: Period) -> Iterator[Piece]:
        first, last = period
        days = list(map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1)))
        paths = [path for day in days for path in (*self._stories_of(day), *self._journal_of(day))]
        for piece in (piece for path in dict.fromkeys(paths) for piece in self._shelf.pieces(path)):
            # A month's story would drown a question about one day of it.
            fits = piece.when and (piece.when[1] - piece.when[0]).days <= len(days)
            if piece.when and fits and piece.when[0] <= last and first <= piece.when[1]:
                yield from [replace(piece, relevance=1)] * (not self._named or piece.project in ("", self._named))

    def _stories_of(self, day: date) -> Iterator[str]:
        return map(self._ws.store.place, (month_file(f"{day:%Y-%m}"), week_file(week_of(day))))

    def _journal_of(self, day: date) -> list[str]:
        stores = (layout for layout in self._ws.store.others if JOURNAL in layout.places)
        paths = dict.fromkeys(layout.place(day_file(day)) for layout in (self._ws.store.home, *stores))
        return [*paths, *map(self._ws.store.archive_of, paths)]

    def _said_in(self, period: Period) -> Iterator[Piece]:
        """Below the journal, which may have kept little: under the rules backend, only explicit statements."""
        ws, after, names = self._ws, period[1] + timedelta(1), known_projects(self._ws)
        span = [ws.clock.start_of(period[0]), ws.clock.start_of(after)]
        for message in list(ws.archive.select("speaker = 'human' AND time >= ? AND time < ?", span))[-HITS:]:
            project = names.get(message.project or "", "")
            is_wanted = self._named in ("", project) and len(content_words(message.text)) >= ENOUGH_WORDS
            if is_wanted and not is_excluded(message, ws.exclusions) and (piece := self._shelf.said(message, project)):
                yield replace(piece, relevance=BESIDE)


def _only_asks(sentence: str) -> bool:
    return sentence.endswith(("?", "？")) and not _TELLS_POLITELY.search(fold(sentence))
