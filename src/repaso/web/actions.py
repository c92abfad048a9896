"""What the buttons do. Each is one call of the runner, and a notice of how it went."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from repaso import runner
from repaso.errors import RepasoError
from repaso.language import t, translated
from repaso.memory.markdown import BULLET
from repaso.proposals.item import Record
from repaso.proposals.wording import bare
from repaso.proposals.workspace import Workspace
from repaso.reports.queue import still_as_shown

Form = Mapping[str, str]


@dataclass
class Notice:
    text: str
    failed: bool = False
    warnings: list[str] = field(default_factory=list)
    undo: str = ""  # The cycle that takes it back.
    rejected: list[Record] = field(default_factory=list)  # A no is taken back by a yes.
    form: Form = field(default_factory=dict)  # As it was sent, so that a wording that was refused is not lost.
    leads_to: tuple[str, dict[str, str]] | None = None  # By default, back to the page of the button.


Action = Callable[[Workspace, Form], Notice]


def approve(ws: Workspace, form: Form) -> Notice:
    with runner.open_session(ws) as session:
        unit = _as_shown(ws, form)
        typed = ((record, form.get(f"text-{record.id}", as_typed(record)).strip()) for record in unit)
        edits = {record.id: _with_its_bullet(text, record) for record, text in typed if text != as_typed(record)}
        runner.approve(session, [unit[0].id], edits)
    return _notice(t("Applied, in your words.") if edits else t("Applied."), session, "approve")


def as_typed(record: Record) -> str:
    """The text that the person is given to edit."""
    return bare(record.item.proposed.replace("\r\n", "\n"))


def _with_its_bullet(text: str, record: Record) -> str:
    bullet = record.item.proposed.strip().removesuffix(as_typed(record))
    return bullet + text if text and BULLET.fullmatch(bullet) and not BULLET.match(text) else text


def reject(ws: Workspace, form: Form) -> Notice:
    with runner.open_session(ws) as session:
        first = _as_shown(ws, form)[0]
        runner.reject(session, [first.id])
    notice = _notice(t("Rejected."), session)
    notice.rejected = ws.ledger.unit_of(ws.ledger.get(first.id) or first)
    return notice


def undo(ws: Workspace, form: Form) -> Notice:
    with runner.open_session(ws) as session:
        runner.undo(session, form.get("id", ""))
    return _notice(t("Undone."), session, "undo")


def pin(ws: Workspace, form: Form) -> Notice:
    pinned = form.get("pinned") == "yes"
    with runner.open_session(ws) as session:
        runner.pin(session, form.get("path", ""), pinned)
    done = t("Pinned. It never fades, and changes only by your yes.") if pinned else t("Unpinned.")
    return _notice(done, session, "pin" if pinned else "unpin")


def bring_back(ws: Workspace, form: Form) -> Notice:
    with runner.open_session(ws) as session:
        runner.bring_back(session, path := form.get("path", ""))
    notice = _notice(t("Brought back from the archive."), session, "restore")
    notice.leads_to = None if notice.failed else ("/memory/note", {"path": ws.store.live_path(path)})
    return notice


def _as_shown(ws: Workspace, form: Form) -> list[Record]:
    if not (unit := still_as_shown(ws, form.get("id", ""), form.get("shown", ""))):
        raise RepasoError(t("This change was decided or reworded meanwhile, so your answer was not used."))
    return unit


def _notice(done: str, session: runner.Session, undoable: str = "") -> Notice:
    """`undoable` is the kind of cycle that the action made. Its session may have finished earlier ones first."""
    outcome = session.outcome
    warnings = [*map(translated, outcome.warnings)]
    if outcome.exit_status:
        troubles = [*map(translated, filter(None, [*outcome.problems, outcome.postponed]))]
        return Notice(" ".join(troubles) or t("It is noted, and not written yet."), True, warnings)
    made = [cycle.id for cycle in outcome.cycles if cycle.kind == undoable]
    return Notice(done, warnings=warnings, undo=made[-1] if made else "")
