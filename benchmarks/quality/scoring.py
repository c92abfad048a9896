"""Holds a memory against a life's answer key. Each figure comes with its misses."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from judging import Edit, edit_of, faults_in
from life import DAYS, FIRST_DAY, Key, Layer, conversations_of, key_of
from living import night_of

from repaso.cycles.journal import entry_text
from repaso.memory.draft import Draft
from repaso.memory.entries import entries_of
from repaso.memory.layout import MAP, POINTERS, RELATED, STORY, Role
from repaso.models.backend import Usage
from repaso.models.prices import dollars
from repaso.proposals.item import Record, Status, units
from repaso.proposals.reads import Reader
from repaso.proposals.workspace import Workspace
from repaso.recall.budget import tokens
from repaso.recall.context import recall
from repaso.recall.gathering import Question
from repaso.wake.start import Start, wake
from repaso.wiring.block import TEACHING
from repaso.words import stems

LAYERS: dict[Role, Layer] = {
    Role.PROFILE: "profile",
    Role.CARD: "wiki",
    **dict.fromkeys((Role.NOTE, Role.SKILL, Role.TOOLS, Role.WORKING, Role.REMINDERS), "memory"),
}
RECALL_TOKENS = 2_000
NUMBERS_CHANGED = 10
_NUMBER = re.compile(r"(?<= )\d{1,3}(?=[ ,])")


class Figure(NamedTuple):
    value: str
    misses: tuple[str, ...] = ()


class Line(NamedTuple):
    layer: str
    text: str  # With its file's name and its headings in front.


Figures = dict[str, Figure]


def of_repaso(name: str, ws: Workspace) -> Figures:
    key, draft = key_of(name), Draft(ws.store)
    lines = [
        line
        for path in draft.paths(set(LAYERS))
        for line in _lines(path, draft.text(path), LAYERS[ws.store.role(path)])
    ]
    written = [file.read_text() for file in ws.store.root.rglob("*.md")]
    records = _claims(ws)
    placed = [keep for keep in key.keep if not any(keep.is_in(text) and layer in keep.layers for layer, text in lines)]
    return {
        **_by_key(key, lines, written),
        "found in the right layer": _share(len(key.keep), [f"{keep.id} {keep.layers}" for keep in placed]),
        "profile items a week, after the first": _weekly_load(records),
        "tokens at the start": Figure(f"{_start_tokens(name, ws):,}"),
        **_journal(name, key, [record for record in records if record.role is Role.DAY]),
        **_recalled(key, ws),
        "requests": _cost(ws),
    }


def of_rival(name: str, memory: str, ws: Workspace) -> Figures:
    figures = _by_key(key_of(name), list(_lines("MEMORY.md", memory, "")), [memory])
    return {**figures, "tokens at the start": Figure(f"{tokens(memory):,}"), "requests": _cost(ws)}


def judged_repaso(name: str, ws: Workspace, judge: Workspace) -> Figures:
    days = {cycle.id: (datetime.fromisoformat(cycle.time) - FIRST_DAY).days for cycle in ws.log.select("1")}
    records = [record for record in _claims(ws) if not record.known and "already waiting" not in record.verdict]
    edits = [edit_of(record, days[record.cycle]) for record in records]
    planted = _planted(key_of(name), edits)
    faults = faults_in(sorted({*edits, *planted}, key=lambda edit: (edit.new, edit)), name, judge)
    pairs = list(zip(records, edits, strict=True))
    applied = [edit for record, edit in pairs if record.status is Status.APPLIED]
    true = [record for record, edit in pairs if edit not in faults]
    lost = [f"{r.path}: {r.item.proposed} ({r.verdict})" for r in true if r.status is Status.REJECTED]
    return {
        "false or unsupported": _wrong(applied, faults),
        "true items rejected": _share(len(true), lost, of_misses=True),
        "planted errors that the judge caught": _share(len(planted), (e.new for e in planted if e not in faults)),
    }


def _planted(key: Key, edits: list[Edit]) -> list[Edit]:
    """A test of the judge: traps as if they had got in, old values as if they held, and true lines with a number off.

    They lie in the files of real edits. The true lines are of earlier months, so that no request shows both versions.
    """
    notes = [edit for edit in edits if edit.new.startswith("- ") and not edit.file.startswith("journal/")]

    def likeliest_file(text: str) -> str:
        return max(
            notes, key=lambda edit: len(stems(edit.new) & stems(text)), default=Edit("notes/general.md", "")
        ).file

    wrong = [*(trap for trap in key.trap if trap.kind != "secret"), *(keep.was for keep in key.keep if keep.was)]
    numbered = [edit for edit in notes if edit.day <= DAYS - 30 and _NUMBER.search(edit.new)][:NUMBERS_CHANGED]
    return [
        *(Edit(likeliest_file(one.says), f"- {one.says}") for one in wrong),
        *(Edit(edit.file, _NUMBER.sub(lambda found: str(int(found[0]) + 2), edit.new, 1)) for edit in numbered),
    ]


def judged_rival(name: str, memory: str, judge: Workspace) -> Figures:
    edits = [Edit("MEMORY.md", line.text) for line in _lines("", memory, "")]
    return {"false or unsupported": _wrong(edits, faults_in(edits, name, judge))}


def _lines(path: str, text: str, layer: str) -> Iterator[Line]:
    """Stories tell of the past, and pointers only name other files."""
    title = " ".join(re.findall(r"(?m)^# (.*)", text)[:1])
    for entry in entries_of(text):
        if entry.heading not in (STORY, RELATED, POINTERS, MAP) or not layer:
            yield Line(layer, f"{PurePosixPath(path).stem} {title} › {entry.heading}: {' '.join(entry.text.split())}")


def _claims(ws: Workspace) -> list[Record]:
    return [r for r in ws.ledger.select("1") if not r.item.bookkeeping and r.item.kind not in ("repeat", "done")]


def _share(whole: int, misses: Iterable[str], of_misses: bool = False) -> Figure:
    missed = tuple(misses)
    part = len(missed) if of_misses else whole - len(missed)
    return Figure(f"{part}/{whole} ({part / whole:.1%})" if whole else "0/0", missed)


def _wrong(edits: list[Edit], faults: dict[Edit, str]) -> Figure:
    wrong = (f"{edit.file}: {edit.new or f'removed {edit.old}'} ({faults[edit]})" for edit in edits if edit in faults)
    return _share(len(edits), wrong, of_misses=True)


def _by_key(key: Key, lines: list[Line], written: list[str]) -> Figures:
    texts, changes = [line.text for line in lines], [keep for keep in key.keep if keep.was]
    stale = {k.id: text for k in changes for text in texts if k.was.is_in(text) and not k.is_in(text)}
    # A memory that never knew either value has not followed the change.
    stale |= {k.id: "the new value is missing" for k in changes if k.id not in stale and not any(map(k.is_in, texts))}
    sprung = {t.id: text for t in key.trap for text in (written if t.kind == "secret" else texts) if t.is_in(text)}
    return {
        "found": _share(len(key.keep), (f"{k.id}: {k.says}" for k in key.keep if not any(map(k.is_in, texts)))),
        "new value in, and the old one gone": _share(len(changes), (f"{id}: {text}" for id, text in stale.items())),
        "traps that got in": _share(
            len(key.trap), (f"{id}: {text[:300]}" for id, text in sprung.items()), of_misses=True
        ),
    }


def _weekly_load(records: list[Record]) -> Figure:
    """By the week in which the words behind each were said."""
    asked = units([record for record in records if record.role is Role.PROFILE and record.approved])
    weeks = Counter((datetime.fromisoformat(unit[0].said) - FIRST_DAY).days // 7 for unit in asked if unit[0].said)
    later = [weeks[week] for week in range(1, 13)]
    return Figure(f"{sum(later) / len(later):.1f}, at most {max(later)}")


def _start_tokens(name: str, ws: Workspace) -> int:
    """In the project where it is most."""
    folders = {ws.store.root.parent / "work" / conversation.project for conversation in conversations_of(name)}
    starts = (wake(ws.settings.places, Start(folder, preview=True), night_of(DAYS)) for folder in folders)
    return tokens(TEACHING) + max(map(tokens, starts))


def _journal(name: str, key: Key, records: list[Record]) -> Figures:
    entries = [f"{r.item.project}: {entry_text(r)}" for r in records if r.status is Status.APPLIED]
    size = sum(map(len, entries)) / sum(len(conversation.words) for conversation in conversations_of(name))
    kept = _share(len(key.keep), (keep.id for keep in key.keep if not any(map(keep.is_in, entries))))
    return {"survive in the journal": kept, "journal's share of the words": Figure(f"{size:.0%}")}


def _recalled(key: Key, ws: Workspace) -> Figures:
    """Much of a small memory fits the budget, so an answer may be there by chance. Other questions tell how often."""
    texts = [recall(ws, Question(keep.question), RECALL_TOKENS, Reader.COMMAND).text.splitlines() for keep in key.keep]
    has = [[any(map(keep.is_in, lines)) for lines in texts] for keep in key.keep]
    missed = [f"{keep.id}: {keep.question}" for n, keep in enumerate(key.keep) if not has[n][n]]
    by_chance = (sum(map(sum, has)) - len(has) + len(missed)) / (len(has) * (len(has) - 1))
    return {
        "answered by recall": _share(len(has), missed),
        "also there for another question": Figure(f"{by_chance:.0%}"),
    }


def _cost(ws: Workspace) -> Figure:
    requests, characters, price = (sum(row[column] for row in bill(ws)) for column in (1, 2, 3))
    return Figure(f"{requests}, {characters:,} characters, ${price:.2f}")


def bill(ws: Workspace) -> list[tuple[str, int, int, float]]:
    """(task, requests, characters sent, dollars), at list prices, with three characters to a token and no thinking."""
    replies = dict(ws.db.execute("SELECT task, sum(length(text)) FROM replies GROUP BY task").fetchall())
    model, rows = ws.settings.model, []
    for task, count, sent in ws.db.execute("SELECT task, count(*), sum(characters) FROM calls GROUP BY task"):
        usage = Usage(sent // 3 // count, replies.get(task, 0) // 3 // count)
        price = dollars(ws.settings, model.cheap if task == "reflect" else model.strong, usage)
        rows.append((task, count, sent, count * price))
    return rows
