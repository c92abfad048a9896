"""Saves a sample conversation the way its agent would, so that the demo goes through the real readers."""

import json
import re
import shlex
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from repaso.clock import stamp
from repaso.demo.script import Conversation, Turn

Record = dict[str, Any]

_PACE = timedelta(seconds=70)


@dataclass(frozen=True, slots=True)
class _Session:
    id: uuid.UUID
    folder: Path
    start: datetime
    turns: list[Turn]  # `read` is absolute here, and no `recall` is left

    def id_of(self, kind: str, number: int) -> str:
        return str(uuid.uuid5(self.id, f"{kind}/{number}"))

    def time_of(self, number: int) -> str:
        return stamp(self.start.astimezone(UTC) + number * _PACE)


def write_conversation(home: Path, conversation: Conversation, start: datetime) -> Path:
    """Write the transcript under `home`, and return its path. `start` is aware, in the person's time zone."""
    session = _Session(
        id=uuid.uuid5(uuid.NAMESPACE_URL, f"repaso-demo/{conversation.project}/{conversation.day}/{conversation.at}"),
        folder=home / "work" / conversation.project,
        start=start,
        turns=list(_resolve_reads(home, conversation.turns)),
    )
    if conversation.agent == "claude-code":
        slug = re.sub("[^A-Za-z0-9]", "-", str(session.folder))
        path = home / ".claude/projects" / slug[:200] / f"{session.id}.jsonl"
        records = _claude_code_records(session)
    else:
        path = home / f".codex/sessions/{start:%Y/%m/%d}/rollout-{start:%Y-%m-%dT%H-%M-%S}-{session.id}.jsonl"
        records = _codex_records(session)
    session.folder.mkdir(parents=True, exist_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in records)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def _resolve_reads(home: Path, turns: tuple[Turn, ...]) -> Iterator[Turn]:
    for turn in turns:
        if turn.read:
            yield Turn(read=str(home / turn.read), output=turn.output)
        elif not turn.recall:
            yield turn
        elif note := _note_holding(home / "agent-memory", turn.recall):
            yield Turn(read=str(note), output=note.read_text(encoding="utf-8"))


def _note_holding(memory: Path, text: str) -> Path | None:
    for folder in ("notes", "archive"):
        for path in sorted((memory / folder).rglob("*.md")):
            # An index quotes its notes, and reading it would count for none of them.
            if path.name != "index.md" and text in path.read_text(encoding="utf-8"):
                return path
    return None


def _claude_code_records(session: _Session) -> Iterator[Record]:
    parent = None
    for number, turn in enumerate(session.turns):
        for record in _claude_code_turn(turn, session.id_of("turn", number).replace("-", "")[:24]):
            own = session.id_of(record["type"], number)
            yield {
                "parentUuid": parent,
                "isSidechain": False,
                **record,
                "uuid": own,
                "timestamp": session.time_of(number),
                "userType": "external",
                "entrypoint": "cli",
                "cwd": str(session.folder),
                "sessionId": str(session.id),
                "version": "2.1.358",
                "gitBranch": "main",
            }
            parent = own


def _claude_code_turn(turn: Turn, key: str) -> list[Record]:
    def user(content: str | list[Record], **fields: object) -> Record:
        return {"type": "user", "message": {"role": "user", "content": content}, **fields}

    def assistant(block: Record, stop_reason: str) -> Record:
        message = {"id": f"msg_{key}", "type": "message", "role": "assistant", "content": [block]}
        return {"type": "assistant", "message": {**message, "stop_reason": stop_reason}}

    def tool(name: str, arguments: Record, result: Record) -> list[Record]:
        call = f"toolu_{key}"
        return [
            assistant({"type": "tool_use", "id": call, "name": name, "input": arguments}, "tool_use"),
            user([{"type": "tool_result", "tool_use_id": call, "content": turn.output}], toolUseResult=result),
        ]

    if turn.person:
        return [user(turn.person, origin={"kind": "human"}, promptSource="typed")]
    if turn.assistant:
        return [assistant({"type": "text", "text": turn.assistant}, "end_turn")]
    if turn.context:
        return [user(f"<system-reminder>\n{turn.context}\n</system-reminder>", isMeta=True)]
    if turn.read:
        file = {"filePath": turn.read, "content": turn.output}
        return tool("Read", {"file_path": turn.read}, {"type": "text", "file": file})
    return tool("Bash", {"command": turn.run}, {"stdout": turn.output, "stderr": "", "interrupted": False})


def _codex_records(session: _Session) -> Iterator[Record]:
    meta = {
        "id": str(session.id),
        "timestamp": session.time_of(0),
        "cwd": str(session.folder),
        "originator": "codex-tui",
        "cli_version": "0.177.3",
        "source": "cli",
        "thread_source": "user",
        "history_mode": "paginated",
    }
    rows: list[tuple[int, str, Record]] = [(0, "session_meta", meta)]
    prompts = 0
    for number, turn in enumerate(session.turns):
        # To Codex, a turn is a prompt and all that answers it.
        prompts += bool(turn.person)
        place = {"thread_id": str(session.id), "turn_id": session.id_of("prompt", prompts)}
        key = session.id_of("item", number)
        if message := _codex_message(turn):
            rows.append((number, "response_item", {"type": "message", "id": f"msg_{key}", **message}))
        if item := _codex_item(turn, session.folder):
            rows.append((number, "event_msg", {"type": "item_completed", **place, "item": {**item, "id": key}}))
    for ordinal, (number, kind, payload) in enumerate(rows):
        yield {"timestamp": session.time_of(number), "ordinal": ordinal, "type": kind, "payload": payload}


def _codex_message(turn: Turn) -> Record | None:
    """The turn as the model saw it, where injected context and the person share a role."""
    if turn.assistant:
        return {"role": "assistant", "content": [{"type": "output_text", "text": turn.assistant}]}
    if turn.person or turn.context:
        text = turn.person or f"<environment_context>\n{turn.context}\n</environment_context>"
        return {"role": "user", "content": [{"type": "input_text", "text": text}]}
    return None


def _codex_item(turn: Turn, folder: Path) -> Record | None:
    """The turn as the person saw it."""
    if turn.context:
        return None
    if turn.person:
        return {"type": "UserMessage", "content": [{"type": "text", "text": turn.person, "text_elements": []}]}
    if turn.assistant:
        return {"type": "AgentMessage", "content": [{"type": "Text", "text": turn.assistant}]}
    command = turn.run or shlex.join(["cat", turn.read])
    parsed = {"type": "read", "name": Path(turn.read).name, "path": turn.read} if turn.read else {"type": "unknown"}
    return {
        "type": "CommandExecution",
        "command": ["/bin/bash", "-lc", command],
        "cwd": folder.as_uri(),
        "parsed_cmd": [{**parsed, "cmd": command}],
        "status": "completed",
        "aggregated_output": turn.output,
        "exit_code": 0,
    }
