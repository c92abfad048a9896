"""What repaso writes after a line of memory: what it rests on, its project, and the messages behind it."""

import re

_COMMENT = re.compile(r"<!--[^>]{0,2000}-->")
_LABELS = re.compile(r"\((?:told|agreed|inferred|as of \d{4}-\d\d-\d\d)(?:, [^()\n]*)?\)")
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*\)")
_PROJECT = re.compile(r"\((?:told|agreed|inferred), [^,()]+, ([^,()]+), salience \d\)")


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text).rstrip()


def statement_of(text: str) -> str:
    return _LINK_TARGET.sub("", _LABELS.sub("", without_comments(text)))


def project_of(journal_line: str) -> str:
    return found[1] if (found := _PROJECT.search(journal_line)) else ""


def messages_behind(text: str) -> list[str]:
    return re.findall(r"\bm[0-9a-f]{14}\b", " ".join(_COMMENT.findall(text)))
