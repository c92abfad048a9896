"""Listens on this machine only."""

import socket
import time

import uvicorn

from repaso.errors import UsageError
from repaso.web.app import OpenWorkspace, make_app
from repaso.web.guard import HOST, Guard


class Server:
    """It listens from the start, so its address can be given out before it runs."""

    def __init__(self, open_workspace: OpenWorkspace, port: int = 0, idle_minutes: int | None = None) -> None:
        self._idle_minutes = idle_minutes
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            cause = (error.strerror or "").partition(" (")[0]
            raise UsageError(f"Port {port} cannot be used: {cause}. Leave out --port to get a free one.") from None
        self.guard = Guard(self._socket.getsockname()[1])
        # An access log would hold the token, and what the person searched for.
        config = uvicorn.Config(
            make_app(open_workspace, self.guard),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            callback_notify=self._stop_if_idle,
            timeout_notify=0,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        with self._socket:
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True

    async def _stop_if_idle(self) -> None:
        if self._idle_minutes and time.time() - self.guard.last_used > 60 * self._idle_minutes:
            self.stop()
