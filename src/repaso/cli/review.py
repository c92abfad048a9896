"""`repaso review`: the queue, one decision at a time."""

import os
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from repaso.cli.common import AsJson, current_settings, workspace
from repaso.cli.terminal import complain, note, print_json, say
from repaso.errors import RepasoError, UsageError
from repaso.language import t, tn, translated
from repaso.words import fold

if TYPE_CHECKING:
    from repaso.proposals.item import Record
    from repaso.proposals.workspace import Workspace

# Either language is understood, whichever is spoken.
_ANSWERS = {
    "yes": ("y", "yes", "s", "si"),
    "no": ("n", "no"),
    "edit": ("e", "edit", "editar"),
    "later": ("", "l", "later", "luego"),
    "quit": ("q", "quit", "t", "terminar", "salir"),
}


def review(as_json: AsJson = False) -> None:
    """Decide on the changes that wait for you. Outside a terminal, list them."""
    from repaso.cli import items
    from repaso.proposals.item import units
    from repaso.reports.queue import changes_waiting

    with workspace(quick=True) as ws:
        queue = ws.ledger.queue()
        if as_json:
            print_json({"items": [items.as_json(record) for record in queue]})
            return
        lots, interactive = units(queue), sys.stdin.isatty() and sys.stdout.isatty()
        for number, unit in enumerate(lots, 1):
            place = t("{number} of {total}", number=number, total=len(lots))
            say((place + t(": {n} changes that go together", n=len(unit)) * (len(unit) > 1), "dim"))
            for record in unit:
                items.show_for_review(record, ws.clock)
            if interactive and not _decide(unit, ws):
                break
            say()
        left = changes_waiting(ws)
        how = "" if interactive else " " + t("Decide with: repaso approve ID, or repaso reject ID")
        waiting = tn("Waiting for you: {n} change.", "Waiting for you: {n} changes.", left)
        say(waiting + how if left else t("Nothing waits for you."))


def _decide(unit: list["Record"], ws: "Workspace") -> bool:
    """False if the person wants to stop. No lock is held while they think."""
    from repaso import runner
    from repaso.cli.outcomes import show_trouble
    from repaso.logs import configure_logging
    from repaso.reports.queue import fingerprint, still_as_shown

    configure_logging(ws.settings.paths.state, to_stderr=False)
    while (answer := _ask()) not in ("later", "quit"):
        try:
            edits = _edits(unit, ws) if answer == "edit" else {}
            with runner.open_session(replace(ws, settings=current_settings())) as session:
                if not still_as_shown(ws, unit[0].id, fingerprint(unit)):
                    note(t("This change was decided or reworded meanwhile, so your answer was not used."))
                    break
                if answer == "no":
                    runner.reject(session, [unit[0].id])
                else:
                    runner.approve(session, [unit[0].id], edits)
        except RepasoError as error:
            complain(translated(str(error)))
            continue
        outcome = session.outcome
        warnings, problems = ([*map(translated, texts)] for texts in (outcome.warnings, outcome.problems))
        show_trouble(replace(outcome, warnings=warnings, problems=problems))
        if not outcome.exit_status:
            say(
                (t("Rejected."), "red")
                if answer == "no"
                else (t("Applied. To take it back: repaso undo {id}", id=unit[0].id), "green")
            )
        break
    return answer != "quit"


def _ask() -> str:
    while True:
        try:
            typed = fold(input(t("Apply it? [y]es, [n]o, [e]dit, [l]ater, [q]uit: "))).strip()
        except EOFError:
            return "quit"
        for answer, keys in _ANSWERS.items():
            if typed in keys:
                return answer


def _edits(unit: list["Record"], ws: "Workspace") -> dict[str, str]:
    editable = [record for record in unit if record.item.action in ("add", "replace")]
    if not editable:
        raise UsageError(t("This change has no new text to edit."))
    edits = {record.id: _edited(record.item.proposed, ws.settings.paths.state) for record in editable}
    # Quitting an editor is how people back out, and some editors return before their window has even opened.
    if all(edits[record.id].strip() == record.item.proposed.strip() for record in editable):
        raise UsageError(t("The wording is unchanged, and the change still waits."))
    return edits


def _edited(text: str, private: Path) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not editor and "\n" not in text:
        return _edited_in_line(text)
    with TemporaryDirectory(dir=private) as folder:
        (file := Path(folder, "proposed.md")).write_text(text + "\n", encoding="utf-8")
        try:
            subprocess.run([*shlex.split(editor or "nano"), file], check=True)
            return file.read_text(encoding="utf-8-sig", errors="replace").strip()
        except (OSError, ValueError, subprocess.CalledProcessError):
            failed = t("The editor {editor} failed, and the change still waits. Set EDITOR.", editor=editor or "nano")
            raise UsageError(failed) from None


def _edited_in_line(text: str) -> str:
    import readline

    readline.set_startup_hook(lambda: readline.insert_text(text))
    try:
        return input(t("Your wording: "))
    except EOFError:
        return ""
    finally:
        readline.set_startup_hook()
