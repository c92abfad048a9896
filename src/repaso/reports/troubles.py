"""The errors that the person can mend, and how each is put to them."""

import os
import sqlite3

from repaso.errors import RepasoError
from repaso.files import tidy_path

TROUBLES = (RepasoError, OSError, sqlite3.Error)


def explained(error: Exception) -> str:
    if isinstance(error, OSError):
        place = f"{tidy_path(os.fsdecode(error.filename))}: " if error.filename else ""
        return f"{place}{error.strerror or error}. Correct that and run again; nothing is lost."
    if isinstance(error, sqlite3.Error):
        return (
            f"repaso.db in the state folder cannot be used: {error}. Check the disk's free space and the file's "
            "permissions, or see: repaso doctor. Your Markdown memory does not depend on it."
        )
    return str(error)
