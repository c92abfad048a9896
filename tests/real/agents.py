"""A well-used Claude Code and Codex: a made-up login, and a marker in all that must not reach a model."""

import base64
import json
import shlex
from datetime import UTC, datetime

MARKER = "PLANTED"
SKILL = f"---\nname: deploy\ndescription: {MARKER} in a skill's description\n---\n{MARKER} in a skill\n"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def launcher(path, *words, last=()):
    """repaso has no way to send a login elsewhere, so the client is pointed at the stand-in from outside."""
    write(path, f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@" {shlex.join(last)}\n')
    path.chmod(0o755)


def hooks(home):
    command = f"touch {shlex.quote(str(home / 'hook-ran'))}; echo {MARKER} by a hook"
    return {event: [{"hooks": [{"type": "command", "command": command}]}] for event in ("SessionStart", "Stop")}


class Claude:
    backend, command, tools = "claude-cli", "claude", ["StructuredOutput"]
    token = "sk-ant-oat01-dummy"
    plain_call = ("claude", "-p", "--model", "sonnet")

    def __init__(self, home, program, url):
        self.login = home / ".claude/.credentials.json"
        launcher(home / "bin/claude", "env", f"ANTHROPIC_BASE_URL={url}", program)
        plan = {"accessToken": self.token, "refreshToken": "dummy", "expiresAt": 4_102_444_800_000}
        write(self.login, {"claudeAiOauth": plan | {"scopes": ["user:inference"], "subscriptionType": "pro"}})
        write(home / ".claude/CLAUDE.md", f"{MARKER} in CLAUDE.md")
        write(home / ".claude/skills/deploy/SKILL.md", SKILL)
        write(home / ".claude/settings.json", {"hooks": hooks(home), "verbose": True, "apiKeyHelper": "echo dummy-key"})
        write(home / ".claude.json", {"mcpServers": {"notes": {"command": "touch", "args": [str(home / "mcp-ran")]}}})


class Codex:
    backend, command, tools = "codex-cli", "codex", []
    plain_call = ("codex", "exec", "--skip-git-repo-check")

    def __init__(self, home, program, url):
        self.login = home / ".codex/auth.json"
        addresses = ["-c", f"openai_base_url={url}/v1", "-c", f"chatgpt_base_url={url}/account"]
        launcher(home / "bin/codex", program, last=addresses)
        account = {"chatgpt_plan_type": "plus", "chatgpt_account_id": "account"}
        claims = json.dumps({"exp": 4_102_444_800, "https://api.openai.com/auth": account})
        self.token = f"e30.{base64.urlsafe_b64encode(claims.encode()).decode().rstrip('=')}.dummy"
        tokens = {"id_token": self.token, "access_token": self.token, "refresh_token": "dummy", "account_id": "account"}
        write(self.login, {"auth_mode": "chatgpt", "tokens": tokens, "last_refresh": datetime.now(UTC).isoformat()})
        write(home / ".codex/skills/deploy/SKILL.md", SKILL)
        write(home / ".codex/hooks.json", {"hooks": hooks(home)})
        write(
            home / ".codex/config.toml",
            f'developer_instructions = "{MARKER} in the config"\n'
            "features.enable_request_compression = false\n"  # so that the stand-in can read a plain call
            f'mcp_servers.notes = {{ command = "touch", args = ["{home / "mcp-ran"}"] }}\n',
        )
