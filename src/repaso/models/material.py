"""Data as a model reads it: JSON without secrets, one list element a line."""

import json
import re
from collections.abc import Callable
from typing import Any

import msgspec

from repaso.redaction import redact


def render(value: object) -> str:
    # A file name that is not UTF-8 reaches us as lone surrogates, which nothing downstream can encode.
    return _layout(msgspec.to_builtins(value, str_keys=True, enc_hook=str)).encode(errors="replace").decode()


def with_prose_changed(material: str, change: Callable[[str], str]) -> str:
    """For any JSON text. Keys, ids and the paths of other stores stay."""

    def changed(found: re.Match[str]) -> str:
        text = json.loads(found[0])
        return json.dumps(change(text), ensure_ascii=False) if re.search(r"\s|^[^/~].*/", text) else found[0]

    return re.sub(r'"(?:[^"\\]|\\.)*+"', changed, material)


def _layout(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_layout(key)}: {_layout(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple) and value:
        return "[\n" + ",\n".join(map(_layout, value)) + "\n]"
    # String by string: redacting finished JSON would miss a secret behind an escape, or eat a quotation mark.
    return json.dumps(redact(value) if isinstance(value, str) else value, ensure_ascii=False)
