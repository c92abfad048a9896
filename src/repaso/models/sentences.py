"""Cuts a message into the sentences that its writer meant as their own: no code, quotation or pasted text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

_LONGEST_LIST = 30
_BLOCK = "\0"  # stands in the mask for each character of someone else's text

_OTHERS_BLOCKS = re.compile(
    r"""
      <pasted_content\b .*? (?: </pasted_content[^>]*> | \Z )
    | (?<![`~]) (?P<fence>`{3,}+|~{3,}+) [^\n`~]*\n .*? (?: ^[ \t]*(?P=fence) | \Z )
    | ^[ \t]*> [^\n]*                                   # a quoted line
    | ^(?:[ ]{4}|\t) (?![ \t]*(?:[-*+•]|\d+[.)])[ ]) [^\n]*   # indented code
    | \b(?:e-?mail|message|wrote|says|said|correo|mensaje|escribió|dice|dijo)
      :[ \t\r]*\n\s* .*? (?=\n\s*\n|\Z)                 # the paragraph after "she wrote:"
    | ^(?:From|Subject|De|Asunto):[ ] .*                # an e-mail, whose end cannot be told
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_QUOTED = re.compile(
    r"(?<!`)(`++)[^`]++\1|(?<!\d)\"[^\"]*\"|“[^“”]*”|«[^«»]*»|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w))+['’](?!\w)"
)
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|vs|cf|approx|aprox|mrs?|dra?|sra?|p\. ?ej|ej|ee\. ?uu)\.", re.IGNORECASE)
_BULLET = r"[ \t]*(?:[-*+•]|\d{1,2}[.)])[ \t]+"
# A long line was wrapped if its writer uses capitals and the next line starts without one.
_WRAPPED = r"(?=[A-Z¡])(?:[^\n]{60,}\n[ \t]*(?=[a-záéíóúñ]))+"
_LINE = re.compile(rf"^(?P<bullet>{_BULLET})?(?P<words>(?:{_WRAPPED})?[^\n]*)", re.MULTILINE)
_SENTENCE = re.compile(r"\S.*?(?:(?<![\s./!?…])[.!?…]++(?=\s)|\Z)", re.DOTALL)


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
            listed = takewhile(_is_item, lines[following : following + _LONGEST_LIST])
            last = replace(last, items=tuple(_whole(message, item) for item in listed))
        yield from (sentence for sentence in (*sentences, last) if _BLOCK not in sentence.masked)


def _mask(message: str) -> str:
    """Every character keeps its place, so that what is found in the mask can be cut from the message."""
    masked = _OTHERS_BLOCKS.sub(lambda block: _BLOCK * len(block[0]), message)
    masked = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), masked)
    return _ABBREVIATION.sub(lambda short: short[0].replace(".", "_"), masked)


def _sentences(message: str, line: re.Match[str]) -> list[Sentence]:
    start = line.start("words")
    return [Sentence(message, start + found.start(), found[0].rstrip()) for found in _SENTENCE.finditer(line["words"])]


def _is_item(line: re.Match[str]) -> bool:
    return bool(line["bullet"]) and _BLOCK not in line["words"]


def _whole(message: str, line: re.Match[str]) -> Sentence:
    return Sentence(message, line.start("words"), line["words"].rstrip())
