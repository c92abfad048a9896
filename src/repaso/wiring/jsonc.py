"""JSON that is edited by splicing, comments, trailing commas and the rest of JSON5 included.

`remove` takes back exactly what `add` put in, except for the white space in a container that was empty.
"""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from repaso.memory.header import BOM
from repaso.wiring.splices import with_line_ends

Keys = Sequence[str | int]

_COMMENT = r"//[^\r\n]*|/\*[\s\S]*?\*/"
_GAP = re.compile(rf"(?:[\s\ufeff]|{_COMMENT})*+")
_ATOM = r""""(?:[^"\\]|\\[\s\S])*+"|'(?:[^'\\]|\\[\s\S])*+'|[\w$.+-]+"""
_TOKEN = re.compile(rf"{_COMMENT}|{_ATOM}|\S")
_ESCAPE = re.compile(r'\\\r?[\s\S]|"')
_JSON5_NUMBER = re.compile(r"[+-]?(?:0[xX][\da-fA-F]+|\d*\.(?!\d)|\.\d+|Infinity|NaN)|\+[\d.]+")


class Span(NamedTuple):
    key: str | int
    start: int  # Of the key, if it has one.
    value: int
    end: int


@lru_cache(maxsize=4)
def loads(text: str, strict: bool = False) -> dict[str, Any]:
    """The result is shared, and is only to be read."""
    text = text.removeprefix(BOM)
    if not text.strip() or (not strict and _skip(text, 0) == len(text)):
        return {}
    try:
        try:
            value = json.loads(text)
        except json.JSONDecodeError:
            if strict:
                raise
            value = json.loads(_TOKEN.sub(_as_json, text))
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON, at line {error.lineno} ({error.msg.removesuffix(' at')})") from None
    if not isinstance(value, dict):
        raise ValueError("it is not a JSON object")
    return value


def _as_json(token: re.Match[str]) -> str:
    word, following = token[0], token.string[(at := _skip(token.string, token.end())) : at + 1]
    if word[:2] in ("//", "/*") or (word == "," and following in ("}", "]")):
        return " " + "\n" * word.count("\n")
    if word[0] in "\"'" and len(word) > 1:
        return f'"{_ESCAPE.sub(_as_json_escape, word[1:-1])}"'
    if following == ":" and word.replace("$", "_").isidentifier():
        return f'"{word}"'
    # Such a number is never one that repaso has to know.
    return "0" if _JSON5_NUMBER.fullmatch(word) else word


def _as_json_escape(found: re.Match[str]) -> str:
    character = found[0][-1]
    return "\\" + character if character in '"\\/bfnrtu' else character.strip("\n")


def get(value: Any, keys: Keys) -> Any:
    for key in keys:
        is_there = key in value if isinstance(value, dict) else isinstance(value, list) and key in range(len(value))
        value = value[key] if is_there else None
    return value


def find(text: str, keys: Keys) -> Span | None:
    start = _skip(text, 0)
    span = Span("", start, start, _end(text, start)) if start < len(text) else None
    for key in keys:
        # Of a key that stands twice, parsers take the last.
        span = span and {child.key: child for child in children(text, span)}.get(key)
    return span


def children(text: str, container: Span) -> list[Span]:
    found: list[Span] = []
    opening, at = text[container.value], container.value + 1
    while opening in "{[" and (start := _skip(text, at)) < container.end - 1:
        key: str | int = len(found)
        value = start
        if opening == "{":
            key = next(iter(loads(f"{{{text[start : (at := _end(text, start))]}:0}}")))
            value = _skip(text, _skip(text, at) + 1)
        found.append(Span(key, start, value, _end(text, value)))
        at = _skip(text, found[-1].end) + 1
    return found


def replace(text: str, span: Span, source: str) -> str:
    return text[: span.value] + source + text[span.end :]


def add(text: str, container: Span, key: str | None, value: object) -> str:
    """As its last member, laid out like the others."""
    others, label = children(text, container), "" if key is None else f"{json.dumps(key)}: "
    if others and "\n" not in text[container.value : others[-1].start]:
        member, end = label + json.dumps(value, ensure_ascii=False), others[-1].end
        if text[comma := _skip(text, end)] == ",":
            return f"{text[:comma]}, {member}{text[comma:]}"
        return f"{text[:end]}, {member}{text[end:]}"
    step = found[1] if (found := re.search(r"\n([ \t]+)[\"'\w]", text)) else "  "
    margin = _margin(text, others[-1].start) if others else _margin(text, container.value) + step
    lines = f"\n{label}{json.dumps(value, ensure_ascii=False, indent=step)}"
    member = with_line_ends(lines.replace("\n", f"\n{margin}"), text)
    at = len(text[: container.end - 1].rstrip())  # After any comment that follows the last member.
    if at == container.value + 1:
        closing = with_line_ends(f"\n{margin.removesuffix(step)}", text)
        return text[:at] + member + closing + text[container.end - 1 :]
    if not others:
        return text[:at] + member + text[at:]
    if text[_skip(text, end := others[-1].end)] == ",":
        return f"{text[:at]}{member},{text[at:]}"
    return f"{text[:end]},{text[end:at]}{member}{text[at:]}"


def remove(text: str, container: Span, member: Span) -> str:
    """With one comma, and without the comments around it."""
    earlier = [other.end for other in children(text, container) if other.start < member.start]
    before, after = text[: member.start], text[member.end :]
    if after[comma := _skip(after, 0)] == ",":
        after = after[:comma] + after[comma + 1 :]
    elif earlier:
        comma = _skip(before, earlier[-1])
        before = before[:comma] + before[comma + 1 :]
    between = _TOKEN.findall(before, max([container.value, *earlier]))
    follows_comment = between and between[-1].startswith("//")
    # Or the rest of its line would become part of that comment.
    return (before if follows_comment and after.partition("\n")[0].strip() else before.rstrip()) + after


def _skip(text: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(text, at)) else at


def _margin(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _end(text: str, start: int) -> int:
    if text[start] in "{[":
        try:
            # Claude Code's file of state runs to megabytes, too many to go through token by token.
            return json.JSONDecoder().raw_decode(text, start)[1]
        except ValueError:
            pass
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] in "{[") - (token[0] in "]}")
        if not depth:
            return token.end()
    return len(text)
