"""Whether memory is helping, week by week."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from repaso.clock import week_of
from repaso.memory.layout import BELIEVED, TOPICS, Role
from repaso.proposals.item import Record, Status
from repaso.proposals.precedent import same_quotes
from repaso.proposals.workspace import Workspace

CHARACTERS_PER_TOKEN = 4


@dataclass(frozen=True)
class Week:
    week: str
    conversations: int
    repeats: int
    corrections: int
    start_tokens: int
    notes_added: int
    notes_archived: int
    dollars: float


def weeks(ws: Workspace) -> list[Week]:
    """Oldest first, from the first week that a cycle ran in or learned from."""
    talks = ws.db.execute("SELECT min(time) FROM messages WHERE speaker = 'human' GROUP BY conversation")
    conversations = Counter(week_of(ws.clock.day(time)) for (time,) in talks)
    repeats = Counter(week_of(ws.clock.day(time)) for time in {record.said for record in _repeats(ws)})
    entries = ws.ledger.select("status = 'applied' AND json_extract(body, '$.item.kind') = 'correction'")
    corrections = Counter(week_of(ws.clock.day(record.said)) for record in entries)
    added, archived = _notes(ws)
    dollars = defaultdict[str, float](float)
    for day, spent in ws.db.execute("SELECT day, total(dollars) FROM calls GROUP BY day"):
        dollars[week_of(date.fromisoformat(day))] += spent
    sizes, size, result = ws.log.start_sizes(), 0, []
    for week in _span({*sizes, *repeats, *corrections, *(week for week in dollars if dollars[week])}):
        size = sizes.get(week, size)
        counts = (conversations[week], repeats[week], corrections[week], size // CHARACTERS_PER_TOKEN)
        result.append(Week(week, *counts, added[week], archived[week], round(dollars[week], 4)))
    return result


def _span(names: set[str]) -> list[str]:
    mondays = [date.fromisoformat(f"{name}-1") for name in names]
    days = range(0, (max(mondays) - min(mondays)).days + 1, 7) if mondays else ()
    return [week_of(min(mondays) + timedelta(offset)) for offset in days]


def _repeats(ws: Workspace) -> list[Record]:
    """The person said what memory held already. A second reading of the words that put it there is no repeat."""

    def is_the_origin(record: Record) -> bool:
        others = ws.ledger.citing(source.key for source in record.sources)
        return any(
            o.status is Status.APPLIED and o.role in BELIEVED and o.item.kind != "story" and same_quotes(record, o)
            for o in others
        )

    known = ws.ledger.select("status = 'rejected' AND role != ? AND json_extract(body, '$.known')", [Role.DAY])
    told = [record for record in known if any(s.speaker == "human" and not s.inherited for s in record.sources)]
    return [record for record in told if record.role in BELIEVED and not is_the_origin(record)]


def _notes(ws: Workspace) -> tuple[Counter[str], Counter[str]]:
    added, archived = Counter[str](), Counter[str]()
    for week, path, action in ws.db.execute(
        """SELECT week, changes.path, json_extract(body, '$.item.action') FROM changes
           JOIN items ON item = items.id JOIN cycles ON changes.cycle = cycles.id
           WHERE (before IS NULL OR after IS NULL) AND items.status = 'applied' AND kind != 'undo'"""
    ):
        if ws.store.role(path) in TOPICS:
            added[week] += action == "add"
            archived[week] += action == "archive"
    return added, archived
