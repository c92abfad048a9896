"""Markdown as entries that stand alone, and can be kept or left out whole. Quick, as it needs no Markdown parser."""

import re
from collections.abc import Callable
from typing import NamedTuple

from repaso.memory.header import body_of
from repaso.memory.labels import BASIS

UNDER = " › "

_OPENS = re.compile(r"(?:[-*+]|\d+[.)])[ \t]")
# A comment that opens in the middle of a line and does not close there is someone talking about comments.
_COMMENT = r"(?m)(`[^`\n]*`)|^ *<!--(?s:.*?)-->| ?<!--.*?-->"
_FORBIDS = r"\b(?:never|not?|don.?t|avoid|forbidden|nunca|evitar?|prohibido)\b"
# A heading this long that has nothing below it is the statement itself.
_WORDS_OF_A_STATEMENT = 3


class Entry(NamedTuple):
    text: str
    heading: str = ""  # With those above it, since "Git" under "Never" is not just "Git".
    rank: float = 0  # Where not all fit, the highest stay.
    once: str = ""  # Its key, if it is to be shown only once.


def without_comments(text: str) -> str:
    return re.sub(_COMMENT, r"\1", text) if "<!--" in text else text


def entries_of(text: str, is_title: Callable[[str], bool] = bool) -> list[Entry]:
    """A list item with all below it, a paragraph, or a line such as "Never:" with what it introduces.

    `is_title` tells whether an opening `# heading` only names the file, and says nothing about what follows.
    """
    found: list[tuple[list[str], str]] = []
    above: dict[int, str] = {}
    fence, gap, is_open, is_bare = "", False, False, False
    for line in [*without_comments(body_of(text)).split("\n"), "# "]:
        if (not fence or line == "# ") and (title := re.match(r"(#{1,6})[ \u00a0]+(.*)", line)):
            level, name = len(title[1]), title[2].strip()
            if is_bare and level <= max(above) and len(above[max(above)].split()) >= _WORDS_OF_A_STATEMENT:
                statement = above.pop(max(above))
                found.append(([statement], _joined(above)))
            names_the_file = level == 1 and not (found or above) and is_title(name)
            above = {n: upper for n, upper in above.items() if n < level} | {level: name * (not names_the_file)}
            is_open, is_bare = False, True
        elif not (fence or line.strip()):
            gap = True
        else:
            if not (is_open and (fence or _continues(found[-1][0], line, gap))):
                found.append(([], _joined(above)))
            found[-1][0].extend([""] * (gap and bool(found[-1][0])) + [line.rstrip()])
            gap, is_open, is_bare, mark = False, True, False, line.lstrip()[:3]
            fence = "" if mark == fence else fence or mark * (mark in ("```", "~~~"))
    return [Entry("\n".join(lines).rstrip(), heading) for lines, heading in found]


def _joined(headings: dict[int, str]) -> str:
    return UNDER.join(filter(None, headings.values()))


def _introduces(line: str) -> bool:
    return line.rstrip("*_").endswith(":")


def _continues(lines: list[str], line: str, gap: bool) -> bool:
    if line[0] in " \t" or (_introduces(lines[-1]) and not (_OPENS.match(lines[-1]) and _OPENS.match(line))):
        return True
    was_introduced = not _OPENS.match(lines[0]) and any(map(_introduces, lines))
    return not gap and (was_introduced or not _OPENS.match(line))


def gist(text: str) -> list[str]:
    """Its lines without what two copies of a line may differ in."""
    lines = (re.sub(rf"^\s*[-*+] | \((?:{BASIS})\)", "", line) for line in text.split("\n"))
    return [plain for line in lines if (plain := " ".join(line.lower().split()).rstrip("."))]


def claims(entry: Entry) -> set[tuple[bool, str]]:
    """Each line's gist, and whether it stands under a prohibition, where the same words mean the opposite."""
    openings = " ".join([entry.heading, *filter(_introduces, entry.text.split("\n"))]).lower()
    forbids = bool(openings.strip() and re.search(_FORBIDS, openings))
    return {(forbids, line) for line in gist(entry.text)}
