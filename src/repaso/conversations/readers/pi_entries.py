"""The entries of a session of pi, and of OpenClaw, which is built on it. They form a tree, each naming its parent."""

from pathlib import Path
from typing import Any

from msgspec import Struct, field, json

from repaso.conversations.intake import BadLine, Intake, Place, unique
from repaso.conversations.message import digest
from repaso.conversations.readers.file_reads import tool_reads
from repaso.conversations.readers.logs import Log
from repaso.conversations.readers.pi_text import is_from_group, typed_words
from repaso.conversations.readers.records import key_by_words
from repaso.conversations.text import clean_path

HOUSEKEEPING = frozenset(
    "branch_summary compaction context_edit custom custom_message label leaf model_change reset session_info"  # noqa: SIM905
    " thinking_level_change usage".split()
)
# OpenClaw's copies of what it has sent, and its own notices.
NOT_MODELS = ("delivery-mirror", "gateway-injected")


class Block(Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    arguments: Any = None


class Sender(Struct, rename="camel"):
    sender_is_owner: bool | None = None


class Provenance(Struct):
    kind: str = ""


class Turn(Struct, rename="camel"):
    role: str = ""
    content: str | list[Block] | None = None
    model: str | None = None
    display: bool | None = None
    tool_call_id: str = ""
    is_error: bool | None = None
    provenance: Provenance | None = None
    sender: Sender | None = field(default=None, name="__openclaw")

    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n\n".join(block.text for block in self.content if block.type == "text")
        return self.content or ""


class Entry(Struct, rename="camel"):
    type: str = ""
    id: str | None = None
    parent_id: str | None = None
    target_id: str | None = None
    timestamp: str | None = None
    cwd: str | None = None
    parent_session: str | None = None
    message: Turn | None = None


class Exchange(Struct, array_like=True):
    """A prompt of the person's, with the replies to it."""

    before: int
    said: list[str]


class State(Struct):
    place: Place = field(default_factory=Place)
    unattended: bool = False  # a scheduled run, a subagent or the like: nobody types here
    shared: bool = False  # other people can write here
    answering: bool = False  # whether the latest prompt was the person's
    exchanges: list[Exchange] = field(default_factory=lambda: [Exchange(0, [])])
    current: int = 0
    exchange_of: dict[str, int] = {}  # by entry
    repeats: dict[str, int] = {}
    reading: dict[str, list[str]] = {}  # calls that await their result, and the files they read


def is_entry(record: dict[str, Any]) -> bool:
    if record.get("type") == "session":
        return {"id", "timestamp"} <= record.keys() and "role" not in record
    return record.get("type") == "message" and isinstance(record.get("message"), dict) and "timestamp" in record


class Session(Log[Entry, State]):
    decoder = json.Decoder(Entry)
    state_type = State

    def __init__(self, path: Path, intake: Intake) -> None:
        super().__init__(path, intake)
        self.state = State()

    def matters(self, record: dict[str, Any]) -> bool:
        return record.get("type") in ("message", "session")

    def begin(self, session: str) -> None:
        self.state.place.session = session

    def take(self, entry: Entry) -> None:
        state, place = self.state, self.state.place
        if not place.session:
            self.begin((entry.type == "session" and entry.id) or _id_in(self.path.name))
        if entry.timestamp and entry.timestamp != place.time:
            place.time, state.repeats = entry.timestamp, {}
        # An unknown parent means a gap in the file, and must not cost the session.
        exchange = state.exchange_of.get(entry.target_id or entry.parent_id or "", state.current)
        if entry.type == "session":
            place.project = clean_path(entry.cwd) if entry.cwd else None
            # A fork repeats its parent's words as its own.
            if entry.parent_session and self.intake.excludes(Place(_id_in(entry.parent_session))):
                state.unattended = True
        elif entry.type == "message":
            exchange = self._message(entry, exchange)
        elif entry.type in ("branch_summary", "reset"):
            exchange = state.current  # The person goes on from elsewhere, and takes nothing back.
        elif entry.type not in HOUSEKEEPING:
            self.intake.pass_over(entry.type)
        if entry.id:
            state.exchange_of[entry.id] = exchange

    def _message(self, entry: Entry, exchange: int) -> int:
        state = self.state
        if not (turn := entry.message):
            raise BadLine("has no message")
        if turn.role == "user":
            state.answering = False
            return self._prompt(entry, turn, exchange)
        if turn.role == "assistant" and turn.model not in NOT_MODELS:
            self._reply(entry, turn)
        elif (paths := state.reading.pop(turn.tool_call_id, None)) and not turn.is_error:
            self.intake.saw(state.place, unique(turn.tool_call_id, state.place.time), paths)
        return exchange

    def _prompt(self, entry: Entry, turn: Turn, before: int) -> int:
        state, text = self.state, turn.text()
        state.shared |= is_from_group(text)
        is_owner = turn.sender.sender_is_owner if turn.sender else None
        is_relayed = turn.provenance is not None and turn.provenance.kind != "external_user"
        if state.unattended or is_relayed or turn.display is False or is_owner is False:
            return before
        if (state.shared and not is_owner) or (words := typed_words(text, state.shared)) is None:
            return before
        id = self.intake.say(state.place, self._key(turn, words), "human", words, entry.id)
        self._go_back_to(before)
        state.exchanges.append(Exchange(before, [id]))
        state.current, state.answering = len(state.exchanges) - 1, True
        return state.current

    def _reply(self, entry: Entry, turn: Turn) -> None:
        state, text = self.state, turn.text().strip()
        said = state.exchanges[state.current].said
        if state.answering and text == "HEARTBEAT_OK":
            # The heartbeat's prompt can be set to anything, and then only this answer gives it away.
            self.intake.withdraw(state.place, said)
            state.answering = False
            said.clear()
        elif state.answering and text and text != "NO_REPLY":
            said.append(self.intake.say(state.place, self._key(turn, text), "assistant", text, entry.id))
        for block in turn.content if isinstance(turn.content, list) else ():
            paths = tool_reads(block.name, block.arguments, state.place.project)
            if paths and not self.intake.excludes(state.place):
                state.reading[block.id] = paths

    def _go_back_to(self, target: int) -> None:
        """Withdraws the branch that is left, and restores the one that is entered."""
        exchanges, left = self.state.exchanges, self.state.current
        while left != target:
            if left > target:
                self.intake.withdraw(self.state.place, exchanges[left].said)
                left = exchanges[left].before
            else:
                self.intake.restore(self.state.place, exchanges[target].said)
                target = exchanges[target].before

    def _key(self, turn: Turn, text: str) -> str:
        """Not the entry's id: those are short, and an old file is given them only when it is next opened."""
        return key_by_words(self.state.repeats, text, self.state.place.time, turn.role)


def _id_in(path: str) -> str:
    """Files are called `<id>.jsonl` or `<time>_<id>.jsonl`."""
    return path.rpartition("/")[2].partition(".jsonl")[0].rpartition("_")[2] or digest(path)
