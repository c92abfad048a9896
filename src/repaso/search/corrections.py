"""The facts in memory that were replaced or removed, as the ledger has them. Its items are read as plain JSON."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from repaso.memory.labels import statement_of
from repaso.memory.layout import KNOWLEDGE
from repaso.state.database import Database
from repaso.words import covered, is_negated, squash, stems

STATED_SHARE = 0.75
# A lone "Thursdays" that was replaced says too little to know the fact by.
FEWEST_WORDS = 3

_APPLIED = """
    SELECT seq, path, body, dismissed, dismissed_by FROM items
    WHERE +status = 'applied' AND role IN (SELECT value FROM json_each(:roles))
      AND json_extract(body, '$.item.bookkeeping') IS NULL
"""
_CITING = f"{_APPLIED} AND id IN (SELECT item FROM citations WHERE source IN (SELECT value FROM json_each(:given)))"
_CHANGING = f"""{_APPLIED} AND path IN (SELECT value FROM json_each(:given))
    AND json_extract(body, '$.item.action') IN ('replace', 'remove')"""


@dataclass(frozen=True)
class Correction:
    path: str
    old: str
    new: str
    time: str
    earlier: frozenset[str]  # The messages from which the old fact was learned.
    later: frozenset[str] = frozenset()  # Those that corrected it.
    projects: frozenset[str] = frozenset()  # Where either were said.

    def is_ignored_by(self, text: str) -> bool:
        """Whether the text states the old fact and not the new."""
        old, new, held = stems(self.old), stems(self.new), stems(text)
        if len(old) < FEWEST_WORDS or covered(self.old, text) < STATED_SHARE:
            return False
        if old <= new:
            return is_negated(text) == is_negated(self.old)
        return old - new <= held and not (new - old) & held


def corrections_of(index: Database, messages: Collection[str]) -> Iterator[Correction]:
    """Those that these messages made, and those of the facts that were learned from them."""
    cited = _items(index, _CITING, messages)
    for item in cited:
        if item["dismissed_by"] == "person" and item["proposed"]:
            yield Correction(item["path"], item["proposed"], "", item["dismissed"], frozenset(item["said"]))
    for change in _items(index, _CHANGING, {item["path"] for item in cited}):
        old, new = change["current"], change["proposed"]
        # What only adds to a line leaves it true.
        if not change["said"] or (stems(old) <= stems(new) and is_negated(old) == is_negated(new)):
            continue
        time = max(change["said"].values())
        behind = [item for item in cited if item["seq"] < change["seq"] and _wrote(item, change)]
        earlier = frozenset(id for item in behind for id, said in item["said"].items() if said < time)
        # A merge cites the messages of the lines that it merges, and corrects none of them.
        later = frozenset(change["said"]) - {id for item in behind for id in item["said"]}
        if later and (earlier or not later.isdisjoint(messages)):
            # A change may name a single word, and the fact is the whole line.
            fact = next((item["proposed"] for item in behind if old in item["proposed"]), old)
            projects = frozenset(project for item in (change, *behind) for project in item["projects"])
            yield Correction(change["path"], fact, new and fact.replace(old, new), time, earlier, later, projects)


def _wrote(item: dict[str, Any], change: dict[str, Any]) -> bool:
    written, changed = item["proposed"], change["current"]
    return bool(written) and item["path"] == change["path"] and (changed in written or written in changed)


def _items(index: Database, query: str, given: Collection[str]) -> list[dict[str, Any]]:
    items = []
    for row in index.execute(query, {"roles": json.dumps(list(KNOWLEDGE)), "given": json.dumps(list(given))}):
        record = json.loads(row["body"])
        texts = {name: _plain(record["item"].get(name, "")) for name in ("current", "proposed")}
        sources = [source for source in record.get("sources", ()) if "message" in source]
        said = {source["message"]: source["time"] for source in sources}
        items.append({**row, **texts, "said": said, "projects": {source.get("project", "") for source in sources}})
    return items


def _plain(text: str) -> str:
    return squash(statement_of(text)).removeprefix("- ")
