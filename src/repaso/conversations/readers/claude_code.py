"""Claude Code: one JSON Lines file a session, and one for each subagent."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct, field, json

from repaso.conversations.intake import BadLine, Intake, Place, unique
from repaso.conversations.message import Speaker
from repaso.conversations.readers.claude_code_records import (
    CONVERSATION,
    HOUSEKEEPING,
    Attachment,
    Block,
    Record,
    ToolInput,
    texts,
)
from repaso.conversations.readers.claude_code_text import COMMAND, Answers, refusal_comment, typed_answer, typed_words
from repaso.conversations.readers.file_reads import absolute, shell_reads
from repaso.conversations.readers.logs import Log
from repaso.conversations.text import clean_path

INTERACTIVE = ("", "cli", "claude-vscode", "claude-desktop")


def recognises(path: Path, record: dict[str, Any]) -> bool:
    own_fields = not record.keys().isdisjoint({"sessionId", "uuid", "leafUuid", "messageId"})
    return own_fields and str(record.get("type")) in CONVERSATION | HOUSEKEEPING


def read(path: Path, bookmark: bytes, intake: Intake) -> Iterator[bytes]:
    return Session(path, intake).follow(bookmark)


class State(Struct):
    place: Place = field(default_factory=Place)
    entrypoint: str = ""
    linked: bool = False  # whether records name their parents
    said: list[str] = []  # ids of the messages on the present branch
    prompts: dict[str, int] = {}  # each prompt's parent, and the prompt's place in `said`
    reading: dict[str, list[str]] = {}  # calls that await their result, and the files they read
    tools: dict[str, str] = {}  # calls whose result needs care, and their tool


class Session(Log[Record, State]):
    decoder = json.Decoder(Record)
    state_type = State

    def matters(self, record: dict[str, Any]) -> bool:
        attachment = record.get("attachment")
        queued = isinstance(attachment, dict) and attachment.get("type") == "queued_command"
        return queued or record.get("type") in ("user", "assistant")

    def take(self, record: Record) -> None:
        if record.type not in CONVERSATION:
            if record.type not in HOUSEKEEPING:
                self.intake.pass_over(record.type)
            return
        self._move_to(record)
        if record.attachment:
            self._attachment(record, record.attachment)
        elif not record.message:
            raise BadLine("has no message")
        elif record.type == "assistant":
            self._reply(record, record.message.content, record.message.model)
        else:
            self._user(record, record.message.content)

    def _move_to(self, record: Record) -> None:
        state, place = self.state, self.state.place
        session = record.forked_from.session_id if record.forked_from else record.session_id
        place.session = session or place.session or self.path.stem
        place.project = clean_path(record.cwd) if record.cwd else place.project
        place.time = record.timestamp or place.time
        state.entrypoint = record.entrypoint or state.entrypoint
        state.linked |= record.parent_uuid is not None

    def _reply(self, record: Record, content: str | list[Block], model: str | None) -> None:
        # A message for each record of a reply: joining them would change one that an earlier pass has archived.
        if model != "<synthetic>" and not record.is_api_error_message:
            self._say(record, "assistant", texts(content))
        for block in () if isinstance(content, str) else content:
            if block.type == "tool_use":
                self._call(block)

    def _call(self, call: Block) -> None:
        if call.name in ("Read", "Bash"):
            given, folder = json.decode(call.input, type=ToolInput), self.state.place.project
            paths = absolute(given.file_path, folder) or shell_reads(given.command, folder)
            if paths and not self.intake.excludes(self.state.place):
                self.state.reading[call.id] = paths
        elif call.name == "AskUserQuestion" or call.name.startswith("mcp__"):
            self.state.tools[call.id] = call.name

    def _user(self, record: Record, content: str | list[Block]) -> None:
        results = [] if isinstance(content, str) else [block for block in content if block.type == "tool_result"]
        for result in results:
            self._result(record, result)
        if not (blocks := texts(content)) or record.is_injected or self._is_subagent(record):
            return
        words = [typed_words(block) for block in blocks]
        # Commands are left out here because some versions hang them all on one parent.
        if any(words) and not results and not any(block.startswith(COMMAND) for block in blocks):
            self._branch(record.parent_uuid)
        self._say(record, self._author(record), words)

    def _branch(self, parent: str | None) -> None:
        """A second prompt under one parent means that the person rewound, and left all that came in between."""
        state = self.state
        # A broken chain also has no parent, and must not cost a whole session.
        if parent or (state.linked and len(state.prompts) == 1):
            start = state.prompts.get(parent or "", len(state.said))
            if abandoned := state.said[start:]:
                self.intake.withdraw(state.place, abandoned)
                del state.said[start:]
                state.prompts = {other: at for other, at in state.prompts.items() if at < start}
        state.prompts.setdefault(parent or "", len(state.said))

    def _result(self, record: Record, result: Block) -> None:
        tool = self.state.tools.pop(result.tool_use_id, "")
        paths = self.state.reading.pop(result.tool_use_id, None)
        if result.is_error:
            # An outside server words its own errors, and could word one as the person's refusal.
            if not tool.startswith("mcp__"):
                text = "\n".join(texts(json.decode(result.content, type=str | list[Block] | None) or ""))
                self._say(record, self._author(record), [refusal_comment(text)], part=result.tool_use_id)
        elif paths:
            self.intake.saw(self.state.place, unique(result.tool_use_id, self.state.place.time), paths)
        elif tool == "AskUserQuestion":
            self._answers(record, json.decode(record.tool_use_result, type=Answers))

    def _answers(self, record: Record, given: Answers) -> None:
        for number, question in enumerate(given.questions):
            if answer := typed_answer(question, given.answers.get(question.question, "")):
                self._say(record, "assistant", [question.question], part=f"question {number}")
                self._say(record, self._author(record), [answer], part=f"answer {number}")

    def _attachment(self, record: Record, attachment: Attachment) -> None:
        place = self.state.place
        if attachment.type in ("file", "nested_memory"):
            self.intake.saw(place, self._key(record), absolute(attachment.filename or attachment.path, place.project))
        elif attachment.type == "relevant_memories":
            # Claude Code picks these notes for a prompt and shows them to the model, with no call to Read.
            paths = [path for note in attachment.memories or () for path in absolute(note.path, place.project)]
            self.intake.saw(place, self._key(record), paths)
        elif attachment.type == "queued_command" and attachment.command_mode == "prompt":
            record.origin, record.is_meta = attachment.origin or record.origin, attachment.is_meta or record.is_meta
            # The prompt may also be saved as a record of its own, under this id.
            record.uuid = attachment.source_uuid or record.uuid
            if not record.is_injected:
                self._say(record, self._author(record), [typed_words(block) for block in texts(attachment.prompt)])

    def _author(self, record: Record) -> Speaker:
        entrypoint, source = self.state.entrypoint, record.prompt_source
        typed = source in ("typed", "queued") if source else entrypoint in INTERACTIVE
        return "human" if typed and not entrypoint.startswith("sdk") else "scripted"

    def _is_subagent(self, record: Record) -> bool:
        return record.is_sidechain or self.path.name.startswith("agent-")

    def _key(self, record: Record) -> str:
        """The same in a forked or resumed copy of the record."""
        original = record.forked_from.message_uuid if record.forked_from else record.uuid
        return unique(original or f"{self.state.place.session} {len(self.state.said)}", self.state.place.time)

    def _say(self, record: Record, speaker: Speaker, blocks: list[str], part: str = "") -> None:
        if any(blocks) and not self._is_subagent(record):
            text = "\n\n".join(filter(None, blocks))
            self.state.said.append(
                self.intake.say(self.state.place, self._key(record) + part, speaker, text, record.uuid)
            )
