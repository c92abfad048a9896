"""Blanks the credentials in a settings file, and leaves the rest of its text as it is."""

import json
import os
import re
from collections.abc import Callable, Iterator
from typing import Any

import tomlkit

from repaso.redaction import redact
from repaso.wiring import jsonc

Place = tuple[str, ...]

_SECRET = (
    r"(?:api|access|private|secret|license|signing|encrypt(?:ion)?)[_-]?key|token|secret|passw|passphrase|credential"
    r"|authorization|cookie|bearer|webhook|service[_-]?account|connection[_-]?string"
)
_SHORT = "keys?|pass|pwd|pat|dsn|auth"  # These count only as a whole word.
_SECRET_NAME = re.compile(rf"{_SECRET}|(?:\b|_)(?:{_SHORT}|header)$|(?-i:[a-z]Key)$", re.I)
# In these any name may hold a credential, so a value stays only if it is known to be harmless.
_OPEN_TABLE = re.compile(r"env|environment|vars|set|\w*headers|query_params|credentials?|secrets|tokens|\w*keys", re.I)
_HARMLESS_NAME = re.compile(
    r"(?:\b|_)(?:model|region|profile|host|port|home|dir|path|lang|tz|level|mode|type|store|source|provider|url"
    r"|env_key|env_var|env_vars)$",
    re.I,
)
_HARMLESS_VALUE = re.compile(r"|true|false|(?:Bearer )?(?:\$\{?[A-Z_][A-Z_0-9]*\}?|\{(?:env|file):[^}]+\})")
_ADDRESS = re.compile(r"(\b[a-z][\w+]{1,20}://)(?:([^/\s\"']*)@)?([^\s\"']*)")
_IN_ADDRESS = re.compile(r"(?<==)[^&]+|(?<=/)(?=[\w-]*\d)[\w-]{24,}")
_IN_COMMAND = re.compile(
    rf"""((?:{_SECRET}|[_-]key)\w*(?:=|: ?(?:Bearer |Basic )?)|--[\w-]*(?:{_SECRET}|key) """
    rf"""|(?<![\w-])--(?:\w+[_-])*(?:{_SHORT})[= ](?!-))"""
    r"""(?:"[^"$]+"|'[^']+'|[^\s"'$*)][^\s"']*)""",
    re.I,
)
_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\])*"'''
_TOML_COMMENT = re.compile(rf"{_STRING}|'[^']*'|(#[^\r\n]*)", re.S)
_JSON_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(//[^\r\n]*|/\*.*?\*/)""", re.S)
# A setting that was commented out has no table around it to judge it by.
_IN_COMMENT = re.compile(rf"""(?:{_SECRET}|key|(?-i:[A-Z]{{3}}))\w*["']?\s*[=:]\s*["'][^"']""", re.I)


def without_credentials(text: str, is_toml: bool) -> tuple[str, list[str]]:
    """Also gives the names of the settings that were blanked. Raises ValueError for a file that does not parse."""
    names: list[str] = []

    def cleaned(place: Place, value: str) -> str:
        if (clean := _cleaned(place, value)) != value:
            names.append(".".join(name for name in place if not name.startswith("-")))
        return clean

    if is_toml:
        _clean_toml(document := tomlkit.parse(text), (), cleaned)
        text = tomlkit.dumps(document)
    elif jsonc.loads(text) and (whole := jsonc.find(text, ())):
        for span, clean in reversed(list(_json_edits(text, whole, (), cleaned))):
            text = jsonc.replace(text, span, json.dumps(clean, ensure_ascii=False))
    return (_TOML_COMMENT if is_toml else _JSON_COMMENT).sub(_cleaned_comment, text), list(dict.fromkeys(names))


def _cleaned(place: Place, value: str) -> str:
    name, in_open_table = place[-1], any(map(_OPEN_TABLE.fullmatch, place[-2:-1]))
    if _HARMLESS_VALUE.fullmatch(value) or _is_a_place_here(value):
        return value
    is_plain = _HARMLESS_NAME.search(name) and "webhook" not in name.lower()
    is_small_number = re.fullmatch(r"\d{1,7}", value) and not re.search("pass|pin", name, re.I)
    if (in_open_table or _SECRET_NAME.search(name) or name == "-H") and not (is_plain or is_small_number):
        return ""
    return redact(_IN_COMMAND.sub(r"\1", without_login(value)))


def without_login(text: str) -> str:
    """An address carries a password before an @, and a token in its query or as a long part of its path."""

    def bare(address: re.Match[str]) -> str:
        scheme, login, rest = address.groups()
        user = f"{login}@" if login and "ssh" in scheme and ":" not in login else ""
        return f"{scheme}{user}{_IN_ADDRESS.sub('', rest)}"

    return _ADDRESS.sub(bare, text)


def _is_a_place_here(value: str) -> bool:
    """A key in Base64 may start with a slash too, but not with the name of a folder."""
    top = re.fullmatch(r"(~|/[\w.-]+)/[\w./@+-]*", value)
    return bool(top and (top[1] == "~" or top[1] in ("/home", "/Users") or os.path.isdir(top[1])))  # noqa: PTH112


def _cleaned_comment(found: re.Match[str]) -> str:
    comment = found[1]
    return "" if comment and (_IN_COMMENT.search(comment) or redact(comment) != comment) else found[0]


def _in_list(place: Place, earlier: object) -> Place:
    """A command's argument goes by the option before it."""
    return (*place, earlier) if isinstance(earlier, str) and re.fullmatch(r"-[\w-]+", earlier) else place


def _clean_toml(container: Any, place: Place, cleaned: Callable[[Place, str], str]) -> None:
    earlier = None
    for key, value in list(container.items() if isinstance(container, dict) else enumerate(container)):
        inner = (*place, key) if isinstance(key, str) else _in_list(place, earlier)
        if isinstance(value, dict | list):
            _clean_toml(value, inner, cleaned)
        elif isinstance(value, str) and (clean := cleaned(inner, str(value))) != value:
            container[key] = clean
        earlier = value


def _json_edits(
    text: str, container: jsonc.Span, place: Place, cleaned: Callable[[Place, str], str]
) -> Iterator[tuple[jsonc.Span, str]]:
    earlier = None
    for span in jsonc.children(text, container):
        inner, value = (*place, span.key) if isinstance(span.key, str) else _in_list(place, earlier), None
        if text[span.value] in "{[":
            yield from _json_edits(text, span, inner, cleaned)
        elif text[span.value] in "\"'":
            value = jsonc.loads(f'{{"": {text[span.value : span.end]}}}')[""]
            if (clean := cleaned(inner, value)) != value:
                yield span, clean
        earlier = value
