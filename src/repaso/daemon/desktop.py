"""Shows a notification on the desktop."""

import html
import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

TIMEOUT_SECONDS = 10
# notify-send tells nothing while it waits for a click, so one that has not failed by then counts as shown.
FAILS_WITHIN_SECONDS = 2

# The words come as arguments, so that they can never be taken for script.
_APPLESCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
# Desktops give "default" to a click on the notification itself.
_CLICK = "default"


def send(title: str, text: str) -> bool:
    """Whether it was shown. Where there is no desktop, nothing happens."""
    for command in (_notify_send(title, text), ["osascript", "-e", _APPLESCRIPT, "--", title, text]):
        with suppress(OSError, ValueError, subprocess.SubprocessError):
            subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT_SECONDS, check=True)
            return True
    return False


class Clickable:
    """One notification at a time. `on_click` is called in a thread of its own, and may take its time."""

    def __init__(self, on_click: Callable[[], None]) -> None:
        self._on_click = on_click
        self._sender: subprocess.Popen[bytes] | None = None
        self.has_failed = False  # After `send` had taken it for shown.

    def send(self, title: str, text: str, label: str) -> bool:
        """Whether it was shown, if need be as one that cannot be clicked."""
        self.withdraw()
        command = _notify_send(title, text, f"--action={_CLICK}={label}", "--print-id")
        try:
            sender = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        except OSError:
            return send(title, text)
        self._sender = sender
        with suppress(subprocess.TimeoutExpired):
            said, complaint = sender.communicate(timeout=FAILS_WITHIN_SECONDS)
            if b"--action" in complaint:  # An older notify-send.
                return send(title, text)
            if sender.returncode:
                # On a desktop without actions it fails, and has shown the notification under this id all the same.
                return said.strip() not in (b"", b"0")
        Thread(target=self._await_click, args=(sender,), daemon=True).start()
        return True

    def withdraw(self) -> None:
        sender, self._sender = self._sender, None
        if sender:
            sender.send_signal(signal.SIGINT)  # On which it takes its notification away.
            try:
                sender.wait(FAILS_WITHIN_SECONDS)
            except subprocess.TimeoutExpired:
                sender.kill()

    def _await_click(self, sender: subprocess.Popen[bytes]) -> None:
        said = sender.communicate()[0].split()
        if _CLICK.encode() in said:
            self._on_click()
        elif sender.returncode and said in ([], [b"0"]) and sender is self._sender:
            self.has_failed = True


def _notify_send(title: str, text: str, *options: str) -> list[str]:
    # notify-send reads backslash escapes in the text, and the desktop reads markup.
    literal = html.escape(text, quote=False).replace("\\", "\\\\")
    return ["notify-send", *options, "--app-name=repaso", "--", title, literal]
