"""Listens on this machine only."""

import socket

import uvicorn

from repaso.errors import UsageError
from repaso.web.app import OpenWorkspace, make_app
from repaso.web.guard import HOST, Guard


class Server:
    """It listens from the start, so its address can be given out before it runs."""

    def __init__(self, open_workspace: OpenWorkspace, port: int = 0) -> None:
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
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        with self._socket:
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True
