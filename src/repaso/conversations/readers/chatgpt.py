"""ChatGPT's data export."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from repaso.conversations.intake import BadLine, Intake, Place, shown, unique
from repaso.conversations.message import message_id
from repaso.conversations.readers.exports import branches, holds, read_export, settle
from repaso.conversations.readers.records import noting, shaped, time_at

# Citations and widgets, between characters of the private use area.
MARKUP = re.compile("\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]")


class Author(Struct):
    role: str = ""


class Content(Struct):
    content_type: str = ""
    parts: list[Any] | None = None


class Message(Struct):
    author: Author
    content: Content
    create_time: float | None = None
    recipient: str | None = None
    status: str | None = None
    metadata: dict[str, Any] | None = None


class Node(Struct):
    parent: str | None = None
    message: Any = None


class Conversation(Struct):
    mapping: dict[str, Node]
    id: str | None = None
    conversation_id: str | None = None
    create_time: float | None = None
    current_node: str | None = None
    is_do_not_remember: bool | None = None


def recognises(path: Path, record: dict[str, Any]) -> bool:
    return holds(record, "mapping")


def read(path: Path, bookmark: bytes, intake: Intake) -> Iterator[bytes]:
    return read_export(path, intake, _take)


def _take(value: object, intake: Intake) -> None:
    talk = shaped(value, Conversation)
    if talk.is_do_not_remember:
        return
    if not (session := talk.conversation_id or talk.id or talk.create_time):
        raise BadLine("has no id")
    place = Place(str(session), None, time_at(talk.create_time) if talk.create_time else "")
    standing, left = branches({id: node.parent for id, node in talk.mapping.items()}, talk.current_node)
    said = []
    for id in standing:
        with noting(intake, f"message {shown(id)}"):
            if (given := talk.mapping[id].message) and (text := _text(message := shaped(given, Message))):
                place.time = time_at(message.create_time) if message.create_time else place.time
                is_typed = message.author.role == "user"
                said.append(
                    intake.say(place, unique(id, place.session), "human" if is_typed else "assistant", text, id)
                )
    settle(intake, place, said, [message_id(intake.agent, unique(id, place.session)) for id in left])


def _text(message: Message) -> str:
    """Empty for custom instructions, thoughts, tools, what ChatGPT writes to its own memory, and unfinished replies."""
    is_hidden = (message.metadata or {}).get("is_visually_hidden_from_conversation") or message.status == "in_progress"
    is_turn = message.author.role in ("user", "assistant") and message.recipient in (None, "all")
    if is_hidden or not is_turn or message.content.content_type not in ("text", "multimodal_text"):
        return ""
    return MARKUP.sub("", "\n\n".join(filter(None, map(_words, message.content.parts or ()))))


def _words(part: object) -> str:
    if isinstance(part, dict) and part.get("content_type") == "audio_transcription":
        part = part.get("text")
    return part if isinstance(part, str) else ""
