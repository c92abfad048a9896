"""Cuts a message into the sentences that its writer meant as their own: no code, quotation or pasted text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

_OTHERS_BLOCKS = re.compile(
    r"<pasted_content\b.*?(?:</pasted_content[^>]*>|\Z)"
    r"|(?P<fence>`{3,}|~{3,})[^\n`]*\n.*?(?:^[ \t]*(?P=fence)|\Z)"
    r"|^[ \t]*>[^\n]*",
    re.DOTALL | re.MULTILINE,
)
_QUOTED = re.compile(
    r"(`+)[^`]+\1|(?<!\d)\"[^\"]*\"|“[^“”]*”|«[^«»]*»|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w))+['’](?!\w)"
)
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|vs|cf|approx|aprox|mrs?|dra?|sra?|p\. ?ej|ej|ee\. ?uu)\.", re.IGNORECASE)
_BULLET = r"[ \t]*(?:[-*+•]|\d{1,2}[.)])[ \t]+"
# A line goes on in the next when it is long enough to have been wrapped and the next starts in lower case.
_LINE = re.compile(rf"^(?P<bullet>{_BULLET})?(?P<words>(?:[^\n]{{60,}}\n[ \t]*(?=[a-záéíóúñ]))*[^\n]*)", re.MULTILINE)
_SENTENCE = re.compile(r"\S.*?(?:(?<![\s./])[.!?…]+(?=\s)|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Sentence:
    message: str
    start: int
    masked: str  # as long as the text, with what is in quotation marks or backticks overwritten
    items: tuple["Sentence", ...] = ()  # the list that it introduces

    @property
    def end(self) -> int:
        return self.start + len(self.masked)

    @property
    def text(self) -> str:
        return self.message[self.start : self.end]

    def through(self, later: "Sentence") -> str:
        return self.message[self.start : later.end]


def own_sentences(message: str) -> Iterator[Sentence]:
    lines = [line for line in _LINE.finditer(_mask(message)) if line["words"].strip()]
    for following, line in enumerate(lines, start=1):
        *sentences, last = _sentences(message, line)
        if last.masked.endswith(":") and not line["bullet"]:
            listed = takewhile(lambda item: item["bullet"], lines[following:])
            last = replace(last, items=tuple(_whole(message, item) for item in listed))
        yield from (*sentences, last)


def _mask(message: str) -> str:
    """Every character keeps its place, so that what is found in the mask can be cut from the message."""
    masked = _OTHERS_BLOCKS.sub(lambda block: "\n" + "_" * (len(block[0]) - 2) + "\n"[: len(block[0]) - 1], message)
    masked = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), masked)
    return _ABBREVIATION.sub(lambda short: short[0].replace(".", "_"), masked)


def _sentences(message: str, line: re.Match[str]) -> list[Sentence]:
    start = line.start("words")
    return [Sentence(message, start + found.start(), found[0].rstrip()) for found in _SENTENCE.finditer(line["words"])]


def _whole(message: str, line: re.Match[str]) -> Sentence:
    return Sentence(message, line.start("words"), line["words"].rstrip())
