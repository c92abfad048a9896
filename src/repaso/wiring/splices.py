"""Adding a passage to the end of a text, and taking it out again, so that the second undoes the first exactly."""

import re

from repaso.memory.header import BOM, newline_of


def with_line_ends(passage: str, text: str) -> str:
    return passage.replace("\n", newline_of(text))


def append(text: str, passage: str) -> str:
    """It goes before the last line end, so that a text which lacks one gets none."""
    if text in ("", BOM):
        return f"{text}{passage}\n"
    body = text.removesuffix("\n").rstrip("\r")
    return body + with_line_ends(f"\n\n{passage}", text) + text[len(body) :]


def cut(text: str, start: int, end: int) -> str:
    """Whole lines, with the blank one before them."""
    before, after = text[:start], text[end:]
    if before in ("", BOM):
        return before + re.sub(r"\A(\r?\n){1,2}", "", after)
    return re.sub(r"(\r?\n){1,2}\Z", "", before) + after
