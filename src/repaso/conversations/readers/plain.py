"""The plain format, for any agent without a reader of its own: one JSON object a message."""

import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from repaso.clock import stamp
from repaso.conversations.intake import BadLine, Intake, Place, shown, within_limit
from repaso.conversations.message import Speaker, digest
from repaso.conversations.readers.dates import parse_time
from repaso.conversations.readers.json_files import values
from repaso.conversations.readers.records import key_by_words, read_whole

REQUIRED = ("conversation", "role", "timestamp", "content")
SPEAKERS: dict[str, Speaker] = {"user": "human", "human": "human", "assistant": "assistant", "scripted": "scripted"}
NOT_SPEAKERS = ("system", "developer", "tool", "function")


def recognises(path: Path, record: dict[str, Any]) -> bool:
    # Three are enough, so that the person is told which field is missing.
    return len(_fields(record).keys() & REQUIRED) >= 3


def read(path: Path, bookmark: bytes, intake: Intake) -> Iterator[bytes]:
    """Always from the start, as a person may have mended any line."""
    return read_whole(values(path), partial(_take, intake=intake, repeats={}), intake)


def _take(value: object, intake: Intake, repeats: dict[str, int]) -> None:
    if not isinstance(value, dict):
        raise value if isinstance(value, BadLine) else BadLine("is not a JSON object")
    fields = _fields(value)
    if not (speaker := _speaker(fields)):
        return
    moment, text, id = parse_time(fields["timestamp"]), within_limit(_text(fields["content"])), _label(fields, "id")
    time = stamp(moment if moment.tzinfo else moment.replace(tzinfo=intake.settings.zone))
    # An accent can be saved in two ways, which must not make two conversations.
    session = unicodedata.normalize("NFC", _label(fields, "conversation") or "")
    place = Place(session, _project(fields), time)
    if id:
        key = digest(place.session, id)
        if intake.differs(key, text):
            raise BadLine(f"has the id {shown(id)}, which its conversation has for other words: give it a new one")
    else:
        key = key_by_words(repeats, text, place.session, time if moment.tzinfo else moment, speaker)
    intake.say(place, key, speaker, text, id, _label(fields, "name"))


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    return {name.strip().lower(): value for name, value in record.items() if value is not None}


def _speaker(fields: dict[str, Any]) -> Speaker | None:
    role = str(fields.get("role")).strip().lower()
    if role in NOT_SPEAKERS:
        return None
    if missing := [name for name in REQUIRED if name not in fields]:
        raise BadLine(f'has no "{missing[0]}": add it')
    if role not in SPEAKERS:
        raise BadLine(f'has the role {shown(fields["role"])}: write "user" or "assistant"')
    return SPEAKERS[role]


def _label(fields: dict[str, Any], name: str) -> str | None:
    value = fields.get(name, "")
    if isinstance(value, dict | list):
        raise BadLine(f'has a "{name}" that is neither text nor a number')
    # Spreadsheets and data frames turn 1 into 1.0.
    label = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    return label or None


def _project(fields: dict[str, Any]) -> str | None:
    folder = _label(fields, "project")
    return str(Path.home() / folder[2:]) if folder and folder.startswith("~/") else folder


def _text(content: object) -> str:
    if isinstance(content, dict):
        raise BadLine('has a "content" that is not text: write it as one string')
    if not isinstance(content, list):
        return str(content)
    # The block lists of the chat APIs, in which anything but text is an image or a tool's doing.
    blocks = [part.get("text") if isinstance(part, dict) else part for part in content]
    return "\n\n".join(block for block in blocks if isinstance(block, str))
