"""Long lists, a page at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from repaso.memory.header import as_number

T = TypeVar("T")


@dataclass(frozen=True)
class Paged(Generic[T]):
    entries: Sequence[T]
    number: int
    last: int
    skipped: int


def paged(entries: Sequence[T], query: Mapping[str, str], size: int) -> Paged[T]:
    last = max(-(-len(entries) // size), 1)
    number = min(max(as_number(query.get("page", "")[:9]), 1), last)
    return Paged(entries[(number - 1) * size : number * size], number, last, (number - 1) * size)
