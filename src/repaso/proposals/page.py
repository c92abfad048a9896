"""The weekly proposal file as Markdown that reads well both plain and rendered."""

import re
from dataclasses import dataclass
from datetime import date

from repaso.clock import Clock
from repaso.memory.layout import Role
from repaso.proposals.item import Record, Status, units
from repaso.proposals.wording import bare, proposed_text, shown_sources, verb, who_and_when
from repaso.words import clip, count, visible

QUOTES_SHOWN = 4
_CODE_OR_MARKUP = re.compile(r"((?<!`)`[^`\n]+`(?!`))|([\\`*\[\]<]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)|~(?=~)|^[#=]|^-(?=-))")

HOW_TO_DECIDE = (
    "Put an x in one box and save; repaso acts on it at its next run, or within a minute if its daemon is running. "
    "Or decide in a terminal with `repaso review`. Nothing else that you change in this file is applied."
)


@dataclass
class Week:
    name: str
    queue: list[Record]
    records: list[Record]
    problems: list[str]
    ticks: dict[str, str]
    earlier: str = ""
    carried_to: str = ""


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
    rejected = [record for record in refused if not record.known]
    waiting = [_with_boxes(unit, week.ticks, clock) for unit in units(week.queue)]
    monday = date.fromisoformat(f"{week.name}-1")
    parts = [
        f"# Memory review: week of {monday.day} {monday:%B %Y}",
        f"Waiting for you: **{len(waiting)}** · applied: **{len(changes)}** · rejected: **{len(rejected)}**"
        f" · journal entries: **{len(journal)}**",
        *_section("Waiting for you", [HOW_TO_DECIDE, *waiting] if waiting else [_nothing_waits(week)]),
        *_section("Needs attention", ["\n".join(f"- {escape(problem)}" for problem in week.problems)]),
        *_section("About to be applied", [describe(record, clock) for record in having(Status.DEFERRED)]),
        *_section(
            "Applied",
            [
                "To take one back, run `repaso undo` with its id." * bool(applied),
                *(describe(record, clock) for record in changes),
                *_section("Noticed, and not yet learned", [_entries(observed, clock)], level=3),
                *_section("Stories and summaries", [_entries(stories + summaries[-1:], clock, quoted=False)], level=3),
                *_section("Journal", [_entries(journal, clock)], level=3),
                *_section("Housekeeping", [_chores(chores)], level=3),
            ],
        ),
        *_section("Undone", [describe(record, clock) for record in having(Status.UNDONE)]),
        *_section(
            "Rejected",
            [
                *(describe(record, clock) for record in rejected),
                *_section("Known already", [_entries([r for r in refused if r.known], clock)], level=3),
            ],
        ),
        f"The week before: [{week.earlier}]({week.earlier}.md)" * bool(week.earlier),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _nothing_waits(week: Week) -> str:
    moved = f"What still waited has moved to [{week.carried_to}]({week.carried_to}.md)."
    return moved if week.carried_to else "Nothing."


def _section(title: str, parts: list[str], level: int = 2) -> list[str]:
    return [f"{'#' * level} {title}", *parts] if any(parts) else []


def describe(record: Record, clock: Clock) -> str:
    item = record.item
    current, proposed = bare(item.current), proposed_text(record)
    nothing = {"add": "_nothing yet_", "archive": "_moved to the archive_"}.get(item.action, "_removed_")
    lines = []
    if item.action in ("add", "replace", "remove", "archive"):
        lines += [_field("Current", current, nothing), _field("Proposed", proposed, nothing)]
    elif proposed:
        lines += [_field("To", proposed)]
    lines += [_field("Reason", item.reason)] * bool(item.reason)
    lines += [f"- {quote}" for quote in _quotes(record, clock)]
    label = {Status.QUEUED: "Why it waits", Status.REJECTED: "Why not", Status.STALE: "Why not"}.get(record.status)
    lines += [_field(label, record.verdict)] if label and record.verdict else []
    place = escape(clip(item.path, 120)) + f" › {escape(item.section)}" * bool(item.section)
    return f"### {verb(record)} {place} · `{record.id}`\n\n" + "\n".join(lines)


def describe_unit(unit: list[Record], clock: Clock) -> str:
    first = unit[0]
    if len(unit) == 1 or any(record.item.action != "move" for record in unit):
        return "\n\n".join(describe(record, clock) for record in unit)
    lines = [f"- **Move** {escape(record.path)} **to** {escape(record.item.proposed)}" for record in unit]
    lines += [_field("Reason", first.item.reason), _field("Why it waits", first.verdict)]
    return f"### Move {len(unit)} notes · `{first.id}`\n\n" + "\n".join(lines)


def _with_boxes(unit: list[Record], ticks: dict[str, str], clock: Clock) -> str:
    id = unit[0].id
    boxes = (f"- [{'x' if ticks.get(id) == choice else ' '}] {choice.title()} {id}" for choice in ("approve", "reject"))
    question = "Your decision:" if len(unit) == 1 else f"These {len(unit)} changes go together. Your decision:"
    return f"{describe_unit(unit, clock)}\n\n{question}\n\n" + "\n".join(boxes)


def _field(label: str, text: str, otherwise: str = "") -> str:
    """Foreign text never starts a line, so it can never be a tick-box or a heading."""
    if "\n" not in text:
        return f"- **{label}:** {escape(text) or otherwise}"
    return f"- **{label}:**\n" + "\n".join(f"  > {escape(line)}".rstrip() for line in text.splitlines())


def _quotes(record: Record, clock: Clock) -> list[str]:
    sources = shown_sources(record)
    if not sources:
        return [f"**Claimed quote:** “{escape(clip(cited.quote, 300))}”" for cited in record.item.evidence[:1]]
    lines = []
    for source in sources[-QUOTES_SHOWN:]:
        who, where = who_and_when(source, clock)
        lines.append(f"**{who}** {escape(where)}: “{escape(clip(source.quote, 400))}”")
    return lines + [f"And {count(len(sources) - QUOTES_SHOWN, 'earlier quote')}."] * (len(sources) > QUOTES_SHOWN)


def _entries(records: list[Record], clock: Clock, quoted: bool = True) -> str:
    """The short form, for what comes in numbers: the text under its file, with one quote."""
    blocks = []
    for path in sorted({record.path for record in records}):
        lines = [f"In {escape(path)}:", ""]
        for record in (record for record in records if record.path == path):
            lines += [f"- {escape(bare(line))} `{record.id}`" for line in proposed_text(record).splitlines()]
            lines += [f"  - {quote}" for quote in _quotes(record, clock)[:1] if quoted]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _chores(records: list[Record]) -> str:
    """What takes something away or brings it back is listed; the rest is only counted."""
    lines, routine = [], set()
    for record in records:
        if record.item.action in ("archive", "restore", "remove") and record.item.kind != "fold":
            taken = f" “{escape(clip(bare(record.item.current), 200))}”" * (record.item.action == "remove")
            lines.append(f"- {verb(record)} {escape(record.path)}{taken}. {escape(record.item.reason)} `{record.id}`")
        else:
            routine.add(record.path)
    upkeep = f"- Kept dates, counters, links and indexes current in {count(len(routine), 'file')}."
    folded = sorted({escape(record.item.reason) for record in records if record.item.kind == "fold"})
    lines += [f"- {reason} They were folded into its summary, and moved to the archive." for reason in folded]
    return "\n".join(lines + [upkeep] * bool(routine))
