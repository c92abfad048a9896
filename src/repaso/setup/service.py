"""The daemon as a user service: putting it in place, proving that it works, and taking it away."""

import json
import os
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from repaso.daemon.child import REPASO
from repaso.daemon.probe import Probe, ask_for_probe, is_probe_wanted, last_probe
from repaso.errors import RepasoError
from repaso.files import tidy_path, write_atomically
from repaso.language import t
from repaso.places import settings_file
from repaso.settings import Settings, key_file
from repaso.setup.config_file import keep_key
from repaso.setup.launchd import Launchd
from repaso.setup.service_environment import UNWRITABLE, default_folders, part_secrets, secrets_file, shell_variables
from repaso.setup.service_health import problems_of
from repaso.setup.service_manager import MARK, Manager, Unit
from repaso.setup.systemd import Systemd
from repaso.state.database import Database, open_database
from repaso.state.lock import is_held

__all__ = ["Installed", "Probe", "State", "denial", "install", "last_probe", "manager_name", "state", "uninstall"]

MANAGERS: dict[str, Manager] = {"systemd": Systemd(), "launchd": Launchd()}
START_SECONDS = 30
PROBE_SECONDS = 180


@dataclass(frozen=True)
class Installed:
    file: Path
    problem: str  # the cause and the fix, or empty when the backend answered from inside the service
    notes: list[str]


@dataclass(frozen=True)
class State:
    manager: str
    file: Path | None  # None when it is not installed
    running: bool
    problems: list[str]


def manager_name() -> str:
    """Empty where no user service manager answers."""
    return next((name for name, manager in MANAGERS.items() if manager.answers()), "")


def unit_text(manager: Manager, settings: Settings) -> str:
    """What `install` would write."""
    public, _ = part_secrets(_variables(manager, settings))
    if UNWRITABLE.search(f"{sys.executable}{Path.home()}{settings_file()}"):
        raise RepasoError(
            t("A service file cannot hold the characters in the path of your home or of Python. Use: repaso daemon")
        )
    return manager.render(Unit([*REPASO, "daemon"], public))


def install(settings: Settings) -> Installed:
    if not (manager := MANAGERS.get(manager_name())):
        raise RepasoError(
            t(
                "Neither systemd nor launchd answers here, so there can be no service. Keep this running instead, "
                "in a terminal or under a supervisor of your own: repaso daemon"
            )
        )
    text, variables, file = unit_text(manager, settings), _variables(manager, settings), manager.file()
    notes = [*_keep_hand_made(manager), *_keep_secrets(settings, variables)]
    if overriding := [name for name in variables if name.startswith("REPASO_")]:
        notes.append(t("In the service, these override the settings file: {names}", names=", ".join(overriding)))
    if os.path.lexists(file):
        manager.stop()
        # It may be a link into a checkout, or have a mode that launchd refuses.
        file.unlink(missing_ok=True)
    write_atomically(file, text.encode(), 0o644)
    with closing(open_database(settings.paths.state)) as db:
        try:
            probe = _start_and_probe(manager, db, settings.paths.state)
        except RepasoError as error:
            return Installed(file, str(error), notes)
    return Installed(file, probe.problem, [*map(denial, probe.denied), *notes, *manager.notes()])


def uninstall() -> list[Path]:
    """What it removed. The memory, the private state, the settings and the API key stay."""
    removed: list[Path] = []
    for manager in MANAGERS.values():
        if not (present := [path for path in (manager.file(), *manager.belongings()) if os.path.lexists(path)]):
            continue
        manager.stop()
        if manager.is_running():
            raise RepasoError(t("The service would not stop. See why with: {command}", command=manager.log_command))
        for path in present:
            path.unlink(missing_ok=True)
        manager.forget()
        removed += present
    with suppress(FileNotFoundError):
        secrets_file().unlink()
        removed.append(secrets_file())
    return removed


def state() -> State:
    name = manager_name()
    for manager in [MANAGERS[name]] if name else MANAGERS.values():
        if manager.file().exists():
            running = bool(name) and manager.is_running()
            return State(name, manager.file(), running, problems_of(manager, bool(name), running))
    return State(name, None, False, [])


def denial(folder: str) -> str:
    return t(
        "The service may not read {folder}. Check its permissions. On macOS, move it out of Documents, Desktop and "
        "Downloads, or give {python} Full Disk Access in System Settings.",
        folder=tidy_path(folder),
        python=os.path.realpath(sys.executable),
    )


def _variables(manager: Manager, settings: Settings) -> dict[str, str]:
    """The shell's, over those of a file made by hand: one of these may be an exclusion, which must not lapse."""
    copy = _hand_made_copy(manager)
    own = _hand_made(manager) or (copy.read_bytes() if copy.exists() else b"")
    variables = default_folders() | manager.parse(own).variables | shell_variables()
    if settings.traits.has_key_file:
        variables.pop("REPASO_MODEL__API_KEY", None)  # It goes to the key file.
    return variables


def _hand_made(manager: Manager) -> bytes:
    content = manager.file().read_bytes() if manager.file().exists() else b""
    return b"" if MARK.encode() in content else content


def _hand_made_copy(manager: Manager) -> Path:
    return settings_file().with_name(f"{manager.file().name}.before")


def _keep_hand_made(manager: Manager) -> list[str]:
    if not (content := _hand_made(manager)):
        return []
    write_atomically(copy := _hand_made_copy(manager), content, 0o600)
    return [t("Your own service file is kept as {path}. Its variables still apply.", path=tidy_path(copy))]


def _keep_secrets(settings: Settings, variables: dict[str, str]) -> list[str]:
    notes = []
    key = os.environ.get("REPASO_MODEL__API_KEY" if settings.model.api_key else "ANTHROPIC_API_KEY", "").strip()
    if key and settings.traits.has_key_file:
        keep_key(key)
        notes.append(t("Your API key is kept in {path}, which only you can read.", path=tidy_path(key_file())))
    secrets_file().unlink(missing_ok=True)
    if secrets := part_secrets(variables)[1]:
        write_atomically(secrets_file(), json.dumps(secrets).encode(), 0o600)
        names, path = ", ".join(secrets), tidy_path(secrets_file())
        notes.append(t("Kept in {path}, which only you can read: {names}", path=path, names=names))
    return notes


def _start_and_probe(manager: Manager, db: Database, state: Path) -> Probe:
    manager.enable()
    if is_held(state, "daemon"):
        raise RepasoError(t("A daemon that was started by hand is running. Stop it, then run: repaso service install"))
    ask_for_probe(db)
    see_log = t("See why with: {command}", command=manager.log_command)
    try:
        manager.start()
    except RepasoError as error:
        raise RepasoError(f"{error} {see_log}") from None
    began = time.monotonic()
    while is_probe_wanted(db) or not (probe := last_probe(db)):
        waited = time.monotonic() - began
        if waited > START_SECONDS and not is_held(state, "daemon"):
            raise RepasoError(t("The service did not start, or has other settings than this shell.") + f" {see_log}")
        if waited > PROBE_SECONDS:
            raise RepasoError(t("The backend has not answered yet. Look again later with: repaso service status"))
        time.sleep(0.1)
    return probe
