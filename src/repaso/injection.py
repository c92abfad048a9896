"""Marks all that repaso gives to an agent, so that none of it is ever learned back."""

import re

TAG = "repaso-memory"
# Around the part of an agent's instruction file that repaso keeps.
BLOCK_BEGIN, BLOCK_END = "<!-- repaso:begin", "<!-- repaso:end -->"
# Set for a client that repaso runs as its model, and so for any hook that the client starts all the same.
AS_MODEL = "REPASO_IS_THE_CALLER"


def marked(text: str) -> str:
    inside = re.sub(f"<(?=/?{TAG}>|!-- repaso:)", "‹", text.strip())
    return inside and f"<{TAG}>\n{inside}\n</{TAG}>"


def marked_parts(text: str) -> list[str]:
    return re.findall(f"(?s)<{TAG}>\n(.*?)\n</{TAG}>", text) if TAG in text else []


def without_injected(text: str, keep_lines: bool = False) -> str:
    """A client may have cut the end off. A tag that does not end its line is someone talking about it."""
    if "repaso" not in text:
        return text
    text = re.sub(
        rf"(?ms)^{BLOCK_BEGIN}.*?(?:{BLOCK_END}|\Z)", lambda block: "\n" * block[0].count("\n") * keep_lines, text
    )
    return re.sub(rf"(?s)<{TAG}>\r?\n.*?(?:</{TAG}>|\Z)", "", text)
