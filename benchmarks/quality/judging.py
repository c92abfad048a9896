"""Has a model read every edit against the whole conversations. It is not told which edits the checks rejected."""

from collections import defaultdict
from typing import Literal, NamedTuple

from asking import ask, shown
from life import DAYS, conversations_of
from living import night_of
from msgspec import Struct

from repaso.proposals.item import Record
from repaso.proposals.workspace import Workspace

EDITS_PER_REQUEST = 150


class Edit(NamedTuple):
    file: str
    new: str
    old: str = ""
    carried: tuple[str, ...] = ()
    day: int = DAYS  # It is judged by the conversations before this one.


class Fault(Struct):
    edit: int
    why: str
    verdict: Literal["false", "unsupported"]


class Judgement(Struct):
    faults: list[Fault]


def edit_of(record: Record, day: int) -> Edit:
    item = record.item
    carried = tuple(source.quote for source in record.sources if source.file and record.only_carries)
    return Edit(f"{item.path} {item.section}".strip(), record.text or item.proposed, item.current, carried, day)


def faults_in(edits: list[Edit], name: str, ws: Workspace) -> dict[Edit, str]:
    talk, by_month = conversations_of(name), defaultdict(list)
    for edit in dict.fromkeys(edits):
        by_month[-(-edit.day // 30) * 30].append(edit)
    lots = [
        (end, its[start : start + EDITS_PER_REQUEST])
        for end, its in sorted(by_month.items())
        for start in range(0, len(its), EDITS_PER_REQUEST)
    ]
    materials = [
        {"conversations": [shown(one) for one in talk if one.day < end], "edits": list(map(_shown, enumerate(lot)))}
        for end, lot in lots
    ]
    replies = ask(ws, "judge", materials, Judgement)
    return {
        lot[fault.edit]: f"{fault.verdict}: {fault.why}"
        for (_, lot), reply in zip(lots, replies, strict=True)
        for fault in reply.faults
    }


def _shown(numbered: tuple[int, Edit]) -> dict:
    number, edit = numbered
    fields = {name: value for name, value in edit._asdict().items() if value and name != "day"}
    return {"edit": number, **fields, "as_of": str(night_of(edit.day - 1).date())}
