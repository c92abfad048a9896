"""Tries a group of items on the files as they are. It runs when planning, and again just before writing."""

import stat

from repaso.memory.draft import Draft, Step
from repaso.memory.layout import PROFILE, Role, load_overflow, marks_itself_profile, role_of
from repaso.memory.links import links_in
from repaso.memory.store import Unusable
from repaso.proposals.edits import edit
from repaso.proposals.history import net_steps
from repaso.proposals.item import Record, Refusal, Status
from repaso.proposals.workspace import Workspace

Writes = list[tuple[Record, list[Step]]]
PROFILE_CHANGE = "It changes your profile."


def profile_size(draft: Draft) -> int:
    return sum(len(draft.text(path)) for path in PROFILE)


def fit(unit: list[Record], draft: Draft, ws: Workspace) -> Writes | None:
    """Edits the draft and returns the writes; or settles the whole group as queued, stale or rejected."""
    writes: Writes = []
    record = unit[0]
    try:
        with draft.all_or_nothing() as start:
            for record in unit:
                if ws.store.locate(record.path) != record.path:
                    raise Refusal(f"{record.path} now leads somewhere else.", Status.STALE)
                mark = len(draft.steps)
                edit(draft, record, ws)
                writes.append((record, draft.steps[mark:]))
            steps = net_steps(draft.steps[start:])
            moved = {
                step.path
                for record, its_steps in writes
                if record.item.action in ("archive", "move", "restore")
                for step in its_steps[:1]
            }
            for step in steps:
                _check_result(step, draft, ws)
                if step.path not in moved:
                    _check_links(step, draft)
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
            record.settle(refusal.status, f"It goes with a change to {culprit.path} that did not pass: {refusal}")


def _check_result(step: Step, draft: Draft, ws: Workspace) -> None:
    if ws.store.locate(step.path) != step.path:
        raise Refusal(f"{step.path} leads somewhere else, through a symlink.")
    if role_of(step.path) in (Role.THEIRS, Role.OTHER):
        raise Refusal(f"A symlink would have it change {step.path}, which is not repaso's to write.")
    if step.before is not None and step.mode and not step.mode & stat.S_IWUSR:
        raise Refusal(f"{step.path} is read-only.")
    for name in (step.path, *draft.aliases(step.path)):
        (old_lines, old_size), (lines, size) = (load_overflow(name, text or "") for text in (step.before, step.after))
        if lines > old_lines or size > old_size:
            raise Refusal(f"{name} would grow past what agents load of it at their start. Shorten it.")


def _check_links(step: Step, draft: Draft) -> None:
    old = {link.target for link in links_in(step.path, step.before or "")}
    for link in links_in(step.path, step.after or ""):
        if link.target not in old and draft.dangles(link):
            raise Refusal(f"It would leave a link to {link.target}, which is not there.")


def _needs_the_person(unit: list[Record], steps: list[Step], draft: Draft, ws: Workspace) -> str:
    if question := next((record.item.question for record in unit if record.item.question), ""):
        return question
    for step in steps:
        if draft.is_profile(step.path) or marks_itself_profile(step.before or ""):
            if role_of(step.path) is Role.PROFILE and any(record.path == step.path for record in unit):
                budget = ws.settings.memory.profile_characters
                over = len(step.after or "") > len(step.before or "") and profile_size(draft) > budget
                return (
                    f"{PROFILE_CHANGE} That takes it past its budget of {budget:,} characters."
                    if over
                    else PROFILE_CHANGE
                )
            return f"It changes {step.path}, which counts as part of your profile."
    for record in unit:
        if record.role is Role.DAY and record.item.action != "add" and not record.item.bookkeeping:
            return "It rewrites the journal."
    return ""
