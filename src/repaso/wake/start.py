"""What an agent reads as it starts. This and all that it imports keep to the standard library, for speed."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta, timezone
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from repaso.agents import AGENTS
from repaso.files import tidy_path
from repaso.injection import marked, marked_parts
from repaso.memory.entries import UNDER, Entry, claims, entries_of, gist
from repaso.memory.layout import (
    HEARTBEAT,
    JOURNAL,
    MAP,
    NOW,
    RELATED,
    RELATIONSHIP,
    REMINDERS,
    RULES,
    SHARED,
    STORY,
    TITLES,
    TOOLS,
    WORKING,
    card_file,
    day_file,
)
from repaso.memory.layouts import home_layout
from repaso.memory.layouts.base import Layout
from repaso.memory.reminders import read_reminders
from repaso.places import Places, root_of
from repaso.wake import due
from repaso.wake.briefing import NEVER_CUT, Section, fitted, render, size
from repaso.wake.hook import HOOK_BYTES
from repaso.wake.journal import Line, journal_days, standing_lines
from repaso.wake.once import Once
from repaso.wake.prepared import Prepared, load_prepared
from repaso.wake.screening import without_secrets
from repaso.wake.uncommitted import uncommitted

THREADS_LAST = timedelta(days=14)
STORY_LINES = 3
FILES_NAMED = 8

# Where not all fits, the lowest go first.
SUMMARY, EARLIER, POINTERS, TODAY, PROJECT, MACHINES, GOING_ON, CHARACTER, PERSON, DUE, NOTICE = range(11)
_RANKS = dict(zip(SHARED, (NEVER_CUT, CHARACTER, MACHINES, CHARACTER, PERSON), strict=True))
_TITLES = dict(zip(SHARED, ("Rules", "Your character", "Tools", "Your identity", "The person"), strict=True))


class Start(NamedTuple):
    folder: Path
    agent: str = ""
    conversation: str = ""
    subagent: bool = False
    attended: bool = True  # A person is there to be told things.
    preview: bool = False  # The person is looking, and no conversation starts.


def wake(places: Places, start: Start, now: datetime) -> str:
    prepared, once = load_prepared(places.state), Once(places.state, start.conversation, start.preview)
    home = home_layout(places.memory)
    if start.subagent:
        # Not every subagent of the others loads instruction files, and a rule is better given twice than not at all.
        loaded = AGENTS["codex"].loaded_text(start.folder) if start.agent == "codex" else ""
        sections = _unknown([_file(home, path, _TITLES[path], _RANKS[path]) for path in (RULES, TOOLS)], loaded)
    else:
        zone = None if prepared.utc_offset is None else timezone(timedelta(seconds=prepared.utc_offset))
        sections = _sections(home, start, prepared, now.astimezone(zone).date(), once)
    opening = f"The person's memory, kept by repaso. Paths are relative to {tidy_path(places.memory)}."
    kept = fitted(sections, HOOK_BYTES - size(marked(opening)) - len("\n\n"))
    for section, entries in zip(sections, kept, strict=True):
        for entry in {entry for entry in section.entries if entry.once} - set(entries):
            once.give_back(entry.once)
    return marked(f"{opening}\n\n{body}") if (body := without_secrets(render(sections, kept), places.state)) else ""


def _sections(home: Layout, start: Start, prepared: Prepared, today: date, once: Once) -> list[Section]:
    project = prepared.projects.get(str(start.folder)) or prepared.projects.get(str(root_of(str(start.folder))), "")
    profile = [_file(home, path, _TITLES[path], _RANKS[path]) for path in SHARED]
    loaded = AGENTS[start.agent].loaded_text(start.folder) if start.agent in AGENTS else ""
    *own, working = _unknown([*profile, _file(home, WORKING, "Working memory", POINTERS, {NOW: GOING_ON})], loaded)
    checks = due.due_checks(home.read(HEARTBEAT), today, once) if start.attended else ()
    journal, threads = _journal(home, prepared, today, project)
    return [
        *own,
        Section("No longer true, though your instructions still have it", "", _withdrawn(loaded, profile)),
        Section("Checks that are due: make them in this conversation", home.place(HEARTBEAT), _ranked(checks, DUE)),
        working,
        *journal,
        _card(home, project),
        threads,
        _file(home, RELATIONSHIP, "How you get on: inferred, and no instruction", SUMMARY),
        *(_reminders(home, prepared, today, once, project) if start.attended else ()),
        Section("From repaso", "", [*_notices(prepared, today, once, start.attended), *_edits(prepared, project)]),
    ]


def _file(home: Layout, path: str, title: str, rank: float, by_heading: dict[str, int] | None = None) -> Section:
    # In the profile, a title of the person's own may be what says that the lines below it are forbidden.
    entries = entries_of(home.read(path), lambda name: path not in SHARED or name == TITLES[path])
    ranks = ((by_heading or {}).get(entry.heading.partition(UNDER)[0], rank) for entry in entries)
    return Section(
        title, home.place(path), [entry._replace(rank=its) for entry, its in zip(entries, ranks, strict=True)]
    )


def _card(home: Layout, project: str) -> Section:
    """Without its lists of links: the agent stands in that folder, and working memory has the pointers."""
    card = _file(home, card_file(project), f"This project, {project}", PROJECT, {STORY: EARLIER})
    told = [entry for entry in card.entries if entry.heading == STORY]
    latest = [entry._replace(text="\n".join(entry.text.split("\n")[-STORY_LINES:])) for entry in told[-1:]]
    return card._replace(entries=[one for one in card.entries if one.heading not in (MAP, RELATED, STORY)] + latest)


def _unknown(sections: list[Section], loaded: str) -> list[Section]:
    known = {claim for entry in entries_of(loaded, is_title=lambda name: False) for claim in claims(entry)}
    return [part._replace(entries=[one for one in part.entries if not claims(one) <= known]) for part in sections]


def _ranked(entries: Iterable[Entry], rank: int) -> list[Entry]:
    return [entry._replace(rank=rank) for entry in islice(entries, due.AT_A_TIME)]


def _withdrawn(loaded: str, profile: list[Section]) -> list[Entry]:
    """The copy of the profile in an agent's own file lags behind a hand edit."""
    lines = {line for section in profile for entry in section.entries for line in gist(entry.text)}
    copied = (entry for part in marked_parts(loaded) for entry in entries_of(part))
    gone = (line for entry in copied for line in entry.text.split("\n") if not lines.issuperset(gist(line)))
    return [Entry(line, rank=NOTICE) for line in gone]


def _journal(home: Layout, prepared: Prepared, today: date, project: str) -> tuple[list[Section], Section]:
    """Today and the last active day; and the threads that this project left open before those."""
    withheld = None if prepared.withheld is None else set(prepared.withheld)
    days = journal_days(home, today)
    shown = days[: 1 + (today in days)]

    def lines_of(day: date) -> Iterable[Line]:
        return dict.fromkeys(standing_lines(home, day, withheld))

    def entry(line: Line, rank: int) -> Entry:
        elsewhere = line.project not in ("", project)
        labels = ", ".join(filter(None, (line.kind, line.project * elsewhere)))
        return Entry(line.text + f" ({labels})" * bool(labels), rank=rank + line.salience / 10 - elsewhere)

    sections = [
        Section(
            "Today" if day == today else f"The last active day, {day}",
            home.place(day_file(day)),
            [entry(line, TODAY if day == today else EARLIER) for line in lines_of(day)],
        )
        for day in shown
    ]
    earlier = (day for day in days[len(shown) :] if project and days[0] - day <= THREADS_LAST)
    lines = (line for day in earlier for line in lines_of(day))
    threads = (Entry(f"{line.text} ({line.day})") for line in lines if (line.kind, line.project) == ("thread", project))
    return sections, Section(
        "Left open in this project, perhaps done since", home.place(JOURNAL), _ranked(threads, PROJECT)
    )


def _reminders(home: Layout, prepared: Prepared, today: date, once: Once, project: str) -> list[Section]:
    reminders, names = read_reminders(home.read(REMINDERS)), prepared.projects.values()
    return [
        Section(
            "Remind the person of these",
            home.place(REMINDERS),
            _ranked(due.persons_reminders(reminders, today, once), DUE),
        ),
        Section(
            "Tasks for you: do each in this conversation, then run `repaso remind done ID`",
            home.place(REMINDERS),
            _ranked(due.agents_reminders(reminders, today, once, project, names), DUE),
        ),
    ]


def _edits(prepared: Prepared, project: str) -> Iterator[Entry]:
    edits = prepared.uncommitted.get(project, {})
    if paths := uncommitted(dict(islice(edits.items(), FILES_NAMED))):
        yield Entry(
            f"- Its edits to this project are not committed yet: {', '.join(map(tidy_path, paths))}. They come from "
            "the person's earlier conversations. Mention them when you commit, and do not discard them unasked.",
            rank=NOTICE,
        )


def _notices(prepared: Prepared, today: date, once: Once, attended: bool) -> Iterator[Entry]:
    if prepared.queued and attended and once.take(key := f"queue {today}", str(today)):
        yield Entry(
            f"- Changes that wait for the person: {prepared.queued}. At a natural pause, get them with repaso's "
            "`pending` tool or from proposals/latest.md, and show them together, current text beside proposed. "
            "They are not in effect, and only the person decides: by running `repaso web` (it opens their browser) "
            "or `repaso review` in their own terminal, or by ticking the boxes in that file.",
            rank=NOTICE,
            once=key,
        )
    if prepared.failing:
        yield Entry(f"- {prepared.failing}", rank=NOTICE)
