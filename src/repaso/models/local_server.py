"""JSON over HTTP to a model server of the person's own."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from repaso.models.backend import Unavailable, quotable

if TYPE_CHECKING:
    from ssl import SSLContext

QUICK_SECONDS = 5
_CHECK = "Start Ollama or llama-server, or correct base_url under [model]."


class TurnedDown(Unavailable):
    def __init__(self, server: "Server", status: int, detail: str) -> None:
        fix = "Check base_url under [model]." if status < 500 else "See the server's log, and try again later."
        super().__init__(f"{server} answered {status} ({detail}). {fix}", "refused")
        self.status, self.detail = status, detail


@dataclass(frozen=True)
class Server:
    base_url: str

    @property
    def root(self) -> str:
        address = self.base_url.strip().rstrip("/").removesuffix("/v1")
        return address if "://" in address else f"http://{address}"

    def __str__(self) -> str:
        return f"The server at {quotable(self.root)}"

    def call(self, path: str, body: dict[str, Any] | None = None, seconds: int = QUICK_SECONDS) -> Any:
        import httpx2

        try:
            # Never by way of the environment's proxy, which would take the material off this machine.
            response = httpx2.request(
                "POST" if body else "GET",
                self.root + path,
                json=body,
                timeout=httpx2.Timeout(seconds, connect=QUICK_SECONDS),
                trust_env=False,
                verify=_certificates(),
            )
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.UnsupportedProtocol, httpx2.InvalidURL, ValueError):
            raise Unavailable(f"{self} cannot be reached. {_CHECK}") from None
        except httpx2.TimeoutException:
            fix = "Raise timeout_seconds, or lower request_characters, under [model]." if body else _CHECK
            raise Unavailable(f"{self} did not answer within {seconds} s. {fix}", "interrupted") from None
        except httpx2.HTTPError as error:
            raise Unavailable(f"{self} broke off ({type(error).__name__}). See its log.", "interrupted") from None
        try:
            content = response.json()
        except ValueError:
            content = None
        if not response.is_success:
            raise TurnedDown(self, response.status_code, _detail(content))
        return content

    def optional(self, path: str, body: dict[str, Any] | None = None) -> Any:
        """None where this kind of server has no such route."""
        try:
            return self.call(path, body)
        except TurnedDown:
            return None

    def foreign(self) -> Unavailable:
        return Unavailable(f"{self} does not answer as Ollama or llama.cpp do. {_CHECK}", "refused")


@cache
def _certificates() -> "SSLContext":
    """Loading them takes longer than most calls do, and would be done for each, even over plain HTTP."""
    import httpx2

    return httpx2.create_ssl_context(trust_env=False)


def _detail(content: Any) -> str:
    match content:
        case {"error": {"message": str(message)}} | {"error": str(message)}:
            return quotable(message)
    return quotable("")
