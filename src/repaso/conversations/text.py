"""What is done to all text on its way into the database."""

import re
from functools import lru_cache

from repaso.redaction import redact

SURROGATE = re.compile("[\ud800-\udfff]")


def well_formed(text: str) -> str:
    """Agents cut text in the middle of an emoji, and half of one cannot be written as UTF-8."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return SURROGATE.sub("\ufffd", text)
    return text


def clean(text: str) -> str:
    # NULs go first: SQLite's functions stop at one, and one could hide a secret from redaction.
    return redact(well_formed(text.replace("\0", "")))


# A session names the same few folders and files over and over.
clean_path = lru_cache(maxsize=128)(clean)
