"""Search by meaning: embeddings add to what the words found, and a reranker reads the best of both."""

import heapq
import time
from itertools import islice
from typing import TYPE_CHECKING

from repaso.memory.labels import statement_of
from repaso.search.candidates import Candidates, Scores, best
from repaso.search.hit import Hit
from repaso.search.models import ModelUnusable, load
from repaso.search.turns import turn_of, window
from repaso.state.database import Database, keep_fact, recall_fact, transaction

if TYPE_CHECKING:
    from repaso.settings import SearchSettings

NEAREST = 100
# How many of the nearest are tried, to find that many within the search's filters.
TRIED = 5_000
AROUND = {-1: 0.3, 0: 1.0, 1: 0.2}
# Beside the words' score, whose best is 1.
MEANING_SHARE = 0.5
RERANKED = 30
RERANKER_SHARE = 1.0
# The end of the message before, which the reranker reads too.
CONTEXT_CHARACTERS = 150
BATCH = 32

# Files before messages, and the latest first: those are what is searched for soonest.
_WAITING = "SELECT id FROM entries WHERE id NOT IN (SELECT id FROM vectors) ORDER BY id > 0, id DESC"
_TEXT = """SELECT text FROM messages WHERE seq = :id
           UNION ALL SELECT section || char(10) || text FROM passages WHERE id = :id"""


class Meaning:
    def __init__(self, settings: "SearchSettings") -> None:
        self._name, self._embedder = settings.embedder, load(settings.embedder)
        self._reranker = load(settings.reranker) if settings.reranker else None
        if self._embedder.reranks or (self._reranker and not self._reranker.reranks):
            raise ModelUnusable("Under [search], embedder must name an embedding model, and reranker a cross-encoder.")

    def embed_waiting(self, index: Database, seconds: float) -> int:
        """Returns how many entries are still waiting."""
        if recall_fact(index, "embedder") != self._name:
            with transaction(index):
                index.execute("DELETE FROM vectors")
                keep_fact(index, "embedder", self._name)
        waiting, deadline = [row[0] for row in index.execute(_WAITING)], time.monotonic() + seconds
        for start in range(0, len(waiting), BATCH):
            if time.monotonic() >= deadline:
                return len(waiting) - start
            texts = {id: _text(index, id) for id in waiting[start : start + BATCH]}
            vectors = {id: self._embedder.embed(statement_of(text)) for id, text in texts.items()}
            with transaction(index):
                # A file may have changed meanwhile, and another passage have got the id.
                fresh = [
                    (id, vector)
                    for id, vector in vectors.items()
                    if _text(index, id) == texts[id] and (id > 0 or texts[id])
                ]
                index.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", fresh)
        return 0

    def improve(self, by_words: Scores, candidates: Candidates) -> Scores:
        if not candidates.query.subject.strip() or recall_fact(candidates.index, "embedder") != self._name:
            return by_words
        scores = _sum(_scaled(by_words), MEANING_SHARE, _scaled(self._closeness(by_words, candidates)))
        if not self._reranker:
            return scores
        hits = {id: hit for id in best(scores, RERANKED) if (hit := candidates.hit(id, 0))}
        verdicts = {
            id: self._reranker.judge(candidates.query.text, _in_context(candidates.index, id, hit))
            for id, hit in hits.items()
        }
        worst = min(verdicts.values(), default=0)
        leads = {id: (verdict - worst) * candidates.emphasis(id) for id, verdict in verdicts.items()}
        return _sum(scores, RERANKER_SHARE, _scaled(leads))

    def _closeness(self, by_words: Scores, candidates: Candidates) -> Scores:
        """By how much each is closer to the query than the last of the nearest."""
        cosines = self._cosines(candidates.index, candidates.query.subject)
        tried = heapq.nlargest(TRIED, cosines, key=cosines.__getitem__)
        nearest = islice(filter(candidates.emphasis, tried), NEAREST)
        close = {id: _with_neighbours(candidates.index, id, cosines) for id in {*nearest, *by_words} if id in cosines}
        floor = min(best(close, NEAREST).values()) if len(close) >= NEAREST else 0
        return {id: (value - floor) * candidates.emphasis(id) for id, value in close.items() if value > floor}

    def _cosines(self, index: Database, text: str) -> Scores:
        from repaso.search.encoder import cosines

        found, vector, rows = Scores(), self._embedder.embed(text), index.execute("SELECT id, vector FROM vectors")
        while some := rows.fetchmany(10_000):
            ids, vectors = zip(*some, strict=True)
            found.update(zip(ids, cosines(vector, list(vectors)), strict=True))
        return found


def _text(index: Database, id: int) -> str:
    row = index.execute(_TEXT, {"id": id}).fetchone()
    return str(row[0]) if row else ""


def _in_context(index: Database, id: int, hit: Hit) -> str:
    text = ": ".join(filter(None, (hit.message.name if hit.message else hit.section, statement_of(hit.text))))
    before = window(index, turn).get(-1) if (turn := turn_of(index, id)) else None
    return f"{text}\n(In reply to: {_text(index, before.seq)[-CONTEXT_CHARACTERS:]})" if before else text


def _with_neighbours(index: Database, id: int, cosines: Scores) -> float:
    near = window(index, turn) if (turn := turn_of(index, id)) else {}
    # Where there is no neighbour, as for a passage, the entry stands in for it.
    return sum(share * cosines.get(near[by].seq if by in near else id, cosines[id]) for by, share in AROUND.items())


def _scaled(scores: Scores) -> Scores:
    top = max(scores.values(), default=0) or 1
    return {id: score / top for id, score in scores.items()}


def _sum(scores: Scores, share: float, more: Scores) -> Scores:
    return {id: scores.get(id, 0) + share * more.get(id, 0) for id in scores.keys() | more.keys()}
