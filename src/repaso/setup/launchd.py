"""The service as a launchd agent."""

import os
import plistlib
import time
from pathlib import Path
from xml.parsers.expat import ExpatError

from repaso.language import t
from repaso.setup.service_manager import Unit, attempt, demand, fill_in

ATTEMPTS = 10
RETRY_SECONDS = 1.0


class Launchd:
    name = "launchd"
    log_command = "tail ~/Library/Logs/repaso.log"

    def __init__(self) -> None:
        self._domain = f"gui/{os.getuid()}"
        self._target = f"{self._domain}/repaso"

    def file(self) -> Path:
        return Path.home() / "Library/LaunchAgents/repaso.plist"

    def belongings(self) -> list[Path]:
        return [_log()]

    def render(self, unit: Unit) -> str:
        return fill_in("repaso.plist", command=unit.command, variables=unit.variables, log=str(_log()))

    def parse(self, content: bytes) -> Unit:
        try:
            agent = dict(plistlib.loads(content))
            variables = {name: str(value) for name, value in dict(agent.get("EnvironmentVariables", {})).items()}
            return Unit(list(map(str, agent.get("ProgramArguments", []))), variables)
        except (ValueError, TypeError, ExpatError):
            return Unit([], {})

    def answers(self) -> bool:
        return attempt("launchctl", "print", self._domain) is not None

    def is_running(self) -> bool:
        return "state = running" in (attempt("launchctl", "print", self._target) or "")

    def enable(self) -> None:
        # An agent that was once disabled stays so, whatever becomes of its file.
        attempt("launchctl", "enable", self._target)

    def start(self) -> None:
        _log().parent.mkdir(parents=True, exist_ok=True)
        bootstrap = ("launchctl", "bootstrap", self._domain, str(self.file()))
        # It fails while the agent that was booted out is still unloading.
        for _ in range(ATTEMPTS - 1):
            if attempt(*bootstrap) is not None:
                return
            time.sleep(RETRY_SECONDS)
        demand(*bootstrap)

    def stop(self) -> None:
        attempt("launchctl", "bootout", self._target)
        # Unlike systemctl, launchctl may return before the process has ended.
        for _ in range(ATTEMPTS):
            if not self.is_running():
                return
            time.sleep(RETRY_SECONDS)

    def forget(self) -> None:
        """launchd keeps nothing of an agent that was booted out."""

    def notes(self) -> list[str]:
        return [t("The service runs while you are logged in, and catches up on what it missed.")]


def _log() -> Path:
    return Path.home() / "Library/Logs/repaso.log"
