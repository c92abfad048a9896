"""Finds a project's architecture decision records, and reads their numbers, titles and statuses."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from repaso.memory.header import body_of, split_header
from repaso.memory.markdown import headings
from repaso.places import file_names, read_text
from repaso.words import fold

_FOLDER = re.compile(r"(?i)adrs?|(?:(?:architectur(?:e|al)|design)[-_ ])?decision(?:s|es|[-_ ](?:records|log))")
_DOCUMENTATION = re.compile(r"(?i)docs?|documenta(?:tion|ci[oó]n)|architecture|arquitectura|design")
_DEPTH, _MOST_FOLDERS = 4, 300
_NAME = re.compile(
    r"(?i)(?P<prefix>(?:[a-z]{0,3}dr|decision)[-_ ]?|)(?P<number>\d{4}-\d\d-\d\d|\d+)(?:(?P<gap>[-_. ]+)(?P<slug>.*))?"
)
_NO_RECORD = re.compile(r"(?i)(?:[a-z]{0,3}dr[-_ ]?)?(?:template|plantilla)")
_STATUS = r"(?:status|estado)"
_IN_HEADER = re.compile(rf"(?im)^{_STATUS}:[ \t]*([^\r\n]*)")
_IN_SECTION = re.compile(rf"(?im)^#{{2,3}} +{_STATUS}:?[ \t]*\r?\n\s*([^#\s][^\r\n]*)")
_ON_A_LINE = re.compile(rf"(?im)^(?:[-*|] *|#+ )?[*_]*{_STATUS}[*_]* *[:|][*_]* *([^|\r\n]*[^|\s])")
_UNSETTLED = re.compile(r"\W*(?:proposed|draft|pending|propuest[ao]|borrador|pendiente)\b")
_ACCEPTED = re.compile(r"\W*(?:accepted|approved|adopted|decided|aceptad[ao]|aprobad[ao])\b")


class Name(NamedTuple):
    """`adr-`, `001`, `-` and `use-sqlite`."""

    prefix: str
    number: str
    gap: str
    slug: str

    @property
    def is_dated(self) -> bool:
        return bool(re.fullmatch(r"20\d\d-?\d\d-?\d\d", self.number))


class Status(NamedTuple):
    place: str  # "header", "section" or "line".
    start: int
    end: int
    value: str


def name_of(file: str) -> Name | None:
    """None for a template, an index, or whatever else has no number. A year is none."""
    found = _NAME.fullmatch(Path(file).stem)
    if not found or _NO_RECORD.fullmatch(found["slug"] or "") or re.fullmatch(r"20\d\d", found["number"]):
        return None
    if re.fullmatch("0+|9{3,}", found["number"]) and re.search("(?i)template|plantilla", found["slug"] or ""):
        return None
    return Name(found["prefix"], found["number"], found["gap"] or "", found["slug"] or "")


def number_of(path: str) -> int:
    return int(name.number.replace("-", "")) if (name := name_of(path)) else 0


def names_records(folder: str) -> bool:
    return bool(_FOLDER.fullmatch(folder))


def names_documentation(folder: str) -> bool:
    return bool(_DOCUMENTATION.fullmatch(folder))


def find_folder(root: Path) -> Path:
    """Where the records are, or would go. Only the documentation is looked through, and not far."""
    if named := read_text(root / ".adr-dir").strip().partition("\n")[0]:
        with suppress(ValueError):
            folder = Path(os.path.realpath(root / named))
            if folder != root and not any(part.startswith(".") for part in folder.relative_to(root).parts):
                return folder
    found = [folder for folder in _folders(root) if names_records(folder.name) and _is_for_text(folder)]
    usual = root / ("doc" if os.path.isdir(root / "doc") and not os.path.isdir(root / "docs") else "docs") / "adr"  # noqa: PTH112
    return max(found, key=lambda folder: sum(map(bool, map(name_of, file_names(folder)))), default=usual)


def _is_for_text(folder: Path) -> bool:
    """`decisions/` may as well be code."""
    names = [name for name in file_names(folder) if not name.startswith(".")]
    return not names or any(name_of(name) or name.lower().endswith(".md") for name in names)


def _folders(root: Path) -> Iterator[Path]:
    waiting = [root]
    for folder in waiting:
        with suppress(OSError), os.scandir(folder) as entries:
            for name in sorted(entry.name for entry in entries if entry.is_dir(follow_symlinks=False)):
                if name.startswith(".") or name == "node_modules":
                    continue
                yield folder / name
                is_near = len((folder / name).relative_to(root).parts) < _DEPTH and len(waiting) < _MOST_FOLDERS
                if is_near and (folder != root or names_documentation(name)):
                    waiting.append(folder / name)


def status_of(text: str) -> Status | None:
    header = split_header(text)[0]
    sections = [heading.start for heading in headings(text) if heading.level > 1]
    # A record on how to write records may have a sample status further down.
    opening = next((start for start in sections if not re.match(rf"(?i)#+ {_STATUS}", text[start:])), len(text))
    found = {
        "header": _IN_HEADER.search(header),
        "section": next(filter(None, (_IN_SECTION.match(text, start) for start in sections)), None),
        "line": _ON_A_LINE.search(text, len(header), opening),
    }
    for place, match in found.items():
        if match and (value := match[1].rstrip()):
            return Status(place, match.start(1), match.start(1) + len(value), value)
    return None


def without_status(text: str) -> str:
    return text[: status.start] + text[status.end :] if (status := status_of(text)) else text


def is_unsettled(text: str) -> bool:
    """Only such a record may still be edited. One without a status counts as accepted."""
    return bool((status := status_of(text)) and _UNSETTLED.match(fold(status.value)))


def is_accepted(text: str) -> bool:
    return bool((status := status_of(text)) and _ACCEPTED.match(fold(status.value)))


def heading_of(text: str) -> str:
    """The title as it stands, with its number."""
    titles = [heading.title for heading in headings(text) if heading.level == 1]
    named = re.search(r"(?m)^title:[ \t]*[\"']?(.*?)[\"']?\s*$", text.removesuffix(body_of(text)))
    return titles[0] if titles else named[1] if named else ""
