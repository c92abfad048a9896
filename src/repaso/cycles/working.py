"""Keeps MEMORY.md short: what is going on now, and pointers to the notes in use."""

from collections.abc import Iterable, Iterator

from repaso.cycles.activity import Activity
from repaso.cycles.usage import Use, uses
from repaso.memory import markdown
from repaso.memory.draft import Draft
from repaso.memory.header import fields_of
from repaso.memory.layout import NOW, POINTERS, TOPICS, WORKING, Role, index_for, role_of
from repaso.memory.links import Link, link_name, links_in
from repaso.memory.pointers import is_indexed, listed_in, pointer_lines
from repaso.proposals.item import Item, Record
from repaso.proposals.verify import Aftermath
from repaso.words import count

NOW_SHARE = 0.2
# Left free for the heading over the pointers, and for the pointers to the indexes.
RESERVED_LINES = 7


def written_under(section: str, path: str, after: Aftermath) -> list[Record]:
    """The lines there that repaso wrote, oldest first. What the person wrote is never turned over."""
    text = markdown.section_text(after.draft.text(path), section)
    records = after.ws.ledger.in_effect(path) + [record for record in after.records if record.path == path]
    written = [record for record in records if record.said and record.text and markdown.occurrences(text, record.text)]
    return sorted(written, key=lambda record: record.said)


def turn_over(after: Aftermath) -> Iterator[Item]:
    ws, lines = after.ws, written_under(NOW, WORKING, after)
    limits, activity = ws.settings.memory, Activity(ws)
    for later, record in enumerate(reversed(lines)):
        if later >= limits.working_lines * NOW_SHARE or activity.since(ws.clock.day(record.said)) > limits.warm_days:
            yield Item("remove", WORKING, record.text, reason="It is no longer what is going on now.", bookkeeping=True)


def arrange(after: Aftermath) -> Iterator[Item]:
    """Notes in use rise to a pointer in MEMORY.md, cooling ones sink to an index, and none is left without one."""
    draft, notes = after.draft, uses(after)
    text = draft.text(WORKING)
    direct = {path for path in pointer_lines(WORKING, text) if role_of(path) in TOPICS and draft.exists(path)}
    linked = listed_in(draft, WORKING)
    deserving = _deserving(notes, direct, linked, text, after)
    rising = {path: WORKING for path in deserving if path not in linked}
    sinking = {path: index_for(path) for path in sorted(direct - set(deserving))}
    months = [path for path in draft.paths({Role.STORY}) if path.startswith("journal/months/")]
    others = [path for path in (*(note.path for note in notes), *months) if path not in rising and path not in linked]
    indexes = {index: listed_in(draft, index) for index in set(map(index_for, others))}
    named = {index: _wikilinks(index, draft) for index in (WORKING, *indexes)}
    unlisted = {
        path: index
        for path in others
        if path not in indexes[index := index_for(path)] and not _is_named(path, (named[WORKING], named[index]), draft)
    }
    unlisted |= {index: index_for(index) for index in indexes if draft.exists(index) and not is_indexed(draft, index)}
    if placement := rising | sinking | unlisted:
        moves = (
            f"{count(len(rising), 'note')} rose to a direct pointer" * bool(rising),
            f"{count(len(sinking), 'note')} sank to an index" * bool(sinking),
            f"{count(len(unlisted), 'note')} got an index line" * bool(unlisted),
        )
        reason = "; ".join(filter(None, moves)) + "."
        yield Item("arrange", WORKING, reason=reason, placement=placement, bookkeeping=True)


def _deserving(notes: list[Use], direct: set[str], linked: set[str], text: str, after: Aftermath) -> list[str]:
    limits, activity = after.ws.settings.memory, Activity(after.ws)
    generated = sum(role_of(path) in TOPICS | {Role.INDEX} for path in pointer_lines(WORKING, text))
    heading = 3 * bool(markdown.find_section(text, POINTERS))
    room = limits.working_lines - RESERVED_LINES - (text.count("\n") - generated - heading)
    warm = [
        note
        for note in notes
        if (note.path in direct or (note.known and note.path not in linked))
        and (activity.since(note.last) <= limits.warm_days or (note.binding and note.path in direct))
    ]
    # A pointer that is there wins a tie, or the same notes would swap places every night.
    warm.sort(key=lambda note: (note.known, note.last, note.reads, note.path in direct), reverse=True)
    return [note.path for note in warm[: max(room, 0)]]


def _wikilinks(index: str, draft: Draft) -> dict[str, Link]:
    return {link_name(link.target): link for link in links_in(index, draft.text(index)) if link.by_name}


def _is_named(path: str, indexes: Iterable[dict[str, Link]], draft: Draft) -> bool:
    """By a [[wikilink]], which has no path to look up."""
    names = (link_name(path), link_name(str(fields_of(draft.text(path)).get("name", ""))))
    return any(name in links and draft.leads_to(links[name], path) for links in indexes for name in names)
