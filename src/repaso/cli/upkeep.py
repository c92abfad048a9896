"""`doctor` and `uninstall`. Both work when the settings do not."""

from pathlib import Path

import typer

from repaso.cli.common import AsJson
from repaso.cli.terminal import Part, complain, field, note, print_json, say, working
from repaso.errors import RepasoError, UsageError
from repaso.files import tidy_path
from repaso.words import count

_MARKS = {"ok": ("✓", "green"), "advice": ("!", "yellow"), "problem": ("✗", "red")}


def doctor(as_json: AsJson = False) -> None:
    """Check the whole set-up, and say how to mend what is wrong."""
    from repaso.setup.doctor import examine

    with working("Checking"):
        findings = examine()
    problems = [finding for finding in findings if finding.level == "problem"]
    if as_json:
        print_json({"ok": not problems, "findings": findings})
    else:
        for finding in findings:
            mark, colour = _MARKS[finding.level]
            fix: list[Part] = [(f"\n→ {finding.fix}", "bold")] if finding.fix else []
            field((f"{mark} {finding.check}", colour), finding.text, *fix, indent=0, width=17)
        suggestions = sum(finding.level == "advice" for finding in findings)
        say("\n", (f"{count(len(problems), 'problem')}, {count(suggestions, 'suggestion')}.", "bold"))
    if problems:
        raise typer.Exit((UsageError if problems[0].check == "settings" else RepasoError).exit_status)


def uninstall(as_json: AsJson = False) -> None:
    """Remove the service and all wiring. Your memory stays."""
    from repaso.places import find_places, settings_file
    from repaso.setup import service
    from repaso.state.lock import is_held
    from repaso.wiring import connections

    paths, unwired, notes, problems = find_places(), [], [], []
    for agent in connections.connected(paths):
        try:
            notes += connections.removal(agent, paths).notes
            connections.disconnect(agent, paths)
            unwired.append(agent)
        except RepasoError as error:
            problems.append(f"{error} Then run repaso uninstall again.")
    removed = service.uninstall()
    places = {
        paths.memory: "your memory: plain Markdown in Git, which needs no repaso",
        paths.state: "the archive of conversations, the queue and the log",
        settings_file().parent: "your settings, and your API key if you gave one",
    }
    kept = {path: what for path, what in places.items() if path.exists()}
    if as_json:
        print_json({"removed": removed, "disconnected": unwired, "kept": list(kept), "problems": problems})
    else:
        _show_removal([*map(tidy_path, removed), *(f"the wiring of {agent}" for agent in unwired)], kept)
    if paths.state in kept and is_held(paths.state, "daemon"):
        notes.append("A daemon that was started by hand is still running. Stop it with Ctrl-C in its terminal.")
    for text in notes:
        note(text)
    for problem in problems:
        complain(problem)
    raise typer.Exit(RepasoError.exit_status if problems else 0)


def _show_removal(removed: list[str], kept: dict[Path, str]) -> None:
    for what in removed:
        field("Removed", what, indent=0)
    if not removed:
        say("Nothing was removed.")
    for path, what in kept.items():
        field("Kept", (tidy_path(path), "bold"), f": {what}", indent=0)
    say("To remove the program too: pipx uninstall repaso, or uv tool uninstall repaso")
