"""Small, exact edits to Markdown text. Every byte outside the edit stays as it was."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING

from repaso.memory.header import newline_of, split_header
from repaso.memory.links import has_fence
from repaso.words import fold, squash

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Span = tuple[int, int]
BULLET = re.compile(r"[ \t]*(?:[-*+]|\d+[.)])[ \t]+")
# Digits, and the Latin, Greek and Cyrillic letters: other scripts may put no space between words.
_LETTER = "[0-9A-Za-zÀ-ÖØ-öø-\u052f]"
_SPACES = " \u00a0\u202f"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# The inner lines of a plain list cannot change what is a heading, so the parser is spared an index's thousands.
_ITEM = r"- [\w\[][^\r\n>]*+\r?\n"
_LIST_RUN = re.compile(f"(?m)^{_ITEM}(?P<inner>(?:{_ITEM})+){_ITEM}")
_CLOSING_REMARK = re.compile(r"\n[ \t\r]*\n(?:---+|\*\*\*+)\s*\n(?![-*+] |#)\S[^\n]*\s*\Z")


@dataclass(frozen=True)
class Heading:
    level: int
    title: str
    start: int
    end: int


@cache
def _blocks() -> "MarkdownIt":
    # Imported late: the quick commands parse no Markdown.
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable("inline")


def lines_of(text: str) -> list[str]:
    """With their ends. `str.splitlines` would also break at characters that no editor counts as a line end."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def without_bullet(line: str) -> str:
    return line[bullet.end() :] if (bullet := BULLET.match(line)) else line


def statements(text: str) -> list[str]:
    """The lines of a file that say something: no frontmatter, headings, bullets or blanks."""
    return list(each_statement(text))


def each_statement(text: str) -> Iterator[str]:
    lines = (without_bullet(line) for line in lines_of(split_header(text)[1]) if not re.match(r"#{1,6}\s", line))
    return (squash(line) for line in lines if re.search(r"\w", line))


def occurrences(text: str, wanted: str) -> list[Span]:
    """Where the text stands, overlaps included. What a reader cannot see may differ: models do not copy it."""
    wanted = unicodedata.normalize("NFC", wanted)
    lines = ("".join(map(_lookalikes, line.rstrip())) for line in wanted.strip("\r\n").split("\n"))
    pattern = r"[ \t]*\r?\n".join(lines)
    # "port 543" does not occur in "port 5433".
    opening = f"(?<!{_LETTER})" * bool(re.match(_LETTER, wanted))
    closing = f"(?!{_LETTER})" * bool(re.match(_LETTER, wanted.rstrip()[-1:]))
    return [match.span(1) for match in re.finditer(f"{opening}(?=({pattern}){closing})", text)]


def _lookalikes(character: str) -> str:
    if character in _SPACES:
        return f"[{_SPACES}]"
    apart = unicodedata.normalize("NFD", character)
    return re.escape(character) if apart == character else f"(?:{character}|{re.escape(apart)})"


def _line_start(text: str, position: int) -> int:
    return max(text.rfind("\n", 0, position) + 1, int(text.startswith("\ufeff")))


def replace(text: str, span: Span, new: str) -> str:
    if BULLET.fullmatch(text, _line_start(text, span[0]), span[0]):
        new = without_bullet(new)
    return text[: span[0]] + _with_line_ends(new, newline_of(text)) + text[span[1] :]


def remove(text: str, span: Span) -> str:
    """Takes the whole line, bullet and all, when nothing else stands on it."""
    start, end = span
    line_start = _line_start(text, start)
    line_end = text.find("\n", end) + 1 or len(text)
    before, after = text[line_start:start], text[end:line_end]
    if after.strip() or (before.strip() and not BULLET.fullmatch(before)):
        return text[:start] + text[end + (before[-1:] in ("", " ") and after.startswith(" ")) :]
    head, tail = text[:line_start], text[line_end:]
    if re.search(r"\n\r?\n\Z", head) and re.match(r"\r?\n|\Z", tail):
        head = head.removesuffix("\n").removesuffix("\r")
    return head + tail


@lru_cache(maxsize=64)
def headings(text: str) -> list[Heading]:
    cuts = [len(split_header(text)[0])]
    cuts += [cut for run in _LIST_RUN.finditer(text, cuts[0]) for cut in run.span("inner")] + [len(text)]
    lines = [line for span in zip(cuts[::2], cuts[1::2], strict=True) for line in _LINE.finditer(text, *span)]
    starts = [*(line.start() for line in lines), len(text)]
    tokens = _blocks().parse("".join(line[0] for line in lines))
    return [
        Heading(int(token.tag[1]), tokens[n + 1].content, starts[token.map[0]], starts[token.map[1]])
        for n, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]


def find_section(text: str, title: str) -> tuple[Heading, int] | None:
    """A section's heading, and where its own text ends: at the next heading of any level."""
    found = headings(text)
    # The file's title may be the same word as one of its sections; the section is meant.
    for n, heading in sorted(enumerate(found), key=lambda pair: pair[1].level == 1):
        if fold(squash(heading.title)) == fold(squash(title.lstrip("# "))):
            return heading, found[n + 1].start if n + 1 < len(found) else max(_end(text, ()), heading.end)
    return None


def section_text(text: str, title: str) -> str:
    found = find_section(text, title)
    return text[found[0].end : found[1]] if found else ""


def with_section(text: str, title: str, first: bool = False, footer: Collection[str] = ()) -> str:
    """The text with such a section: at the end, or with `first` ahead of the other sections."""
    if find_section(text, title):
        return text
    others = [heading.start for heading in headings(text) if heading.level > 1]
    return _insert(text, others[0] if first and others else _end(text, footer), f"## {title.lstrip('# ')}")


def _end(text: str, footer: Collection[str]) -> int:
    """Where the text ends, leaving out a closing remark, or any closing sections with these titles."""
    last_first = reversed(headings(text)) if footer else ()
    closing = list(takewhile(lambda heading: heading.level > 1 and heading.title in footer, last_first))
    if closing:
        return closing[-1].start
    # A line below a closing rule speaks of the whole file.
    remark = _CLOSING_REMARK.search(text, max(len(split_header(text)[0]), len(text) - 1_000))
    return remark.start() if remark else len(text)


def without_empty_section(text: str, title: str) -> str:
    found = find_section(text, title)
    if not found or text[found[0].end : found[1]].strip():
        return text
    return remove(text, (found[0].start, len(text[: found[0].end].rstrip())))


def append(
    text: str, addition: str, section: str = "", same_paragraph: bool = False, footer: Collection[str] = ()
) -> str:
    """Adds at the end of the section, which must be there, or of the file."""
    found = find_section(text, section) if section else None
    return _insert(text, found[1] if found else _end(text, footer), addition, same_paragraph)


def _insert(text: str, limit: int, block: str, same_paragraph: bool = False) -> str:
    """Puts the block after the last line with text before `limit`."""
    newline = newline_of(text)
    block = _with_line_ends(block, newline) + newline
    if closer := _left_open(text[:limit]):
        return text + newline * (not text.endswith("\n")) + closer + newline * 2 + block
    content_end = len(text[:limit].rstrip())
    if text[:content_end] in ("", "\ufeff"):
        head, tail, gap = text[:content_end], text[content_end:], ""
    else:
        cut = text.find("\n", content_end) + 1 or len(text)
        head, tail = text[:cut], text[cut:]
        last = head[_line_start(head, content_end) :]
        continues_list = BULLET.match(block) and (BULLET.match(last) or last.startswith("  "))
        continues = continues_list or (same_paragraph and not last.startswith("#"))
        gap = newline * (not head.endswith("\n")) + newline * (not continues)
    return head + gap + block + newline * bool(tail[:1].strip()) + tail


def _left_open(text: str) -> str:
    """What would close the fenced code or the comment that the text ends in. It would swallow all that is added."""
    if not (has_fence(text) or ("<" in text and "<!--" in text)):
        return ""
    last = _blocks().parse(f"{split_header(text)[1]}\n\nprobe")[-1]
    return last.markup if last.type == "fence" else "-->" * last.content.lstrip().startswith("<!--")


def _with_line_ends(text: str, newline: str) -> str:
    return newline.join(line.rstrip("\r") for line in text.strip("\r\n").rstrip().split("\n"))


def title_of(text: str) -> str:
    """The opening `# heading`, if the text has one."""
    title = re.match(r"\s*# +(.+)", split_header(text)[1])
    return squash(title[1]) if title else ""
