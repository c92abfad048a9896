"""What a decision record says, apart from any project's style."""

import re
from typing import NamedTuple

from repaso.memory.header import body_of
from repaso.memory.markdown import BULLET, headings, without_bullet
from repaso.words import fold, squash

# `ADR 001: `, `3. ` or `0007 - `, but not the 12 of "12 factors".
NUMBERING = re.compile(
    r"(?i)(?P<before>\[?[a-z]{0,3}dr[-_ #]*|decision +|)(?P<number>\d+)(?P<after>\]? *[-.:)–—] +|(?(1)\]? +))"
)
_PARTS = {
    "alternatives": r"alternativ|options|opciones|rejected|descartad",
    "consequences": r"consequences|consecuencias",
    "context": r"context|background|problem|antecedentes",
    "status": r"^(?:status|estado|date|fecha)\W*$",
    "decision": r"^decision(?! drivers)|resultado",
}
_BOOKKEEPING = re.compile(r"(?im)^(?:[-*] )?[*_]*(?:date|fecha|status|estado)[*_]*:.*\n?")


class Decision(NamedTuple):
    title: str
    context: str = ""
    decision: str = ""  # With its reasons.
    alternatives: tuple[str, ...] = ()  # Each with why it was turned down.
    consequences: str = ""

    def as_text(self) -> str:
        """The form in which it is proposed and checked. It has no number, date or status, as those are code's."""
        listed = "\n".join(f"- {squash(without_bullet(line))}" for line in self.alternatives if line.strip())
        parts = {
            "Context": self.context,
            "Decision": self.decision,
            "Rejected alternatives": listed,
            "Consequences": self.consequences,
        }
        sections = (f"## {heading}\n\n{text.strip()}" for heading, text in parts.items() if text.strip())
        return "\n\n".join([f"# {squash(self.title)}", *sections])


def part_named(heading: str) -> str:
    return next((part for part, pattern in _PARTS.items() if re.search(pattern, fold(heading))), "")


def unnumbered(title: str) -> str:
    found = NUMBERING.match(title)
    return title[found.end() :] if found and (found["before"] or found["after"].strip() or title[0] == "0") else title


def read_decision(text: str, title: str) -> Decision:
    """From a record in any style, or from plain words. `title` serves if the text has none."""
    body = body_of(text).replace("\r\n", "\n")
    found = [heading for heading in headings(body) if heading.level <= 2]
    ends = [*(heading.start for heading in found), len(body)]
    parts = {name: list[str]() for name in _PARTS}
    parts["decision"].append(_BOOKKEEPING.sub("", body[: ends[0]]))
    for heading, end in zip(found, ends[1:], strict=True):
        said = body[heading.end : end].strip()
        if heading is found[0] and heading.level == 1:
            title, said = heading.title, _BOOKKEEPING.sub("", said)
            parts["decision"].append(said)
        elif part := part_named(heading.title):
            parts[part].append(said)
        else:
            parts["decision"].append(f"### {heading.title}\n\n{said}")
    joined = {name: "\n\n".join(filter(None, map(str.strip, texts))) for name, texts in parts.items()}
    listed = re.split(rf"\n(?=\n|(?![ \t]){BULLET.pattern})", joined["alternatives"])
    alternatives = tuple(filter(None, (squash(without_bullet(entry.strip())) for entry in listed)))
    return Decision(unnumbered(title), joined["context"], joined["decision"], alternatives, joined["consequences"])
