"""What is wrong with an installed service. Each finding gives the cause and the fix."""

import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from repaso.backends import traits_of
from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.settings import load_settings
from repaso.setup.service_manager import Manager, Unit

_AGAIN = "repaso service install"


def problems_of(manager: Manager, answers: bool, running: bool) -> list[str]:
    unit = manager.parse(manager.file().read_bytes())
    if not unit.command:
        return [f"{tidy_path(manager.file())} names no command to run. Write it anew with: {_AGAIN}"]
    problems, program = [], Path(unit.command[0])
    if not os.access(program, os.X_OK):
        problems.append(f"The service runs {tidy_path(program)}, which is gone. Mend it with: {_AGAIN}")
    elif unit.command[1:2] == ["-P"] and program.parent.resolve() != Path(sys.executable).parent.resolve():
        problems.append(f"The service runs another copy of repaso, by {tidy_path(program)}. To use this one: {_AGAIN}")
    problems += [
        f"The service does not find {name} on its PATH. From a shell that finds it, run: {_AGAIN}"
        for name in _missing_programs(manager, unit)
    ]
    if not answers:
        problems.append(f"{manager.name} does not answer here. Log in on this machine itself, or run: repaso daemon")
    elif not running and not problems:
        problems.append(f"The service is not running. See why with `{manager.log_command}`; start it with: {_AGAIN}")
    return problems


def _missing_programs(manager: Manager, unit: Unit) -> list[str]:
    variables = unit.variables | (_environment_file() if manager.name == "systemd" else {})
    path, backend = variables.get("PATH", os.defpath), variables.get("REPASO_MODEL__BACKEND", "")
    with suppress(UsageError):
        backend = backend or load_settings().model.backend
    needed = ["git"]
    if client := traits_of(backend).client:
        needed += [client, *_interpreter(shutil.which(client, path=path))]
    return [name for name in needed if not shutil.which(name, path=path)]


def _interpreter(program: str | None) -> list[str]:
    """A client from npm is a script that looks for node on the PATH."""
    with suppress(OSError), Path(program or os.devnull).open("rb") as file:
        return [name.decode() for name in re.findall(rb"\A#! */usr/bin/env +(\w+)", file.read(100))]
    return []


def _environment_file() -> dict[str, str]:
    with suppress(OSError):
        text = (Path.home() / ".config/repaso/environment").read_text(errors="replace")
        return {name: value.strip("\"' ") for name, value in re.findall(r"(?m)^(\w+)=(.*)", text)}
    return {}
