"""A file as the passages that a search returns, each with its line, section, date and project."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path, PurePosixPath

from markdown_it import MarkdownIt

from repaso.injection import without_injected
from repaso.memory.header import as_date, fields_of, split_header
from repaso.memory.labels import project_of, statement_of
from repaso.memory.layout import POINTERS, Role, day_of, is_filler
from repaso.memory.markdown import section_text, title_of
from repaso.memory.wiki.records import name_of
from repaso.places import read_text
from repaso.redaction import MARKER, find_secrets, redact
from repaso.search.documents import Document
from repaso.words import readable

PASSAGE_CHARACTERS = 600
LONGEST_PASSAGE = 4_000
# In these, one line has nothing to do with the next.
_LISTS = (Role.DAY, Role.OBSERVATIONS, Role.REMINDERS, Role.WORKING)
_BLOCKS = MarkdownIt("commonmark").disable("inline")
_LEAVES = {"paragraph_open", "blockquote_open", "fence", "code_block", "html_block"}
_STATUS = re.compile(r"(?im)^[-*\s]{0,4}(?:status|estado)[*\s]*:(.*)")
_DATE = re.compile(r"(?im)^[-*\s]{0,4}(?:date|fecha)[*\s]*:[*\s]*(\d{4}-\d\d-\d\d)")
_REPLACED = re.compile(
    r"(?i)[\W_]*(?:super[sc]eded|deprecated|replaced|obsolet[eao]|(?:reemplaza|sustitui)d[ao])\D*(\d{0,9})"
)


@dataclass(frozen=True)
class Passage:
    line: int
    section: str
    text: str
    words: str  # What it is found by: its text without labels and addresses, and the headings above it.
    project: str
    day: date | None
    superseded: bool
    successor: str


def split(document: Document) -> Iterator[Passage]:
    text = _redacted(without_injected(read_text(Path(document.path)), keep_lines=True))
    if "\0" in text:
        return
    header, body = split_header(text)
    role = document.role
    title = "" if role in _LISTS else title_of(text) or PurePosixPath(document.path).stem
    day, replaced = _day(document, text), None if role else _replacement(document, text)
    # The journal is put away for its age, and stays as true as it was.
    superseded = bool(replaced) or (document.archived and role not in (Role.DAY, Role.STORY))
    for line, section, passage in _passages(body, 0 if role in _LISTS else PASSAGE_CHARACTERS):
        is_pointer = role is Role.WORKING and section == POINTERS
        if (words := statement_of(passage)).strip() and not is_filler(passage) and not is_pointer:
            yield Passage(
                line + header.count("\n") + 1,
                section,
                passage,
                "\n".join(filter(None, (title, section, words))),
                project_of(passage) or document.project or _field(text, "project"),
                day,
                superseded,
                replaced[1].lstrip("0") if replaced else "",
            )


def _redacted(text: str) -> str:
    # A key of many lines leaves as many, so that the lines below it keep their numbers.
    for secret in find_secrets(text):
        if "\n" in secret:
            text = text.replace(secret, MARKER + "\n" * secret.count("\n"))
    return redact(text)


def _field(text: str, name: str) -> str:
    value = fields_of(text).get(name)
    return readable(str(value)) if isinstance(value, str | date) else ""


def _day(document: Document, text: str) -> date | None:
    """By the file's own word. Its modification time changes with every checkout."""
    name = PurePosixPath(document.path).stem
    stated = [_field(text, field) for field in ("updated", "modified", "date", "created")]
    # A week's or a month's story goes by its first day.
    dates = [*stated, *_DATE.findall(text)[:1], *re.findall(r"^\d{4}-W\d\d$", name), f"{name}-01"]
    return day_of(document.path) or next(filter(None, map(as_date, dates)), None)


def _replacement(document: Document, text: str) -> re.Match[str] | None:
    if not name_of(document.path):
        return None
    sections = (section_text(text, "Status") or section_text(text, "Estado")).splitlines()
    return next(filter(None, map(_REPLACED.match, [_field(text, "status"), *_STATUS.findall(text), *sections])), None)


def _passages(body: str, size: int) -> Iterator[tuple[int, str, str]]:
    """(first line, section, text). A section's blocks are joined for as long as they fit the size."""
    lines, joined = body.split("\n"), list[tuple[str, int, int]]()
    for section, start, end in _blocks(body):
        if joined and joined[-1][0] == section and sum(map(len, lines[joined[-1][1] : end])) <= size:
            start = joined.pop()[1]
        joined.append((section, start, end))
    for section, start, end in joined:
        text = "\n".join(lines[start:end]).rstrip()
        for piece in re.finditer(rf"(?s).{{1,{LONGEST_PASSAGE}}}(?:\s|\Z)|.{{1,{LONGEST_PASSAGE}}}", text):
            yield start, section, piece[0].rstrip()
            start += piece[0].count("\n")


def _blocks(body: str) -> Iterator[tuple[str, int, int]]:
    tokens, section = _BLOCKS.parse(body), ""
    for position, token in enumerate(tokens):
        if (token.type, token.level) == ("heading_open", 0):
            is_title = token.tag == "h1" and position == 0
            section = "" if is_title else tokens[position + 1].content[:200]
        elif token.map and (
            (token.type in _LEAVES and token.level == 0) or (token.type, token.level) == ("list_item_open", 1)
        ):
            yield section, token.map[0], token.map[1]
