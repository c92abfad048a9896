"""Reflect: what happened in each conversation goes into the journal; corrections and dated tasks go on at once."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from repaso.cycles import relationship, reminders
from repaso.cycles.backlog import waiting_conversations
from repaso.cycles.changes import Quote, completed, evidence_of
from repaso.cycles.journal import journal_item, mark_active_days, one_line
from repaso.cycles.losses import offer_back
from repaso.cycles.profile import with_room_made
from repaso.cycles.revival import bring_back
from repaso.cycles.settle import overtaken
from repaso.cycles.talk import lots
from repaso.cycles.view import Task, View, within
from repaso.memory.draft import Draft
from repaso.memory.labels import without_labels
from repaso.memory.layout import RULES, USER
from repaso.memory.markdown import BULLET, lines_of, occurrences
from repaso.models.prompts import size_of
from repaso.proposals.item import Item
from repaso.proposals.questions import Batch, Questions
from repaso.proposals.submitted import malformed
from repaso.proposals.verify import Proposal, Upkeep
from repaso.proposals.workspace import Workspace

MOST_CUES = 24
Kind = Literal["decision", "correction", "preference", "fact", "lesson", "outcome", "task", "idea", "thread", "habit"]


class Rule(Struct):
    text: str
    replaces: Annotated[str, Meta(description="The line of `rules` that it overturns; else empty.")] = ""


class Due(Struct):
    task: str
    date: Annotated[str, Meta(description="YYYY-MM-DD")]
    owner: Literal["person", "agent"] = "person"
    every: Annotated[str, Meta(description='If it recurs: "day", "monday", "2 weeks", "month", "year".')] = ""


class Entry(Struct, kw_only=True):
    evidence: list[Quote]
    kind: Kind
    text: str
    cues: str = ""
    salience: int = 3
    rule: Rule | None = None
    reminder: Due | None = None


class Reflection(Struct):
    entries: list[Entry]
    done: list[reminders.Done] = []
    rapport: relationship.Rapport | None = None


def propose(ws: Workspace, questions: Questions) -> Proposal:
    answers = questions.ask("reflect", Reflection, lambda: _batches(ws, questions))
    # A long message is a subject of many requests, and is loaded once.
    ids = dict.fromkeys(id for answer in answers for id in answer.batch.subjects)
    messages = [message for id in ids if (message := ws.archive.get(id))]
    entries = [(entry, _item_of(entry, answer.batch.about, ws)) for answer in answers for entry in answer.reply.entries]
    dropped = overtaken([item for _, item in entries], [answer.batch for answer in answers], ws, questions)
    standing = [pair for position, pair in enumerate(entries) if position not in dropped]
    # A weak model gives one entry several times, under other kinds.
    distinct = {(item.proposed, item.evidence): item for _, item in standing}
    items = [*distinct.values()] + [malformed(bad) for answer in answers for bad in answer.bad]
    joined: list[Upkeep] = []
    if answers:
        view = View(ws)
        items += [follow_up for entry, item in standing for follow_up in _at_once(entry, item, view, ws)]
        items += reminders.closings([task for answer in answers for task in answer.reply.done], view.draft)
        items, joined = with_room_made(items, view, ws, questions)
    rapport = {id: answer.reply.rapport for answer in answers if answer.reply.rapport for id in answer.batch.subjects}
    upkeep: list[Upkeep] = [
        partial(mark_active_days, messages),
        partial(relationship.keep_current, rapport),
        partial(bring_back, messages),
        offer_back,
    ]
    return Proposal(items, [*joined, *upkeep])


def _item_of(entry: Entry, project: str, ws: Workspace) -> Item:
    item = journal_item(entry.kind, entry.text, entry.salience, evidence_of(entry.evidence), project, ws)
    return replace(item, cues=" ".join(re.findall(r"[^\W\d_]{2,30}", entry.cues)[:MOST_CUES]))


def _at_once(entry: Entry, said: Item, view: View, ws: Workspace) -> Iterator[Item]:
    if due := entry.reminder:
        yield reminders.reminder_item(said, due.task, due.date, due.owner, due.every, view.draft)
    if entry.rule and entry.kind != "habit":
        current, text = one_line(entry.rule.replaces), one_line(entry.rule.text)
        path = USER if current and occurrences(view.draft.standard(USER), current) else RULES
        reason = "You corrected the assistant." if entry.kind == "correction" else "You said how you want things done."
        rule = Item("replace", path, current, text) if current else Item("add", path, "", f"- {text}", "Rules")
        yield completed(replace(rule, reason=reason, evidence=said.evidence, project=said.project), view, ws)


def _batches(ws: Workspace, questions: Questions) -> Iterator[Batch]:
    if not (conversations := waiting_conversations(ws, questions.progress("reflect"))):
        return
    task, draft = Task(ws, "reflect", Reflection, "cheap", optional=["open_reminders"]), Draft(ws.store)
    lines = [line for name in (RULES, USER) for line in lines_of(draft.standard(name))]
    lines += [record.text for record in ws.ledger.queue() if record.path in map(ws.store.place, (RULES, USER))]
    context = {
        "rules": within((without_labels(line[2:]).strip() for line in lines if BULLET.match(line)), task.lists_room),
        "open_reminders": within(reminders.shown_reminders(draft), task.lists_room // 2),
        "rapport_so_far": relationship.shown_summary(draft) if ws.settings.memory.relationship else None,
    }
    for lot in lots(conversations, ws, max(task.room - size_of(context), 2_000), with_accounts=True):
        yield task.batch(
            {"project": lot.project, **context, "conversations": lot.conversations}, lot.messages, lot.project
        )
