"""Codex: one "rollout" file a thread. The first had bare items; then came envelopes, then paginated items."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct, field, json

from repaso.conversations.intake import Intake, Place, unique, within_limit
from repaso.conversations.message import Speaker, digest
from repaso.conversations.readers.codex_calls import files_asked_for, files_reported, worked
from repaso.conversations.readers.codex_records import ENVELOPES, HOUSEKEEPING, Item
from repaso.conversations.readers.codex_text import author_of, typed_words, without_context, working_folder
from repaso.conversations.readers.logs import Log
from repaso.conversations.text import clean, clean_path

UUID_LENGTH = 36


def recognises(path: Path, record: dict[str, Any]) -> bool:
    if isinstance(record.get("payload"), dict):
        return str(record.get("type")) in ENVELOPES
    return {"id", "timestamp"} <= record.keys() <= {"id", "timestamp", "instructions", "git", "cwd"}


def read(path: Path, bookmark: bytes, intake: Intake) -> Iterator[bytes]:
    return Rollout(path, intake).follow(bookmark)


class State(Struct):
    place: Place = field(default_factory=Place)
    author: Speaker | None = "scripted"
    root: str = ""  # the thread that this one was forked from, or itself
    turn: str = ""
    prompt: str = ""  # the key of the latest prompt
    replies: int = 0  # since that prompt
    said: list[list[str]] = []  # ids of the messages, turn by turn
    # Codex saves a message twice: as sent to the model, and as an event. The event is the clean one.
    has_prompt_events: bool = False
    has_reply_events: bool = False
    unconfirmed: list[tuple[str, str]] = []  # time and text of what is a prompt, unless an event follows
    reading: dict[str, list[str]] = {}  # calls that await their result, and the files they read
    script: str = ""  # the latest call that ran commands from JavaScript


class Rollout(Log[Item, State]):
    decoder = json.Decoder(Item)
    state_type = State

    def matters(self, record: dict[str, Any]) -> bool:
        payload = record.get("payload", record)
        item = payload.get("item", payload) if isinstance(payload, dict) else None
        spoken = ("message", "user_message", "agent_message", "UserMessage", "AgentMessage")
        return record.get("type") == "session_meta" or not isinstance(item, dict) or item.get("type") in spoken

    def take(self, record: Item) -> None:
        place, payload = self.state.place, record.payload
        place.time = record.timestamp or place.time
        if record.type == "session_meta" or (record.id and not record.type):
            self._session(payload or record)
        elif not place.session:
            place.session = self.state.root = self.state.prompt = self.path.name.partition(".")[0][-UUID_LENGTH:]
            self.take(record)
        elif payload is None:
            self._sent(record, record.ordinal)
            self._confirm()  # Bare items have no events to wait for.
        elif record.type == "event_msg":
            self._event(payload, record.ordinal)
        elif record.type == "response_item":
            self._sent(payload, record.ordinal)
        elif record.type == "turn_context":
            place.project = clean_path(payload.cwd) if payload.cwd else place.project
            self._enter(payload.turn_id)
        elif record.type not in HOUSEKEEPING:
            self.intake.pass_over(record.type)

    def _session(self, meta: Item) -> None:
        """Only the first describes this thread. A later one is an update, or a copy of its parent's."""
        state, place, base = self.state, self.state.place, meta.history_base
        if not state.root:
            state.author = author_of(meta)
            parent = None if state.author else meta.parent_thread_id or meta.forked_from_id
            place.session, place.project = parent or meta.id or self.path.name, meta.cwd and clean_path(meta.cwd)
            if base and state.author and (base.thread_id == meta.id or not meta.forked_from_id):
                self.intake.revert(place, base.end_ordinal_exclusive)
        if not state.said and (meta.forked_from_id or not state.root):
            state.root = meta.forked_from_id or place.session
            state.prompt = digest(place.session, place.time) if base else state.root
        if meta.forked_from_id and self.intake.excludes(Place(meta.forked_from_id)):
            state.author = None  # A fork repeats its parent's words as its own.

    def _enter(self, turn: str | None) -> None:
        # Any other kind of id was made up when an old file was migrated, and must not change its messages' keys.
        if turn and len(turn) == UUID_LENGTH and turn != self.state.turn:
            self.state.turn = self.state.prompt = turn
            self.state.replies = 0

    def _event(self, event: Item, ordinal: int | None) -> None:
        state, item = self.state, event.item if event.type == "item_completed" and event.item else event
        if item.type in ("user_message", "UserMessage"):
            state.has_prompt_events, state.unconfirmed = True, []
            self._enter(event.turn_id)
            self._prompt(typed_words(item.texts()), item.id, ordinal)
        elif item.type in ("agent_message", "AgentMessage", "Plan"):
            if not state.has_reply_events:
                # Counting afresh gives the event the key of its twin, if that came first.
                state.has_reply_events, state.replies = True, 0
            self._reply(item, ordinal)
        elif item.type in ("exec_command_end", "CommandExecution"):
            self._command_ended(item)
        elif item.type == "task_started":
            self._enter(event.turn_id)
        elif item.type == "thread_rolled_back" and item.num_turns > 0:
            self.intake.withdraw(state.place, [id for turn in state.said[-item.num_turns :] for id in turn])
            del state.said[-item.num_turns :]

    def _sent(self, item: Item, ordinal: int | None) -> None:
        """An item as the model was sent it, or as it wrote it."""
        state = self.state
        if item.type.endswith("_call"):
            self._call(item)
        elif item.call_id in state.reading:
            self._output(item.call_id, item)
        elif item.role == "assistant" and not state.has_reply_events:
            self._reply(item, ordinal)
        elif item.role == "user" and state.author and not state.has_prompt_events:
            if folder := working_folder(item.texts()):
                state.place.project = clean_path(folder)
            if (text := typed_words(without_context(item.texts()))) and not self.intake.excludes(state.place):
                state.unconfirmed.append((state.place.time, clean(within_limit(text))))

    def _confirm(self) -> None:
        state, now = self.state, self.state.place.time
        while state.unconfirmed:
            state.place.time, text = state.unconfirmed.pop(0)
            self._prompt(text, None, None)
        state.place.time = now

    def _prompt(self, text: str, source_id: str | None, ordinal: int | None) -> None:
        state = self.state
        if state.author:
            # A fork's copy has another time and thread, but the same turn, or failing that the same prompts before it.
            state.prompt, state.replies = digest(state.prompt, clean(within_limit(text))), 0
            state.said.append(
                [self.intake.say(state.place, state.prompt, state.author, text, source_id, None, ordinal)]
            )

    def _reply(self, item: Item, ordinal: int | None) -> None:
        state = self.state
        if state.author:
            self._confirm()
            key, text = f"{state.prompt} {state.replies}", "\n\n".join(item.texts())
            id = self.intake.say(state.place, key, "assistant", text, item.id, None, ordinal)
            state.replies += 1
            if state.said:
                state.said[-1].append(id)

    def _call(self, call: Item) -> None:
        state = self.state
        paths = files_asked_for(call, state.place.project)
        if paths and call.call_id and not self.intake.excludes(state.place):
            state.reading[call.call_id] = paths
            if call.type == "custom_tool_call":
                state.script = call.call_id

    def _command_ended(self, ended: Item) -> None:
        state, call = self.state, ended.call_id or ended.id or ""
        # A script's commands are reported under ids of their own, and would count twice.
        state.reading.pop(state.script, None)
        asked = state.reading.pop(call, None)
        if not ended.exit_code and ended.status not in ("failed", "declined"):
            self._saw(call, asked or files_reported(ended, state.place.project))

    def _output(self, call: str, result: Item) -> None:
        if (success := worked(result)) is not None:
            paths = self.state.reading.pop(call)
            self._saw(call, paths if success else [])

    def _saw(self, call: str, paths: list[str]) -> None:
        if paths:
            self.intake.saw(self.state.place, unique(call, self.state.root), paths)
