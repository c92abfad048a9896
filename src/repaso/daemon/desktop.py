"""Shows a notification on the desktop."""

import html
import subprocess
from contextlib import suppress

TIMEOUT_SECONDS = 10

# The words come as arguments, so that they can never be taken for script.
_APPLESCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"


def send(title: str, text: str) -> bool:
    """Whether it was shown. Where there is no desktop, nothing happens."""
    # notify-send reads backslash escapes in the text, and the desktop reads markup.
    literal = html.escape(text, quote=False).replace("\\", "\\\\")
    commands = (
        ["notify-send", "--app-name=repaso", "--", title, literal],
        ["osascript", "-e", _APPLESCRIPT, "--", title, text],
    )
    for command in commands:
        with suppress(OSError, ValueError, subprocess.SubprocessError):
            subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT_SECONDS, check=True)
            return True
    return False
