"""A superseded fact ranks below its successor: the one is lowered, and the other raised to where the first stood.

So a search for the old value also finds the new one, which may share no word with the query.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from repaso.memory.labels import statement_of
from repaso.memory.paths import Paths
from repaso.memory.wiki.records import number_of
from repaso.search.candidates import Candidates, Scores
from repaso.search.corrections import SAME_SUBJECT, Correction, corrections_of
from repaso.search.hit import Hit
from repaso.words import covered, stems

SUPERSEDED = 0.5
# How many times over a successor's own successor is looked for.
GENERATIONS = 10


class Succession:
    def __init__(self, candidates: Candidates, store: Paths) -> None:
        self._candidates, self._index, self._store = candidates, candidates.index, store
        self._hits: dict[int, Hit] = {}

    def ranked(self, scores: Scores) -> list[Hit]:
        hits, corrections = self._hits, set[Correction]()
        for _ in range(GENERATIONS):
            raised = {id: hit for id, score in scores.items() if (hit := self._candidates.hit(id, score))}
            hits |= raised
            corrections.update(corrections_of(self._index, {id for hit in raised.values() for id in hit.messages}))
            scores = {}
            for id, hit in list(hits.items()):
                outdating = [correction for correction in corrections if self._outdates(correction, hit)]
                if outdating or hit.superseded:
                    hits[id] = replace(hit, superseded=True)
                    for successor in self._successors(id, outdating):
                        if hit.score > max(scores.get(successor, 0), hits[successor].score if successor in hits else 0):
                            scores[successor] = hit.score
            scores = {id: score for id, score in scores.items() if self._candidates.emphasis(id)}
            if not scores:
                break
        lowered = (replace(hit, score=hit.score * SUPERSEDED) if hit.superseded else hit for hit in hits.values())
        return sorted(lowered, key=_standing, reverse=True)

    def _outdates(self, correction: Correction, hit: Hit) -> bool:
        behind, text = hit.messages, statement_of(hit.text)
        if not behind or not correction.later.isdisjoint(behind):
            return False
        if not correction.earlier.isdisjoint(behind):
            # A message may hold several facts, and is only out of date as an answer about this one.
            if hit.message:
                return (
                    bool(stems(self._candidates.query.text) & stems(correction.old))
                    or covered(text, correction.old) >= SAME_SUBJECT
                )
            return correction.is_subject_of(text)
        # Nothing cites the reply that repeated the old fact, or a second telling of it in the same project.
        is_earlier = hit.message.time < correction.time if hit.message else str(hit.day) < correction.time[:10]
        return is_earlier and hit.project in correction.projects and correction.is_ignored_by(text)

    def _successors(self, id: int, corrections: list[Correction]) -> Iterator[int]:
        for correction in corrections:
            query = "SELECT seq FROM messages WHERE id IN (SELECT value FROM json_each(?))"
            yield from (row[0] for row in self._index.execute(query, (json.dumps(list(correction.later)),)))
            yield from (other for other, hit in self._hits.items() if not correction.later.isdisjoint(hit.messages))
            passages = self._index.execute(
                "SELECT id, text FROM passages WHERE path = ?", (str(self._store.root / correction.path),)
            )
            fact, share = (correction.new, 1) if correction.new else (correction.old, SAME_SUBJECT)
            yield from (other for other, text in passages if covered(fact, text) >= share)
        if id < 0 and not corrections:
            yield from self._files_after(id)

    def _files_after(self, id: int) -> Iterator[int]:
        """For a decision, the record that its status names. For any file, the live passages on the same subject."""
        hit = self._hits[id]
        live = {other: found for other, found in self._hits.items() if found.path and not found.superseded}
        former_place = str(self._store.root / self._store.live_path(hit.path.removeprefix(f"{self._store.root}/")))
        for other, found in live.items():
            if found.path == former_place or covered(statement_of(hit.text), found.text) >= SAME_SUBJECT:
                yield other
        if number := self._index.execute("SELECT successor FROM passages WHERE id = ?", (id,)).fetchone()[0]:
            folder = Path(hit.path).parent
            rows = self._index.execute(
                "SELECT * FROM passages WHERE path > ? AND path < ?", (f"{folder}/", f"{folder}0")
            )
            if record := [row for row in rows if str(number_of(row["path"])) == number]:
                yield max(record, key=lambda row: (row["section"] == hit.section, covered(hit.text, row["text"])))["id"]


def _standing(hit: Hit) -> tuple[float, bool, date, str]:
    """Among equals, a file before a message, and the later before the earlier."""
    return hit.score, hit.kind == "file", hit.day or date.min, hit.message.time if hit.message else ""
