"""Monthly: forgetting, contradictions, a better grouping, and the month's story."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from msgspec import Struct

from repaso.cycles import stories, working
from repaso.cycles.contradictions import Contradiction, resolve_all
from repaso.cycles.decay import fade
from repaso.cycles.folding import fold_old_days
from repaso.cycles.rounds import next_rounds
from repaso.cycles.view import Task, View
from repaso.memory.layout import NOTES, Role
from repaso.memory.markdown import statements
from repaso.proposals.item import Evidence, Item
from repaso.proposals.questions import Batch, Questions
from repaso.proposals.verify import Proposal
from repaso.proposals.workspace import Workspace
from repaso.words import slug

ROUNDS = 4
# With fewer loose notes than this, folders would only hide them.
LOOSE_NOTES = 15


class Folder(Struct):
    reason: str
    name: str
    notes: list[str]


class Audit(Struct):
    contradictions: list[Contradiction]
    folders: list[Folder] = []


def propose(ws: Workspace, questions: Questions) -> Proposal:
    items: list[Item] = []
    if questions.judged:
        view = View(ws)
        with questions.together():
            answers = questions.ask("monthly", Audit, lambda: _batches(ws, questions, view))
            told = stories.of_months(ws, questions, view.draft)
        items += resolve_all([pair for answer in answers for pair in answer.reply.contradictions], view, ws)
        items += _moves([folder for answer in answers for folder in answer.reply.folders], view, ws)
        items += told
    return Proposal(items, [fade, fold_old_days, stories.link_down, working.arrange])


def _depth(path: str, ws: Workspace) -> int | None:
    """Below the home's folder of notes. Another program's folders are grouped as that program expects."""
    notes = ws.store.place(NOTES)
    return path.removeprefix(notes).count("/") if path.startswith(notes) else None


def _loose_notes(view: View, ws: Workspace) -> list[str]:
    waiting = {record.path for record in ws.ledger.queue()}
    loose = (path for path in view.draft.paths({Role.NOTE}) if _depth(path, ws) == 0 and path not in waiting)
    return [path for path in loose if not view.draft.is_profile(path)]


def _batches(ws: Workspace, questions: Questions, view: View) -> Iterator[Batch]:
    task, loose = Task(ws, "monthly", Audit), _loose_notes(view, ws)
    folders = sorted({path.split("/")[-2] for path in view.draft.paths({Role.NOTE}) if _depth(path, ws) == 1})
    for number, round in enumerate(next_rounds(questions.progress("monthly"), view, ws, ROUNDS)):
        regroup = number == 0 and len(loose) >= LOOSE_NOTES
        material = {
            "files": view.files([*view.profile, *round.paths], "", task.input_room),
            "loose_notes": view.names(loose) if regroup else [],
            "folders": view.names(folders) if regroup else [],
        }
        yield task.batch(material, round.subjects)


def _moves(folders: list[Folder], view: View, ws: Workspace) -> Iterator[Item]:
    loose = set(_loose_notes(view, ws) if folders else ())
    homes = {path: folder for folder in folders for path in folder.notes if path in loose}
    for path, folder in homes.items():
        if (name := slug(folder.name.removeprefix(ws.store.place(NOTES)))) and (lines := statements(view.text(path))):
            yield Item(
                "move",
                path,
                proposed=f"{ws.store.place(NOTES)}{name}/{PurePosixPath(path).name}",
                group=f"folder-{name}",
                reason=folder.reason,
                evidence=(Evidence(lines[0], file=path),),
                question="How your notes are grouped is for you to say.",
            )
