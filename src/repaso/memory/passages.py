"""Someone else's Markdown as passages that can be carried over whole: a heading, and the blocks below it."""

import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

from repaso.memory.header import body_of

_BLOCKS = MarkdownIt("commonmark").disable("inline")
_KEPT = {("paragraph_open", 0), ("blockquote_open", 0), ("fence", 0), ("list_item_open", 1)}


@dataclass
class Passage:
    heading: str = ""
    is_title: bool = False
    blocks: list[str] = field(default_factory=list)  # A paragraph, a code block, or a list item with all below it.
    text: str = ""  # As it stands in the file, from the heading on.


def passages(text: str) -> list[Passage]:
    lines = (body := body_of(text)).split("\n")
    tokens, found, start = _BLOCKS.parse(body), [Passage()], 0
    for position, token in enumerate(tokens):
        if token.map and (token.type, token.level) == ("heading_open", 0):
            found.append(Passage(tokens[position + 1].content, token.tag == "h1"))
            start = token.map[0]
        elif token.map and (token.type, token.level) in _KEPT:
            found[-1].blocks.append("\n".join(lines[slice(*token.map)]).rstrip())
            found[-1].text = "\n".join(lines[start : token.map[1]]).strip()
    return [passage for passage in found if passage.blocks]


def introduces(block: str) -> bool:
    """Such as "Never:", without which the list after it would mean something else."""
    return bool(re.search(r":[*_]*$", block))
