"""The command line, which is repaso's public interface. Each command imports what it needs, so that all start fast."""

import json
import os
import sqlite3
import sys

from repaso.errors import RepasoError
from repaso.files import tidy_path


def main() -> None:
    from repaso.cli.commands import app

    # A terminal that cannot show a character is no reason to stop.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="repaso")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (RepasoError, OSError, sqlite3.Error) as error:
        from repaso.cli.terminal import complain

        complain(message := _explained(error))
        if "--json" in sys.argv:
            print(json.dumps({"error": message}))
        sys.exit(getattr(error, "exit_status", 1))


def _explained(error: Exception) -> str:
    if isinstance(error, OSError):
        place = f"{tidy_path(os.fsdecode(error.filename))}: " if error.filename else ""
        return f"{place}{error.strerror or error}. Correct that and run again; unfinished work is then completed."
    if isinstance(error, sqlite3.Error):
        return (
            f"repaso.db in the state folder cannot be used: {error}. Check the disk's free space and the file's "
            "permissions, or put back a copy of it. Your Markdown memory does not depend on it."
        )
    return str(error)
