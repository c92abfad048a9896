"""The edits that a model may ask for, and how code makes items of them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from repaso.cycles.view import View
from repaso.memory import markdown
from repaso.memory.layout import CLOSED, KNOWLEDGE, NOW, TOPICS, WORKING, Role, role_of
from repaso.models.replies import BadEntry
from repaso.proposals.edits import is_stated
from repaso.proposals.item import Evidence, Item
from repaso.proposals.labels import without_labels
from repaso.proposals.questions import Batch
from repaso.proposals.submitted import malformed
from repaso.proposals.workspace import Workspace
from repaso.words import alike, stems


class Quote(Struct):
    message: Annotated[str, Meta(description="A message's id; empty when quoting a file.")] = ""
    file: Annotated[str, Meta(description="A file's path; empty when quoting a message.")] = ""
    quote: str = ""


class Change(Struct, kw_only=True):
    reason: str = ""
    evidence: list[Quote] = []
    action: Literal["add", "replace", "remove", "archive"]
    path: str
    section: str = ""
    current: str = ""
    proposed: str = ""
    inferred: bool = False
    group: str = ""
    title: Annotated[str, Meta(description="For a new note only.")] = ""
    type: Annotated[Literal["", "rule", "seasonal"], Meta(description="For a new note only.")] = ""
    related: list[str] = []


class Changes(Struct):
    items: list[Change]


def evidence_of(quotes: Sequence[Quote]) -> tuple[Evidence, ...]:
    return tuple(Evidence(quote.quote, quote.message, quote.file) for quote in quotes)


def items_from(changes: list[Change], bad: list[BadEntry], batch: Batch, view: View, ws: Workspace) -> Iterator[Item]:
    # Two requests may each call a group "1".
    prefix = f"{batch.request.key[:4]}-"
    for change in changes:
        item = Item(
            change.action,
            view.path(change.path) or change.path,
            change.current,
            change.proposed,
            change.section.lstrip("# "),
            change.group and prefix + change.group,
            change.reason,
            evidence_of(change.evidence),
            observed=change.inferred,
            title=change.title,
            fields={"type": change.type} if change.type else {},
            project=batch.about,
            related=tuple(map(view.path, change.related)),
        )
        yield completed(item, view, ws)
    yield from (malformed(entry, prefix) for entry in bad if entry.field == "items")


def completed(item: Item, view: View, ws: Workspace) -> Item:
    """The item with all that is bookkeeping, which is not left to the model: labels, dates, frontmatter."""
    role = role_of(item.path)
    if role in CLOSED or not view.path(item.path):
        return item
    if role not in KNOWLEDGE | {Role.WORKING}:
        return replace(item, malformed=f"{item.path} is looked after by code, and takes no edits from a review.")
    item = _against_the_queue(item, view, ws)
    if item.action == "add":
        item = _at_home(item, view)
    messages = [message for cited in item.evidence if (message := ws.archive.get(cited.message))]
    if not messages:
        return item
    if item.action == "replace":
        item = _to_line_end(item, view.draft.text(item.path))
    entries = [record.item for record in ws.ledger.citing(m.id for m in messages) if record.role is Role.DAY]
    salience = max((entry.salience for entry in entries), default=0)
    known = {"project": item.project, "salience": salience} if role in TOPICS - {Role.CARD} else {}
    is_update = item.action == "replace" and role in TOPICS | {Role.TOOLS}
    return replace(
        item,
        proposed=without_labels(item.proposed),
        show_basis=role is Role.PROFILE,
        labels=(f"as of {ws.clock.day(max(message.time for message in messages))}",) * is_update,
        salience=salience,
        fields={**{name: value for name, value in known.items() if value}, **item.fields},
    )


def _against_the_queue(item: Item, view: View, ws: Workspace) -> Item:
    """To replace a line that still waits for approval is to propose the new one in its place."""
    if item.action != "replace" or markdown.occurrences(view.draft.text(item.path), item.current):
        return item
    for queued in (record for record in ws.ledger.queue() if record.item.action == "add"):
        if alike(queued.item.proposed, without_labels(item.current), share=1):
            bullet = "- " * (bool(markdown.BULLET.match(queued.text)) and not markdown.BULLET.match(item.proposed))
            place = {"path": queued.path, "section": queued.item.section}
            return replace(
                item, action="add", current="", proposed=bullet + item.proposed, withdraws=queued.id, **place
            )
    return item


def _at_home(item: Item, view: View) -> Item:
    """A new note must not be the twin of an old one, by its name or by what it says."""
    draft = view.draft
    if item.path == WORKING:
        return replace(item, section=item.section or NOW)
    if role_of(item.path) is not Role.NOTE or any(cited.file for cited in item.evidence):
        return item
    name = stems(PurePosixPath(item.path).stem)
    for path in view.index.relevant(f"{' '.join(name)} {item.proposed}", 5):
        same_name = role_of(path) is Role.NOTE and bool(name) and name == stems(PurePosixPath(path).stem)
        if is_stated(draft.text(path), item.proposed) or (same_name and not draft.exists(item.path)):
            return replace(item, path=path)
    return item


def _to_line_end(item: Item, text: str) -> Item:
    """Labels stand at the end of a line, so the edit has to reach that far to renew them."""
    places = markdown.occurrences(text, item.current)
    rest = re.split(r"\r?\n", text[places[0][1] :], maxsplit=1)[0].rstrip() if len(places) == 1 else ""
    return replace(item, current=item.current.rstrip() + rest, proposed=item.proposed.rstrip() + without_labels(rest))
