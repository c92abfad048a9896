"""What each action does to a draft, with the upkeep that goes with it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from repaso.files import tidy_path
from repaso.memory import markdown, pointers
from repaso.memory.draft import Draft
from repaso.memory.header import body_of, set_fields, split_header
from repaso.memory.layout import LISTINGS, MAP, NOW, RELATED, STORY, TOPICS, USER, WHO_I_AM, WORKING, Role
from repaso.memory.layouts.base import NewFile
from repaso.memory.links import links_in, moved_text, without_links
from repaso.memory.patches import with_lost_lines
from repaso.memory.wiki.generated import append_outside, generated_spans
from repaso.proposals import records
from repaso.proposals.item import Record, Refusal, Status
from repaso.proposals.workspace import Workspace
from repaso.redaction import redact
from repaso.words import all_words, readable, squash


def _existing(draft: Draft, path: str) -> str:
    text = draft.read(path)
    if text is None:
        raise Refusal(f"{tidy_path(path)} is not there.", Status.STALE)
    return text


def _only_place(text: str, record: Record) -> markdown.Span:
    places = markdown.occurrences(text, record.item.current)
    if record.role is Role.REMINDERS and len(places) > 1:
        # One task may be the opening of another, or stand under both owners.
        section = markdown.find_section(text, record.item.section)
        start, end = (section[0].end, section[1]) if section else (0, len(text))
        whole = [(a, b) for a, b in places if start <= a < end and not text[b:].partition("\n")[0].strip()]
        places = whole or places
    # A note's description may repeat its words.
    places = [place for place in places if place[0] >= len(split_header(text)[0])] or places
    if not places:
        raise Refusal(f"The current text is not in {tidy_path(record.path)}.", Status.STALE)
    if len(places) > 1:
        raise Refusal(
            f"The current text stands {len(places)} times in {tidy_path(record.path)}, so the place is unclear."
        )
    return places[0]


def is_stated(text: str, wanted: str) -> bool:
    """Whether each line opens a sentence of the text. Merely standing in one is not enough: "Never use npm"."""
    openings = [
        " ".join(all_words(line[start:])) + " "
        for line in markdown.statements(text)
        for start in (0, *(end.end() for end in re.finditer(r"[.!?] ", line)))
    ]
    lines = [" ".join(all_words(line)) + " " for line in markdown.statements(wanted)]
    return bool(lines) and all(any(opening.startswith(line) for opening in openings) for line in lines)


def _add(draft: Draft, record: Record, ws: Workspace) -> None:
    item, addition = record.item, record.text
    # A journal entry names its messages, so the same words said again are a new entry.
    known = is_stated(draft.read(item.path) or "", addition if record.role is Role.DAY else item.proposed)
    if known and item.kind != "typed":
        record.found = not (item.bookkeeping or record.approved) and is_stated(
            ws.store.read(item.path) or "", item.proposed
        )
        raise Refusal(f"It is already in {tidy_path(item.path)}.", known=True)
    if draft.read(item.path) is None:
        header, addition = split_header(addition)
        draft.write(item.path, _opening(draft, record, header, bool(markdown.title_of(addition)), ws), essential=False)
    footer = (MAP, STORY, RELATED) if record.role in TOPICS else ()
    if ws.store.layout(item.path).is_shared and generated_spans(draft.text(item.path)):
        draft.write(item.path, append_outside(draft.text(item.path), addition, item.section))
        return
    if item.section:
        first = (item.path, item.section) in ((ws.store.place(USER), WHO_I_AM), (WORKING, NOW))
        with_heading = markdown.with_section(draft.text(item.path), item.section, first, footer)
        draft.write(item.path, with_heading, essential=False)
    in_paragraph = item.kind == "story" and not markdown.BULLET.match(addition)
    draft.write(item.path, markdown.append(draft.text(item.path), addition, item.section, in_paragraph, footer))
    if record.role in TOPICS:
        pointers.ensure_indexed(draft, item.path, ws.settings.memory.working_lines)


def _opening(draft: Draft, record: Record, header: str, has_title: bool, ws: Workspace) -> str:
    item, layout = record.item, ws.store.layout(record.path)
    title = "" if has_title else f"# {item.title or layout.default_title(item.path)}\n"

    def siblings() -> Iterator[str]:
        yield from (draft.text(path) for path in draft.paths(TOPICS) if ws.store.layout(path) is layout)

    new = NewFile(item.path, pointers.summary_of(item.proposed), item.fields, ws.clock.today(), siblings())
    return layout.with_frontmatter(header + title, new)


def _replace(draft: Draft, record: Record, ws: Workspace) -> None:
    text = _existing(draft, record.path)
    place = _only_place(text, record)
    if squash(record.item.current) in (squash(record.item.proposed), squash(record.text)):
        raise Refusal(f"It is already in {tidy_path(record.path)}.", known=True)
    draft.write(record.path, markdown.replace(text, place, record.text))


def _remove(draft: Draft, record: Record, ws: Workspace) -> None:
    text, layout = _existing(draft, record.path), ws.store.layout(record.path)
    left = markdown.remove(text, layout.whole_entry(text, _only_place(text, record)))
    draft.write(record.path, layout.tidied_index(text, left) if record.role is Role.INDEX else left)


def _send_memo(draft: Draft, record: Record, ws: Workspace) -> None:
    """The file itself would only be written over."""
    item, layout = record.item, ws.store.layout(record.path)
    _only_place(_existing(draft, item.path), record)
    path, text = layout.memo(item.path, item.current.strip(), record.text, ws.clock.stamp())
    if any(draft.text(memo) == text for memo in draft.paths({Role.MEMO})):
        raise Refusal(f"It is already in a note to {layout.title}.", known=True)
    while draft.exists(path):
        path = path.removesuffix(".md") + "-2.md"
    draft.write(path, text)


def _recover(draft: Draft, record: Record, ws: Workspace) -> None:
    earlier, now = ws.history.version(record.item.version), draft.read(record.path)
    if earlier is None:
        raise Refusal("The private history no longer has that version.", Status.STALE)
    if (text := earlier if now is None else with_lost_lines(earlier, now)) == now:
        raise Refusal(f"It is already in {tidy_path(record.path)}.", known=True)
    draft.write(record.path, text)


def shown_body(text: str) -> str:
    return redact(readable(body_of(text))).strip()


def _relocate(draft: Draft, record: Record, ws: Workspace) -> None:
    item = record.item
    _existing(draft, item.path)
    # Its group may edit it first, and putting other notes away mends its links: neither is a change of the person's.
    on_disk = shown_body(ws.store.read(item.path) or "")
    if record.approved and item.action == "archive" and without_links(on_disk) != without_links(item.current):
        raise Refusal(f"{tidy_path(item.path)} has changed since this was proposed.", Status.STALE)
    if aliases := draft.aliases(item.path):
        raise Refusal(f"{tidy_path(aliases[0])} is a symlink to it, and would be left dangling.")
    new = pointers.archive_path(draft, item.path) if item.action == "archive" else item.proposed
    if draft.exists(new):
        raise Refusal(f"{tidy_path(new)} is there already.", Status.STALE)
    pointers.move_note(draft, item.path, new, ws.settings.memory.working_lines)
    if item.fields and ws.store.layout(new).keeps_counters:
        draft.write(new, set_fields(draft.text(new), item.fields), essential=False)


def _stamp(draft: Draft, record: Record, ws: Workspace) -> None:
    draft.write(record.path, set_fields(_existing(draft, record.path), record.item.fields))


def _arrange(draft: Draft, record: Record, ws: Workspace) -> None:
    """Moves each pointer to its index, with whatever was written after the link, or makes one."""
    placement = {path: index for path, index in record.item.placement.items() if draft.exists(path)}
    old_lines: dict[str, str] = {}
    for index in sorted({record.path, *map(ws.store.layout(record.path).index_for, placement)} - {""}):

        def misplaced(path: str, index: str = index) -> bool:
            return placement.get(path, index) != index

        taken = pointers.take_pointers(draft, index, lambda link: misplaced(link.target))
        old_lines |= {path: moved_text(line, index, placement[path]).rstrip() for path, line in taken.items()}
    incoming: dict[str, dict[str, str]] = defaultdict(dict)
    listed = {index: pointers.listed_in(draft, index) for index in set(placement.values())}
    for path, index in placement.items():
        if index and path not in listed[index]:
            incoming[index][path] = old_lines.get(path) or pointers.pointer(draft, index, path)
    for index, lines in incoming.items():
        pointers.add_pointers(draft, index, lines)


_ACTIONS: dict[str, Callable[[Draft, Record, Workspace], None]] = {
    "add": _add,
    "replace": _replace,
    "remove": _remove,
    "archive": _relocate,
    "move": _relocate,
    "restore": _relocate,
    "stamp": _stamp,
    "arrange": _arrange,
    "recover": _recover,
}
_ON_RECORDS = {records.NEW_RECORD: records.add_record, records.SUPERSEDED: records.mark_superseded}


def edit(draft: Draft, record: Record, ws: Workspace) -> None:
    special = _send_memo if record.role is Role.REWRITTEN else _ON_RECORDS.get(record.item.kind)
    (special or _ACTIONS[record.item.action])(draft, record, ws)
    if record.role in LISTINGS and record.item.action in ("replace", "remove"):
        for link in links_in(record.path, record.item.current):
            if ws.store.role(link.target) in TOPICS | {Role.INDEX} and draft.exists(link.target):
                pointers.ensure_indexed(draft, link.target)
