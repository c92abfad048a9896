"""The fields of Claude Code's records that matter here. `Raw` ones are large, and decoded only when needed."""

from typing import Any

from msgspec import Raw, Struct, field

CONVERSATION = frozenset({"user", "assistant", "attachment"})
HOUSEKEEPING = frozenset(
    """
    agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route api-request-shape
    atis-latch attribution-snapshot bridge-session cost-state custom-title file-history-snapshot frame-link last-prompt
    mode permission-mode pr-link progress queue-operation relocated result started summary system tag tools-used
    worktree-state
    """.split()  # noqa: SIM905
)


class Block(Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Raw = Raw(b"{}")
    tool_use_id: str = ""
    is_error: bool | None = None
    content: Raw = Raw(b'""')


class ToolInput(Struct):
    file_path: str | None = None
    command: str = ""


class Body(Struct, gc=False):
    content: str | list[Block] = ""
    model: str | None = None


class Origin(Struct):
    kind: str = ""


class Memory(Struct, gc=False):
    path: str | None = None


class Attachment(Struct, rename="camel", gc=False):
    type: str = ""
    prompt: str | list[Block] = ""
    command_mode: str | None = None
    origin: Origin | None = None
    is_meta: bool | None = None
    source_uuid: str | None = field(default=None, name="source_uuid")
    filename: str | None = None
    path: str | None = None
    memories: list[Memory] | None = None


class Fork(Struct, rename="camel"):
    session_id: str = ""
    message_uuid: str = ""


class Record(Struct, rename="camel", gc=False):
    type: str = ""
    uuid: str | None = None
    parent_uuid: str | None = None
    session_id: str | None = None
    timestamp: str | None = None
    cwd: str | None = None
    forked_from: Fork | None = None
    message: Body | None = None
    attachment: Attachment | None = None
    tool_use_result: Raw = Raw(b"{}")
    entrypoint: str | None = None
    prompt_source: str | None = None
    origin: Origin | None = None
    turn_origin: str | None = None
    team_name: str | None = None
    is_sidechain: bool | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    is_visible_in_transcript_only: bool | None = None
    is_api_error_message: bool | None = None
    plan_content: Any = None
    scheduled_task_id: Any = None

    @property
    def is_injected(self) -> bool:
        """Written by the program, a schedule or another agent, though under the role `user`."""
        marked_typed = self.origin is not None or self.prompt_source in ("typed", "queued")
        return bool(
            self.is_meta
            or self.is_compact_summary
            or self.is_visible_in_transcript_only
            or self.plan_content
            or self.scheduled_task_id
            or self.turn_origin == "scheduled"
            or self.prompt_source == "system"
            or (self.origin and self.origin.kind != "human")
            or (self.team_name and not marked_typed)
        )


def texts(content: str | list[Block]) -> list[str]:
    return [content] if isinstance(content, str) else [block.text for block in content if block.type == "text"]
