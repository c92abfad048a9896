"""A loopback stand-in for Anthropic and OpenAI, as their clients see them, with a model that notes what it is told."""

import json
from contextlib import suppress

from loopback import Loopback, QuietHandler
from world import verdict

RESETS_AT = 4_102_444_800


class Provider(Loopback):
    def __init__(self):
        super().__init__(_Handler)
        self.requests, self.headers = [], []
        self.at_its_limit = self.silent = False

    def events(self, body):
        return openai_events(body) if "input" in body else anthropic_events(body)


def within(value):
    """Every object in a piece of JSON."""
    if isinstance(value, dict):
        yield value
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from within(part)


def reply_to(body, schema):
    """Makes a journal entry and a note of the first message, quoting it as it arrived."""
    texts = [part.get("text") or part.get("content") for part in within(body.get("messages") or body["input"])]
    material = json.loads(next(text for text in texts if isinstance(text, str) and text.startswith('{"')))
    reply = {name: [] if field.get("type") == "array" else None for name, field in schema["properties"].items()}
    if "verdicts" in reply:
        return {"verdicts": [verdict(item) for item in material["items"]]}
    said = next((part for part in within(material) if "id" in part and "text" in part), None)
    if said and "entries" in reply:
        evidence = [{"message": said["id"], "file": "", "quote": said["text"]}]
        entry = {"evidence": evidence, "kind": "fact", "text": said["text"], "cues": "", "salience": 4}
        reply["entries"] = [entry | {"rule": None, "reminder": None}]
    return reply


def anthropic_events(body):
    (tool,) = (tool for tool in body["tools"] if tool["name"] == "StructuredOutput")
    usage = {"input_tokens": 100, "output_tokens": 20}
    message = {"id": "m", "type": "message", "role": "assistant", "model": body["model"], "content": [], "usage": usage}
    call = {"type": "tool_use", "id": "t", "name": tool["name"], "input": {}}
    delta = {"type": "input_json_delta", "partial_json": json.dumps(reply_to(body, tool["input_schema"]))}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": call},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_events(body):
    text = json.dumps(reply_to(body, body["text"]["format"]["schema"]))
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r", "usage": usage}},
    ]


class _Handler(QuietHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        # Codex tries a WebSocket first, and on this status goes on without one.
        self._send(426 if self.headers["upgrade"] else 404, "{}")

    def do_POST(self):
        content, server = self.rfile.read(int(self.headers["content-length"])), self.server
        if not self.path.startswith(("/v1/messages", "/v1/responses")):
            return self._send(404, "{}")
        server.requests.append(body := json.loads(content))
        server.headers.append(self.headers)
        server.asked.set()
        if server.silent:
            return server.stopping.wait()
        if server.at_its_limit:
            limit = {"status": "rejected", "reset": RESETS_AT, "representative-claim": "five_hour"}
            error = {"type": "usage_limit_reached", "resets_at": RESETS_AT}
            headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in limit.items()}
            return self._send(429, json.dumps({"error": error}), headers)
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in server.events(body))
        return self._send(200, stream, {"content-type": "text/event-stream"})

    def _send(self, status, text, headers=None):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in ({"content-length": len(text.encode())} | (headers or {})).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(text.encode())
