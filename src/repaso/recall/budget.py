"""Shares a budget of tokens among blocks of lines."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple

MOST_BYTES_PER_TOKEN = 4
_PIECE = re.compile(r" ?[A-Za-z][a-z]{0,2}| ?[^ 0-9\n]| {1,4}|.", re.DOTALL)


def tokens(text: str) -> int:
    """Errs high, as no one tokenizer is every agent's. The sum over a text's lines is that of the whole."""
    wide = sum(max(len(character.encode(errors="replace")) - 2, 0) for character in text if character > "\u07ff")
    return len(_PIECE.findall(text)) + wide


class Block(Enum):
    """Its title and its share, in the order of the text."""

    SUMMARIES = "The story", 0.3
    RECENT = "What happened and was said", 0.4
    CONCEPTS = "People and concepts", 0.2
    LINKED = "Linked notes", 0.1
    BACKGROUND = "Background", 0

    def __init__(self, title: str, share: float) -> None:
        self.heading, self.share = f"\n## {title}\n", share


class Claim(NamedTuple):
    block: Block
    tokens: int
    is_spare: bool = False  # It has no part in its block's share.


def allowances(wanted: Mapping[Block, int], room: int) -> dict[Block, float]:
    """What a block leaves of its share goes to the others. All that want more get the same multiple of theirs."""
    given: dict[Block, float] = {}
    for block in sorted(wanted, key=lambda block: wanted[block] / block.share):
        open_shares = sum(other.share for other in wanted if other not in given)
        given[block] = min(wanted[block], (room - sum(given.values())) * block.share / open_shares)
    return given


def granted(claims: Sequence[Claim], room: int) -> list[int]:
    """The positions of the claims that fit, with their blocks' headings. Claims come best first."""
    wanted: dict[Block, int] = {}
    for block, size, _ in (claim for claim in claims if not claim.is_spare):
        wanted[block] = wanted.get(block, tokens(block.heading)) + size
    shares, used, kept = allowances(wanted, room), dict.fromkeys(Block, 0), set()
    # Lines are kept whole, so the shares leave scraps. The second round gives those to the best that are left.
    for by_share in (True, False):
        for position, (block, size, is_spare) in enumerate(claims):
            needed = size + tokens(block.heading) * (not used[block])
            # However small the budget, a share does not keep out the best line.
            may = not by_share or position == 0 or (not is_spare and used[block] + needed <= shares[block])
            if position not in kept and may and sum(used.values()) + needed <= room:
                used[block] += needed
                kept.add(position)
    return sorted(kept)
