"""The service as a systemd user unit."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

from repaso.language import t
from repaso.setup.service_manager import Unit, attempt, demand, fill_in

_UNIT = "repaso.service"
_SYSTEMCTL = ("systemctl", "--user")
# systemd refuses a program whose path holds a quote or a backslash, and expands a $ in it. An argument may hold them.
_BY_WAY_OF_SHELL = ["/bin/sh", "-c", 'exec "$0" "$@"']


class Systemd:
    name = "systemd"
    log_command = "journalctl --user -u repaso"

    def file(self) -> Path:
        # Not by XDG_CONFIG_HOME, as the manager seldom has the shell's. `enable` links the file if it looks elsewhere.
        return Path.home() / ".config/systemd/user" / _UNIT

    def belongings(self) -> list[Path]:
        return [self.file().parent / "default.target.wants" / _UNIT]

    def render(self, unit: Unit) -> str:
        command = [*_BY_WAY_OF_SHELL, *unit.command] if re.search(r"""["'\\$]""", unit.command[0]) else unit.command
        return fill_in(
            _UNIT,
            command=" ".join(_quoted(word.replace("$", "$$")) for word in command),
            assignments=[_quoted(f"{name}={value}") for name, value in unit.variables.items()],
        )

    def parse(self, content: bytes) -> Unit:
        text = content.decode(errors="replace").replace("\\\n", " ")
        command = [word.replace("$$", "$") for word in _words("ExecStart", text)]
        variables = dict(word.split("=", 1) for word in _words("Environment", text) if "=" in word)
        return Unit(command[3:] if command[:3] == _BY_WAY_OF_SHELL else command, variables)

    def answers(self) -> bool:
        return attempt(*_SYSTEMCTL, "show-environment") is not None

    def is_running(self) -> bool:
        return attempt(*_SYSTEMCTL, "is-active", _UNIT) is not None

    def enable(self) -> None:
        demand(*_SYSTEMCTL, "daemon-reload")
        demand(*_SYSTEMCTL, "enable", str(self.file()))

    def start(self) -> None:
        # Or earlier starts would count against the unit's limit.
        attempt(*_SYSTEMCTL, "reset-failed", _UNIT)
        demand(*_SYSTEMCTL, "start", _UNIT)

    def stop(self) -> None:
        attempt(*_SYSTEMCTL, "stop", _UNIT)
        attempt(*_SYSTEMCTL, "disable", _UNIT)

    def forget(self) -> None:
        attempt(*_SYSTEMCTL, "daemon-reload")
        attempt(*_SYSTEMCTL, "reset-failed", _UNIT)
        units = self.file().parent
        for folder in (units / "default.target.wants", units, units.parent):
            with suppress(OSError):
                folder.rmdir()  # Only an empty one.

    def notes(self) -> list[str]:
        if (attempt("loginctl", "show-user", str(os.getuid()), "--property=Linger") or "").strip() == "Linger=yes":
            return []
        return [t("The service runs while you are logged in. To have it run from boot on: loginctl enable-linger")]


def _quoted(word: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%")
    return escaped if re.fullmatch(r"[\w/=:.,+-]+", word, re.ASCII) else f'"{escaped}"'


def _words(key: str, text: str) -> list[str]:
    specifiers = {"%%": "%", "%h": str(Path.home())}
    words = []
    for value in re.findall(rf"(?m)^[ \t]*{key}[ \t]*=(.*)", text):
        with suppress(ValueError):
            words += shlex.split(value)
    return [re.sub("%[%h]", lambda found: specifiers[found[0]], word) for word in words]
