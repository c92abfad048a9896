"""Claude.ai's data export."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from repaso.conversations.intake import Intake, Place, shown, unique
from repaso.conversations.message import Speaker, message_id
from repaso.conversations.readers.exports import branches, holds, read_export, settle
from repaso.conversations.readers.records import noting, shaped

SPEAKERS: dict[str, Speaker] = {"human": "human", "assistant": "assistant"}


class Message(Struct):
    uuid: str
    sender: str
    created_at: str | None = None
    parent_message_uuid: str | None = None
    text: str | None = None
    content: Any = None

    def words(self) -> str:
        """`text` repeats the blocks, with thoughts and notices among them. Attachments are not typed."""
        blocks = [block for block in self.content if isinstance(block, dict)] if isinstance(self.content, list) else []
        texts = [text for block in blocks if block.get("type") == "text" and isinstance(text := block.get("text"), str)]
        fallback = "" if blocks and self.sender != "human" else self.text or ""
        return "\n\n".join(filter(None, texts)) or fallback


class Conversation(Struct):
    uuid: str
    chat_messages: list[Any]
    created_at: str | None = None
    current_leaf_message_uuid: str | None = None


def recognises(path: Path, record: dict[str, Any]) -> bool:
    return holds(record, "chat_messages")


def read(path: Path, bookmark: bytes, intake: Intake) -> Iterator[bytes]:
    return read_export(path, intake, _take)


def _take(value: object, intake: Intake) -> None:
    talk, messages = shaped(value, Conversation), {}
    for number, given in enumerate(talk.chat_messages, 1):
        with noting(intake, f"message {number} of {shown(talk.uuid)}"):
            message = shaped(given, Message)
            messages[message.uuid] = message
    parents = {id: message.parent_message_uuid for id, message in messages.items()}
    _, left = branches(parents, talk.current_leaf_message_uuid or next(reversed(messages), None))
    for id in left:
        del messages[id]
    place, said = Place(talk.uuid, None, talk.created_at or ""), []
    for id, message in messages.items():
        place.time = message.created_at or place.time
        with noting(intake, f"message {shown(id)}"):
            if speaker := SPEAKERS.get(message.sender):
                said.append(intake.say(place, unique(id, talk.uuid), speaker, message.words(), id))
            else:
                intake.pass_over(message.sender)
    settle(intake, place, said, [message_id(intake.agent, unique(id, talk.uuid)) for id in left])
