"""From proposed items to decided records: the checks by code, the second check, and the plan."""

import msgspec

from repaso.memory.draft import Draft
from repaso.memory.store import Unusable, readable
from repaso.proposals.checks import CHECKS, Case, check_form
from repaso.proposals.edits import shown_body
from repaso.proposals.evidence import weigh
from repaso.proposals.item import Basis, Evidence, Item, Record, Refusal, Status
from repaso.proposals.plan import plan
from repaso.proposals.precedent import Precedent
from repaso.proposals.questions import Questions
from repaso.proposals.second_check import needs_judging, second_check
from repaso.proposals.workspace import Workspace
from repaso.redaction import redact


def verify(items: list[Item], ws: Workspace, questions: Questions) -> list[Record]:
    records = check_by_code(items, ws, questions.judged)
    if questions.judged:
        second_check(records, ws, questions)
        plan(records, ws)
    return records


def check_by_code(items: list[Item], ws: Workspace, judged: bool) -> list[Record]:
    draft, precedent = Draft(ws.store), Precedent(ws)
    records = [Record(_without_secrets(item), Status.DEFERRED) for item in items]
    for record in records:
        try:
            _examine(record, ws, draft, judged)
            precedent.check(record)
        except (Refusal, Unusable) as refusal:
            record.settle(Status.REJECTED, str(refusal))
    plan(records, ws)
    return records


def _without_secrets(item: Item) -> Item:
    """Even a rejected item is stored and shown, so secrets go first. What is left of one gets the item rejected."""

    def clean(text: str) -> str:
        return redact(readable(text))

    texts = ("path", "current", "proposed", "section", "group", "reason", "title", "question", "malformed")
    evidence = tuple(Evidence(clean(cited.quote), clean(cited.message), clean(cited.file)) for cited in item.evidence)
    return msgspec.structs.replace(item, evidence=evidence, **{name: clean(getattr(item, name)) for name in texts})


def _examine(record: Record, ws: Workspace, draft: Draft, judged: bool) -> None:
    if record.item.malformed:
        raise Refusal(record.item.malformed)
    record.amend(path=ws.store.locate(record.path))
    if record.item.action == "archive":
        record.amend(current=shown_body(draft.text(record.path)), proposed="")
    elif record.item.action in ("add", "remove"):
        record.amend(**{"current" if record.item.action == "add" else "proposed": ""})
    check_form(record)
    if record.item.evidence or not record.item.bookkeeping:
        support = weigh(record.item, ws, draft)
        record.basis, record.sources = support.basis, tuple(support.sources)
    if record.item.bookkeeping:
        record.basis = Basis.BOOKKEEPING
    else:
        case = Case(record, support, ws, draft, judged and needs_judging(record))
        for check in CHECKS:
            check(case)
    record.text = labelled(record)


def labelled(record: Record) -> str:
    """The proposed text as it will be written. What is inferred always says so."""
    item = record.item
    text = item.proposed.strip("\r\n").rstrip()
    marked = record.basis.inferred and "(inferred" not in text
    labels = [record.basis.word] * (marked or (item.show_basis and record.basis in (Basis.TOLD, Basis.AGREED)))
    if not text or item.action not in ("add", "replace"):
        return text
    if labels := [*labels, *item.labels]:
        text += ("\n" if text.endswith(("```", "~~~")) else " ") + f"({', '.join(labels)})"
    return f"{text} <!-- {item.comment} -->" if item.comment else text
