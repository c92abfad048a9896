"""Reads what repaso writes after a line of memory: what it rests on, its date, and in the journal its messages.

    - Deploys go out on Tuesdays. (told, decision, shop, salience 4) <!-- m0123456789abcd -->

`wake` imports this, so the patterns that it has no use for are compiled only when they are needed.
"""

import re
from typing import NamedTuple

BASIS = "told|agreed|inferred"

_LABELS = rf"\((?:{BASIS}|as of \d{{4}}-\d\d-\d\d)(?:, [^()\n]*)?\)"
_LABELS_AND_COMMENT = rf" {_LABELS}(?: <!--[^>\n]*-->)?"
_OF_THE_JOURNAL = rf" \(({BASIS}), (\w+), (?:([^(),]+), )?salience (\d)\)$"
_PROJECT = rf"\((?:{BASIS}), [^,()]+, ([^,()]+), salience \d\)"
_COMMENT = r"<!--[^>]{0,2000}-->"
_LINK_TARGET = r"(?<=\])\([^()\s]*\)"


class JournalLine(NamedTuple):
    text: str
    basis: str = ""  # Empty for a line without the journal's labels, as one that was written by hand.
    kind: str = ""
    project: str = ""
    salience: int = 3


def journal_line(line: str) -> JournalLine:
    """Of a line whose comment has been taken off."""
    if found := re.search(_OF_THE_JOURNAL, line):
        return JournalLine(line[: found.start()], found[1], found[2], found[3] or "", int(found[4]))
    return JournalLine(line)


def project_of(text: str) -> str:
    """The first that is named, wherever in the text."""
    return found[1] if (found := re.search(_PROJECT, text)) else ""


def is_inferred(line: str) -> bool:
    return "(inferred" in line


def labels_at(text: str, position: int) -> str:
    return found[0] if (found := re.compile(_LABELS_AND_COMMENT).match(text, position)) else ""


def without_labels(text: str) -> str:
    return re.sub(_LABELS_AND_COMMENT, "", text)


def uncommented(text: str) -> str:
    return re.sub(_COMMENT, "", text).rstrip()


def statement_of(text: str) -> str:
    """Only what it says: no labels, no comments, and of a link only its words."""
    return re.sub(_LINK_TARGET, "", re.sub(_LABELS, "", uncommented(text)))


def messages_behind(text: str) -> list[str]:
    return re.findall(r"\bm[0-9a-f]{14}\b", " ".join(re.findall(_COMMENT, text)))
