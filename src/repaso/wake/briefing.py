"""Sections of entries, cut down to a size by leaving out whole entries."""

import math
from typing import NamedTuple

from repaso.memory.entries import Entry

NEVER_CUT = math.inf


class Section(NamedTuple):
    title: str
    source: str  # Where the rest can be read.
    entries: list[Entry]


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def fitted(sections: list[Section], room: int) -> list[list[Entry]]:
    """For each section, the entries that stay."""
    if size(render(sections, everything := [section.entries for section in sections])) <= room:
        return everything
    room -= size(render(sections, [[] for _ in sections]))
    kept, headings = set(), set()
    places = [(s, e) for s, section in enumerate(sections) for e in range(len(section.entries))]
    for s, e in sorted(places, key=lambda place: -sections[place[0]].entries[place[1]].rank):
        entry = sections[s].entries[e]
        needed = size(f"{entry.text}\n\n") + size(f"### {entry.heading}\n") * ((s, entry.heading) not in headings)
        if needed <= room or entry.rank == NEVER_CUT:
            room -= needed
            kept.add((s, e))
            headings.add((s, entry.heading))
    return [[entry for e, entry in enumerate(part.entries) if (s, e) in kept] for s, part in enumerate(sections)]


def render(sections: list[Section], kept: list[list[Entry]]) -> str:
    parts = []
    for section, entries in zip(sections, kept, strict=True):
        lines, under = [f"## {section.title}" + f" ({section.source})" * bool(section.source)], ""
        for entry in entries:
            lines += [f"### {entry.heading}"] * (entry.heading not in ("", under, section.title))
            # A list goes on line by line, and a paragraph needs a gap to stay one.
            lines += [""] * (not entry.text.startswith(("- ", "* ")) and not lines[-1].startswith("#")) + [entry.text]
            under = entry.heading
        if left_out := len(section.entries) - len(entries):
            lines.append(f"({left_out} more left out" + f": read {section.source}" * bool(section.source) + ")")
        parts += ["\n".join(lines)] * bool(section.entries)
    return "\n\n".join(parts)
