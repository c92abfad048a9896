"""A Markdown text as the blocks that a merge keeps or drops whole: lines, and fenced code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from repaso.memory.markdown import BULLET, lines_of

_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_HEADING = re.compile(r"#{1,6}\s")
_CONFLICT = re.compile(r"(?ms)^<{7} [^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}\r?\n(.*?)^>{7} [^\n]*\n?")


@dataclass(frozen=True)
class Block:
    written: str  # With its line end.
    gap: str = ""  # The blank lines before it.
    section: str = ""
    parent: str = ""  # The list item that it is indented under, or the first row of its table.

    @property
    def text(self) -> str:
        return self.written.replace("\r\n", "\n").rstrip()

    @property
    def is_heading(self) -> bool:
        return bool(_HEADING.match(self.written))


def _pieces(text: str) -> Iterator[str]:
    code, fence = "", ""
    for line in lines_of(text):
        if fence:
            code += line
            if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                yield code
                code, fence = "", ""
        elif opening := _FENCE.match(line):
            code, fence = line, opening[1]
        else:
            yield line
    yield from [code] * bool(code)


def blocks_of(text: str, in_header: bool = False) -> list[Block]:
    blocks: list[Block] = []
    gap = section = top = ""
    for piece in _pieces(text):
        if not piece.strip():
            gap += piece
            continue
        in_table = piece[0] == top[:1] == "|" and not gap
        is_child = piece[0] in " \t" or in_table or (in_header and piece[0] == "-")
        if _HEADING.match(piece) and not in_header:
            # Two machines may each have given a title to the same new file.
            section = "" if not blocks and piece.startswith("# ") else piece.lstrip("#").strip()
        blocks.append(Block(piece, gap, section, top * is_child))
        gap, top = "", top if is_child else piece.strip()
    return blocks


def joined(blocks: Sequence[Block], newline: str, base: list[Block], ours: list[Block], theirs: list[Block]) -> str:
    """Blocks that were neighbours keep the gap that they had."""
    old, mine, other = (
        {(above.text, block.text): block.gap for above, block in pairwise([Block(""), *side])}
        for side in (base, ours, theirs)
    )
    parts = []
    for above, block in pairwise([Block(""), *blocks]):
        pair = above.text, block.text
        if pair in other and (pair not in mine or mine[pair] == old.get(pair)):
            gap = newline * other[pair].count("\n")
        else:
            gap = mine.get(pair, newline * _stand_apart(above, block))
        parts += [newline * (bool(above.written) and not above.written.endswith("\n")), gap, block.written]
    return "".join(parts)


def _stand_apart(above: Block, block: Block) -> bool:
    if not above.written:
        return False
    if block.is_heading or above.is_heading or block.parent:
        return bool(block.gap) or not block.parent
    in_list = bool(BULLET.match(above.written) or above.written[0] in " \t")
    return not in_list if BULLET.match(block.written) else in_list or bool(block.gap)


def without_markers(text: str) -> str:
    """Someone may have committed a merge half done. Both sides stay; so does an example in fenced code."""

    def both_sides(conflict: re.Match[str]) -> str:
        is_example = list(_pieces(text[: conflict.start()] + "end"))[-1] != "end"
        ours = lines_of(conflict[1])
        return conflict[0] if is_example else "".join(ours + [x for x in lines_of(conflict[2]) if x not in ours])

    return _CONFLICT.sub(both_sides, text) if "<<<<<<< " in text else text
