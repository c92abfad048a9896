"""The `codex-cli` backend: the person's own Codex, on their ChatGPT plan, without tools."""

import json
import re
import shutil
import tomllib
from functools import cached_property

from repaso.agents import AGENTS
from repaso.backends import BACKENDS
from repaso.language import t
from repaso.models.backend import Answer, Offer, Request, Unavailable, Usage, quotable
from repaso.models.codex_isolation import CODEX, Isolated, isolate
from repaso.models.program import Ran
from repaso.models.subscription import WAITS, Subscription, blames_the_request, json_object, plan_terms
from repaso.settings import Settings

_LOG_IN = "Run `codex login`."
_NO_TOOL = ("agent_message", "reasoning", "error")
_LOGIN_STORE = "cli_auth_credentials_store"


class CodexCli(Subscription):
    name = "codex-cli"
    traits = BACKENDS[name]

    def _check(self) -> None:
        isolate(self._settings.name, fetch_catalog=False)
        login = CODEX.run(["login", "status"])
        if login.status:
            raise Unavailable(f"Codex is not logged in. {_LOG_IN}")
        if "using ChatGPT" not in login.stdout + login.stderr:
            raise Unavailable(
                "Codex is not logged in with ChatGPT, so its calls may be billed by use. "
                f"{_LOG_IN} Or choose another backend with `repaso init`."
            )

    def _ask(self, request: Request) -> Answer:
        return _read(self._isolated.run(request, _where_the_login_is(), self._settings.timeout_seconds))

    @cached_property
    def _isolated(self) -> Isolated:
        """With the catalog of the person's plan, which takes the network and so has no place in a quick check."""
        return isolate(self._settings.name, fetch_catalog=True)


def make(settings: Settings) -> CodexCli:
    return CodexCli(settings.model)


def offer(settings: Settings) -> Offer:
    return Offer(CodexCli.name, t("your ChatGPT subscription"), plan_terms("OpenAI"), bool(shutil.which("codex")))


def _where_the_login_is() -> list[str]:
    """The one line of the person's config that is kept: without it, Codex would not look in their keyring."""
    file = AGENTS["codex"].folder() / "config.toml"
    try:
        return [f"{_LOGIN_STORE}={json.dumps(tomllib.loads(file.read_text(encoding='utf-8'))[_LOGIN_STORE])}"]
    except (OSError, ValueError, KeyError):
        return []


def _read(ran: Ran) -> Answer:
    text = ""
    # An `error` event may only announce another try. Not `splitlines`, which also splits inside a JSON string.
    for event in map(json_object, ran.stdout.split("\n")):
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(message)}}:
                text = message
            case {"item": {"type": str(kind)}} if kind not in _NO_TOOL:
                raise Unavailable(str(CODEX.not_isolated(f"it reported a {quotable(kind)}")), "interrupted")
            case {"type": "turn.completed", "usage": {"input_tokens": int(read), "output_tokens": int(written)}}:
                return Answer(text, Usage(read, written))
            case {"type": "turn.failed", "error": {"message": str(message)}}:
                return Answer("", problem=_fault(message))
    raise Unavailable(f"Codex gave no result ({ran.complaint}). Update it, and try again.", "interrupted")


def _fault(message: str) -> str:
    """What was wrong with this request. Raises `Unavailable` if any other would have fared the same."""
    match json_object(message):
        case {"error": {"message": str(detail)}} | {"detail": str(detail)}:  # the body of a 400, passed on as it came
            said = quotable(detail)
            if blames_the_request(said):
                return f"Codex's request was turned down ({said})."
            raise Unavailable(f"Codex was turned away ({said}). Update it, or check name under [model].", "refused")
    said = quotable(message)
    if "usage limit" in said:
        raise Unavailable(f"Your ChatGPT plan is at its limit ({said}). {WAITS}", "refused")
    if re.search("status:? 401|(log|sign) in again", said):
        raise Unavailable(f"Codex is not logged in ({said}). {_LOG_IN}", "refused")
    if re.search("context window|max_output_tokens|content_filter|flagged", said):
        return f"Codex could not answer this request ({said})."
    if re.search("error sending request|[Cc]onnection failed|failed to lookup", said):
        raise Unavailable(f"Codex cannot reach OpenAI ({said}). Check the network.")
    raise Unavailable(
        f"Codex failed ({said}). {WAITS}", "refused" if re.search(r"status:? \d", said) else "interrupted"
    )
