"""Keeps MEMORY.md short: what is going on now, and pointers to the notes in use."""

import posixpath
from collections.abc import Iterable, Iterator

from repaso.cycles.activity import Activity
from repaso.cycles.usage import Use, uses
from repaso.memory import markdown
from repaso.memory.draft import Draft
from repaso.memory.header import fields_of
from repaso.memory.layout import MONTHS, NOW, POINTERS, TOPICS, WORKING, Role
from repaso.memory.links import Link, link_name, links_in
from repaso.memory.pointers import index_for, is_indexed, listed_in, pointer_lines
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
    ws, home = after.ws, after.ws.store.home
    limits, activity = ws.settings.memory, Activity(ws)
    for later, record in enumerate(reversed(written_under(home.section(NOW), home.working, after))):
        if later >= limits.working_lines * NOW_SHARE or activity.since(ws.clock.day(record.said)) > limits.warm_days:
            reason = "It is no longer what is going on now."
            yield Item("remove", home.working, record.text, reason=reason, bookkeeping=True)


def arrange(after: Aftermath) -> Iterator[Item]:
    """Notes in use rise to a pointer in MEMORY.md, cooling ones sink to an index, and none is left without one."""
    draft, store, first = after.draft, after.ws.store, after.ws.store.home.working
    notes = [note for note in uses(after) if store.layout(note.path).is_home]
    text = draft.standard(WORKING)
    direct = {path for path in pointer_lines(first, text) if store.role(path) in TOPICS and draft.exists(path)}
    linked = listed_in(draft, first)
    # Buddy's AGENTS.md has no working memory until it is set up.
    deserving = _deserving(notes, direct, linked, text, after) if text or first == WORKING else []
    rising = {path: first for path in deserving if path not in linked}
    sinking = {path: index for path in sorted(direct - set(deserving)) if (index := index_for(draft, path)) != first}
    months = [path for path in draft.paths({Role.STORY}) if path.startswith(store.place(MONTHS))]
    others = [path for path in (*(note.path for note in notes), *months) if path not in rising and path not in linked]
    yield from _arranged(first, rising, sinking, _unlisted(others, first, draft))
    for layout in store.others:
        if layout.needs_index_lines and draft.exists(layout.working):
            paths = [path for path in draft.paths(TOPICS) if store.layout(path) is layout]
            yield from _arranged(layout.working, {}, {}, _unlisted(paths, layout.working, draft))


def _unlisted(paths: list[str], first: str, draft: Draft) -> dict[str, str]:
    """With the index that each should be in."""
    by_folder = {posixpath.dirname(path): path for path in paths}
    index_of = {folder: index_for(draft, path) for folder, path in by_folder.items()}
    indexes = {index: listed_in(draft, index) for index in set(index_of.values()) - {""}}
    named = {index: _wikilinks(index, draft) for index in (first, *indexes)}
    unlisted = {
        path: index
        for path in paths
        if (index := index_of[posixpath.dirname(path)]) and path not in indexes[index]
        if not _is_named(path, (named[first], named[index]), draft)
    }
    lost = (index for index in indexes if index != first and draft.exists(index) and not is_indexed(draft, index))
    return unlisted | {index: index_for(draft, index) for index in lost}


def _arranged(first: str, rising: dict[str, str], sinking: dict[str, str], unlisted: dict[str, str]) -> Iterator[Item]:
    if placement := rising | sinking | unlisted:
        moves = (
            f"{count(len(rising), 'note')} rose to a direct pointer" * bool(rising),
            f"{count(len(sinking), 'note')} sank to an index" * bool(sinking),
            f"{count(len(unlisted), 'note')} got an index line" * bool(unlisted),
        )
        reason = "; ".join(filter(None, moves)) + "."
        yield Item("arrange", first, reason=reason, placement=placement, bookkeeping=True)


def _deserving(notes: list[Use], direct: set[str], linked: frozenset[str], text: str, after: Aftermath) -> list[str]:
    limits, activity = after.ws.settings.memory, Activity(after.ws)
    store = after.ws.store
    generated = sum(store.role(path) in TOPICS | {Role.INDEX} for path in pointer_lines(WORKING, text))
    heading = 3 * bool(markdown.find_section(text, store.home.section(POINTERS)))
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
