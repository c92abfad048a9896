"""Antigravity: the readable log that it keeps of each conversation, one step a line."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct, field, json

from repaso.conversations.intake import BadLine, Intake, Place
from repaso.conversations.message import digest
from repaso.conversations.readers.file_reads import tool_reads
from repaso.conversations.readers.json_files import as_text, lines, values
from repaso.conversations.readers.json_text import parse
from repaso.conversations.readers.logs import Log
from repaso.conversations.readers.records import BadFile, between, key_by_words, shaped, without_elements
from repaso.conversations.text import clean_path

CHILD = re.compile(r'"conversationId":\s*"([\w-]+)"')


class Call(Struct):
    name: str = ""
    args: dict[str, Any] | None = None

    def given(self) -> dict[str, Any]:
        """In the shortened log, each argument is JSON once more."""
        return {name: _decoded(value) for name, value in (self.args or {}).items()}


class Step(Struct):
    source: str = ""
    type: str = ""
    status: str = ""
    created_at: str = ""
    content: str | None = None
    tool_calls: list[Call] | None = None


class Recalled(Struct, rename="camel"):
    """A line of the terminal's history of prompts."""

    display: str = ""
    workspace: str = ""
    conversation_id: str = ""


class State(Struct):
    place: Place = field(default_factory=Place)
    is_subagent: bool = False
    repeats: dict[str, int] = {}
    reading: list[list[str]] = []  # the files of each call that awaits its result


def recognises(path: Path, record: dict[str, Any]) -> bool:
    return {"step_index", "source", "type"} <= record.keys()


def read(path: Path, bookmark: bytes, intake: Intake) -> Iterator[bytes]:
    return Conversation(path, intake).follow(bookmark)


class Conversation(Log[Step, State]):
    decoder = json.Decoder(Step)
    state_type = State

    def matters(self, record: dict[str, Any]) -> bool:
        return record.get("type") in ("USER_INPUT", "PLANNER_RESPONSE")

    def take(self, step: Step) -> None:
        state, place = self.state, self.state.place
        if not place.session:
            self._begin(_typed_words(step))
        if step.created_at and step.created_at != place.time:
            place.time, state.repeats = step.created_at, {}
        if step.type == "USER_INPUT":
            self._say(step, _typed_words(step) if step.source in ("USER_EXPLICIT", "user") else "")
        elif step.type == "PLANNER_RESPONSE":
            self._say(step, step.content or "")
            calls = [] if self.intake.excludes(place) else step.tool_calls or []
            state.reading = [tool_reads(call.name, call.given(), place.project) for call in calls]
        elif state.reading and (step.source != "SYSTEM" or step.type == "ERROR_MESSAGE"):
            paths = state.reading.pop(0)
            if paths and step.status not in ("ERROR", "CANCELED") and step.type != "ERROR_MESSAGE":
                self.intake.saw(place, place.time, paths)

    def _begin(self, prompt: str) -> None:
        place, logs = self.state.place, self.path.parent
        if logs.parent.name != ".system_generated":
            place.session = digest(self.path)
            return
        place.session, brain = logs.parents[1].name, logs.parents[1].parent
        self.state.is_subagent = not _delegated(brain, self.intake.batch).isdisjoint({place.session, digest(prompt)})
        by_id, by_prompt = _workspaces(brain.parent / "history.jsonl", self.intake.batch)
        # A conversation's first prompt is recalled without an id, and may have been typed in several folders.
        folders = by_id.get(place.session) or by_prompt.get(digest(prompt), set())
        excluded = [folder for folder in folders if self.intake.excludes(Place(place.session, folder))]
        place.project = min(excluded or folders) if excluded or len(folders) == 1 else None

    def _say(self, step: Step, text: str) -> None:
        state = self.state
        if text and not state.is_subagent:
            # A fork copies steps with their times, and a rewind uses their numbers again.
            key = key_by_words(state.repeats, text, state.place.time, step.type)
            self.intake.say(state.place, key, "human" if step.type == "USER_INPUT" else "assistant", text)


def _typed_words(step: Step) -> str:
    text = step.content or ""
    for tag in ("ADDITIONAL_METADATA", "USER_SETTINGS_CHANGE"):
        text = without_elements(text, f"<{tag}>", f"</{tag}>")
    if "<USER_REQUEST>" in text:
        return between(text, "<USER_REQUEST>", "</USER_REQUEST>").strip()
    return "" if text.lstrip().startswith("<") else text.strip()


@lru_cache(maxsize=1)
def _delegated(brain: Path, this_ingest: object) -> set[str]:
    """The ids of subagents, and digests of their prompts. A subagent's own log shows its prompt as the person's.

    The prompts are needed because a parent is told the id only after its subagent has begun.
    `this_ingest` only keeps the answer from being used again by the next one.
    """
    found = {note.stem for note in brain.glob("*/.system_generated/subagents/*.json")}
    for log in brain.glob("*/.system_generated/logs/transcript*.jsonl"):
        with suppress(OSError, BadFile), as_text(log) as file:
            for _, line in lines(file):
                if isinstance(line, str) and "subagent" in line:
                    with suppress(BadLine):
                        found.update(_children(shaped(parse(line), Step)))
    return found


def _children(step: Step) -> Iterator[str]:
    if step.content and "Created the following subagents" in step.content and step.type != "USER_INPUT":
        yield from CHILD.findall(step.content)
    for call in step.tool_calls or ():
        if call.name == "invoke_subagent":
            children = shaped(call.given().get("Subagents"), list[dict[str, Any]])
            yield from (digest(str(child.get("Prompt")).strip()) for child in children)


@lru_cache(maxsize=1)
def _workspaces(history: Path, this_ingest: object) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    by_id: dict[str, set[str]] = {}
    by_prompt: dict[str, set[str]] = {}
    with suppress(OSError, BadFile):
        for _, value in values(history):
            with suppress(BadLine):
                if (line := shaped(value, Recalled)).workspace:
                    known = by_id if line.conversation_id else by_prompt
                    key = line.conversation_id or digest(line.display.strip())
                    known.setdefault(key, set()).add(clean_path(line.workspace))
    return by_id, by_prompt


def _decoded(value: object) -> object:
    with suppress(BadLine):
        return parse(value) if isinstance(value, str) and value.startswith(('"', "[")) else value
    return value
