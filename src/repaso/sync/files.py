"""The merge of two sets of memory files, in which a file may also have been made, deleted, moved or archived."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from repaso.memory.header import split_header
from repaso.memory.layout import Role
from repaso.memory.links import moved_text, without_links
from repaso.memory.markdown import statements
from repaso.memory.pointers import says_nothing
from repaso.sync.blocks import blocks_of
from repaso.sync.lines import Conflict, merge_text

Texts = dict[str, str]  # By path.
# As a new memory home has its first files.
_BLANK = re.compile(r"(# .*)?\s*")


def merge_file(
    path: str, role: Role, base: str | None, ours: str | None, theirs: str | None
) -> tuple[str | None, list[Conflict]]:
    """None stands for no file. Of one that a machine deleted, only what the other has added since stays."""
    if base in (ours, theirs):
        return theirs if base == ours else ours, []
    if ours is not None and theirs is not None:
        if base is None and (_BLANK.fullmatch(ours) or _BLANK.fullmatch(theirs)):
            return theirs if _BLANK.fullmatch(ours) else ours, []
        return merge_text(path, role, base, ours, theirs)
    if base is None or ours == theirs:
        return None, []
    header, body = split_header(base)
    emptied = header + "".join(block.gap + block.written for block in blocks_of(body) if block.is_heading)
    text, conflicts = merge_text(path, role, base, *(emptied if side is None else side for side in (ours, theirs)))
    return None if says_nothing(path, text) else text, conflicts


@dataclass
class Merged:
    texts: Texts = field(default_factory=dict)
    conflicts: list[Conflict] = field(default_factory=list)
    moved: dict[str, str] = field(default_factory=dict)  # Where the other machine's links to a file should now lead.


def merge_files(base: Texts, ours: Texts, theirs: Texts, role: Callable[[str], Role]) -> Merged:
    base, ours, theirs, merged = dict(base), dict(ours), dict(theirs), Merged()
    for mover, other in ((ours, theirs), (theirs, ours)):
        for old, new in _moves(base, mover):
            # A note that is in use on one machine was put away too soon on the other.
            is_in_use = old in other and without_links(other[old]) != without_links(base[old])
            if is_in_use and role(new) is Role.ARCHIVE:
                old, new = new, old
            merged.moved[old] = new
            for side in (base, ours, theirs):
                if old in side and new not in side:
                    side[new] = moved_text(side.pop(old), old, new)
    for path in sorted({*base, *ours, *theirs}):
        text, conflicts = merge_file(path, role(path), base.get(path), ours.get(path), theirs.get(path))
        merged.texts |= {} if text is None else {path: text}
        merged.conflicts += conflicts
    return merged


def said(text: str) -> set[str]:
    """Its statements, wherever their links lead."""
    return set(statements(without_links(text)))


def _moves(base: Texts, side: Texts) -> list[tuple[str, str]]:
    """A file that went, and one of the same name that came with most of its lines."""

    def name(path: str) -> str:
        return re.sub(r"~\d+\.md$", ".md", posixpath.basename(path))

    come: dict[str, list[str]] = {}
    for path in sorted(side.keys() - base.keys()):
        come.setdefault(name(path), []).append(path)
    moves = []
    for old in sorted(base.keys() - side.keys()):
        lines, namesakes = said(base[old]), come.get(name(old), [])
        if new := next((path for path in namesakes if 2 * len(lines & said(side[path])) >= len(lines)), None):
            namesakes.remove(new)
            moves.append((old, new))
    return moves
