"""The facts in memory that were replaced or removed, as the ledger has them.

Its items are read as plain JSON: the ledger's own types lie in a higher layer.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from repaso.memory.labels import statement_of
from repaso.memory.layout import KNOWLEDGE
from repaso.search.terms import stems_of
from repaso.state.database import Database
from repaso.words import covered, is_negated, squash

# So much of a line that was taken back makes another sentence the same claim, and so much the same subject.
SAME_CLAIM, SAME_SUBJECT = 0.6, 0.5
# A lone "Thursdays" that was replaced says too little to know the fact by.
FEWEST_WORDS = 2

_APPLIED = """
    SELECT seq, path, body, dismissed, dismissed_by FROM items
    WHERE +status = 'applied' AND role IN (SELECT value FROM json_each(:roles))
      AND json_extract(body, '$.item.bookkeeping') IS NULL AND json_extract(body, '$.item.kind') IS NOT 'twin'
"""
_GIVEN = "(SELECT value FROM json_each(:given))"
_CITING = f"{_APPLIED} AND id IN (SELECT item FROM citations WHERE source IN {_GIVEN})"
_IN_FILES = f"{_APPLIED} AND path IN {_GIVEN}"
_ACTION = "json_extract(body, '$.item.action')"
_CHANGING = f"{_IN_FILES} AND {_ACTION} IN ('replace', 'remove')"
_TAKING_BACK = f"{_APPLIED} AND dismissed_by IS NOT 'person' AND {_ACTION} IN ('replace', 'remove', 'archive')"


@dataclass(frozen=True)
class Correction:
    path: str
    old: str
    new: str
    time: str
    earlier: frozenset[str]  # The messages from which the old fact was learned.
    later: frozenset[str] = frozenset()  # Those that corrected it.
    projects: frozenset[str] = frozenset()  # Where either were said.
    quotes: frozenset[str] = frozenset()  # What the old fact rested on, perhaps in another language.

    @cached_property
    def _stems(self) -> tuple[frozenset[str], frozenset[str]]:
        return stems_of(self.old), stems_of(self.new)

    def is_ignored_by(self, text: str) -> bool:
        """Whether the text states the old fact and not the new."""
        (old, new), held = self._stems, stems_of(text)
        if len(old) < FEWEST_WORDS or len(old & held) < SAME_CLAIM * len(old):
            return False
        # With no successor, or one that only adds a "not", no single word marks the old claim.
        if old <= new or new <= old:
            return is_negated(text) == is_negated(self.old)
        return old - new <= held and not new - old <= held

    def is_followed_by(self, text: str) -> bool:
        new = self._stems[1]
        return bool(new) and len(new & stems_of(text)) >= SAME_CLAIM * len(new)

    def is_subject_of(self, text: str) -> bool:
        return max(covered(self.old, text), covered(text, self.old)) >= SAME_SUBJECT


class _Item(NamedTuple):
    seq: int
    path: str
    current: str
    proposed: str
    sources: list[dict[str, Any]]  # Only those that are messages.
    deleted: str  # When the person took it out by hand.

    @property
    def messages(self) -> frozenset[str]:
        return frozenset(source["message"] for source in self.sources)

    def wrote(self, change: "_Item") -> bool:
        is_before = bool(self.proposed) and self.path == change.path and self.seq < change.seq
        return is_before and (change.current in self.proposed or self.proposed in change.current)


def corrections_of(db: Database, messages: Collection[str]) -> Iterator[Correction]:
    """Those that these messages made, and those of the facts that were learned from them."""
    cited = _items(db, _CITING, messages)
    for item in cited:
        if item.deleted and item.proposed:
            yield Correction(item.path, item.proposed, "", item.deleted, item.messages)
    for change in _items(db, _CHANGING, {item.path for item in cited}):
        if (found := _correction(change, cited)) and (found.earlier or not found.later.isdisjoint(messages)):
            yield found


def all_corrections(db: Database) -> list[Correction]:
    changes = [change for change in _items(db, _TAKING_BACK) if _takes_back(change)]
    written = defaultdict(list)
    for item in _items(db, _IN_FILES, {change.path for change in changes}):
        written[item.path].append(item)
    return [found for change in changes if (found := _correction(change, written[change.path]))]


def _takes_back(change: _Item) -> bool:
    """What only adds to a line leaves it true, and so does what only moves it."""
    old, new = change.current, change.proposed
    only_adds = stems_of(old) <= stems_of(new) and is_negated(old) == is_negated(new)
    return not only_adds and any(not source.get("inherited") for source in change.sources)


def _correction(change: _Item, items: list[_Item]) -> Correction | None:
    behind = [item for item in items if item.wrote(change)]
    sources = [source for item in behind for source in item.sources]
    # A merge cites the messages of the lines that it merges, and corrects none of them.
    later = change.messages - {source["message"] for source in sources}
    if not (later and _takes_back(change)):
        return None
    time = max(source["time"] for source in change.sources)
    earlier = [source for source in sources if source["time"] < time]
    # A line may sum up many things that were said, and the others still hold.
    gone = stems_of(change.current) - stems_of(change.proposed)
    earlier = [source for source in earlier if gone & stems_of(source["quote"])] or earlier
    # A change may name a single word, and the fact is the whole line.
    fact = next((item.proposed for item in behind if change.current in item.proposed), change.current)
    return Correction(
        change.path,
        fact,
        change.proposed and fact.replace(change.current, change.proposed),
        time,
        frozenset(source["message"] for source in earlier),
        later,
        frozenset(source.get("project", "") for source in (*change.sources, *sources)),
        frozenset(source["quote"] for source in earlier) - {source["quote"] for source in change.sources},
    )


def _items(db: Database, query: str, given: Collection[str] = ()) -> list[_Item]:
    items = []
    for row in db.execute(query, {"roles": json.dumps(list(KNOWLEDGE)), "given": json.dumps(list(given))}):
        record = json.loads(row["body"])
        current, proposed = (_plain(record["item"].get(name, "")) for name in ("current", "proposed"))
        sources = [source for source in record.get("sources", ()) if "message" in source]
        deleted = row["dismissed"] if row["dismissed_by"] == "person" else ""
        items.append(_Item(row["seq"], row["path"], current, proposed, sources, deleted))
    return items


def _plain(text: str) -> str:
    return squash(statement_of(text)).removeprefix("- ")
