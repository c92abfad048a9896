"""Works out how to take items back while keeping every later edit."""

import re

from repaso.files import tidy_path
from repaso.memory import markdown, pointers
from repaso.memory.draft import Draft
from repaso.memory.header import body_of
from repaso.memory.layout import MAP, TOPICS, WIKI, Role
from repaso.memory.links import links_in, whole_address
from repaso.memory.patches import carry_over
from repaso.memory.steps import Step
from repaso.proposals.fit import Writes
from repaso.proposals.item import Record, Refusal, Status
from repaso.proposals.workspace import Workspace

_COUNTER = re.compile(r"\s*(last_accessed|access_count):")


def reverse(records: list[Record], asked: str, draft: Draft, ws: Workspace) -> Writes:
    """Edits the draft, latest item first. Raises a Refusal, with the draft unchanged, if a later edit overlaps.

    `asked` is the id that the person gave, of a cycle or an item.
    """
    writes, made = [], {record.id: ws.history.write_to_undo(record.id, asked) for record in records}
    with draft.all_or_nothing():
        for record in sorted(records, key=lambda record: made[record.id], reverse=True):
            mark = len(draft.steps)
            steps = ws.history.steps(made[record.id][1], record.id)
            exact = [_take_back(step, record, steps, draft, ws) for step in reversed(steps)]
            _mend(record, steps, all(exact), draft, ws)
            writes.append((record, draft.steps[mark:]))
    return writes


def _take_back(step: Step, record: Record, steps: list[Step], draft: Draft, ws: Workspace) -> bool:
    """Whether the file was just as the step left it."""
    if ws.store.locate(step.path) != step.path:
        raise Refusal(f"{tidy_path(step.path)} now leads somewhere else.", Status.STALE)
    now = draft.read(step.path)
    if now == step.after:
        if step.before is None:
            _unlink(step.path, steps, draft, ws)
        draft.write(step.path, step.before, step.essential, step.mode)
        return True
    if not step.essential:
        return False
    restored = None if now is None or step.after is None else carry_over(step.after, step.before or "", now)
    # A file that the step made may go if only its counters have changed since.
    same_body = now is not None and body_of(now) == body_of(step.after or "")
    if step.before is None and same_body and _all_written_here(step.path, now or "", ws):
        _unlink(step.path, steps, draft, ws)
        draft.write(step.path, None)
    elif step.before is not None and restored is not None:
        draft.write(step.path, restored)
    elif not (record.item.bookkeeping and (record.item.action in ("stamp", "arrange") or record.item.kind == "map")):
        raise Refusal(f"{tidy_path(step.path)} has been edited in the same place since.", Status.STALE)
    return False


def _all_written_here(path: str, text: str, ws: Workspace) -> bool:
    """Whether nobody else has put a line in the file, be it only a heading or a tag."""
    unexplained = {line.strip() for line in markdown.lines_of(text) if not _COUNTER.match(line)} - {""}
    for write in ws.history.writes_to(path):
        before, after = (set(map(str.strip, markdown.lines_of(t or ""))) for t in (write.step.before, write.step.after))
        unexplained -= after - before
    return not unexplained


def _unlink(path: str, steps: list[Step], draft: Draft, ws: Workspace) -> None:
    """Before a file goes: links that were made to it since lead to where it came from, or become text."""
    origin = next((step.path for step in steps if step.after is None), None)
    theirs = [source for source in draft.mentioning(path) if not origin and _is_their_link(source, path, draft, ws)]
    pointers.redirect_links(draft, path, origin, spared=theirs)
    if ws.store.role(path) in WIKI:
        _take_off_the_map(path, draft)


def _is_their_link(source: str, path: str, draft: Draft, ws: Workspace) -> bool:
    """In a vault or an agent's notes, a link may well be older than its note, and stand for one yet to be written."""

    def has_it(text: str | None) -> bool:
        return any(draft.leads_to(link, path) for link in links_in(source, text or ""))

    made_here = (has_it(write.step.after) and not has_it(write.step.before) for write in ws.history.writes_to(source))
    return ws.store.layout(source).is_shared and not any(made_here)


def _take_off_the_map(path: str, draft: Draft) -> None:
    """The line also counts the records, so the next daily cycle writes it anew."""
    for card in draft.paths({Role.CARD}):
        for line in markdown.lines_of(markdown.section_text(draft.text(card), MAP)):
            if f"]({whole_address(path)})" in line:
                draft.write(card, draft.text(card).replace(line, "", 1), essential=False)


def _mend(record: Record, steps: list[Step], exact: bool, draft: Draft, ws: Workspace) -> None:
    """Upkeep that could not be taken back byte for byte is put right from what the files now hold."""
    if not exact and record.item.section and any(not step.essential and step.path == record.path for step in steps):
        text = draft.read(record.path)
        draft.write(record.path, text and markdown.without_empty_section(text, record.item.section), essential=False)
    for path in dict.fromkeys(step.path for step in steps):
        text, was_there = draft.read(path), next(step for step in steps if step.path == path).before is not None
        if text is None:
            continue
        is_husk = (
            pointers.says_nothing(path, text)
            and ws.history.was_created_here(path)
            and _all_written_here(path, text, ws)
        )
        if is_husk and ws.store.role(path) not in (Role.PROFILE, Role.WORKING) and not exact:
            _unlink(path, [], draft, ws)
            draft.write(path, None, essential=False)
        elif not exact and ws.store.role(path) in TOPICS | {Role.INDEX} and (not was_there or path == record.path):
            pointers.ensure_indexed(draft, path, ws.settings.memory.working_lines)
