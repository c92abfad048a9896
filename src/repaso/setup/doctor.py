"""`repaso doctor`: every check in turn. A check is a function that yields what is not in order."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from repaso import schedule
from repaso.clock import Clock, stamp
from repaso.cycles.backlog import read_by_rules_alone, relearning_offer
from repaso.errors import RepasoError
from repaso.files import tidy_path
from repaso.forgetting.due import UNFINISHED, is_due
from repaso.models.backends import make_backend
from repaso.places import read_text, settings_file
from repaso.proposals.set_aside import set_aside_notices
from repaso.proposals.workspace import Workspace, open_workspace
from repaso.settings import key_file, load_settings
from repaso.setup import agent_checks, memory_checks, service, sync_checks
from repaso.setup.findings import Finding, advice, explained, problem
from repaso.state.backups import load_backups
from repaso.state.damage import NAME, Damaged, check_wholly
from repaso.state.lock import is_held


def _settings(ws: Workspace) -> Iterator[Finding]:
    yield from _kept_private("API key", key_file())
    if ws.settings.model.api_key.get_secret_value():
        yield from _kept_private("API key", settings_file())


def _kept_private(secret: str, file: Path) -> Iterator[Finding]:
    if file.exists() and file.stat().st_mode & 0o077:
        yield problem(f"Others can read your {secret} in {tidy_path(file)}.", f"Run: chmod 600 {tidy_path(file)}")


def _backend(ws: Workspace) -> Iterator[Finding]:
    backend = make_backend(ws.settings)
    if trouble := backend.problem():
        yield explained(trouble)
    if not backend.traits.judges:
        yield advice("No model is set up, so only explicit statements are learned.", "Choose one: repaso init")
    elif messages := read_by_rules_alone(ws):
        yield replace(explained(relearning_offer(messages)), level="advice")


def _service(ws: Workspace) -> Iterator[Finding]:
    state, is_up = service.state(), is_held(ws.settings.paths.state, "daemon")
    yield from map(explained, state.problems)
    if not (state.file or is_up):
        command = "repaso service install" if state.manager else "repaso daemon (there is no service manager here)"
        yield advice("Nothing runs the cycles on their schedule.", f"Run: {command}")
    elif not (is_up or state.problems):
        yield problem("The service is installed, and not running.", "Start it again with: repaso service install")
    if state.file and (probe := service.last_probe(ws.db)):
        again = "Then try again with: repaso service install"
        answered = ws.db.execute("SELECT 1 FROM replies WHERE time > ?", (probe.time,)).fetchone()
        if probe.problem and probe.backend == ws.settings.model.backend and not answered:
            yield problem(f"From inside the service: {probe.problem}", f"Correct that. {again}")
        yield from (problem(service.denial(folder), f"Do either. {again}") for folder in probe.denied)
    if schedule.paused_until(ws.db, ws.clock.now()):
        yield advice("The scheduled cycles are paused.", "Run: repaso resume")


def _cycles(ws: Workspace) -> Iterator[Finding]:
    if (setback := schedule.setback(ws.db)) and setback.failures:
        yield explained(f"The daemon's last run did not finish: {setback.problem}", "Run repaso run daily to see more.")
    yield from map(explained, set_aside_notices(ws))
    if is_due(ws) and not is_held(ws.settings.paths.state, "run"):
        yield explained(UNFINISHED)


def _backup(ws: Workspace) -> Iterator[Finding]:
    wanted, file, last = ws.settings.backup, settings_file(), load_backups(ws.settings.paths.state)
    if wanted.passphrase.get_secret_value() and "passphrase" in read_text(file):
        yield from _kept_private("passphrase", file)
    if wanted.folder and last.problem:
        yield problem(f"The last scheduled one failed: {last.problem}", "Correct that, and run: repaso backup")
    elif wanted.folder and last.time < stamp(ws.clock.now() - timedelta(days=wanted.every_days + 2)):
        yield advice(f"None has been made {f'since {last.time[:10]}' if last.time else 'yet'}.", "Run: repaso backup")
    elif last.time:
        yield Finding("ok", f"The last is of {ws.clock.day(last.time)}: {tidy_path(last.file)}")


# By name: the check, and what to say when it finds nothing.
CHECKS: dict[str, tuple[Callable[[Workspace], Iterator[Finding]], str]] = {
    "settings": (_settings, "They are valid."),
    "git": (memory_checks.git, "The memory is a Git repository, and can be written."),
    "backend": (_backend, "{backend} is ready."),
    "service": (_service, "The daemon is running."),
    "cycles": (_cycles, "None is failing."),
    "backup": (_backup, "None is scheduled, and none has been made. To make one: repaso backup FILE"),
    "sync": (sync_checks.sync, "Nothing is amiss with it."),
    "conversations": (agent_checks.conversations, "All can be read."),
    "wiring": (agent_checks.wiring, "Each installed agent is connected."),
    "retention": (agent_checks.retention, "No agent is set to delete its conversations soon."),
    "folders": (agent_checks.folders, "None is out of reach."),
    "load limits": (memory_checks.load_limits, "What agents load at their start fits."),
    "notes": (memory_checks.notes, "Each can be read."),
    "links": (memory_checks.links, "None is broken."),
    "reminders": (memory_checks.reminders, "Each can be read."),
    "learning": (memory_checks.learning, "No week of conversations has gone by for nothing."),
}


def examine() -> list[Finding]:
    with ExitStack() as stack:
        try:
            settings = load_settings()
            clock = Clock(settings.zone)
        except RepasoError as error:
            return [replace(explained(line), check="settings") for line in str(error).splitlines()]
        try:
            if (settings.paths.state / NAME).exists():
                check_wholly(settings.paths.state)
            ws = stack.enter_context(open_workspace(settings, clock))
        except Damaged as damage:
            return [Finding("problem", damage.finding, damage.way_back, "state")]
        except (RepasoError, OSError, sqlite3.Error) as error:
            text = f"The private state in {tidy_path(settings.paths.state)} cannot be opened: {error}"
            return [Finding("problem", text, "Check its permissions and the disk.", "state")]
        return [replace(finding, check=name) for name in CHECKS for finding in _findings(name, ws)]


def _findings(name: str, ws: Workspace) -> list[Finding]:
    """One check that cannot be made does not keep the others from it."""
    check, all_is_well = CHECKS[name]
    try:
        return list(check(ws)) or [Finding("ok", all_is_well.format(backend=ws.settings.model.backend))]
    except (RepasoError, OSError, sqlite3.Error) as error:
        return [explained(str(error))]
