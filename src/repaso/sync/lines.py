"""The three-way merge of one Markdown file. Its result never holds a conflict marker.

Git's merge would not do: it calls two additions at the same place a conflict, and that is how memory grows.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from repaso.memory.header import BOM, newline_of, split_header
from repaso.memory.layout import Role
from repaso.memory.markdown import lines_of
from repaso.sync.blocks import Block, blocks_of, joined
from repaso.sync.pairing import pair
from repaso.sync.rules import BodyRules, HeaderRules, Rules, plain


class Conflict(NamedTuple):
    """Our version stays in the file. An empty one was taken out."""

    path: str
    ours: str
    theirs: str
    section: str


@dataclass(eq=False)
class _Slot:
    block: Block | None  # None holds the place of one that was taken out.
    is_new: bool = False


def merge_text(path: str, role: Role, base: str | None, ours: str, theirs: str) -> tuple[str, list[Conflict]]:
    if role is Role.RELATIONSHIP and base not in (ours, theirs):
        # It describes the latest conversation, whichever machine had it.
        return max(ours, theirs, key=lambda text: re.findall(r"\d{4}-\d\d-\d\d", text)[:1]), []
    newline = newline_of(ours)
    texts = [split_header(text.removeprefix(BOM)) for text in (base or "", ours, re.sub(r"\r?\n", newline, theirs))]
    old, mine, other = (lines_of(header) for header, _ in texts)
    fields = _Merge(path, HeaderRules(base is not None), newline, *("".join(h[1:-1]) for h in (old, mine, other)))
    body = _Merge(path, BodyRules(path, role), newline, *(text for _, text in texts))
    header = fields.text()
    if fences := (mine or other) if header or (mine and other) else []:
        header = fences[0] + header + fences[-1].rstrip("\r\n") + newline
    return BOM * ours.startswith(BOM) + header + body.text(), fields.conflicts + body.conflicts


def without_changes(path: str, role: Role, base: str | None, text: str, unwanted: Callable[[Block], bool]) -> str:
    """The text without the unwanted lines that are new since `base`. What one of them replaced is back."""
    header, body = split_header(text)
    old, new = blocks_of(split_header(base or "")[1]), blocks_of(body)
    known = {block.text for block in old}
    if not (doomed := {n for n, block in enumerate(new) if block.text not in known and unwanted(block)}):
        return text
    pairs = pair(old, new, BodyRules(path, role))
    kept = [old[pairs[n]] if n in doomed else block for n, block in enumerate(new) if n not in doomed or n in pairs]
    return header + joined(kept, newline_of(text), old, new, old)


class _Merge:
    """Makes their changes in our text."""

    def __init__(self, path: str, rules: Rules, newline: str, *texts: str) -> None:
        self._path, self._rules, self._newline, self._texts = path, rules, newline, texts
        self._base, self._ours, self._theirs = (blocks_of(text, isinstance(rules, HeaderRules)) for text in texts)
        self._slots: list[_Slot] = []
        self._kept: dict[int, _Slot] = {}  # By position in the base.
        self._added: dict[tuple[str, str, str], list[_Slot]] = defaultdict(list)
        self.conflicts: list[Conflict] = []

    def text(self) -> str:
        base, ours, theirs = self._texts
        if base in (ours, theirs):
            return theirs if base == ours else ours
        mine, other = (pair(self._base, side, self._rules) for side in (self._ours, self._theirs))
        self._lay_out_ours(mine, self._dropped(self._theirs, other))
        self._make_their_changes(other, self._dropped(self._ours, mine))
        blocks = [slot.block for slot in self._slots if slot.block]
        if isinstance(self._rules, HeaderRules):
            return "".join(block.gap + block.written for block in blocks)
        closing = "".join(lines_of(ours[len(ours.rstrip()) :])[1:])
        return joined(blocks, self._newline, self._base, self._ours, self._theirs) + closing

    def _dropped(self, side: list[Block], pairs: dict[int, int]) -> set[str]:
        """What that side took out stays out, though the other has moved it."""
        kept = set(pairs.values())
        gone = {block.text for n, block in enumerate(self._base) if n not in kept and not block.is_heading}
        return gone - {block.text for block in side}

    def _lay_out_ours(self, pairs: dict[int, int], dropped: set[str]) -> None:
        for n, block in enumerate([*self._ours, None]):
            for old in range(len(self._kept), pairs.get(n, -1) + 1 if block else len(self._base)):
                self._kept[old] = _Slot(block if old == pairs.get(n) else None)
                self._slots.append(self._kept[old])
            if block and n not in pairs and block.text not in dropped:
                self._slots.append(_Slot(block, is_new=True))
                self._added[self._place(block)].append(self._slots[-1])

    def _make_their_changes(self, pairs: dict[int, int], dropped: set[str]) -> None:
        position = 0
        for n, block in enumerate(self._theirs):
            twins = self._added[self._place(block)]
            if n in pairs or twins:
                slot = self._kept[pairs[n]] if n in pairs else twins.pop(0)
                self._change(slot, self._base[pairs[n]] if n in pairs else None, block)
                follows = position < len(self._slots) and self._slots[position] is slot
                position = position + 1 if follows else self._slots.index(slot) + 1
            elif block.text not in dropped:
                position = self._after_our_additions(position, block)
                self._slots.insert(position, _Slot(block))
                position += 1
        for old in sorted(self._kept.keys() - pairs.values()):
            self._change(self._kept[old], self._base[old], None)

    def _place(self, block: Block) -> tuple[str, str, str]:
        return block.section.lower(), plain(block.parent), self._rules.identity(block)

    def _after_our_additions(self, position: int, block: Block) -> int:
        """But never out of its section, nor away from the item that it is indented under."""
        for slot in self._slots[position:]:
            ours = slot.block
            leaves = ours and ((ours.is_heading and not block.is_heading) or (block.parent and not ours.parent))
            if ours and (leaves or not slot.is_new):
                break
            position += 1
        return position

    def _change(self, slot: _Slot, base: Block | None, theirs: Block | None) -> None:
        ours = slot.block
        if ours and theirs:
            if base and base.text in (ours.text, theirs.text):
                slot.block = ours if theirs.text == base.text else theirs
            elif (settled := self._rules.settle(base.text if base else None, ours.text, theirs.text)) is None:
                self.conflicts.append(Conflict(self._path, ours.text, theirs.text, ours.section))
            elif settled != ours.text:
                slot.block = replace(ours, written=f"{settled}\n".replace("\n", self._newline))
        elif base and (left := ours or theirs):
            if plain(left.text) == plain(base.text):
                slot.block = None
            elif self._rules.can_be_reworded(left):
                versions = (left.text, "") if ours else ("", left.text)
                self.conflicts.append(Conflict(self._path, *versions, left.section))
            else:
                slot.block = left
