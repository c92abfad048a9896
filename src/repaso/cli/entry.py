"""Runs a command, and turns each error that the person can mend into a message and an exit status."""

import gc
import json
import os
import sys
from typing import Any

from repaso.reports.troubles import TROUBLES, explained

# At Python's 700, collecting garbage takes a tenth of a command's time. Those that stay for days keep small instead.
OBJECTS_BETWEEN_COLLECTIONS = 50_000
RESIDENT = (["daemon"], ["mcp"], ["web"])


def run_command() -> None:
    if sys.argv[1:2] not in RESIDENT:
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    from repaso.cli.quick import quick_app

    _prepare_streams()
    try:
        (quick_app(sys.argv[1:]) or _whole_app)()
    except TROUBLES as error:
        from repaso.cli.terminal import complain

        complain(message := explained(error))
        try:
            print(json.dumps({"error": message}) + "\n" if "--json" in sys.argv else "", end="", flush=True)
        except OSError:
            # Or Python would try again at exit, and complain of it.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(getattr(error, "exit_status", 1))
    finally:
        gc.freeze()  # Or Python would search every module for garbage on its way out.


def _whole_app() -> None:
    from repaso.cli.commands import app

    app(prog_name="repaso")


def _prepare_streams() -> None:
    """Neither a closed stream nor a terminal that cannot show a character is a reason to stop."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream: Any = getattr(sys, name) or os.fdopen(os.open(os.devnull, os.O_RDWR), mode)
        stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, stream)
