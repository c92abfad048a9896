"""An ordinary conversation with a real client: a provider that chats, and a terminal to type in."""

import json
import subprocess
import time

from real.provider import Provider

ANSWER = "Very well."
PATIENCE = 120
_USAGE = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}


class Chat(Provider):
    """Makes each of `calls`, a tool's name and its arguments, and then answers in words."""

    def __init__(self):
        super().__init__()
        self.calls = []

    def events(self, body):
        call = self.calls.pop(0) if self.calls and is_a_turn(body) else None
        id = f"call_{len(self.requests)}"
        return _openai(id, call) if "input" in body else _anthropic(id, call, body["model"])

    def last_turn(self):
        return json.dumps([body for body in self.requests if is_a_turn(body)][-1], ensure_ascii=False)


def is_a_turn(body):
    """Clients also ask for titles and the like: Codex with a schema, Claude Code with no tools."""
    return "format" not in body["text"] if "input" in body else bool(body.get("tools"))


def _anthropic(id, call, model):
    message = {"id": id, "type": "message", "role": "assistant", "model": model, "content": [], "usage": _USAGE}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": ANSWER}
    if call:
        block = {"type": "tool_use", "id": id, "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": _USAGE},
        {"type": "message_stop"},
    ]


def _openai(id, call):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": ANSWER}]}
    if call:
        namespace, _, name = call[0].rpartition("__")
        item = {"type": "function_call", "call_id": id, "namespace": namespace, "name": name}
        item["arguments"] = json.dumps(call[1])
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": id, "usage": _USAGE}},
    ]


class Terminal:
    """A program in a tmux server of its own, whose socket lies in the folder that it starts in."""

    def __init__(self, folder, *command):
        self._folder = folder
        self._tmux("new-session", "-d", "-x", "160", "-y", "60", *command)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._tmux("kill-server", check=False)

    def _tmux(self, *words, check=True):
        command = ["tmux", "-S", "./.tmux", "-f", "/dev/null", *words]
        return subprocess.run(command, cwd=self._folder, capture_output=True, text=True, check=check).stdout

    def wait_for(self, text, times=1):
        patience = time.monotonic() + PATIENCE
        while (screen := self._tmux("capture-pane", "-p", "-J")).count(text) < times:
            assert time.monotonic() < patience, screen
            time.sleep(0.1)
        return screen

    def press(self, *keys):
        # Keys that come in a burst are taken for a paste, in which Enter is only a new line.
        for key in keys:
            time.sleep(0.5)
            self._tmux("send-keys", key)

    def say(self, words):
        answers = self.wait_for("").count(ANSWER)
        self._tmux("send-keys", "-l", words)
        self.wait_for(words)
        self.press("Enter")
        self.wait_for(ANSWER, answers + 1)
