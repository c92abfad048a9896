"""The fields of Codex's records that matter here, in all three generations of its files."""

from typing import Annotated, Any

from msgspec import Meta, Raw, Struct

Ordinal = Annotated[int, Meta(ge=0, lt=2**62)]  # fits in SQLite

ENVELOPES = frozenset({"session_meta", "turn_context", "event_msg", "response_item"})
HOUSEKEEPING = frozenset(
    {
        "compacted",
        "dynamic_tools_updated",
        "inter_agent_communication",
        "inter_agent_communication_metadata",
        "realtime_item",
        "token_usage_record",
        "world_state",
    }
)


class Part(Struct, gc=False):
    text: str | None = None


class ParsedCommand(Struct, gc=False):
    type: str = ""
    path: str | None = None


class HistoryBase(Struct):
    thread_id: str = ""
    end_ordinal_exclusive: Ordinal = 0


class Item(Struct, gc=False):
    """A payload, an item within one, or, before there were envelopes, a whole record."""

    type: str = ""
    id: str | None = None
    timestamp: str | None = None
    cwd: str | None = None
    turn_id: str | None = None
    # An envelope
    ordinal: Ordinal | None = None
    payload: "Item | None" = None
    item: "Item | None" = None
    # A session
    source: Any = None
    originator: str | None = None
    thread_source: str | None = None
    forked_from_id: str | None = None
    parent_thread_id: str | None = None
    history_base: HistoryBase | None = None
    num_turns: int = 0
    # A message
    role: str | None = None
    message: str | None = None
    text: str | None = None
    content: str | list[Part] | None = None
    # A call and its result
    call_id: str | None = None
    name: str | None = None
    arguments: Any = None
    action: Any = None
    input: Raw = Raw(b'""')
    output: Raw = Raw(b'""')
    command: str | list[str] | None = None
    parsed_cmd: list[ParsedCommand] | None = None
    exit_code: int | None = None
    status: str | None = None

    def texts(self) -> list[str]:
        content = self.content or self.message or self.text or []
        return [content] if isinstance(content, str) else [part.text for part in content if part.text]
