"""A note's frontmatter. It is parsed only to read it: writing YAML back would change bytes nobody asked to change."""

import json
import re
from collections.abc import Callable, Mapping
from datetime import date
from functools import lru_cache
from typing import Any

BOM = "\ufeff"
_BLOCK = re.compile(
    r"\ufeff?---[ \t]*\r?\n(?:(?=[ \t]*(?:#|[\"']?[\w-][^:\n]*:)|\s*\n)(?s:.*?)\n)??---[ \t]*(?:\r?\n|\Z)"
)
_FIELD = re.compile(r"^[ \t]*([\w-]+)[ \t]*:[ \t]*(\S.*?)\s*$", re.MULTILINE)
_PLAIN_FIELD = re.compile(
    r"""(?P<name>[a-z_]{1,40}):[ ](?: (?P<day>\d{4}-\d\d-\d\d) | (?P<number>0|[1-9]\d{0,9})
    | "(?P<quoted>[ !\#-\[\]-~]*)" | (?P<words>[A-Za-z][\w ,./'()-]*(?<![ ])) )""",
    re.VERBOSE | re.ASCII,
)
_PLAIN_VALUES: dict[str, Callable[[str], object]] = {"day": date.fromisoformat, "number": int}
_NO_STRINGS = frozenset({"true", "false", "yes", "no", "on", "off", "null"})
_LOOSE_BLOCK = re.compile(r"\ufeff?\s*---.*\n(?:(?:---.*|[ \t]*[\w-]+[ \t]*:.*|[ \t\r]*)(?:\n|\Z))*")


def split_header(text: str) -> tuple[str, str]:
    """(BOM and frontmatter, body)."""
    block = _BLOCK.match(text)
    cut = block.end() if block else int(text.startswith(BOM))
    return text[:cut], text[cut:]


def body_of(text: str) -> str:
    return split_header(text)[1]


def newline_of(text: str) -> str:
    return "\r\n" if "\r" in text and text.count("\r\n") * 2 > text.count("\n") else "\n"


@lru_cache(maxsize=20_000)
def fields_of(text: str) -> Mapping[str, Any]:
    """The fields, with those under `metadata:` lifted to the top, where Claude Code's older notes have them."""
    return _parse(split_header(text)[0].removeprefix(BOM))


def values_of(text: str, name: str) -> list[str]:
    """Every value given to a field: it may stand twice, or in a block that is stacked, late or never closed."""
    if name not in text.lower() and "\\" not in text:  # YAML lets a name be spelled with escapes.
        return []
    return [value for field, value in _every_value(text) if field == name]


@lru_cache(maxsize=20_000)
def _every_value(text: str) -> list[tuple[str, str]]:
    loose = _LOOSE_BLOCK.match(text)
    lines = _fields_by_line(max(split_header(text)[0], loose[0] if loose else "", key=len))
    return [(str(field).lower(), str(value)) for field, value in (*fields_of(text).items(), *lines)]


def _fields_by_line(header: str) -> list[tuple[str, str]]:
    return [(name, value.split(" #")[0].strip("\"' ")) for name, value in _FIELD.findall(header)]


def is_readable(text: str) -> bool:
    """Whether the file has frontmatter, and any YAML parser could read it."""
    return bool(header := split_header(text)[0].removeprefix(BOM)) and _as_yaml(header) is not None


@lru_cache(maxsize=20_000)
def _as_yaml(header: str) -> dict[str, Any] | None:
    if (fields := _as_plain_yaml(header)) is not None:
        return fields
    # Imported late: wake needs the rest of this file, and has no time for these.
    import frontmatter
    import yaml

    from repaso.memory.yaml_limits import excess_of_yaml

    try:
        return None if excess_of_yaml(header) else frontmatter.parse(header)[0]
    except (yaml.YAMLError, ValueError, TypeError, RecursionError):
        return None


def _as_plain_yaml(header: str) -> dict[str, Any] | None:
    """For the fields that repaso writes and their like, in a tenth of the parser's time. None if there is any other."""
    fields: dict[str, Any] = {}
    lines = header.replace("\r\n", "\n").removesuffix("\n").split("\n")
    for line in lines[1:-1]:
        field = _PLAIN_FIELD.fullmatch(line)
        if not field or field["name"] in _NO_STRINGS or (field["words"] or "").lower() in _NO_STRINGS:
            return None
        if field["day"] and not as_date(field["day"]):
            return None
        form = field.lastgroup or ""
        fields[field["name"]] = _PLAIN_VALUES.get(form, str)(field[form])
    return fields


def _parse(header: str) -> Mapping[str, Any]:
    if (fields := _as_yaml(header)) is None:
        # An unquoted colon breaks YAML, and `pinned: true` on the next line must still protect the note.
        return dict(_fields_by_line(header))
    nested = fields.get("metadata")
    return {**fields, **nested} if isinstance(nested, dict) else fields


def is_set(value: object) -> bool:
    return str(value).lower() not in ("none", "null", "~", "false", "no", "off", "0", "")


def as_date(value: object) -> date | None:
    """None for a placeholder such as YYYY-MM-DD."""
    try:
        return date.fromisoformat(str(value)[:10])
    except ValueError:
        return None


def as_number(value: object, default: int = 0) -> int:
    return int(str(value)) if str(value).isdecimal() else default


def set_fields(text: str, fields: Mapping[str, str | int]) -> str:
    """Sets top-level fields by splicing their lines, making the block if there is none."""
    header, body = split_header(text)
    newline = newline_of(text)
    if header in ("", BOM):
        header += f"---{newline}---{newline}"
    for name, value in fields.items():
        plain = re.fullmatch(r"\d{4}-\d\d-\d\d|\d+", str(value))
        line = f"{name}: {value if plain else json.dumps(value, ensure_ascii=False)}"
        if old := re.search(rf"^{name}:[^\r\n]*", header, re.MULTILINE):
            header = header[: old.start()] + line + header[old.end() :]
        else:
            closing = header.rindex("---")
            header = header[:closing] + line + newline + header[closing:]
    return header + body
