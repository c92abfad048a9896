"""From proposed items to decided records: the checks by code, the second check, and the plan."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import msgspec

from repaso.memory.draft import Draft
from repaso.memory.layout import NOW, WORKING, Role
from repaso.memory.store import Store, Unusable
from repaso.proposals.case import Case
from repaso.proposals.checks import CHECKS
from repaso.proposals.discretion import keep_others_out
from repaso.proposals.edits import shown_body
from repaso.proposals.evidence import weigh
from repaso.proposals.form import check_form
from repaso.proposals.item import Basis, Evidence, Item, Record, Refusal, Status, units
from repaso.proposals.labels import labelled
from repaso.proposals.plan import place, plan
from repaso.proposals.precedent import Precedent, let_newer_words_win
from repaso.proposals.questions import Questions
from repaso.proposals.records import as_new_record
from repaso.proposals.second_check import needs_judging, second_check
from repaso.proposals.workspace import Workspace
from repaso.redaction import redact
from repaso.state.forgotten import Forgotten, load_forgotten
from repaso.words import readable


@dataclass(frozen=True)
class Aftermath:
    """The store as a cycle's items will leave it, and those of them that passed."""

    ws: Workspace
    draft: Draft
    records: list[Record]
    questions: Questions


Upkeep = Callable[[Aftermath], Iterable[Item]]


@dataclass(frozen=True)
class Proposal:
    items: list[Item]
    # Worked out after the items, so that one cycle leaves memory in order and the next finds nothing to do.
    upkeep: Sequence[Upkeep] = ()


def verify(proposal: Proposal, ws: Workspace, questions: Questions) -> list[Record]:
    """Decides every item. Nothing is written."""
    precedent = Precedent(ws)
    records = _check_by_code(proposal.items, ws, Draft(ws.store), precedent, questions.judged)
    let_newer_words_win(records)
    draft = plan(records, ws)
    if questions.judged and second_check(records, ws, questions):
        draft = plan(records, ws)
    for upkeep in proposal.upkeep:
        items = list(upkeep(Aftermath(ws, draft, [record for record in records if record.alive], questions)))
        chores = _check_by_code(items, ws, draft, precedent, judged=False)
        queue = ws.ledger.queue() + [record for record in records if record.status is Status.QUEUED]
        for unit in units(chores):
            place(unit, queue, draft, ws)
        records += filter(_is_worth_telling, chores)
    return records


def _is_worth_telling(chore: Record) -> bool:
    """Bookkeeping that does not fit, or would touch the profile, is nobody's proposal and nothing to report."""
    is_asked = chore.status is Status.QUEUED and bool(chore.item.question)
    return chore.status is Status.DEFERRED or is_asked or not chore.item.bookkeeping


def aimed(item: Item, store: Store) -> dict[str, str]:
    """Its real path and section. The home's layout may have its own names for the standard ones."""
    path = store.locate(item.path)
    layout, section = store.layout(path), item.section
    path = layout.destination(path) if item.action == "add" else path
    if path == store.home.working != WORKING == item.path and item.action == "add":
        section = section or NOW
    return {"path": path, "section": layout.section(section) if path == layout.working else section}


def _check_by_code(items: list[Item], ws: Workspace, draft: Draft, precedent: Precedent, judged: bool) -> list[Record]:
    forgotten = load_forgotten(ws.settings.paths.state)
    records = [Record(_without_secrets(item, forgotten), Status.DEFERRED) for item in items]
    for record in records:
        try:
            _examine(record, ws, draft, judged)
            precedent.check(record)
        except Refusal as refusal:
            record.settle(Status.REJECTED, str(refusal))
            record.known = refusal.known
        except Unusable as error:
            record.settle(Status.REJECTED, str(error))
    return records


def _without_secrets(item: Item, forgotten: Forgotten) -> Item:
    """Even a rejected item is stored and shown, so secrets go first. What is left of one gets the item rejected."""

    def clean(text: str) -> str:
        return forgotten.mask(redact(readable(text)))

    texts = ("path", "current", "proposed", "section", "group", "reason", "title", "question", "malformed")
    evidence = tuple(Evidence(clean(cited.quote), clean(cited.message), clean(cited.file)) for cited in item.evidence)
    return msgspec.structs.replace(item, evidence=evidence, **{name: clean(getattr(item, name)) for name in texts})


def _examine(record: Record, ws: Workspace, draft: Draft, judged: bool) -> None:
    if record.item.malformed:
        raise Refusal(record.item.malformed)
    record.amend(**aimed(record.item, ws.store))
    item = record.item
    record.role = ws.store.layout(item.path).role_at(item.path, draft.text(item.path), item.section, item.current)
    if item.action == "archive":
        record.amend(current=shown_body(draft.text(record.path)), proposed="")
    elif item.action == "add":
        record.amend(current="")
    elif item.action == "remove":
        record.amend(proposed="")
    check_form(record, ws.store.layout(item.path).is_wiki)
    if record.role is Role.DECISION and item.action == "add" and not draft.exists(item.path):
        record.amend(**as_new_record(record.item, draft))
    if record.item.evidence or not record.item.bookkeeping:
        support = weigh(record.item, ws, draft)
        record.basis, record.sources = support.basis, tuple(support.sources)
    if record.item.bookkeeping:
        record.basis = Basis.BOOKKEEPING
    else:
        keep_others_out(record, support)
        case = Case(record, support, ws, draft, judged and needs_judging(record))
        for check in CHECKS:
            check(case)
    record.text = labelled(record)
