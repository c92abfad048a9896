"""The weekly proposal file as Markdown that reads well both plain and rendered."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from repaso.clock import Clock
from repaso.files import tidy_path
from repaso.language import t, tn, translated
from repaso.memory.layout import Role
from repaso.proposals.item import Record, Status, units
from repaso.proposals.wording import (
    bare,
    month_name,
    proposed_text,
    reason,
    shown_quote,
    shown_sources,
    verb,
    who_and_when,
)
from repaso.words import clip, visible

QUOTES_SHOWN = 4
_CODE_OR_MARKUP = re.compile(r"((?<!`)`[^`\n]+`(?!`))|([\\`*\[\]<]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)|~(?=~)|^[#=]|^-(?=-))")


@dataclass
class Week:
    name: str
    queue: list[Record]
    records: list[Record]
    problems: list[str]
    ticks: dict[str, str]
    earlier: str = ""
    carried_to: str = ""
    unadopted: Sequence[tuple[Path, int]] = ()  # Each with its recent conversations.


def escape(text: str) -> str:
    """One line on which nothing is markup except `code`."""
    line = " ".join(visible(text).split("\n"))
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or "\\" + found[2], line)


def render(week: Week, clock: Clock) -> str:
    def having(*statuses: Status) -> list[Record]:
        return [record for record in week.records if record.status in statuses]

    applied, refused = having(Status.APPLIED), having(Status.REJECTED, Status.STALE)
    chores = [record for record in applied if record.item.bookkeeping]
    journal = [record for record in applied if record.role is Role.DAY and not record.item.bookkeeping]
    stories = [record for record in applied if record.item.kind == "story"]
    summaries = [record for record in applied if record.item.kind == "summary"]
    observed = [record for record in applied if record.item.kind == "observation"]
    minor = {record.id for record in (*chores, *journal, *stories, *summaries, *observed)}
    changes = [record for record in applied if record.id not in minor]
    rejected = [record for record in refused if not (record.known or record.waits_already)]
    waiting = [_with_boxes(unit, week.ticks, clock) for unit in units(week.queue)]
    monday = date.fromisoformat(f"{week.name}-1")
    told = _entries(stories + summaries[-1:], clock, quoted=False)
    parts = [
        "# "
        + t("Memory review: week of {day} {month} {year}", day=monday.day, month=month_name(monday), year=monday.year),
        t(
            "Waiting for you: **{waiting}** · applied: **{applied}** · rejected: **{rejected}**"
            " · journal entries: **{journal}**",
            waiting=len(waiting),
            applied=len(changes),
            rejected=len(rejected),
            journal=len(journal),
        ),
        *_section(t("Waiting for you"), [_how_to_decide(), *waiting] if waiting else [_nothing_waits(week)]),
        *_section(t("Needs attention"), ["\n".join(f"- {escape(translated(problem))}" for problem in week.problems)]),
        *_section(t("Projects to adopt"), _suggestions(week.unadopted)),
        *_section(t("About to be applied"), [describe(record, clock) for record in having(Status.DEFERRED)]),
        *_section(
            t("Applied"),
            [
                t("To take one back, run `repaso undo` with its id.") * bool(applied),
                *(describe(record, clock) for record in changes),
                *_section(t("Noticed, and not yet learned"), [_entries(observed, clock)], level=3),
                *_section(t("Stories and summaries"), [told], level=3),
                *_section(t("Journal"), [_entries(journal, clock)], level=3),
                *_section(t("Housekeeping"), [_chores(chores)], level=3),
            ],
        ),
        *_section(t("Undone"), [describe(record, clock) for record in having(Status.UNDONE)]),
        *_section(t("Rejected"), [describe(record, clock) for record in rejected]),
        *_section(t("Known already"), [_entries([r for r in refused if r.known], clock)]),
        *_section(t("Came up again while waiting"), [_entries([r for r in refused if r.waits_already], clock)]),
        t("The week before: [{week}]({week}.md)", week=week.earlier) * bool(week.earlier),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _how_to_decide() -> str:
    return t(
        "Put an x in one box and save; repaso acts on it at its next run, or within a minute if its daemon is running. "
        "Or decide with `repaso web` or `repaso review`. Nothing else that you change in this file is applied."
    )


def _suggestions(projects: Sequence[tuple[Path, int]]) -> list[str]:
    why = t(
        "What is learned about these stays on their cards. Adopt one, and how to work on it goes to its AGENTS.md "
        "and its decisions to records, where everyone who works on it finds them."
    )
    lines = [
        f"- {escape(f'`repaso adopt {_for_a_shell(root)}`')} " + t("({n} recent conversations)", n=conversations)
        for root, conversations in projects
    ]
    return [why, "\n".join(lines)] * bool(lines)


def _for_a_shell(folder: Path) -> str:
    name = tidy_path(folder)
    return "~/" + shlex.quote(name[2:]) if name.startswith("~/") else shlex.quote(name)


def _nothing_waits(week: Week) -> str:
    moved = t("What still waited has moved to [{week}]({week}.md).", week=week.carried_to)
    return moved if week.carried_to else t("Nothing.")


def _section(title: str, parts: list[str], level: int = 2) -> list[str]:
    return [f"{'#' * level} {title}", *parts] if any(parts) else []


def describe(record: Record, clock: Clock) -> str:
    item = record.item
    current, proposed = bare(item.current), proposed_text(record)
    nothing = {"add": t("nothing yet"), "archive": t("moved to the archive")}.get(item.action, t("removed"))
    lines = []
    if item.action in ("add", "replace", "remove", "archive"):
        lines += [_field(t("Current"), current, f"_{nothing}_"), _field(t("Proposed"), proposed, f"_{nothing}_")]
    elif proposed:
        lines += [_field(t("Gone") if item.action == "recover" else t("To"), proposed)]
    lines += [_field(t("Reason"), reason(record))] * bool(item.reason)
    lines += [f"- {quote}" for quote in _quotes(record, clock)]
    if record.verdict and record.status in (Status.QUEUED, Status.REJECTED, Status.STALE):
        label = t("Why it waits") if record.status is Status.QUEUED else t("Why not")
        lines += [_field(label, translated(record.verdict))]
    place = escape(clip(tidy_path(item.path), 120)) + f" › {escape(item.section)}" * bool(item.section)
    return f"### {verb(record)} {place} · `{record.id}`\n\n" + "\n".join(lines)


def describe_unit(unit: list[Record], clock: Clock) -> str:
    first = unit[0]
    if len(unit) == 1 or any(record.item.action != "move" for record in unit):
        return "\n\n".join(describe(record, clock) for record in unit)
    lines = [t("- **Move** {old} **to** {new}", old=escape(r.path), new=escape(r.item.proposed)) for r in unit]
    lines += [_field(t("Reason"), reason(first)), _field(t("Why it waits"), translated(first.verdict))]
    return f"### {t('Move {n} notes', n=len(unit))} · `{first.id}`\n\n" + "\n".join(lines)


def _with_boxes(unit: list[Record], ticks: dict[str, str], clock: Clock) -> str:
    id = unit[0].id
    labels = {"approve": t("Approve"), "reject": t("Reject")}
    boxes = (f"- [{'x' if ticks.get(id) == choice else ' '}] {label} {id}" for choice, label in labels.items())
    question = tn("Your decision:", "These {n} changes go together. Your decision:", len(unit))
    return f"{describe_unit(unit, clock)}\n\n{question}\n\n" + "\n".join(boxes)


def _field(label: str, text: str, otherwise: str = "") -> str:
    """Foreign text never starts a line, so it can never be a tick-box or a heading."""
    if "\n" not in text:
        return f"- **{label}:** {escape(text) or otherwise}"
    return f"- **{label}:**\n" + "\n".join(f"  > {escape(line)}".rstrip() for line in text.splitlines())


def _quotes(record: Record, clock: Clock) -> list[str]:
    sources = shown_sources(record)
    if not sources:
        return [f"**{t('Claimed quote')}:** “{escape(clip(cited.quote, 300))}”" for cited in record.item.evidence[:1]]
    lines = []
    for source in sources[-QUOTES_SHOWN:]:
        who, where = who_and_when(source, clock)
        lines.append(f"**{who}** {escape(where)}: {escape(shown_quote(source))}")
    earlier = len(sources) - QUOTES_SHOWN
    return lines + [tn("And {n} earlier quote.", "And {n} earlier quotes.", earlier)] * (earlier > 0)


def _entries(records: list[Record], clock: Clock, quoted: bool = True) -> str:
    """The short form, for what comes in numbers: the text under its file, with one quote."""
    blocks = []
    for path in sorted({record.path for record in records}):
        lines = [t("In {path}:", path=escape(tidy_path(path))), ""]
        for record in (record for record in records if record.path == path):
            lines += [f"- {escape(bare(line))} `{record.id}`" for line in proposed_text(record).splitlines()]
            lines += [f"  - {quote}" for quote in _quotes(record, clock)[:1] if quoted]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _chores(records: list[Record]) -> str:
    """What takes something away or brings it back is listed; the rest is only counted."""
    lines, routine = [], set()
    for record in records:
        if record.item.action in ("archive", "restore", "recover", "remove") and record.item.kind != "fold":
            taken = f" “{escape(clip(bare(record.item.current), 200))}”" * (record.item.action == "remove")
            lines.append(
                f"- {verb(record)} {escape(tidy_path(record.path))}{taken}. {escape(reason(record))} `{record.id}`"
            )
        else:
            routine.add(record.path)
    upkeep = tn(
        "- Kept dates, counters, links and indexes current in {n} file.",
        "- Kept dates, counters, links and indexes current in {n} files.",
        len(routine),
    )
    folded = sorted({escape(reason(record)) for record in records if record.item.kind == "fold"})
    lines += [t("- {why} They were folded into its summary, and moved to the archive.", why=why) for why in folded]
    return "\n".join(lines + [upkeep] * bool(routine))
