"""A loopback imitation of the Messages API that gives scripted answers.

with AnthropicServer() as server:
    server.script(says({"entries": []}), fails(529))     # in order of arrival
    server.otherwise = lambda body: says({"items": []})  # once the script has run out
    ...                                                  # base_url = server.url
    assert server.requests[0]["model"] == "claude-haiku-5-5"
"""

import json
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field, replace

from loopback import Loopback, QuietHandler

ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass(frozen=True)
class Response:
    chunks: list[str]
    status: int = 200
    headers: dict[str, str] = field(default_factory=lambda: {"content-type": "text/event-stream"})
    hangs: bool = False  # after its chunks, until the server stops


def says(reply, stop_reason="end_turn", input_tokens=100, output_tokens=20):
    """A whole stream: a thinking block, then `reply` in two pieces, as JSON unless it is text already."""
    text = reply if isinstance(reply, str) else json.dumps(reply)
    usage = {"input_tokens": input_tokens, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage}
    half = len(text) // 2
    return Response(
        [
            _event("message_start", message=message),
            _event("content_block_start", index=0, content_block={"type": "thinking", "thinking": "", "signature": ""}),
            _event("content_block_delta", index=0, delta={"type": "thinking_delta", "thinking": "Let me see."}),
            _event("content_block_stop", index=0),
            _event("content_block_start", index=1, content_block={"type": "text", "text": ""}),
            _event("content_block_delta", index=1, delta={"type": "text_delta", "text": text[:half]}),
            _event("content_block_delta", index=1, delta={"type": "text_delta", "text": text[half:]}),
            _event("content_block_stop", index=1),
            _event("message_delta", delta={"stop_reason": stop_reason}, usage={"output_tokens": output_tokens}),
            _event("message_stop"),
        ]
    )


def fails(status, message="Something went wrong.", headers=None):
    body = {"type": "error", "error": {"type": ERROR_TYPES.get(status, "api_error"), "message": message}}
    return Response([json.dumps(body)], status, {"content-type": "application/json", **(headers or {})})


def ends_early(reply):
    """All of the text, but never a reason for stopping."""
    return Response(says(reply).chunks[:-2])


def breaks_off(reply, message="Overloaded"):
    return Response([*ends_early(reply).chunks, _event("error", error={"type": ERROR_TYPES[529], "message": message})])


def hangs():
    return replace(ends_early(""), hangs=True)


def _event(kind, **body):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **body})}\n\n"


class AnthropicServer(Loopback):
    def __init__(self):
        super().__init__(_Handler)
        self.requests = []  # the JSON bodies
        self.keys = []
        self.otherwise = lambda body: fails(500, "The test scripted no answer for this request.")
        self._script = deque()

    def script(self, *responses):
        self._script.extend(responses)

    def respond(self, body, key):
        self.requests.append(body)
        self.keys.append(key)
        self.asked.set()
        with suppress(IndexError):
            return self._script.popleft()
        return self.otherwise(body)


class _Handler(QuietHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        key = self.headers["x-api-key"] or self.headers.get("authorization", "").removeprefix("Bearer ")
        response = self.server.respond(body, key)
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in response.headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in response.chunks:
                self.wfile.write(chunk.encode())
        if response.hangs:
            self.server.stopping.wait()
