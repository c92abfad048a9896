"""`repaso web`."""

import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from repaso.cli.common import workspace
from repaso.language import t, tn


def web(
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65_535, metavar="N", help="With 0, any free one.")] = 0,
    stop_after: Annotated[
        int | None, typer.Option(min=1, metavar="MINUTES", help="Stop once the page has gone unused that long.")
    ] = None,
) -> None:
    """Review in a browser, with the log, the memory and its health."""
    from repaso.logs import configure_logging
    from repaso.web.server import Server

    # Broken settings are told of here, before a browser opens.
    with workspace() as ws:
        configure_logging(ws.settings.paths.state, to_stderr=False)
    server = Server(workspace, port, stop_after)
    print(server.guard.address, flush=True)
    print(t("The page is served until you press Ctrl-C. Its address is its key: keep it to yourself."), file=sys.stderr)
    if stop_after:
        print(
            tn("It stops after {n} minute without use.", "It stops after {n} minutes without use.", stop_after),
            file=sys.stderr,
        )
    if not no_open:
        _open(server.guard.address_for_once())
    with suppress(KeyboardInterrupt):
        server.run()


def _open(address: str) -> None:
    import threading
    import webbrowser

    # Without a screen, Python would start a text browser in this very terminal.
    if sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        # Some browsers return only once they are closed.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
