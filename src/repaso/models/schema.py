"""A reply's JSON schema, in the small dialect that every provider's structured output accepts."""

from functools import cache
from typing import Any

import msgspec

Schema = dict[str, Any]


@cache
def schema_of(reply: type[msgspec.Struct]) -> Schema:
    """Inlined and closed, with every property required. Bounds are left to local validation."""
    full = msgspec.json.schema(reply)
    return _simplify(full, full["$defs"])


def without_fields(schema: Schema, names: set[str]) -> Schema:
    properties = {name: field for name, field in schema["properties"].items() if name not in names}
    return schema | {"properties": properties, "required": list(properties)}


def _simplify(node: Schema, definitions: dict[str, Schema]) -> Schema:
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]] | node
    simple: Schema = {word: node[word] for word in ("type", "description", "enum") if word in node}
    if "enum" in node:
        simple["type"] = "integer" if isinstance(node["enum"][0], int) else "string"
    if "anyOf" in node:
        simple["anyOf"] = [_simplify(option, definitions) for option in node["anyOf"]]
    if "items" in node:
        simple["items"] = _simplify(node["items"], definitions)
    if node.get("type") == "object":
        if "properties" not in node:
            raise TypeError("A reply cannot hold a dict: structured output would only ever leave it empty.")
        properties = {name: _simplify(field, definitions) for name, field in node["properties"].items()}
        simple |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    return simple
