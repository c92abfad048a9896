"""The log: JSON lines in the private state and, for the daemon, readable lines on stderr. Never on stdout."""

import fcntl
import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import structlog
from structlog.typing import EventDict, Processor

from repaso.clock import stamp
from repaso.redaction import redact

FILE_BYTES = 1_000_000
OLDER_FILES = 3

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def log_file(state: Path) -> Path:
    return state / "logs" / "repaso.jsonl"


def configure_logging(state: Path, *, to_stderr: bool) -> None:
    def write(_logger: object, _level: str, event: EventDict) -> EventDict:
        line = json.dumps({"time": stamp(datetime.now(UTC)), "pid": os.getpid(), **event})
        # A full disk or a closed terminal must not stop the work that is being logged.
        with suppress(OSError):
            _append(state, line)
        if to_stderr:
            with suppress(OSError):
                print(_readable(event), file=sys.stderr, flush=True)
        raise structlog.DropEvent

    processors: list[Processor] = [
        structlog.processors.add_log_level,
        # structlog's other ways to show a traceback print local variables, keys included.
        structlog.processors.format_exc_info,
        lambda _logger, _level, event: _cleaned(event),
        write,
    ]
    structlog.configure(processors=processors, wrapper_class=structlog.make_filtering_bound_logger("info"))


def _cleaned(value: object) -> Any:
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): _cleaned(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | set):
        return [_cleaned(inner) for inner in value]
    return redact(_CONTROL.sub("", str(value)))


def _readable(event: EventDict) -> str:
    renderer = structlog.dev.ConsoleRenderer(
        colors=sys.stderr.isatty(), pad_event_to=0, sort_keys=False, exception_formatter=structlog.dev.plain_traceback
    )
    return renderer(None, "", {"timestamp": f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S}", **event})


@contextmanager
def alone_with_log(state: Path) -> Iterator[None]:
    """The daemon and its runs share the file, which the standard library's rotating handler does not allow."""
    for folder in (state, log_file(state).parent):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    lock = os.open(log_file(state).parent, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)


def _append(state: Path, line: str) -> None:
    with alone_with_log(state):
        if (path := log_file(state)).exists() and path.stat().st_size >= FILE_BYTES:
            _rotate(path)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "w") as file:
            file.write(line + "\n")


def _rotate(path: Path) -> None:
    names = [path, *(path.with_name(f"{path.name}.{age}") for age in range(1, OLDER_FILES + 1))]
    for age in reversed(range(OLDER_FILES)):
        with suppress(FileNotFoundError):
            names[age].replace(names[age + 1])
