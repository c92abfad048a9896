"""Adds and removes one table of a TOML file. Each splice is parsed again, and must have changed nothing else."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import tomlkit

from repaso.memory.header import BOM
from repaso.wiring import jsonc, splices

# A header, and the lines below it up to the last that is neither blank nor a comment.
_TABLE = re.compile(
    r"(?m)(?:^|(?<=\A\ufeff))[ \t]*(\[[^\r\n]*\])[^\r\n]*(?:(?:\r?\n[ \t]*(?:#[^\r\n]*)?)*\r?\n[ \t]*[^\s#\[][^\r\n]*)*"
)


def loads(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.removeprefix(BOM))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"it is not valid TOML: {error}") from None


def source(keys: Sequence[str], table: dict[str, Any]) -> str:
    lines = (f"{key} = {tomlkit.item(value).as_string()}" for key, value in flat(table).items())
    return "\n".join([f"[{'.'.join(keys)}]", *lines])


def flat(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """By dotted keys, which leaves out the tables that are empty."""
    values: dict[str, Any] = {}
    for key, value in table.items():
        name = prefix + tomlkit.key(key).as_string()
        values |= flat(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return values


def add(text: str, keys: Sequence[str], table: dict[str, Any]) -> str:
    with suppress(ValueError):
        if jsonc.get(loads(spliced := splices.append(text, source(keys, table))), keys):
            return spliced
    # A table that is written between braces takes no further header.
    document = tomlkit.parse(text.removeprefix(BOM))
    if not isinstance(parent := jsonc.get(document, keys[:-1]), dict):
        raise ValueError(f"{'.'.join(keys[:-1])} is not a table")
    parent[keys[-1]] = tomlkit.value("{" + ", ".join(source(keys, table).split("\n")[1:]) + "}")
    return BOM * text.startswith(BOM) + document.as_string()


def remove(text: str, keys: Sequence[str]) -> str:
    settings, spliced = loads(text), text
    if jsonc.get(settings, keys) is None:
        return text
    for table in reversed(list(_TABLE.finditer(text))):
        with suppress(ValueError):
            if jsonc.get(loads(table[1]), keys) is not None:
                spliced = splices.cut(spliced, *table.span())
    del jsonc.get(settings, keys[:-1])[keys[-1]]
    with suppress(ValueError):
        if flat(loads(spliced)) == flat(settings) and jsonc.get(loads(spliced), keys) is None:
            return spliced
    document = tomlkit.parse(text.removeprefix(BOM))
    del jsonc.get(document, keys[:-1])[keys[-1]]
    return BOM * text.startswith(BOM) + document.as_string()
