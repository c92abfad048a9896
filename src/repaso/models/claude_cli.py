"""The `claude-cli` backend: the person's own Claude Code, on their plan, with nothing of theirs loaded."""

import json
import re
import shutil
from typing import Any

from repaso.backends import BACKENDS
from repaso.language import t
from repaso.models.backend import CUT_OFF, REFUSED, REQUESTS_FAULT, Answer, Offer, Request, Unavailable, Usage, quotable
from repaso.models.program import Program, Ran
from repaso.models.subscription import WAITS, Subscription, blames_the_request, json_object, plan_terms
from repaso.settings import Settings

CLAUDE = Program(
    "Claude Code",
    "claude",
    "@anthropic-ai/claude-code",
    own_variables=(
        "CLAUDE_CONFIG_DIR",
        "CLAUDE_CODE_OAUTH_TOKEN",
        "CLAUDE_CODE_CLIENT_CERT",
        "CLAUDE_CODE_CLIENT_KEY",
        "CLAUDE_CODE_CLIENT_KEY_PASSPHRASE",
    ),
)

# The first drops CLAUDE.md, memory and hooks, the second the person's settings, which may name an API key.
# --bare would do both, but it drops the login too.
_NO_SETTINGS = ["--safe-mode", "--setting-sources", ""]
_ISOLATION = [*_NO_SETTINGS, "--tools", "", "--strict-mcp-config", "--disable-slash-commands"]
_ISOLATION += ["--no-session-persistence"]
_VARIABLES = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_MAX_RETRIES": "2",
}
_PLAN_LOGINS = ("claude.ai", "oauth_token")
_LOG_IN = "Run `claude auth login`."
_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class ClaudeCli(Subscription):
    name = "claude-cli"
    traits = BACKENDS[name]

    def _check(self) -> None:
        described = CLAUDE.run(["--help"], variables=_VARIABLES)
        if described.status:
            raise Unavailable(f"Claude Code does not start ({described.complaint}). Install it again.")
        offered = re.findall(r"--[\w-]+", described.stdout)
        if missing := [flag for flag in (*_ISOLATION, "--json-schema") if flag and flag not in offered]:
            raise CLAUDE.not_isolated(f"it has no {missing[0]}")
        login = json_object(CLAUDE.run([*_NO_SETTINGS, "auth", "status"], variables=_VARIABLES).stdout)
        if not login.get("loggedIn"):
            raise Unavailable(f"Claude Code is not logged in. {_LOG_IN}")
        if login.get("authMethod") not in _PLAN_LOGINS or login.get("apiKeySource"):
            raise Unavailable(
                "Claude Code is logged in to an account that is billed by use, not to a subscription. "
                f"{_LOG_IN} Or choose the anthropic backend, which keeps to a budget in dollars."
            )

    def _ask(self, request: Request) -> Answer:
        settings = self._settings
        task = ["--model", getattr(settings, request.tier), "--system-prompt-file", "../instructions.txt"]
        output = ["--output-format", "json", "--json-schema", json.dumps(request.schema)]
        ran = CLAUDE.run(
            ["-p", *_ISOLATION, *task, *output],
            stdin=request.material,
            files={"instructions.txt": request.instructions},
            variables=_VARIABLES | {"CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(settings.reply_tokens)},
            seconds=settings.timeout_seconds,
        )
        return _read(ran)


def make(settings: Settings) -> ClaudeCli:
    return ClaudeCli(settings.model)


def offer(settings: Settings) -> Offer:
    return Offer(ClaudeCli.name, t("your Claude subscription"), plan_terms("Anthropic"), bool(shutil.which("claude")))


def _read(ran: Ran) -> Answer:
    result = json_object(ran.stdout)
    if result.get("type") != "result":
        raise Unavailable(f"Claude Code gave no result ({ran.complaint}). Update it, and try again.", "interrupted")
    used = result.get("usage") or {}
    usage = Usage(sum(used.get(kind) or 0 for kind in _INPUT_TOKENS), used.get("output_tokens") or 0)
    # Not by `subtype`, which says "success" after an API error too.
    if ran.status or result.get("is_error"):
        return Answer("", usage, _fault(result))
    if "structured_output" in result:
        return Answer(json.dumps(result["structured_output"], ensure_ascii=False), usage)
    return Answer(str(result.get("result", "")), usage)


def _fault(result: dict[str, Any]) -> str:
    """What was wrong with this request. Raises `Unavailable` if any other would have fared the same."""
    said = quotable(str(result.get("result") or result.get("subtype")))
    match result:
        case {"stop_reason": "refusal"}:
            return REFUSED
        case {"subtype": "error_max_structured_output_retries"}:
            return "The model tried several times, and gave no reply that fits the schema."
        case {"api_error": "max_output_tokens"}:
            return CUT_OFF
        case {"api_error": "usage_limit_reached"}:
            raise Unavailable(f"Your Claude plan is at its limit ({said}). {WAITS}", "refused")
        case {"api_error": "no_credential"} | {"api_error_status": 401}:
            raise Unavailable(f"Claude Code is not logged in ({said}). {_LOG_IN}", "refused")
        case {"api_error": "connection_failed"}:
            raise Unavailable(f"Claude Code cannot reach Anthropic ({said}). Check the network.")
        case {"api_error_status": status} if status in REQUESTS_FAULT and blames_the_request(said):
            return f"Claude Code's request was turned down ({said})."
        case {"api_error_status": 403 | 404}:
            fix = "Check that your plan has the models named by cheap and strong under [model]."
            raise Unavailable(f"Claude Code was turned away ({said}). {fix}", "refused")
        case {"api_error_status": int()}:
            raise Unavailable(f"Claude Code was turned away ({said}). {WAITS}", "refused")
    raise Unavailable(f"Claude Code failed ({said}). {WAITS}", "interrupted")
