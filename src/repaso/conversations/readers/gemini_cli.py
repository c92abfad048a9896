"""Gemini CLI: one file a session. Now a log of changes to its messages; formerly one object, rewritten whole."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any

from msgspec import Struct, field, json

from repaso.conversations.intake import BadLine, Intake, Place, unique
from repaso.conversations.readers.file_reads import tool_reads
from repaso.conversations.readers.json_files import document
from repaso.conversations.readers.logs import Log
from repaso.conversations.readers.records import between, noting, shaped, without_elements
from repaso.conversations.text import clean_path
from repaso.places import read_text

INJECTED = (
    "<session_context>",
    "This is the Gemini CLI. We are setting up the context",
    "System: ",
    "[System:",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor",
    "I ran the following shell command:",
)
COMMAND = re.compile(r"/[\w:-]+(?:\s+|$)")
SUMMARY, SUMMARY_TAKEN = "<state_snapshot>", "Got it. Thanks for the additional context!"
PLACEHOLDERS = (SUMMARY_TAKEN, "Got it. Thanks for the context!", "[The previous response was interrupted")
COPIED_WITHIN = timedelta(seconds=1)


class Part(Struct, rename="camel"):
    text: str | None = None
    thought: Any = None
    function_response: Any = None


Content = str | Part | list[str | Part] | None


class Call(Struct):
    id: str = ""
    name: str = ""
    args: Any = None
    status: str = ""


class Record(Struct, rename="camel"):
    """A header, a message or a change."""

    session_id: str = ""
    kind: str = ""
    messages: list[Any] | None = None
    id: str = ""
    type: str = ""
    timestamp: str = ""
    content: Content = None
    display_content: Content = None
    tool_calls: list[Call] | None = None
    change: "Record | None" = field(default=None, name="$set")
    patch: Any = field(default=None, name="$patch")
    rewind_to: str = field(default="", name="$rewindTo")


class State(Struct):
    place: Place = field(default_factory=Place)
    is_subagent: bool = False
    said: dict[str, str | None] = {}  # each message's id in the archive: None until it has text, empty if it is no turn
    compressed: str = ""  # the time of a summary, after which the latest turns are saved again under new ids


def recognises(path: Path, record: dict[str, Any]) -> bool:
    is_reply = record.get("type") == "gemini" and "id" in record
    return is_reply or "$set" in record or {"sessionId", "projectHash"} <= record.keys()


def read(path: Path, bookmark: bytes, intake: Intake) -> Iterator[bytes]:
    session = Session(path, intake)
    if path.suffix != ".json":
        yield from session.follow(bookmark)
        return
    session.state = State()
    with noting(intake, 1):
        session.take(shaped(document(path), Record))
    yield b""


class Session(Log[Record, State]):
    decoder = json.Decoder(Record)
    state_type = State

    def matters(self, record: dict[str, Any]) -> bool:
        return record.get("type") not in ("info", "warning", "error")

    def take(self, record: Record) -> None:
        state, place = self.state, self.state.place
        if not place.session:
            place.session, place.project = record.session_id or self.path.stem, _project(self.path, self.intake)
            state.is_subagent = record.kind == "subagent" or self.path.parent.parent.name == "chats"
        # What a new list or a patch removes is only gone from the model's view. The person did not take it back.
        listed = (record.change or record).messages
        for number, message in enumerate(listed or (), 1):
            with noting(self.intake, f"message {number}"):
                self._message(shaped(message, Record))
        if listed is not None or record.patch:
            state.compressed = ""
        elif record.rewind_to in state.said:
            ids = list(state.said)
            self.intake.withdraw(place, [state.said.pop(id) or "" for id in ids[ids.index(record.rewind_to) :]])
        elif record.id:
            self._message(record)

    def _message(self, message: Record) -> None:
        state, place = self.state, self.state.place
        place.time = message.timestamp or place.time
        # A message is saved again whenever it changes. Its first text is the one that was said.
        if not isinstance(state.said.setdefault(message.id, None), str) and (text := _text(message.content)):
            state.said[message.id] = self._say(message, text)
        for call in message.tool_calls or ():
            if call.status == "success" and (paths := tool_reads(call.name, call.args, place.project)):
                self.intake.saw(place, unique(call.id, message.id + place.time), paths)

    def _say(self, message: Record, text: str) -> str:
        state, key = self.state, unique(message.id, self.state.place.session)
        if message.type == "gemini" and text == SUMMARY_TAKEN:
            # This follows every summary, also one that the model wrote without its tags.
            self.intake.withdraw(state.place, [id or "" for id in list(state.said.values())[-2:-1]])
        if text == SUMMARY_TAKEN or (message.type == "user" and SUMMARY in text):
            state.compressed = state.place.time
        if state.is_subagent or self._is_copy():
            return ""
        if message.type == "user":
            return self.intake.say(state.place, key, "human", _typed_words(message, text), message.id)
        if message.type == "gemini" and not text.startswith(PLACEHOLDERS):
            return self.intake.say(state.place, key, "assistant", text, message.id)
        if message.type not in ("gemini", "info", "warning", "error"):
            self.intake.pass_over(message.type)
        return ""

    def _is_copy(self) -> bool:
        with suppress(ValueError, TypeError):
            now, compressed = map(datetime.fromisoformat, (self.state.place.time, self.state.compressed))
            return abs(now - compressed) < COPIED_WITHIN
        return False


def _text(content: Content) -> str:
    parts = [
        Part(part) if isinstance(part, str) else part for part in (content if isinstance(content, list) else [content])
    ]
    if any(part and part.function_response for part in parts):
        return ""
    return "".join(part.text for part in parts if part and part.text and not part.thought)


def _typed_words(message: Record, sent: str) -> str:
    text = _text(message.display_content) or sent
    text = without_elements(
        text.partition("--- Content from referenced files ---")[0], "<hook_context>", "</hook_context>"
    )
    if (text := text.strip()).startswith("User steering update:"):
        return between(text, "<user_input>", "</user_input>")
    if text.startswith(INJECTED) or text == "Please continue.":
        return ""
    return text[command.end() :] if (command := COMMAND.match(text)) else text


def _project(path: Path, intake: Intake) -> str | None:
    """A session does not name its folder. Older ones lie under the folder's hash, which can only be tried."""
    home = next((folder.parent for folder in path.parents[:2] if folder.name == "chats"), None)
    if not home:
        return None
    if named := read_text(home / ".project_root").strip():
        return clean_path(named)
    known = dict.fromkeys(map(str, intake.settings.conversations.exclude_projects), "")
    with suppress(OSError, BadLine):
        registry = shaped(document(home.parent.parent / "projects.json"), dict[str, Any])
        known |= shaped(registry.get("projects"), dict[str, str])
    names = ((folder, (name, sha256(folder.encode(errors="replace")).hexdigest())) for folder, name in known.items())
    return next((clean_path(folder) for folder, both in names if home.name in both), None)
