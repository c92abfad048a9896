"""Opens the review page for a click on a notification."""

import os
import subprocess

import structlog

from repaso.daemon.child import REPASO, variables_for_a_child

IDLE_MINUTES = 60
# As a unit of its own, the browser gets the desktop's variables, and outlives the service. As a child it would also run
# at low priority and under NoNewPrivileges, where some sandboxes do not start.
_BROWSER_UNDER_SYSTEMD = "systemd-run --user --quiet --collect --property=KillMode=process xdg-open %s"


def serve_page() -> None:
    """Returns once the page has stopped. Its first line holds the token, and so is kept from the service's log."""
    browser = {"BROWSER": _BROWSER_UNDER_SYSTEMD} if "NOTIFY_SOCKET" in os.environ else {}
    command = [*REPASO, "web", "--stop-after", str(IDLE_MINUTES)]
    nowhere, variables = subprocess.DEVNULL, variables_for_a_child() | browser
    ended = subprocess.run(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, env=variables)
    if ended.returncode > 0:
        structlog.get_logger().warning("The page could not be served. See why with: repaso web")
