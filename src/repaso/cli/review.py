"""`repaso review`: the queue, one decision at a time."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from repaso.cli.common import AsJson, workspace
from repaso.cli.terminal import complain, note, print_json, say
from repaso.errors import RepasoError, UsageError
from repaso.words import count

if TYPE_CHECKING:
    from repaso.proposals.item import Record
    from repaso.proposals.workspace import Workspace

_ANSWERS = {"y": "yes", "n": "no", "e": "edit", "l": "later", "": "later", "q": "quit"}


def review(as_json: AsJson = False) -> None:
    """Decide on the changes that wait for you. Outside a terminal, list them."""
    from repaso.cli import items
    from repaso.proposals.item import units

    with workspace() as ws:
        queue = ws.ledger.queue()
        if as_json:
            print_json({"items": [items.as_json(record) for record in queue]})
            return
        lots, interactive = units(queue), sys.stdin.isatty() and sys.stdout.isatty()
        for number, unit in enumerate(lots, 1):
            say((f"{number} of {len(lots)}" + f": {len(unit)} changes that go together" * (len(unit) > 1), "dim"))
            for record in unit:
                items.show_fully(record, ws.clock)
            if interactive and not _decide(unit, ws):
                break
            say()
        left = len(units(ws.ledger.queue()))
        how = "" if interactive else " Decide with: repaso approve ID, or repaso reject ID"
        say(f"Waiting for you: {count(left, 'change')}.{how}" if left else "Nothing waits for you.")


def _decide(unit: list["Record"], ws: "Workspace") -> bool:
    """False if the person wants to stop. No lock is held while they think."""
    from repaso import runner
    from repaso.cli.outcomes import show_trouble
    from repaso.logs import configure_logging

    configure_logging(ws.settings.paths.state, to_stderr=False)
    while (answer := _ask()) not in ("later", "quit"):
        try:
            edits = _edits(unit, ws) if answer == "edit" else {}
            with runner.open_session(ws) as session:
                if not all(_waits_as_shown(record, ws) for record in unit):
                    note("This change was decided or reworded meanwhile, so your answer was not used.")
                    break
                if answer == "no":
                    runner.reject(session, [unit[0].id])
                else:
                    runner.approve(session, [unit[0].id], edits)
        except RepasoError as error:
            complain(str(error))
            continue
        show_trouble(session.outcome)
        if not session.outcome.exit_status:
            say(
                ("Rejected.", "red")
                if answer == "no"
                else (f"Applied. To take it back: repaso undo {unit[0].id}", "green")
            )
        break
    return answer != "quit"


def _waits_as_shown(shown: "Record", ws: "Workspace") -> bool:
    now = ws.ledger.get(shown.id)
    return now is not None and (now.status, now.item) == (shown.status, shown.item)


def _ask() -> str:
    while True:
        try:
            typed = input("Apply it? [y]es, [n]o, [e]dit, [l]ater, [q]uit: ").strip().lower()
        except EOFError:
            return "quit"
        if typed in (*_ANSWERS, *_ANSWERS.values()):
            return _ANSWERS[typed[:1]]


def _edits(unit: list["Record"], ws: "Workspace") -> dict[str, str]:
    editable = [record for record in unit if record.item.action in ("add", "replace")]
    if not editable:
        raise UsageError("This change has no new text to edit.")
    edits = {record.id: _edited(record.item.proposed, ws.settings.paths.state) for record in editable}
    # Quitting an editor is how people back out, and some editors return before their window has even opened.
    if all(edits[record.id].strip() == record.item.proposed.strip() for record in editable):
        raise UsageError("The wording is unchanged, and the change still waits.")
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
            raise UsageError(f"The editor {editor or 'nano'} failed, and the change still waits. Set EDITOR.") from None


def _edited_in_line(text: str) -> str:
    import readline

    readline.set_startup_hook(lambda: readline.insert_text(text))
    try:
        return input("Your wording: ")
    except EOFError:
        return ""
    finally:
        readline.set_startup_hook()
