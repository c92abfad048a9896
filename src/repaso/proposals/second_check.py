"""A second model call that sees only an item, the words behind it and what was said since, and tries to refute it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from repaso.conversations.archive import is_excluded
from repaso.conversations.message import Message
from repaso.files import tidy_path
from repaso.memory.layout import Role
from repaso.models.prompts import build_request, size_of
from repaso.proposals.evidence import typed
from repaso.proposals.item import Record, Source, Status
from repaso.proposals.questions import Batch, Paused, Questions, pack
from repaso.proposals.workspace import Workspace
from repaso.search.shortlists import TypedIndex
from repaso.words import clip, covered, excerpt

# These are checked by code alone: there are many, and nothing in them is loaded as knowledge.
UNJUDGED = frozenset({Role.DAY, Role.OBSERVATIONS, Role.REMINDERS, Role.RELATIONSHIP})
LATER_MESSAGES = 3
LATER_SHARE = 0.25
LATER_TEXT = 500


class Verdict(Struct):
    item: int
    objection: Annotated[str, Meta(description="The strongest objection, in one sentence; empty if there is none.")]
    holds: bool


class Verdicts(Struct):
    verdicts: list[Verdict]


def needs_judging(record: Record) -> bool:
    """A move, or the removal of a line that its group writes elsewhere, says nothing that could be refuted."""
    item = record.item
    return not (item.bookkeeping or item.action == "move" or item.kind == "twin" or record.role in UNJUDGED)


def second_check(records: list[Record], ws: Workspace, questions: Questions) -> bool:
    """Rejects what does not hold. Returns whether there was anything to check."""
    unchecked = {_key(record, questions): record for record in records if record.alive and needs_judging(record)}
    # A file may change while the cycle is paused, so that more items pass the checks by code than were asked about.
    round = 0
    while unchecked:
        round += 1
        batches = questions.batches(f"check-{round}", lambda: _prepare(unchecked, ws))
        problems = len(questions.problems)
        verdicts = {
            (answer.batch.request.key, verdict.item): verdict
            for answer in questions.answer("check", Verdicts, batches)
            for verdict in sorted([Verdict(0, "", True), *answer.reply.verdicts], key=lambda v: not v.holds)
        }
        for batch in batches:
            answered = (batch.request.key, 0) in verdicts
            given_up = questions.progress("check").all_set_aside(batch.subjects)
            if not answered and not given_up and len(questions.problems) > problems:
                raise Paused(f"The second check failed. {questions.problems[-1]}", failed=True)
            for number, key in enumerate(batch.subjects, 1):
                record = unchecked.pop(key, None)
                if record and given_up:
                    record.amend(question="The second check failed three times, so only code has checked this.")
                elif record and answered:
                    _take(record, verdicts.get((batch.request.key, number)))
    return round > 0


def _take(record: Record, verdict: Verdict | None) -> None:
    if verdict is None:
        record.settle(Status.REJECTED, "The second check gave no verdict on it.")
    elif not verdict.holds:
        record.settle(Status.REJECTED, f"Second check: {clip(verdict.objection, 400) or 'it does not hold.'}")


def _key(record: Record, questions: Questions) -> str:
    content = msgspec.json.encode((record.path, record.item.action, record.item.current, record.text, record.sources))
    return f"{questions.cycle.id}:{hashlib.sha256(content).hexdigest()[:16]}:{record.item.group}:{record.item.section}"


def _prepare(records: dict[str, Record], ws: Workspace) -> Iterator[Batch]:
    index = TypedIndex(ws.db)
    room = ws.settings.model.request_characters - build_request(ws.settings, "check", Verdicts, {"items": []}).size
    cases = {key: _case(record, ws, index, room) for key, record in records.items()}

    def size(keys: list[str]) -> int:
        return sum(size_of({"item": 1000, **cases[key]}) + 20 for key in keys)

    # The removal in a move looks like a loss unless it is judged beside the addition. A week's story and a project's
    # often tell the same entry, whose evidence is then shown once.
    groups = defaultdict(list)
    for key, record in records.items():
        groups[record.item.group or (record.sources if record.item.kind == "story" else key)].append(key)
    pieces = [piece for group in groups.values() for piece in pack(group, lambda key: size([key]), room)]
    for lot in pack(pieces, size, room):
        keys = [key for piece in lot for key in piece]
        material = {"items": list(_numbered([cases[key] for key in keys]))}
        yield Batch(build_request(ws.settings, "check", Verdicts, material), tuple(keys))


def _numbered(cases: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for number, (before, case) in enumerate(pairwise([{}, *cases]), 1):
        is_retold = case.get("kind") == "story" and case.get("cited") == before.get("cited")
        yield {"item": number, **case, **({"cited": "the same as for the item before"} if is_retold else {})}


def _case(record: Record, ws: Workspace, index: TypedIndex, room: int) -> dict[str, Any]:
    item = record.item
    context = min(1200, room // 4 // len(record.sources))
    cited: list[tuple[Source, dict[str, str]]] = []
    for source in record.sources:
        place = (source.message, source.file)
        if not any((other.message, other.file) == place and source.quote in shown["text"] for other, shown in cited):
            cited.append((source, _cited(source, ws, context)))
    case = {
        "action": item.action,
        "file": tidy_path(item.path),
        "public": ws.store.layout(item.path).is_public,
        "section": item.section,
        "title": item.title,
        "group": item.group,
        "current": clip(item.current, room // 6),
        "proposed": item.proposed,
        "basis": record.basis.word,
        "kind": item.kind if item.kind in ("story", "contradiction") else "",
        "cited": [shown for _, shown in cited],
        "said_later": [] if item.kind == "story" else _said_later(record, ws, index),
    }
    return {name: value for name, value in case.items() if value}


def _cited(source: Source, ws: Workspace, context: int) -> dict[str, str]:
    message = ws.archive.get(source.message) if source.message else None
    if message is None:
        return {"file": tidy_path(source.file), "text": clip(source.quote, context * 2)}
    return _shown(message, excerpt(typed(message), source.quote, context // (3 if source.inherited else 1)), ws)


def _said_later(record: Record, ws: Workspace, index: TypedIndex) -> list[dict[str, str]]:
    """The next thing the person typed, which is where "no, wait" stands, and the best matches after that."""
    if not record.said:
        return []
    last, subject = max(record.sources, key=lambda source: source.time), record.item.proposed or record.item.current
    following = ws.archive.select(
        "conversation = ? AND speaker = 'human' AND time > ? AND time <= ?", [last.conversation, last.time, ws.horizon]
    )
    matches = map(ws.archive.get, index.said_between(subject, record.said, ws.horizon, LATER_MESSAGES))
    # Judged by the part that would be shown: a long message has a few words of any subject somewhere.
    related = [m for m in matches if m and covered(subject, excerpt(typed(m), subject, LATER_TEXT)) >= LATER_SHARE]
    if record.role is Role.CARD or ws.project_of(record.path):
        related = [message for message in related if ws.projects.name(message.project) in (last.project, "")]
    later = {m for m in (next(following, None), *related) if m and not is_excluded(m, ws.exclusions)}
    return [_shown(m, excerpt(typed(m), subject, LATER_TEXT), ws) for m in sorted(later, key=lambda m: (m.time, m.id))]


def _shown(message: Message, text: str, ws: Workspace) -> dict[str, str]:
    return {
        "speaker": "person" if message.speaker == "human" else "assistant",
        "time": f"{ws.clock.local(message.time):%a %Y-%m-%d %H:%M}",
        "project": ws.projects.name(message.project),
        "text": text,
    }
