"""A memory file as entries that stand alone, and can be kept or left out whole. It needs no Markdown parser."""

import re
from typing import NamedTuple

from repaso.memory.header import body_of

_OPENS = re.compile(r"(?:[-*+]|\d+[.)])[ \t]")


class Entry(NamedTuple):
    text: str
    heading: str = ""
    rank: float = 0  # Where not all fit, the highest stay.
    once: str = ""  # Its key, if it is to be shown only once.


def entries_of(text: str) -> list[Entry]:
    """A list item with all below it, a paragraph, or a line such as "Never:" with what it introduces."""
    found: list[tuple[list[str], str]] = []
    heading, fence, gap, is_open = "", "", False, False
    for line in re.sub(r"(?s)(`[^`\n]*`)| ?<!--.*?-->", r"\1", body_of(text)).split("\n"):
        if not fence and (title := re.match(r"(#{1,6}) +(.*)", line)):
            heading, is_open = title[2].strip() * (title[1] != "#" or bool(found)), False
        elif not (fence or line.strip()):
            gap = True
        else:
            if not (is_open and (fence or _continues(found[-1][0], line, gap))):
                found.append(([], heading))
            found[-1][0].extend([""] * (gap and bool(found[-1][0])) + [line.rstrip()])
            gap, is_open, mark = False, True, line.lstrip()[:3]
            fence = "" if mark == fence else fence or mark * (mark in ("```", "~~~"))
    return [Entry("\n".join(lines), heading) for lines, heading in found]


def _continues(lines: list[str], line: str, gap: bool) -> bool:
    if line[0] in " \t" or (
        lines[-1].rstrip("*_").endswith(":") and not (_OPENS.match(lines[-1]) and _OPENS.match(line))
    ):
        return True
    introduces = not _OPENS.match(lines[0]) and any(earlier.rstrip("*_").endswith(":") for earlier in lines)
    return introduces and not gap if _OPENS.match(line) else not gap


def gist(text: str) -> list[str]:
    """Its lines without what two copies of a line may differ in."""
    lines = (re.sub(r"^\s*[-*+] | \((?:told|agreed|inferred)\)", "", line) for line in text.split("\n"))
    return [plain for line in lines if (plain := " ".join(line.lower().split()).rstrip("."))]
