"""How Codex is run without tools. It has no one switch for that, so the result is tried out before it is trusted."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from repaso.models.backend import Request, Unavailable
from repaso.models.program import Program, Ran
from repaso.models.subscription import json_object

CODEX = Program("Codex", "codex", "@openai/codex", own_variables=("CODEX_HOME", "CODEX_CA_CERTIFICATE"))

_FLAGS = ["--json", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check"]
_CONFIG = [
    "sandbox_mode=read-only",
    "approval_policy=never",
    "web_search=disabled",
    "agents.enabled=false",
    "analytics.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "tools.update_plan.enabled=false",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "include_environment_context=false",
    "include_permissions_instructions=false",
    "model_instructions_file=../instructions.txt",
    "model_catalog_json=../catalog.json",
]
# The catalog gives each model tools of its own, whatever the flags say.
_TOOLLESS: dict[str, object] = {
    "tool_mode": None,
    "apply_patch_tool_type": None,
    "multi_agent_version": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}
# Every feature is switched off, also one that a later version brings, but for those that reach the login and a proxy.
_LEFT_ALONE = ("secret_auth_storage", "respect_system_proxy", "system_proxy_fallback")
# These depend on the person's account or files, so the rehearsal would not show them.
_MUST_BE_OFF = ("apps", "hooks", "image_generation", "memories", "plugins")
_REHEARSED = Request("rehearsal", "Say nothing.", "{}", {"type": "object"}, "cheap")


@dataclass(frozen=True)
class Isolated:
    arguments: list[str]
    catalog: str

    def run(
        self,
        request: Request,
        config: list[str],
        seconds: int | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> Ran:
        files = {"instructions.txt": request.instructions, "schema.json": json.dumps(request.schema)}
        arguments = [*self.arguments, *overriding(config), "--output-schema", "../schema.json", "-"]
        return CODEX.run(arguments, request.material, files | {"catalog.json": self.catalog}, variables, seconds)


def isolate(model: str, fetch_catalog: bool) -> Isolated:
    """Raises `Unavailable` unless the installed version, run this way, offers the model no tool."""
    arguments = ["exec", *_FLAGS, *_features_off(), *overriding(_CONFIG), *(["--model", model] if model else [])]
    isolated = Isolated(arguments, _catalog(fetch_catalog))
    _rehearse(isolated)
    return isolated


def overriding(config: list[str]) -> list[str]:
    return [word for setting in config for word in ("-c", setting)]


def _features_off() -> list[str]:
    listed = CODEX.run(["features", "list"])
    if listed.status:
        raise Unavailable(f"`codex features list` fails ({listed.complaint}). Correct that, or update Codex.")
    rows = [row for row in map(str.split, listed.stdout.splitlines()) if len(row) > 2]
    features = [name for name, stage, *_ in rows if stage not in ("removed", "deprecated") and "." not in name]
    if missing := [name for name in _MUST_BE_OFF if name not in features]:
        raise CODEX.not_isolated(f"it has no switch for {missing[0]}")
    return [word for name in features if name not in _LEFT_ALONE for word in ("--disable", name)]


def _catalog(fetch: bool) -> str:
    shown = CODEX.run(["debug", "models", *([] if fetch else ["--bundled"])])
    match json_object(shown.stdout):
        case {"models": [dict(), *_] as models}:
            return json.dumps({"models": [{**model, **_TOOLLESS} for model in models]})
    raise CODEX.not_isolated(f"it shows no model catalog: {shown.complaint}")


def _rehearse(isolated: Isolated) -> None:
    """Has Codex send an empty request to a port of ours. It runs from an empty home, so it has no login to send."""
    sent: list[bytes] = []

    class Listener(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            sent.append(self.rfile.read(int(self.headers.get("content-length", 0))))
            self.send_error(400)  # the one status after which Codex does not try again

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Listener) as server, TemporaryDirectory(prefix="repaso-") as home:
        provider = f'{{name="rehearsal",base_url="http://127.0.0.1:{server.server_port}"}}'
        config = ["model_provider=rehearsal", f"model_providers.rehearsal={provider}"]
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            ran = isolated.run(_REHEARSED, config, variables={"CODEX_HOME": home, "NO_PROXY": "*", "no_proxy": "*"})
        finally:
            server.shutdown()
    bodies = [json_object(body.decode(errors="replace")) for body in sent]
    if not bodies or not all(bodies):
        raise CODEX.not_isolated(ran.complaint)
    if _has_tools(bodies):
        raise CODEX.not_isolated("it still offers the model tools")


def _has_tools(value: object) -> bool:
    """They may be listed at the top of a request, or inside one of its inputs."""
    if isinstance(value, dict):
        return bool(value.get("tools")) or _has_tools(list(value.values()))
    return isinstance(value, list) and any(map(_has_tools, value))
