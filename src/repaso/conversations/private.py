"""What the person marked with <private>…</private>."""

import re

GAP = "[private]"

# Some clients save it with its brackets escaped.
_TAG = re.compile(r"(?:<|&lt;)\s?(/?)\s?private(?:\s[^<>\n]{0,100}?)?(?:>|&gt;)", re.IGNORECASE)


def without_private(text: str) -> str:
    """A tag that is never closed hides all the rest, unless it stands alone in backticks, where it is talked about."""
    if "<" not in text and "&lt;" not in text:
        return text
    tags = list(_TAG.finditer(text))
    last_closed = max((tag.start() for tag in tags if tag[1]), default=0)
    kept, position, depth = [], 0, 0
    for tag in tags:
        if tag[1]:
            position, depth = (tag.end(), depth - 1) if depth else (position, 0)
        elif depth:
            depth += 1
        elif tag.start() < last_closed or text[tag.start() - 1 : tag.end() + 1] != f"`{tag[0]}`":
            kept += [text[position : tag.start()], GAP]
            depth = 1
    return "".join(kept) + ("" if depth else text[position:])
