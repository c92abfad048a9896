"""Collects the lines that bear on a question: what search finds, and what that leads to."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from repaso.memory.layout import KNOWLEDGE, RULES, TOOLS, TOPICS, USER, WIKI, Role
from repaso.proposals.workspace import Workspace
from repaso.recall.budget import Block
from repaso.recall.outdated import brought_up_to_date
from repaso.recall.overview import overview, stories_of
from repaso.recall.periods import only_period
from repaso.recall.pieces import Piece
from repaso.recall.question import Question, Subject, without_light_verbs
from repaso.recall.quotes import Quotes
from repaso.recall.shelf import Shelf
from repaso.search.finder import Finder, Hit
from repaso.search.wording import wording
from repaso.words import all_words, content_words, covered, readable

HITS = 150
QUERY_CHARACTERS = 2_000
QUERY_WORDS_FOR_A_HOOK = 2
# Relevance is a share of the best hit's. Below the floor, a line would only fill the budget.
FLOOR = 0.25
# For a line without the question's words: beside a hit in its note, or reached from one.
BESIDE, RETOLD, LEARNED, LINKED = 0.5, 0.8, 0.8, 0.5
FOLLOWED, LINES_PER_LINK = 5, 3
RETELLS = 0.3
# Unless some line has so much of the question, the answer may be in other words, or missing.
CLOSE = 0.6
# The relevance of a profile line as background.
PROFILE = 0.3


class Gathering:
    def __init__(self, ws: Workspace, question: Question) -> None:
        self._ws, self._shelf, self._query = ws, Shelf(ws), readable(question.text[:QUERY_CHARACTERS])
        self._question = replace(question, text=self._query)
        self._projects = ws.projects.names()
        named = [name for name in sorted(self._projects) if f"-{name}-" in f"-{'-'.join(all_words(self._query))}-"]
        self._named = question.project if question.project in named else next(iter(named), "")
        self.project = self._named or question.project
        self.is_close = True  # Known once the pieces have been gathered.
        self._subject = Subject({})

    def pieces(self) -> list[Piece]:
        period = only_period(self._query, self._ws.clock.today(), self._projects)
        found = overview(self._ws, self._shelf, period, self._named) if period else self._searched()
        return list(brought_up_to_date(found, self._ws, self._shelf))

    def _searched(self) -> list[Piece]:
        hits = self._hits()
        near = [*self._in_hits(hits), *self._learned_from(hits)]
        near = sorted(map(self._matched, near), key=lambda piece: -piece.relevance)
        found = list(filter(self._is_relevant, near))
        found += [piece for piece in (*self._stories(found), *self._linked(found)) if piece.relevance >= FLOOR]
        # To share stop words alone is no match.
        has_match = bool(content_words(self._query)) and any(piece.match >= CLOSE for piece in found)
        self.is_close = has_match or self._question.unasked
        return found if self.is_close or not found else [*found, *self._background(near)]

    def _hits(self) -> list[Hit]:
        """Each scored as a share of the best."""
        finder, subject = Finder(self._ws.db, self._ws.settings, self._ws.clock), without_light_verbs(self._query)
        hits = finder.search(self._query, HITS)
        self._subject = Subject(finder.rarities(subject))
        texts = (f"{Path(hit.path).stem} {hit.text}" for hit in hits)
        if subject != self._query and not any(map(self._subject.shared, texts)):
            # The best of a bad lot would count as fully relevant.
            hits = finder.search(subject, HITS)
        return [replace(hit, score=hit.score / (hits[0].score or 1)) for hit in hits]

    def _matched(self, piece: Piece) -> Piece:
        return replace(piece, match=self._subject.share(f"{piece.topic} {piece.project} {piece.text} {piece.cues}"))

    def _background(self, near: list[Piece]) -> Iterator[Piece]:
        """Where an answer in other words is likeliest: in the files that came near, and in the profile."""
        lines = [piece for piece in near if piece.block is Block.CONCEPTS and not piece.superseded]
        files = {piece.path: (piece.relevance * BESIDE, piece.project) for piece in reversed(lines)}
        for path in map(self._ws.store.place, (USER, RULES, TOOLS)):
            files[path] = max(files.get(path, (0, "")), (PROFILE, ""))
        for path, (relevance, project) in files.items():
            rest = (piece for piece in self._shelf.pieces(path) if piece.block is Block.CONCEPTS)
            lines += [replace(piece, relevance=relevance, project=piece.project or project) for piece in rest]
        return (replace(piece, block=Block.BACKGROUND) for piece in lines)

    def _learned_from(self, hits: list[Hit]) -> Iterator[Piece]:
        """The lines that rest on the messages found. A conversation has many more words than what was kept of it."""
        scores = {id: hit.score for hit in reversed(hits) if not hit.superseded for id in hit.messages}
        paths = {record.path for record in self._ws.ledger.citing(scores) if record.role in KNOWLEDGE - WIKI}
        for piece in (piece for path in sorted(paths) for piece in self._shelf.pieces(path)):
            if behind := piece.messages & scores.keys():
                yield replace(piece, relevance=max(scores[id] for id in behind) * LEARNED)

    def _is_relevant(self, piece: Piece) -> bool:
        if not self._question.unasked:
            return piece.relevance >= FLOOR
        # One word is enough only where it is the whole prompt, and a note is on it.
        needed = min(QUERY_WORDS_FOR_A_HOOK, len(self._subject.rarities) + (piece.block is not Block.CONCEPTS))
        return piece.relevance >= FLOOR and self._subject.shared(f"{piece.topic} {piece.text}") >= needed

    def _in_hits(self, hits: list[Hit]) -> Iterator[Piece]:
        most_shared = max((self._subject.shared(hit.text) for hit in hits[:FOLLOWED]), default=0)
        quotes = Quotes(self._shelf, self._question, self._subject, most_shared)
        for hit in hits:
            if not hit.message:
                yield from self._in_passage(hit)
            elif quote := quotes.of(hit.message, hit.project, hit.score):
                yield replace(quote, superseded=hit.superseded)

    def _in_passage(self, hit: Hit) -> Iterator[Piece]:
        path, passage = hit.path.removeprefix(f"{self._ws.store.root}/"), wording(hit.text)
        inside = [p for p in self._shelf.pieces(path) if (own := wording(p.text)) in passage or passage in own]
        shared = [self._subject.share(f"{piece.text} {piece.cues}") for piece in inside]
        most = max(shared, default=0)
        # A note is on one topic. In the profile or a story, one line may have nothing to do with the next.
        least = BESIDE * ((role := self._ws.store.live_role(path)) in (Role.NOTE, Role.SKILL))
        # Search counts every archived note as superseded, though it may only have gone unread.
        superseded = hit.superseded and not (self._ws.store.role(path) is Role.ARCHIVE and role in TOPICS)
        for piece, words in zip(inside, shared, strict=True):
            share = max(words / most, least) if most else 1
            yield replace(
                piece, relevance=hit.score * share, project=piece.project or hit.project, superseded=superseded
            )

    def _stories(self, found: list[Piece]) -> Iterator[Piece]:
        """How the month and the week tell of the best episodes, be it in other words than the question's."""
        for episode in [piece for piece in found if piece.block is Block.RECENT][:FOLLOWED]:
            for path in stories_of(self._ws.store, episode.when[0]) if episode.when else ():
                for piece in self._shelf.pieces(path):
                    if piece.block is Block.SUMMARIES and covered(episode.text, piece.text) >= RETELLS:
                        yield replace(piece, relevance=episode.relevance * RETOLD)

    def _linked(self, found: list[Piece]) -> Iterator[Piece]:
        best = {piece.path: piece.relevance for piece in reversed(found)}
        notes = [path for path in best if self._ws.store.role(path) in (Role.NOTE, Role.SKILL)]
        for path in sorted(notes, key=lambda path: -best[path])[:FOLLOWED]:
            for target in (target for target in self._shelf.linked_from(path) if target not in best):
                nearest = sorted(self._shelf.pieces(target), key=lambda piece: -self._subject.shared(piece.text))
                for piece in nearest[:LINES_PER_LINK]:
                    yield replace(piece, block=Block.LINKED, relevance=best[path] * LINKED)
