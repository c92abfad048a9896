"""What an OpenCode session says, whichever of its stores it came from."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from msgspec import Struct, field

from repaso.conversations.intake import BadLine, Intake, Place, shown, unique
from repaso.conversations.message import Speaker
from repaso.conversations.readers.file_reads import tool_reads
from repaso.conversations.readers.json_text import parse
from repaso.conversations.readers.records import key_by_words, noting, shaped, time_at
from repaso.conversations.text import clean_path

MENTIONED = "Called the Read tool with the following input:"
# The templates of /init and /review, which are saved as if typed.
CANNED = (
    "Please analyze this codebase and create an AGENTS.md",
    "Create or update `AGENTS.md` for this repository",
    "You are a code reviewer. Your job is to review code changes",
)


class Rule(Struct):
    permission: str = ""
    action: str = ""


class Revert(Struct):
    message: str = field(default="", name="messageID")


class Session(Struct):
    id: str
    directory: str | None = None
    parent: str | None = field(default=None, name="parentID")
    permission: list[Rule] | None = None
    revert: Revert | None = None


class Times(Struct):
    created: float
    completed: float | None = None


class Message(Struct):
    id: str
    role: str
    time: Times
    summary: Any = None
    parts: list[Any] = []


class Progress(Struct):
    status: str = ""
    input: Any = None


class Part(Struct):
    type: str = ""
    text: str = ""
    synthetic: bool | None = None
    ignored: bool | None = None
    tool: str = ""
    name: str = ""
    id: str = ""
    call: str = field(default="", name="callID")
    state: Progress | None = None


def take(session: Session, given: Iterable[object], intake: Intake, is_live: bool = False) -> None:
    """`given` are the messages in their order, each with its parts. A live session is the agent's own, not a copy."""
    talk, problems = _Talk(session, intake), intake.bad_lines.count
    for number, value in enumerate(given, 1):
        with noting(intake, f"message {number} of session {shown(session.id)}"):
            talk.take(shaped(value, Message))
    if is_live and talk.first and problems == intake.bad_lines.count:
        # An undo is marked on the session at first, and can be redone. The next prompt deletes its messages.
        archived = intake.archived_between(talk.first, talk.last)
        intake.withdraw(talk.first, [id for id in archived if id not in talk.said])
        intake.restore(talk.first, list(talk.said))


class _Talk:
    def __init__(self, session: Session, intake: Intake) -> None:
        self._session, self._intake = session, intake
        # Only `opencode run` forbids the model to ask questions.
        self._prompter: Speaker = "scripted" if Rule("question", "deny") in (session.permission or ()) else "human"
        self._repeats: dict[str, int] = {}
        self._is_undone = False
        self.said: set[str] = set()
        self.first: Place | None = None
        self.last = Place()

    def take(self, message: Message) -> None:
        session = self._session
        folder = clean_path(session.directory) if session.directory else None
        place = Place(session.id, folder, time_at(message.time.created / 1000))
        self.first, self.last = self.first or place, place
        self._is_undone |= session.revert is not None and session.revert.message == message.id
        parts = [shaped(part, Part) for part in message.parts]
        for part in parts:
            if paths := _files_read(part, folder):
                self._intake.saw(place, unique(part.call, place.time), paths)
        text = "\n\n".join(part.text for part in parts if part.type == "text" and not (part.synthetic or part.ignored))
        if session.parent or self._is_undone:
            return
        if message.role == "user" and not text.startswith(CANNED):
            self._say(place, message, self._prompter, text)
        elif message.role == "assistant" and message.time.completed and message.summary is not True:
            self._say(place, message, "assistant", text)

    def _say(self, place: Place, message: Message, speaker: Speaker, text: str) -> None:
        # A fork copies messages under new ids, with their old times.
        key = key_by_words(self._repeats, text, place.time, message.role)
        self.said.add(self._intake.say(place, key, speaker, text, message.id))


def _files_read(part: Part, folder: str | None) -> list[str]:
    if part.synthetic and part.text.startswith(MENTIONED):
        with suppress(BadLine):
            return tool_reads("read", parse(part.text.removeprefix(MENTIONED)), folder)
    is_done = part.type == "tool" and part.state and part.state.status == "completed"
    return tool_reads(part.tool or part.name, part.state.input, folder) if is_done and part.state else []
