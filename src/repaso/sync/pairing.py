"""Which block of a later text stands for which block of an earlier one."""

from difflib import SequenceMatcher

from repaso.sync.blocks import Block
from repaso.sync.rules import Rules
from repaso.words import stems

SHARED_WORDS = 0.5


def pair(base: list[Block], side: list[Block], rules: Rules) -> dict[int, int]:
    """For each position in `side` that is not new, its position in `base`."""
    old, new = ([rules.identity(block) for block in blocks] for blocks in (base, side))
    moved = set(old) & set(new)
    pairs: dict[int, int] = {}
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            pairs.update(zip(range(new_start, new_end), range(start, end), strict=True))
        elif tag == "replace":
            gone = {n: base[n] for n in range(start, end) if rules.can_be_reworded(base[n]) and old[n] not in moved}
            come = {
                n: side[n] for n in range(new_start, new_end) if rules.can_be_reworded(side[n]) and new[n] not in moved
            }
            pairs |= _rewordings(gone, come)
    return pairs


def _rewordings(gone: dict[int, Block], come: dict[int, Block]) -> dict[int, int]:
    """One line in the place of one other is its rewording. Among several, it takes words in common."""
    needed = 0 if len(gone) == len(come) == 1 else SHARED_WORDS
    words = {n: stems(block.text) for n, block in come.items()}
    pairs: dict[int, int] = {}
    last = -1
    for old, block in gone.items():
        its = stems(block.text)
        shares = {
            n: len(its & words[n]) / max(min(len(its), len(words[n])), 1)
            for n in come
            if n > last and come[n].is_heading == block.is_heading
        }
        if shares and shares[best := max(shares, key=shares.__getitem__)] >= needed:
            pairs[last := best] = old
    return pairs
