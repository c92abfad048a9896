"""What is done to all text on its way into the database."""

from functools import lru_cache

from repaso.conversations.private import without_private
from repaso.redaction import redact
from repaso.words import readable


def clean(text: str) -> str:
    # NULs go first: SQLite's functions stop at one, and one could hide a secret from redaction.
    return redact(without_private(readable(text.replace("\0", ""))))


# A session names the same few folders and files over and over.
clean_path = lru_cache(maxsize=128)(clean)
