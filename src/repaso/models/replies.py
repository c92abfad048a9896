"""Reads a model's reply. Every backend can report success and hand over something unusable."""

import re
from dataclasses import dataclass
from typing import Any, TypeVar, get_args, get_origin

import msgspec

from repaso.limits import LARGEST_PROPOSAL, MOST_ITEMS, PROPOSAL_TOO_LARGE, TOO_MANY_ITEMS, excess_of_json
from repaso.models.material import render

T = TypeVar("T", bound=msgspec.Struct)

_FENCED = re.compile(r"(`{3,}|~{3,})[ \t]*(?:json)?(?P<inside>.*)\1", re.DOTALL | re.IGNORECASE)


class InvalidReply(Exception):
    """Its message never repeats the reply, which may hold anything."""


@dataclass(frozen=True)
class BadEntry:
    field: str
    raw: object
    problem: str


def read_reply(text: str, reply: type[T]) -> tuple[T, list[BadEntry]]:
    """The reply without the list elements that do not fit its type, and those elements."""
    data = _read_object(text)
    fields = {field.encode_name: field.type for field in msgspec.structs.fields(reply)}
    if any(data.get(sign) and sign not in fields for sign in ("error", "is_error")):
        raise InvalidReply("The reply is an error message.")
    if not fields.keys() & data.keys():
        raise InvalidReply(f"The reply has none of the fields asked for: {', '.join(fields)}.")
    bad: list[BadEntry] = []
    for name, annotation in fields.items():
        if (element := _element_type(annotation)) and isinstance(data.get(name), list):
            checked = [BadEntry(name, raw, _problem(raw, element)) for raw in data[name]]
            data[name] = [entry.raw for entry in checked if not entry.problem]
            bad += [entry for entry in checked if entry.problem]
    try:
        return msgspec.convert(data, reply), bad
    except msgspec.ValidationError as error:
        raise InvalidReply(f"The reply does not fit its schema: {error}.") from None


def redact_reply(text: str) -> str:
    """The same JSON, without secrets."""
    return render(_read_object(text))


def _read_object(text: str) -> dict[str, Any]:
    if excess := PROPOSAL_TOO_LARGE if len(text) > LARGEST_PROPOSAL else excess_of_json(text):
        raise InvalidReply(f"The reply {excess}.")
    text = text.removeprefix("\ufeff").strip()
    if fenced := _FENCED.fullmatch(text):
        text = fenced["inside"].strip()
    if not text:
        raise InvalidReply("The reply is empty.")
    if not text.startswith("{"):
        raise InvalidReply("The reply is not a JSON object.")
    try:
        data = msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InvalidReply(f"The reply is broken or cut-off JSON: {error}.") from None
    if any(isinstance(value, list) and len(value) > MOST_ITEMS for value in data.values()):
        raise InvalidReply(f"The reply {TOO_MANY_ITEMS}.")
    return data


def _element_type(annotation: Any) -> Any:
    """`X` for `list[X]`, also inside `Annotated` or a union with None."""
    if get_origin(annotation) is list:
        return get_args(annotation)[0]
    return next(filter(None, map(_element_type, get_args(annotation))), None)


def _problem(raw: object, element: Any) -> str:
    try:
        msgspec.convert(raw, element)
    except msgspec.ValidationError as error:
        return str(error)
    return ""
