"""The stories of weeks, months and projects. Each sentence rests on journal entries, and stands or falls alone."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import chain
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec import Struct

from repaso.clock import week_of
from repaso.cycles.journal import one_line, shown_entry, waiting_entries
from repaso.cycles.view import Task, within
from repaso.cycles.working import written_under
from repaso.memory.draft import Draft
from repaso.memory.layout import STORY, Role, card_file, day_file, month_file, week_file
from repaso.memory.links import link_to
from repaso.memory.markdown import section_text, statements
from repaso.memory.pointers import listed_in
from repaso.models.prompts import size_of
from repaso.proposals.item import Evidence, Item, Record
from repaso.proposals.precedent import same_quotes
from repaso.proposals.questions import Batch, Questions, pack
from repaso.proposals.verify import Aftermath
from repaso.proposals.workspace import Workspace

CARD_SENTENCES = 8
ENTRIES_SHOWN = 150
# Stories share a request up to this many entries. More would make the reply too long.
ENTRIES_SHARED = 60
_PERIOD = re.compile(r".*/(?:weeks/\d{4}-W\d\d|months/\d{4}-\d\d)\.md")


class Sentence(Struct):
    entries: list[int]
    text: str


class Story(Struct):
    story: list[Sentence]
    done: list[Sentence] = []
    stuck: list[Sentence] = []


class _Due(NamedTuple):
    """A story that has something to add."""

    name: str
    so_far: list[str]
    shown: list[Record]
    entries: list[Record]
    size: int


def of_weeks(ws: Workspace, questions: Questions, draft: Draft) -> list[Item]:
    return _tell("week", lambda record: week_file(week_of(ws.clock.day(record.said))), ws, questions, draft)


def of_months(ws: Workspace, questions: Questions, draft: Draft) -> list[Item]:
    return _tell("month", lambda record: month_file(f"{ws.clock.day(record.said):%Y-%m}"), ws, questions, draft)


def of_projects(ws: Workspace, questions: Questions, draft: Draft) -> list[Item]:
    return _tell("project", lambda record: record.item.project and card_file(record.item.project), ws, questions, draft)


def _tell(
    scope: str, file_of: Callable[[Record], str], ws: Workspace, questions: Questions, draft: Draft
) -> list[Item]:
    """A story is only ever continued, so each entry is told once, and a late one costs a sentence and not a rewrite."""
    stage = f"{scope}-story"
    progress = questions.progress(stage)

    def path_of(record: Record) -> str:
        return ws.store.place(file_of(record))

    def prepare() -> Iterator[Batch]:
        def size(story: _Due) -> int:
            """After a failure each has a request of its own, or one story could get them all set aside."""
            is_alone = task.is_overridden or progress.has_failed_on(record.id for record in story.entries)
            return task.room if is_alone else story.size

        by_file, task = defaultdict(list), Task(ws, "story", Story)
        for record in tellable(waiting_entries(ws, progress), ws):
            by_file[path_of(record)].append(record)
        due = (_due(task, scope, path, its, ws, draft) for path, its in by_file.items() if path and len(its) > 1)
        return (_batch(task, lot, ws) for lot in pack(due, size, task.room))

    items = []
    for answer in questions.ask(stage, Story, prepare):
        reply = answer.reply
        entries = {number: r for number, id in enumerate(answer.batch.subjects, 1) if (r := ws.ledger.get(id))}
        sections = {STORY: reply.story} | ({"Done": reply.done, "Stuck": reply.stuck} if scope == "week" else {})
        for section, sentences in sections.items() if entries else ():
            for sentence in sentences:
                cited = [entries[number] for number in sentence.entries if number in entries]
                # Its first entry tells which story a sentence belongs to. One with none, or with another project's
                # too, is left to the checks.
                path = path_of(next(chain(cited, entries.values())))
                evidence = tuple(Evidence(r.item.proposed, file=r.path) for r in cited)
                text = "- " * (section != STORY) + one_line(sentence.text)
                items.append(Item("add", path, proposed=text, section=section, evidence=evidence, kind="story"))
    return items


def tellable(entries: list[Record], ws: Workspace) -> Iterator[Record]:
    """A story must not be a way in for what waits for the person's yes, or got their no."""
    held = ws.ledger.select("status = 'queued' OR (dismissed_by = 'person' AND status != 'applied')") if entries else []
    held = [record for record in held if record.item.kind not in ("story", "summary") and not record.only_carries]
    return (entry for entry in entries if entry.item.kind != "habit" and not any(same_quotes(entry, r) for r in held))


def _due(task: Task, scope: str, path: str, records: list[Record], ws: Workspace, draft: Draft) -> _Due:
    name = f"the {scope} {PurePosixPath(path).stem}"

    def size(record: Record) -> int:
        return size_of(_shown(ENTRIES_SHOWN, name, record, ws))

    weightiest = sorted(records, key=lambda record: -record.item.salience)[:ENTRIES_SHOWN]
    fitting = {record.id for record in next(pack(weightiest, size, task.input_room))}
    shown = [record for record in records if record.id in fitting]
    so_far = within(statements(section_text(draft.text(path), STORY))[-CARD_SENTENCES:], task.lists_room)
    needed = max(sum(map(size, shown)) + size_of({name: so_far}), task.room * len(shown) // ENTRIES_SHARED)
    return _Due(name, so_far, shown, records, needed)


def _batch(task: Task, stories: list[_Due], ws: Workspace) -> Batch:
    """An entry's number is its place among the subjects."""
    shown = [(story.name, record) for story in stories for record in story.shown]
    material = {
        **({"story_of": stories[0].name} if task.is_overridden else {}),
        "so_far": {story.name: story.so_far for story in stories},
        "entries": [_shown(number, name, record, ws) for number, (name, record) in enumerate(shown, 1)],
    }
    records = chain((record for _, record in shown), *(story.entries for story in stories))
    return task.batch(material, dict.fromkeys(record.id for record in records))


def _shown(number: int, story: str, record: Record, ws: Workspace) -> dict[str, object]:
    return {"entry": number, "story_of": story, **shown_entry(record, ws)}


def _told_in(after: Aftermath, role: Role) -> set[str]:
    return {record.path for record in after.records if record.role is role and record.item.kind in ("story", "fold")}


def shorten_cards(after: Aftermath) -> Iterator[Item]:
    for path in sorted(_told_in(after, Role.CARD)):
        for record in written_under(STORY, path, after)[:-CARD_SENTENCES]:
            yield Item(
                "remove", path, record.text, reason="A card keeps the latest part of its story.", bookkeeping=True
            )


def link_down(after: Aftermath) -> Iterator[Item]:
    """From a month to its weeks, and from a week to its days. A day may come after its week's story was told."""
    draft, store = after.draft, after.ws.store
    earlier = filter(after.ws.history.was_created_here, draft.paths({Role.STORY}))
    for path in sorted(filter(_PERIOD.fullmatch, {*earlier, *_told_in(after, Role.STORY)})):
        below = {}
        for day in _days_of(path):
            week, its_file = store.place(week_file(week_of(day))), store.place(day_file(day))
            places = [week] * (path != week) + [its_file, store.archive_of(its_file)]
            if target := next(filter(draft.exists, places), None):
                below[target] = PurePosixPath(target).stem
        listed = set(map(store.live_path, listed_in(draft, path)))
        if lines := [
            "- " + link_to(path, target, name)
            for target, name in below.items()
            if store.live_path(target) not in listed
        ]:
            reason = "Links to the weeks and days that it sums up."
            yield Item(
                "add", path, proposed="\n".join(lines), section="More", reason=reason, kind="link", bookkeeping=True
            )


def _days_of(path: str) -> list[date]:
    name = PurePosixPath(path).stem
    if "W" in name:
        return [date.fromisoformat(f"{name}-{weekday}") for weekday in range(1, 8)]
    days = (date.fromisoformat(f"{name}-01") + timedelta(offset) for offset in range(31))
    return [day for day in days if f"{day:%Y-%m}" == name]
