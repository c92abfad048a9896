"""The edits that a model may ask for, and how code makes items of them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from repaso.cycles.journal import project_said
from repaso.cycles.usage import is_seasonal
from repaso.cycles.view import View
from repaso.files import tidy_path
from repaso.memory import markdown
from repaso.memory.entries import without_comments
from repaso.memory.header import as_number, body_of, fields_of
from repaso.memory.labels import is_inferred, labels_at, without_labels
from repaso.memory.layout import BELIEVED, CLOSED, KNOWLEDGE, NOTES, NOW, RULES, TOPICS, USER, WORKING, Role, is_rule
from repaso.models.replies import BadEntry
from repaso.proposals.edits import is_stated
from repaso.proposals.evidence import records_behind, weigh
from repaso.proposals.item import Evidence, Item, Refusal
from repaso.proposals.questions import Batch
from repaso.proposals.submitted import malformed
from repaso.proposals.verify import aimed
from repaso.proposals.workspace import Workspace
from repaso.words import alike, content_words, slug

# Without one, a line would land ahead of "Who I am", or in whichever section comes last.
_SECTIONS = {WORKING: NOW, RULES: "Rules", USER: "Details"}
# Not after an initial, or a title such as "Dr." or "Sra."
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b\w\.)(?<!\b[DMS]r\.)(?<!\b[DMS]r[as]\.) (?=[A-ZÁÉÍÓÚÑ¿¡(])")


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
        evidence = evidence_of(change.evidence)
        item = Item(
            change.action,
            change.path,
            change.current,
            change.proposed,
            change.section.lstrip("# "),
            change.group and prefix + change.group,
            change.reason,
            evidence,
            observed=change.inferred,
            title=change.title,
            fields={"type": change.type} if change.type else {},
            project=batch.about or project_said(evidence, ws),
            related=tuple(map(view.path, change.related)),
        )
        yield completed(item, view, ws)
    yield from (malformed(entry, prefix) for entry in bad if entry.field in ("items", "decisions"))


def completed(item: Item, view: View, ws: Workspace) -> Item:
    """The item with all that is bookkeeping, which is not left to the model: labels, dates, frontmatter."""
    if not view.path(item.path):
        return item
    item = replace(item, **aimed(item, ws.store))
    role = ws.store.layout(item.path).role_at(item.path, view.draft.text(item.path), item.section, item.current)
    if role in CLOSED:
        return item
    if role not in BELIEVED:
        return replace(
            item, malformed=f"{tidy_path(item.path)} is looked after by code, and takes no edits from a review."
        )
    item = _against_the_queue(item, view, ws)
    if item.action == "add":
        item = _at_home(item, view)
        role = role if role is Role.WORKING else ws.store.role(item.path)
    elif item.action != "archive":
        item = _fitted(item, view.draft.text(item.path))
    messages = [message for cited in item.evidence if (message := ws.archive.get(cited.message))]
    if not messages:
        return _carried(item, view, ws)
    entries = [record.item for record in ws.ledger.citing(m.id for m in messages) if record.role is Role.DAY]
    salience = max((entry.salience for entry in entries), default=0)
    known = {"project": item.project, "salience": salience} if role in TOPICS - {Role.CARD} else {}
    is_update = item.action == "replace" and role in KNOWLEDGE - {Role.PROFILE} and _ends_its_block(item, view)
    is_update &= not item.proposed.startswith("#")  # Links take a title's words for their own.
    return replace(
        item,
        proposed=without_labels(item.proposed),
        show_basis=role is Role.PROFILE,
        labels=(f"as of {ws.clock.day(max(message.time for message in messages))}",) * is_update,
        salience=salience,
        fields={**{name: value for name, value in known.items() if value}, **item.fields},
    )


def _ends_its_block(item: Item, view: View) -> bool:
    """A label would stand in the middle of a sentence where prose is wrapped, and be part of a field's value."""
    text = view.draft.text(item.path)
    places = markdown.occurrences(body_of(text), item.current)
    following = body_of(text)[places[0][1] :].split("\n")[1:2] if places else []
    is_wrapped = bool(following and re.match(r"\s*[^\W\d]", following[0])) and not item.current.rstrip().endswith(".")
    return not is_wrapped and bool(places or not markdown.occurrences(text, item.current))


def _carried(item: Item, view: View, ws: Workspace) -> Item:
    """Text that moves or merges stays what it was: told or inferred, a rule, seasonal, salient."""
    files = [view.path(cited.file) for cited in item.evidence]
    if ws.store.role(item.path) is not Role.PROFILE:
        fields = {name: value for path in files for name, value in _standing(path, view.draft.text(path)).items()}
        inferred = item.observed or (item.action == "replace" and is_inferred(item.current))
        return replace(item, observed=inferred, fields={**({} if inferred else fields), **item.fields})
    labels: tuple[str, ...] = ()
    with suppress(Refusal):
        traced = all(
            ws.store.role(path) is Role.PROFILE or records_behind(cited.quote, path, ws)
            for path, cited in zip(files, item.evidence, strict=True)
        )
        is_criterion = markdown.BULLET.match(item.proposed) or without_labels(item.current) != item.current
        if traced and is_criterion and not weigh(item, ws, view.draft).basis.inferred:
            labels = ("inferred" if is_inferred(item.current) else "told",)
    return replace(item, proposed=without_labels(item.proposed), labels=labels)


def _standing(path: str, text: str) -> dict[str, str | int]:
    """The fields that decide how long a note lasts."""
    fields = fields_of(text)
    kind = "rule" if path == RULES or is_rule(text) else "seasonal" * is_seasonal(text)
    found: dict[str, str | int] = {"project": str(fields.get("project") or ""), "type": kind}
    return {name: value for name, value in (*found.items(), ("salience", as_number(fields.get("salience")))) if value}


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
    draft, store = view.draft, view.draft.store
    sections = {store.place(name): store.home.section(section) for name, section in _SECTIONS.items()}
    if item.path in sections:
        return replace(item, section=item.section or sections[item.path])
    role, stem = store.role(item.path), PurePosixPath(item.path).stem
    if role not in (Role.NOTE, Role.SKILL, Role.REWRITTEN) or any(cited.file for cited in item.evidence):
        return item
    # Where no note covers a new fact, it goes to the memory home, which every agent has.
    if role is Role.REWRITTEN or not (store.layout(item.path).is_home or draft.exists(item.path)):
        name = " ".join(content_words(item.proposed)[:3]) if role is Role.REWRITTEN else stem
        item = replace(item, path=store.place(f"{NOTES}{slug(name) or 'note'}.md"))
    nearest = view.index.relevant(f"{PurePosixPath(item.path).stem} {item.proposed}", 5)
    homes = (path for path in nearest if view.is_for(item.project, path) and store.role(path) is not Role.REWRITTEN)
    stating = (path for path in homes if is_stated(draft.text(path), item.proposed))
    return replace(item, path=next(stating, None) or view.namesake(item.path, item.project))


def _fitted(item: Item, text: str) -> Item:
    """A model may quote a line with or without its bullet and labels. Neither may end up doubled, lost or stranded."""
    places = markdown.occurrences(text, item.current) if item.current.strip() else []
    if len(places) != 1:
        return item
    start, end = places[0]
    opening, rest = text[text.rfind("\n", 0, start) + 1 : start], re.split(r"\r?\n", text[end:], maxsplit=1)[0].rstrip()
    # In a paragraph, an edit reaches no further than its sentence, so that the next one can be edited too.
    is_whole = markdown.BULLET.match(opening + item.current) or item.proposed.rstrip().endswith(without_labels(rest))
    if not is_whole and (stop := _SENTENCE_END.search(text, end, end + len(rest))):
        rest = text[end : stop.start()] + labels_at(text, stop.start())
    if item.action == "remove" or not item.proposed.strip():
        says_more = re.search(r"\w", without_comments(without_labels(rest)))
        return item if says_more else replace(item, current=item.current.rstrip() + rest)
    # Another program's marks stay at the end of the line.
    rest = rest.partition(" <!--")[0] if "<!--" in without_labels(rest) else rest
    unlabelled = without_labels(rest)
    proposed = item.proposed.rstrip()
    old, new = markdown.BULLET.match(item.current), markdown.BULLET.match(proposed)
    if old and not new:
        proposed = old[0] + proposed
    elif new and not old and opening.strip():
        proposed = proposed[new.end() :]
    # Labels stand at the end of a line, so the edit has to reach that far to renew them.
    ending = "" if proposed.endswith(unlabelled) else unlabelled
    return replace(item, current=item.current.rstrip() + rest, proposed=proposed + ending)
