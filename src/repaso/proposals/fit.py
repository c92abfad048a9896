"""Tries a group of items on the files as they are. It runs when planning, and again just before writing."""

import re
import stat
from urllib.parse import unquote

from repaso.files import tidy_path
from repaso.memory.draft import Draft
from repaso.memory.header import is_readable, split_header
from repaso.memory.layout import KNOWLEDGE, LISTINGS, PROFILE, Role, marks_itself_profile
from repaso.memory.links import links_in, new_links
from repaso.memory.pointers import pointer_lines
from repaso.memory.steps import Step, net_steps
from repaso.memory.store import Unusable
from repaso.memory.wiki.generated import generated_parts
from repaso.proposals.edits import edit
from repaso.proposals.item import Record, Refusal, Status
from repaso.proposals.workspace import Workspace

Writes = list[tuple[Record, list[Step]]]
PROFILE_CHANGE = "It changes your profile."


def profile_size(draft: Draft) -> int:
    return sum(len(draft.standard(name)) for name in PROFILE)


def fit(unit: list[Record], draft: Draft, ws: Workspace) -> Writes | None:
    """Edits the draft and returns the writes; or settles the whole group as queued, stale or rejected."""
    writes: Writes = []
    record = unit[0]
    try:
        with draft.all_or_nothing() as start:
            for record in unit:
                if ws.store.locate(record.path) != record.path:
                    raise Refusal(f"{tidy_path(record.path)} now leads somewhere else.", Status.STALE)
                mark = len(draft.steps)
                edit(draft, record, ws)
                writes.append((record, draft.steps[mark:]))
            steps = net_steps(draft.steps[start:])
            _check_writes(writes, steps, draft, ws)
            if not record.approved and (why := _needs_the_person(unit, steps, draft, ws)):
                raise Refusal(why, Status.QUEUED)
    except Unusable as error:
        refuse(unit, record, Refusal(str(error)))
    except Refusal as refusal:
        refuse(unit, record, refusal)
    else:
        return writes
    return None


def refuse(unit: list[Record], culprit: Record, refusal: Refusal) -> None:
    for record in unit:
        if record is culprit or refusal.status is Status.QUEUED:
            record.settle(refusal.status, str(refusal))
            record.known = refusal.known
        elif record.alive:
            failed = tidy_path(culprit.path)
            record.settle(refusal.status, f"It goes with a change to {failed} that did not pass: {refusal}")


def _check_writes(writes: Writes, net: list[Step], draft: Draft, ws: Workspace) -> None:
    located = {record.path for record, _ in writes}
    # A file that only changes place, or comes back, keeps its links as they were, dead ones too.
    moved = {
        steps[0].path
        for record, steps in writes
        if steps and record.item.action in ("archive", "move", "restore", "recover")
    }
    for step in net:
        if step.path not in located and ws.store.locate(step.path) != step.path:
            raise Refusal(f"{tidy_path(step.path)} leads somewhere else, through a symlink.")
        _check_result(step, draft, ws)
        if step.path not in moved:
            _check_links(step, draft)


def _check_result(step: Step, draft: Draft, ws: Workspace) -> None:
    if ws.store.role(step.path) in (Role.THEIRS, Role.OTHER):
        raise Refusal(f"A symlink would have it change {tidy_path(step.path)}, which is not repaso's to write.")
    if step.before is not None and step.mode and not step.mode & stat.S_IWUSR:
        raise Refusal(f"{tidy_path(step.path)} is read-only.")
    if step.before and step.after:
        # Its frontmatter, its marks and its lines would all go unseen.
        if "\r" in step.before and len(re.findall(r"\r(?!\n)", step.before)) > max(step.before.count("\n"), 1):
            raise Refusal(f"The lines of {tidy_path(step.path)} end in CR alone. Save it again with LF or CRLF.")
        if objection := ws.store.layout(step.path).objection(step.path, step.before, step.after):
            raise Refusal(objection)
        if ws.store.layout(step.path).is_shared and generated_parts(step.before) != generated_parts(step.after):
            raise Refusal(f"Another program generates that part of {tidy_path(step.path)}, and would write over it.")
        if is_readable(step.before) and split_header(step.after)[0] and not is_readable(step.after):
            raise Refusal(f"It would break the frontmatter of {tidy_path(step.path)}.")
    for name in (step.path, *draft.aliases(step.path)):
        layout = ws.store.layout(name)
        (old_lines, old_size), (lines, size) = (layout.overflow(name, text or "") for text in (step.before, step.after))
        if lines > old_lines or size > old_size:
            raise Refusal(f"{tidy_path(name)} would grow past what agents load of it at their start. Shorten it.")


def _check_links(step: Step, draft: Draft) -> None:
    for link in new_links(step.path, step.before or "", step.after or ""):
        if draft.dangles(link):
            raise Refusal(f"It would leave a link to {tidy_path(link.target)}, which is not there.")


def _needs_the_person(unit: list[Record], steps: list[Step], draft: Draft, ws: Workspace) -> str:
    if question := next((record.item.question for record in unit if record.item.question), ""):
        return question
    for step in steps:
        if _changes_profile(step, draft):
            if step.path in map(ws.store.place, PROFILE) and any(record.path == step.path for record in unit):
                budget = ws.settings.memory.profile_characters
                if len(step.after or "") > len(step.before or "") and profile_size(draft) > budget:
                    return f"{PROFILE_CHANGE} That takes it past its budget of {budget:,} characters."
                return PROFILE_CHANGE
            return f"It changes {tidy_path(step.path)}, which counts as part of your profile."
    for record in unit:
        if record.role is Role.DAY and record.item.action != "add" and not record.item.bookkeeping:
            return "It rewrites the journal."
        if record.role is Role.REWRITTEN and draft.is_profile(record.path):
            return f"It changes {tidy_path(record.path)}, which counts as part of your profile."
        for step in (step for step in steps if step.path == record.path):
            if about := _describes_profile(record, step, draft):
                return f"It changes what the index says of {about}, which counts as part of your profile."
        if record.item.action in ("archive", "move") and (naming := _named_in(record.path, draft)):
            return f"{tidy_path(naming)} names it in plain text, which repaso does not mend."
    return ""


def _changes_profile(step: Step, draft: Draft) -> bool:
    if marks_itself_profile(step.before or "") or marks_itself_profile(step.after or ""):
        return True
    before, after = (draft.store.layout(step.path).profile_part(step.path, t or "") for t in (step.before, step.after))
    return draft.is_profile(step.path) and (before != after or None in (step.before, step.after))


def _describes_profile(record: Record, step: Step, draft: Draft) -> str:
    """An agent loads the line that sums such a note up, and often not the note."""
    if record.role not in LISTINGS or record.item.bookkeeping or not draft.store.layout(step.path).is_shared:
        return ""
    before, after = (pointer_lines(step.path, text or "") for text in (step.before, step.after))
    changed = (path for path, line in before.items() if line.strip() != after.get(path, "").strip())
    return next(map(tidy_path, filter(draft.is_profile, changed)), "")


def _named_in(path: str, draft: Draft) -> str:
    """Other programs' files refer to a note by its bare path too, and some files are not repaso's to mend."""
    layout = draft.store.layout(path)
    if not layout.is_shared:
        return ""
    name = re.compile(rf"""(?:(?<![\w/-])|(?<=[("]/)){re.escape(layout.inside(path))}""")
    for one in draft.paths(KNOWLEDGE | {Role.INDEX, Role.THEIRS}):
        if draft.store.layout(one) is layout:
            is_linked = any(link.target in (path, path.removesuffix(".md")) for link in links_in(one, draft.text(one)))
            if is_linked or name.search(unquote(draft.text(one))):
                return one
    return ""
