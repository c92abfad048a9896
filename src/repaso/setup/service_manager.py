"""What repaso needs of a user service manager, and what systemd and launchd share."""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from repaso.errors import RepasoError
from repaso.files import bundled
from repaso.language import t
from repaso.words import clip, squash

MARK = "Written by `repaso service install`, which writes it anew each time."
TIMEOUT_SECONDS = 120  # Longer than systemd waits for a start.


@dataclass(frozen=True)
class Unit:
    """What a service runs, in either manager's file."""

    command: list[str]
    variables: dict[str, str]


class Manager(Protocol):
    name: str
    log_command: str

    def file(self) -> Path: ...

    def belongings(self) -> list[Path]:
        """What the manager makes for the service, beside its file."""
        ...

    def render(self, unit: Unit) -> str: ...

    def parse(self, content: bytes) -> Unit:
        """Also a file that was written by hand. What cannot be made out is left empty."""
        ...

    def answers(self) -> bool: ...

    def is_running(self) -> bool: ...

    def enable(self) -> None:
        """Has it start at each login."""
        ...

    def start(self) -> None: ...

    def stop(self) -> None:
        """Before its file is replaced or removed. Harmless when it is not running."""
        ...

    def forget(self) -> None:
        """To be called once its files are gone."""
        ...

    def notes(self) -> list[str]: ...


def fill_in(template: str, **values: object) -> str:
    import jinja2

    text = (bundled("deploy") / template).read_text(encoding="utf-8")
    filler = jinja2.Template(text, undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    return str(filler.render(mark=MARK, **values))


def demand(*command: str) -> str:
    """The command's output, or an error in its own words."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        reason = str(error)
    else:
        if done.returncode == 0:
            return done.stdout.decode(errors="replace")
        reason = clip(squash(done.stderr.decode(errors="replace")), 300) or f"status {done.returncode}"
    raise RepasoError(t("`{command}` failed: {reason}.", command=" ".join(command), reason=reason.rstrip(".")))


def attempt(*command: str) -> str | None:
    """The command's output, or None if it fails or is not there."""
    try:
        return demand(*command)
    except RepasoError:
        return None
