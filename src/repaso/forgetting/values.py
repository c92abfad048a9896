"""Takes forgotten text out of what is stored about memory: paths, JSON and plain values."""

import json
import re
from collections.abc import Callable
from hashlib import blake2b

from repaso.forgetting.prose import PLAIN_MARK
from repaso.state.forgotten import Forgotten

_DATED = re.compile(r"\d{4}-W?\d\d(?:-\d\d)?\.md")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")
_STRUCTURE = """
action agent backend basis conversation cycle day digest dismissed dismissed_by id item kind message period phase
speaker stage status step task tick time week
"""


def is_structure(name: str, value: object) -> bool:
    """For a field or column that holds repaso's own word or id. Someone may want "Human" or 2026 forgotten."""
    if not isinstance(value, str):
        return False
    # A role is repaso's own even where it is two words.
    return name == "role" or (name in _STRUCTURE.split() and " " not in value) or bool(_TIME.fullmatch(value))


def renamed(path: str, forgotten: Forgotten) -> str:
    """The same for a path wherever it stands, so that the log and the files go on agreeing."""
    parts, position = path.split("/"), 0
    spans = forgotten.spans(path)
    for n, part in enumerate(list(parts)):
        if any(start < position + len(part) and position < end for start, end in spans) and not _DATED.fullmatch(part):
            name = blake2b(part.encode(errors="replace"), digest_size=3).hexdigest()
            parts[n] = f"{PLAIN_MARK}-{name}" + ".md" * part.endswith(".md")
        position += len(part) + 1
    return "/".join(parts)


def masked(text: str, forgotten: Forgotten) -> str:
    """For a stored value of unknown kind: JSON, the path of a memory file, or plain text."""
    if not forgotten.found_in(text):
        return text
    if text.lstrip().startswith(("{", "[")):
        try:
            return json.dumps(_each_string(json.loads(text), lambda string: masked(string, forgotten)))
        except (ValueError, RecursionError):
            pass
    return renamed(text, forgotten) if re.fullmatch(r"[^\n]*/[^\n/]*\.md|\S+\.md", text) else forgotten.mask(text)


def _each_string(value: object, change: Callable[[str], str]) -> object:
    if isinstance(value, dict):
        # A key is a field's name, or else a path.
        keys = (key if key.isidentifier() else change(key) for key in value)
        inner = (one if is_structure(key, one) else _each_string(one, change) for key, one in value.items())
        return dict(zip(keys, inner, strict=True))
    if isinstance(value, list):
        return [_each_string(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value
