"""Builds records as Claude Code and Codex write them. `n` is a record's second within the minute."""

import json

CLAUDE = ".claude/projects/-w-bakery/one.jsonl"
CODEX = ".codex/sessions/2026/03/02/rollout-one.jsonl"


def uuid(n):
    return f"00000000-0000-4000-8000-{n:012}"


def at(n):
    return f"2026-03-02T10:{n // 60:02}:{n % 60:02}.000Z"


def claude(n, kind, content=None, parent=None, **more):
    record = {"type": kind, "uuid": uuid(n), "parentUuid": uuid(n - 1 if parent is None else parent)}
    body = {} if content is None else {"message": {"role": kind, "content": content}}
    return {**record, "sessionId": "one", "cwd": "/w/bakery", "timestamp": at(n), **body, **more}


def user(n, content, **more):
    return claude(n, "user", content, **more)


def assistant(n, text, **more):
    return claude(n, "assistant", [{"type": "text", "text": text}], **more)


def call(n, name, given, **more):
    return claude(n, "assistant", [{"type": "tool_use", "id": f"t{n}", "name": name, "input": given}], **more)


def result(n, of, content="", error=False, **more):
    return user(n, [{"type": "tool_result", "tool_use_id": f"t{of}", "content": content, "is_error": error}], **more)


def envelope(n, kind, payload):
    return {"timestamp": at(n), "ordinal": n, "type": kind, "payload": payload}


def meta(n=0, id="one", **more):
    return envelope(n, "session_meta", {"id": id, "cwd": "/w/bakery", "source": "cli", **more})


def event(n, kind, **more):
    return envelope(n, "event_msg", {"type": kind, **more})


def sent(role, *texts):
    return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text} for text in texts]}


def turn(n, prompt, reply, id=None, paginated=False):
    """Five records, in which each message is saved twice."""

    def spoken(n, legacy, item, text):
        if paginated:
            return event(n, "item_completed", item={"type": item, "id": f"i{n}", "content": [{"text": text}]})
        return event(n, legacy, message=text)

    return [
        event(n, "task_started", turn_id=id),
        envelope(n + 1, "response_item", sent("user", prompt)),
        spoken(n + 2, "user_message", "UserMessage", prompt),
        spoken(n + 3, "agent_message", "AgentMessage", reply),
        envelope(n + 4, "response_item", sent("assistant", reply)),
    ]


def shell(n, command, output="Process exited with code 0\nOutput:\n", **more):
    asked = {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": command, **more})}
    return [
        envelope(n, "response_item", {**asked, "call_id": f"c{n}"}),
        envelope(n + 1, "response_item", {"type": "function_call_output", "call_id": f"c{n}", "output": output}),
    ]


def plain(content, **more):
    return {"conversation": "monday", "role": "user", "timestamp": at(0), "content": content, **more}
