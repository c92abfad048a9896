"""systemd's notify protocol. Under anything else it does nothing."""

import math
import os
import socket
from contextlib import suppress


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)


def watchdog_seconds() -> float:
    """The silence after which systemd takes the daemon for hung."""
    return int(os.environ.get("WATCHDOG_USEC") or 0) / 1e6 or math.inf
