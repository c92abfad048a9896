"""Daily: from the journal's new entries to notes, cards and the profile; then the housekeeping."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from repaso.cycles import observations, reminders, usage, wiki, working
from repaso.cycles.cards import keep_cards
from repaso.cycles.changes import Change, Quote, evidence_of, items_from
from repaso.cycles.journal import day_said, entry_text, shown_entry, shown_evidence, waiting_entries, with_dates
from repaso.cycles.produced import shown_produced
from repaso.cycles.profile import with_room_made
from repaso.cycles.related import link_related
from repaso.cycles.revival import with_revivals
from repaso.cycles.view import Task, View, within
from repaso.memory.layout import TOPICS
from repaso.memory.markdown import occurrences
from repaso.models.prompts import size_of
from repaso.proposals.item import Item, Record
from repaso.proposals.questions import Batch, Questions, pack
from repaso.proposals.verify import Proposal, Upkeep
from repaso.proposals.workspace import Workspace

ENTRIES_PER_REQUEST = 60
HOUSEKEEPING: list[Upkeep] = [
    observations.clear,
    link_related,
    wiki.mark_superseded,
    keep_cards,
    working.turn_over,
    working.arrange,
]


class Repeat(Struct):
    path: str
    line: Annotated[str, Meta(description="Copied from that file.")]
    evidence: list[Quote]


class Lessons(Struct):
    items: list[Change]
    decisions: list[wiki.Decided] = []
    repeats: list[Repeat] = []
    done: list[reminders.Done] = []


class _Share(NamedTuple):
    """What a request shows for one project."""

    project: str
    entries: list[Record]
    lists: dict[str, list[Any]]


def propose(ws: Workspace, questions: Questions) -> Proposal:
    view, items = View(ws), list[Item]()
    for answer in questions.ask("daily", Lessons, lambda: _batches(ws, questions, view)):
        items += wiki.placed(items_from(answer.reply.items, answer.bad, answer.batch, view, ws), view, ws)
        items += wiki.decision_items(answer.reply.decisions, answer.batch.about, view, ws)
        items += reminders.closings(answer.reply.done, view.draft)
        items += [
            Item("add", said.path, proposed=said.line, evidence=evidence_of(said.evidence), kind="repeat")
            for said in answer.reply.repeats
            if said.line.strip() and occurrences(view.draft.text(view.path(said.path)), said.line)
        ]
    if not questions.judged:
        items = [_dated(item, ws) for item in items]
    items, joined = prepared(items, view, ws, questions)
    return Proposal(items, [*joined, usage.count_reads, reminders.clear_done, *HOUSEKEEPING])


def prepared(items: list[Item], view: View, ws: Workspace, questions: Questions) -> tuple[list[Item], list[Upkeep]]:
    """With thin inferences held back, faded notes brought back, and room made in the profile."""
    ripe = observations.count_sightings(items, ws, view.draft)
    return with_room_made(with_revivals(ripe, ws, view.draft), view, ws, questions)


def _dated(item: Item, ws: Workspace) -> Item:
    if ws.store.role(item.path) not in TOPICS:
        return item
    return replace(item, proposed=with_dates(item.proposed, day_said(item.evidence, ws)))


def _batches(ws: Workspace, questions: Questions, view: View) -> Iterator[Batch]:
    """One request for a project at most: the next cycle's must see the notes that this one's make, or it makes twins.

    Projects share a request where they fit, as its instructions are longer than most days' entries. After a failure
    each has its own, or one project's entries could get them all set aside.
    """
    by_project: dict[str, list[Record]] = defaultdict(list)
    progress = questions.progress("daily")
    for record in waiting_entries(ws, progress):
        by_project[record.item.project].append(record)
    task = Task(ws, "daily", Lessons, optional=["wiki", "open_reminders"])

    def size(share: _Share) -> int:
        has_failed = progress.has_failed_on(record.id for record in share.entries)
        if has_failed or task.is_overridden or view.has_files_elsewhere(share.project):
            return task.room
        return max(size_of(share.lists), task.room * len(share.entries) // ENTRIES_PER_REQUEST)

    for lot in pack((_share(*waiting, task, view, ws) for waiting in by_project.items()), size, task.room):
        alone = lot[0].project if len(lot) == 1 else ""
        lists = {name: _once(value for share in lot for value in share.lists[name]) for name in lot[0].lists}
        named = {"project": alone, "card": view.card(alone)} if task.is_overridden else {}
        material = {"today": str(ws.clock.today()), **named, **wiki.shown_wiki(alone, view, ws), **lists}
        yield task.batch(material, (record.id for share in lot for record in share.entries), alone)


def _share(project: str, waiting: list[Record], task: Task, view: View, ws: Workspace) -> _Share:
    shown = (
        {**shown_entry(record, ws), "evidence": within(shown_evidence(record), task.input_room // 2)}
        for record in waiting[:ENTRIES_PER_REQUEST]
    )
    fitting = next(pack(shown, size_of, task.input_room))
    entries = waiting[: len(fitting)]
    texts = [entry_text(record) for record in entries]
    messages = {source.message for record in entries for source in record.sources}
    lists = {
        "projects": [{"project": project, "card": view.card(project)}] * bool(project),
        **view.around(texts, project, task.files_room - wiki.room_for(project, ws)),
        "observations": observations.shown_observations(" ".join(texts), project, ws, task.lists_room // 2),
        "proposed_before": shown_produced(messages, ws, task.lists_room // 3),
        "open_reminders": within(reminders.shown_reminders(view.draft), task.lists_room // 6),
        "entries": fitting,
    }
    return _Share(project, entries, lists)


def _once(values: Iterable[Any]) -> list[Any]:
    return list({repr(value): value for value in values}.values())
