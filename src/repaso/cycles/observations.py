"""One sighting is noise. What is only inferred waits in observations.md until other conversations bear it out."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

from msgspec.structs import replace

from repaso.cycles.activity import Activity
from repaso.cycles.journal import entry_text, one_line, shown_evidence
from repaso.cycles.view import within
from repaso.files import tidy_path
from repaso.memory.draft import Draft
from repaso.memory.layout import CLOSED, KNOWLEDGE, OBSERVATIONS
from repaso.proposals.checks import instructs, sightings_needed
from repaso.proposals.evidence import Support, weigh
from repaso.proposals.excluded import can_be_cited
from repaso.proposals.item import Basis, Evidence, Item, Record, Refusal, Status
from repaso.proposals.precedent import same_quotes
from repaso.proposals.verify import Aftermath
from repaso.proposals.workspace import Workspace
from repaso.words import alike, count, stems


def standing(ws: Workspace) -> list[Record]:
    path = ws.store.place(OBSERVATIONS)
    return [record for record in ws.ledger.in_effect(path) if record.text and not record.item.bookkeeping]


def _citable(ws: Workspace) -> list[Record]:
    return [record for record in standing(ws) if can_be_cited(record, ws)]


def shown_observations(subject: str, project: str, ws: Workspace, room: int) -> list[Any]:
    wanted = stems(subject)

    def nearness(record: Record) -> tuple[bool, int, str]:
        return bool(project) and record.item.project == project, len(wanted & stems(record.text)), record.said

    best_first = sorted(_citable(ws), key=nearness, reverse=True)
    return within(({"text": entry_text(record), "evidence": shown_evidence(record)} for record in best_first), room)


def count_sightings(items: list[Item], ws: Workspace, draft: Draft) -> list[Item]:
    """The items, with each inference that has not been seen often enough turned into an observation."""
    result: list[Item] = []
    stored = _citable(ws)
    sighted: list[Record] = []
    for item in items:
        support = _support(item, ws, draft)
        if support is None:
            result.append(item)
            continue
        sighting = Record(item, Status.DEFERRED, sources=tuple(support.sources))
        old, new = ([record for record in lot if _is_same(sighting, record)] for lot in (stored, sighted))
        quotes = (cited for record in (*old, *new, sighting) for cited in record.item.evidence)
        item = replace(item, evidence=tuple(dict.fromkeys(quotes)))
        support = _support(item, ws, draft) or support
        sighted = [record for record in sighted if record not in new]
        if support.sightings >= sightings_needed(item, support.basis, ws, draft):
            result.append(item)
        else:
            sighted.append(
                Record(_observation(item, support, old, ws), Status.DEFERRED, sources=tuple(support.sources))
            )
    return result + [record.item for record in sighted]


def _support(item: Item, ws: Workspace, draft: Draft) -> Support | None:
    """For an inference from messages. Whatever else it is, the checks will say."""
    if item.malformed or item.action not in ("add", "replace") or item.kind or ws.store.role(item.path) in CLOSED:
        return None
    with suppress(Refusal):
        support = weigh(item, ws, draft)
        forbidden = support.basis is Basis.REPORTED and instructs(item, draft)
        if support.basis.inferred and not forbidden and any(cited.message for cited in item.evidence):
            return support
    return None


def _is_same(one: Record, other: Record) -> bool:
    return alike(one.item.proposed, other.item.proposed) or (
        same_quotes(one, other) and bool(stems(one.item.proposed) & stems(other.item.proposed))
    )


def _observation(item: Item, support: Support, earlier: list[Record], ws: Workspace) -> Item:
    last = ws.clock.day(max(message.time for message in support.messages))
    section, lead, labels = ws.store.home.observation(last, support.sightings)
    return Item(
        "replace" if earlier else "add",
        ws.store.place(OBSERVATIONS),
        earlier[0].text if earlier else "",
        "- " + one_line(item.proposed),
        reason=f"Seen in {count(support.sightings, 'conversation')}, which is too few for {tidy_path(item.path)}.",
        evidence=tuple(Evidence(source.quote, source.message) for source in support.sources if source.message),
        observed=item.observed,
        kind="observation",
        project=item.project,
        section=section,
        lead=lead,
        labels=labels,
    )


def clear(after: Aftermath) -> Iterator[Item]:
    """Takes out those that have been learned, and those that nothing bore out."""
    ws, observations = after.ws, standing(after.ws)
    learned = [record for record in after.records if record.role in KNOWLEDGE and record.item.kind != "story"]
    days, last_day = ws.settings.memory.observation_days, Activity(ws).last_day if observations else None
    for record in observations:
        if home := next((tidy_path(other.path) for other in learned if _is_same(record, other)), None):
            yield Item("remove", OBSERVATIONS, record.text, reason=f"It has gone on to {home}.", bookkeeping=True)
        elif last_day and last_day - _noted(record, ws) > timedelta(days):
            yield Item("remove", OBSERVATIONS, record.text, reason=f"Not seen again in {days} days.", bookkeeping=True)


def _noted(record: Record, ws: Workspace) -> date:
    """Not when it was said: in a backlog, the conversation that bears it out may still be waiting to be read."""
    cycle = ws.log.get(record.cycle)
    return ws.clock.day(cycle.time if cycle else record.said)
