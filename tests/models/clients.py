"""Puts fake_client.py on the PATH as `claude` or `codex`, and tells it what to print."""

import json
import marshal
import os
import sys
from pathlib import Path

from models.examples import GOOD

FLAGS = "--safe-mode --setting-sources --tools --strict-mcp-config --disable-slash-commands --no-session-persistence"
FEATURES = [f"{name} stable true" for name in ("apps", "hooks", "image_generation", "memories", "plugins")]
LOGINS = {"claude-cli": '{"loggedIn": true, "authMethod": "claude.ai"}', "codex-cli": "Logged in using ChatGPT"}


def claude(**fields):
    usage = {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 20}
    return json.dumps({"type": "result", "subtype": "success", "usage": usage} | fields)


def codex(*events):
    return "\n".join(json.dumps(event, ensure_ascii=False) for event in events)


def codex_says(text, *before):
    message = {"type": "item.completed", "item": {"type": "agent_message", "text": text}}
    return codex(*before, message, {"type": "turn.completed", "usage": {"input_tokens": 100, "output_tokens": 20}})


class FakeClient:
    def __init__(self, home, backend):
        self.home, self.backend, self.program = home, backend, home / "my bin" / backend.removesuffix("-cli")
        self.program.parent.mkdir()
        self.program.write_text(f"#!{sys.executable} -S\n{Path(__file__).with_name('fake_client.py').read_text()}")
        self.program.chmod(0o755)
        os.environ["PATH"] = str(self.program.parent)
        self._script = {"flags": [*FLAGS.split(), "--json-schema"], "features": FEATURES, "rehearsed": {"tools": []}}
        self.will(login=LOGINS[backend], helper="", status=0)
        self.will_say(GOOD)

    def will(self, **script):
        self._script |= script
        (self.home / "script").write_bytes(marshal.dumps(self._script))

    def will_say(self, reply):
        text = json.dumps(reply, ensure_ascii=False)
        self.will(stdout=claude(structured_output=reply) if self.backend == "claude-cli" else codex_says(text))

    @property
    def calls(self):
        file = self.home / "calls.jsonl"
        return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []
