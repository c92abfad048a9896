"""`repaso forget`: shows where a text stands, asks, removes it, and says what remains."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from repaso.cli.common import AsJson, workspace
from repaso.cli.terminal import field, note, print_json, say, working
from repaso.errors import TryLater, UsageError
from repaso.files import tidy_path
from repaso.words import all_words, count, excerpt

if TYPE_CHECKING:
    from repaso.forgetting.findings import Findings
    from repaso.proposals.workspace import Workspace

MESSAGES_SHOWN = 5


def forget(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="Or - to read it from stdin, past the shell's history.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what matches.")] = False,
    as_json: AsJson = False,
) -> None:
    """Remove a text from memory, archive and indexes, for good."""
    from repaso import runner
    from repaso.cli.sessions import watched
    from repaso.conversations.ingest import ingest
    from repaso.forgetting import findings, remains
    from repaso.state.forgotten import Forgotten, load_forgotten

    if text == "-":
        text = typer.prompt("Text to forget", err=True) if sys.stdin.isatty() else sys.stdin.read()
    sought = findings.hash_of(text)
    with workspace() as ws:
        with working("Searching"):
            ingest(ws.db, ws.settings)
            found = findings.find(text, sought, ws)
        # With --yes the work comes first: a reader that stops early, as head does, ends the command at its output.
        if not as_json and (dry_run or not yes):
            _show(found, text, ws)
        left, held = remains.Remains({}, []), list[str]()
        if not dry_run:
            _ask(yes, found, as_json)
            is_known = not all_words(load_forgotten(ws.settings.paths.state).mask(text, ""))
            with watched(ws) as session:
                session.announce("forget")
                held = runner.forget(session, Forgotten() if is_known else sought).held
            with working("Looking for what remains"):
                left = remains.what_remains(sought, found, ws)
        if as_json:
            done = {"forgotten": not (dry_run or held), "left": left.files, "remains": left.elsewhere}
            print_json(found.counted() | done | {"warnings": ws.warnings})
        elif not dry_run:
            if yes:
                _show(found, text, ws)
            _show_remains(left.files, left.elsewhere, finished=not held)
        for warning in ws.warnings:
            note(warning)
    if held:
        raise typer.Exit(TryLater.exit_status)


def _ask(yes: bool, found: "Findings", as_json: bool) -> None:
    if yes:
        return
    if as_json or not sys.stdin.isatty():
        raise UsageError("Nothing was changed. To forget it, which cannot be undone, add --yes.")
    question = "Forget it? This cannot be undone." if found else "Keep it out from now on?"
    typer.confirm(question, abort=True, err=True)


def _show(found: "Findings", text: str, ws: "Workspace") -> None:
    from repaso.memory.entries import without_comments
    from repaso.memory.header import body_of
    from repaso.memory.markdown import without_bullet
    from repaso.proposals.diffs import unified

    for step in found.edits:
        fate = " (deleted)" if step.after is None else " (new name)" * (step.before is None)
        say((tidy_path(step.path), "bold"), fate)
        shown = replace(step, before=body_of(step.before or "")) if step.after is None else step
        for line in unified(shown)[2:]:
            if line[:1] in "+-" and (words := without_bullet(without_comments(line[1:])).strip()):
                say("  ", (f"{line[0]} {words}", "red" if line[0] == "-" else "green"))
    if found.messages:
        say((f"Masked in {count(len(found.messages), 'message')}", "bold"))
    for message in found.messages[-MESSAGES_SHOWN:]:
        field(str(ws.clock.day(message.time)), excerpt(message.text, text, 160), width=12)
    if found.items:
        say((f"Taken out of {count(found.items, 'item')} in the queue and the log", "bold"))
    if not found:
        say("It is in no memory file, message or item. Whole words count, in any case and with any accents.")
    if found.longer_words:
        say(f"It stays inside these longer words, each of which can be forgotten: {', '.join(found.longer_words[:20])}")


def _show_remains(files: dict[str, str], elsewhere: list[str], finished: bool) -> None:
    done = "Forgotten. It will not be read or learned again."
    say("\n", (done, "green") if finished else ("Not finished: the next run goes on with it.", "yellow"))
    say("\n", ("What remains", "bold"))
    for line in (*(f"{path}: {why}." for path, why in files.items()), *elsewhere):
        field("-", line, width=2)
