"""The journal: one line for each thing that happened, in the file of the local day on which it was said."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Any

from repaso.conversations.message import Message
from repaso.cycles.backlog import is_waiting
from repaso.memory.layout import Role, day_file
from repaso.proposals.excluded import can_be_cited
from repaso.proposals.item import Evidence, Item, Record
from repaso.proposals.verify import Aftermath
from repaso.proposals.workspace import Workspace
from repaso.state.progress import Progress
from repaso.words import clip, fold

_OFFSETS = {"anteayer": -2, "yesterday": -1, "ayer": -1, "tomorrow": 1, "manana": 1, "pasado manana": 2}
_RELATIVE_DAY = re.compile(
    r"""`[^`]*` | "[^"]*" | \b(?:before|after|antes\ de|la|las|esta|una|cada|media)\ (?:yesterday|tomorrow|ayer|mañana)
    | (?<![\w/-])(?P<lead>(?:since|until|till|from|by|for|of|to|desde|hasta|de|para)\ )?
      (?P<day>anteayer|yesterday|ayer|tomorrow|(?:pasado\ )?mañana)(?![\w/'’-])""",
    re.IGNORECASE | re.VERBOSE,
)
_HABITUAL = re.compile(
    r"\b(?:always|never|siempre|nunca|(?:every|each|cada|tod[ao]s l[ao]s) (?:day|morning|night|día|mañana|noche)s?)\b",
    re.IGNORECASE,
)


def with_dates(text: str, day: date) -> str:
    """A "yesterday" is wrong from the next day on. In a habit ("the report always covers yesterday") it is no date."""

    def dated(found: re.Match[str]) -> str:
        if not (word := found["day"]):
            return found[0]
        lead = "on " if word.lower() in ("yesterday", "tomorrow") else "el "
        lead = found["lead"] or (lead.capitalize() if word[0].isupper() else lead)
        return f"{lead}{day + timedelta(_OFFSETS[fold(word)])}"

    return text if _HABITUAL.search(text) else _RELATIVE_DAY.sub(dated, text)


def day_said(evidence: Iterable[Evidence], ws: Workspace) -> date:
    last = _last_said(evidence, ws)
    return ws.clock.day(last.time) if last else ws.clock.today()


def project_said(evidence: Iterable[Evidence], ws: Workspace) -> str:
    last = _last_said(evidence, ws)
    return ws.projects.name(last.project) if last else ""


def _last_said(evidence: Iterable[Evidence], ws: Workspace) -> Message | None:
    """The person's words count, even if the answer came after midnight."""
    messages = [message for cited in evidence if (message := ws.archive.get(cited.message))]
    return max(messages, key=lambda message: (message.speaker == "human", message.time), default=None)


def one_line(text: str) -> str:
    """What a model wrote as a line, without the line breaks and the bullet that it may have put in."""
    return " ".join(text.split()).removeprefix("- ")


def journal_item(
    kind: str, text: str, salience: int, evidence: tuple[Evidence, ...], project: str, ws: Workspace
) -> Item:
    day, salience = day_said(evidence, ws), min(max(salience, 1), 5)
    text = one_line(text)
    return Item(
        "add",
        ws.store.place(day_file(day)),
        section=ws.store.home.journal_section(kind),
        proposed=text and "- " + (text if kind == "preference" else with_dates(text, day)),
        evidence=evidence,
        observed=kind == "habit",
        kind=kind,
        project=project,
        salience=salience,
        show_basis=True,
        labels=tuple(filter(None, (kind, project, f"salience {salience}"))),
        comment=" ".join(dict.fromkeys(cited.message for cited in evidence)),
    )


def mark_active_days(messages: list[Message], after: Aftermath) -> Iterator[Item]:
    """A day with nothing to note still gets its file, so that a missing file always means a day not yet read."""
    ws, draft, projects = after.ws, after.draft, defaultdict(set)
    for message in messages:
        if message.speaker == "human":
            projects[ws.clock.day(message.time)].add(ws.projects.name(message.project))
    for day, names in projects.items():
        path, known = ws.store.place(day_file(day)), sorted(names - {""})
        lines = {}
        if not draft.exists(path) and not draft.exists(ws.store.archive_of(path)):
            lines[path] = f"Active in {', '.join(known)}." if known else "An active day."
        if (listing := ws.store.home.day_listing(day, known)) and str(day) not in draft.text(listing[0]):
            lines[listing[0]] = listing[1]
        for file, line in lines.items():
            yield Item("add", file, proposed=line, reason="There were conversations that day.", bookkeeping=True)


def waiting_entries(ws: Workspace, progress: Progress) -> list[Record]:
    """The entries that still stand in the journal and that the stage has not dealt with, in the order of saying."""
    records = ws.ledger.select(
        f"status = 'applied' AND role = ? AND dismissed IS NULL AND {is_waiting(progress, 'items.id', ws)}"
        " AND json_extract(body, '$.item.bookkeeping') IS NULL",
        [Role.DAY],
    )
    usable = (record for record in records if "" < record.said <= ws.horizon and can_be_cited(record, ws))
    return sorted(usable, key=lambda record: record.said)


def entry_text(record: Record) -> str:
    return record.item.proposed.removeprefix("- ")


def shown_entry(record: Record, ws: Workspace) -> dict[str, Any]:
    return {
        "day": f"{ws.clock.local(record.said):%a %Y-%m-%d}",
        "project": record.item.project,
        "kind": record.item.kind,
        "basis": record.basis.word,
        "salience": record.item.salience,
        "text": clip(entry_text(record), 1_000),
    }


def shown_evidence(record: Record) -> list[dict[str, str]]:
    return [
        {
            "message": source.message,
            "speaker": "person" if source.speaker == "human" else "assistant",
            "quote": source.quote,
        }
        for source in record.sources
        if source.message
    ]
