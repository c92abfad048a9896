"""The profile is read at every start, so it has a budget. At the limit, an addition comes with a merge."""

from collections.abc import Iterator

from msgspec.structs import replace

from repaso.cycles.changes import Changes, items_from
from repaso.cycles.view import Task, View, within
from repaso.memory.layout import Role
from repaso.proposals.edits import is_stated
from repaso.proposals.fit import PROFILE_CHANGE, profile_size
from repaso.proposals.item import Item, Status
from repaso.proposals.questions import Batch, Questions
from repaso.proposals.verify import Aftermath, Upkeep
from repaso.proposals.workspace import Workspace
from repaso.words import alike

_LABEL = len(" (inferred)\n")


def with_room_made(
    items: list[Item], view: View, ws: Workspace, questions: Questions
) -> tuple[list[Item], list[Upkeep]]:
    """The items with any merges that they need, and the step that ties those to an addition."""
    waiting = [record.item for record in ws.ledger.queue() if record.path in view.profile]
    edits = [item for item in items if item.path in view.profile and not _is_known(item, waiting, view)]
    additions = [item for item in edits if item.action == "add"]
    growth = sum(len(item.proposed) - len(item.current) + _LABEL * (item.action == "add") for item in edits + waiting)
    excess = profile_size(view.draft) + growth - ws.settings.memory.profile_characters
    if not (questions.judged and additions and excess > 0):
        return items, []

    def prepare() -> Iterator[Batch]:
        task = Task(ws, "merge", Changes)
        material = {
            "characters_to_free": excess,
            "additions": within((item.proposed for item in additions), task.lists_room),
            "lines_to_leave_alone": within((item.current for item in edits + waiting if item.current), task.lists_room),
            "files": view.files(view.profile, "", task.room - 2 * task.lists_room),
        }
        yield task.batch(material, [f"{questions.cycle.id}:merge"])

    merges = [
        replace(item, kind="merge")
        for answer in questions.ask("merge", Changes, prepare)
        for item in items_from(answer.reply.items, answer.bad, answer.batch, view, ws)
        if item.path in view.profile or item.group
    ]
    return items + merges, [_tie_merges]


def _is_known(item: Item, waiting: list[Item], view: View) -> bool:
    said_before = is_stated(view.draft.text(item.path), item.proposed)
    return item.action == "add" and (said_before or any(alike(item.proposed, other.proposed, 1) for other in waiting))


def _tie_merges(after: Aftermath) -> list[Item]:
    """Only once both have passed: a bad merge must not sink what the person asked for."""
    queued = [record for record in after.records if record.status is Status.QUEUED]
    merges = [record for record in queued if record.item.kind == "merge"]
    additions = [r for r in queued if r.item.action == "add" and r.role is Role.PROFILE and not r.item.group]
    for record in additions[-1:] + merges if additions and merges else ():
        record.amend(group="room")
        record.settle(Status.QUEUED, f"{PROFILE_CHANGE} It is at its size budget, so an addition comes with a merge.")
    return []
