"""Measures YAML without building it. Deep nesting crashes the C parser, and aliases can double a value without end."""

from collections.abc import Iterable
from dataclasses import dataclass

from repaso.limits import DEEPEST, LARGEST_NOTE, NOTE_TOO_LARGE, TOO_DEEP


@dataclass
class _Value:
    """As it would be with its aliases written out."""

    size: int = 1
    depth: int = 0


def excess_of_yaml(text: str) -> str:
    """Which limit it is past, if any."""
    if "*" not in text and sum(map(text.count, "[{-?:")) <= DEEPEST:
        return ""
    import yaml

    try:
        return _excess_of(yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except (yaml.YAMLError, UnicodeError) as error:
        # What is broken is never built. libyaml reads ahead, and may meet a limit of its own first.
        return TOO_DEEP if "nesting depth" in str(error) else ""


def _excess_of(events: Iterable[object]) -> str:
    import yaml

    unfinished: list[tuple[str | None, _Value]] = [(None, _Value())]
    anchored: dict[str | None, _Value] = {}
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            anchored.pop(event.anchor, None)
            unfinished.append((event.anchor, _Value(depth=1)))
            value = _Value(0)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, value = unfinished.pop()
            anchored[anchor] = value
        elif isinstance(event, yaml.ScalarEvent):
            value = anchored[event.anchor] = _Value(len(event.value) + 1)
        elif isinstance(event, yaml.AliasEvent):
            is_circular = any(anchor == event.anchor for anchor, _ in unfinished)
            value = _Value(depth=DEEPEST) if is_circular else anchored.get(event.anchor, _Value())
        else:
            continue
        holder = unfinished[-1][1]
        holder.size, holder.depth = holder.size + value.size, max(holder.depth, value.depth + 1)
        if len(unfinished) - 1 + value.depth > DEEPEST:
            return TOO_DEEP
        if holder.size > LARGEST_NOTE:
            return f"{NOTE_TOO_LARGE}, with its aliases written out"
    return ""
