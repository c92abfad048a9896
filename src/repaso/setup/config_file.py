"""Writes settings for the person, keeping their comments and everything else in the file."""

from collections.abc import Mapping

import tomlkit

from repaso.files import write_atomically
from repaso.places import settings_file
from repaso.settings import key_file, settings_text

_OPENING = "# repaso's settings. To see them all, with their defaults: repaso help settings\n"


def save_settings(changes: Mapping[tuple[str, str], object]) -> None:
    """By (section, name). None takes a setting out, which puts it back to its default."""
    path = settings_file()
    before = settings_text(path) or _OPENING
    document = tomlkit.parse(before)
    for (section, name), value in changes.items():
        if value is None:
            document.get(section, {}).pop(name, None)
        elif document.get(section, {}).get(name) != value:
            document.setdefault(section, tomlkit.table())[name] = value
    if (after := tomlkit.dumps(document)) != before:
        write_atomically(path, after.encode(), 0o600)


def keep_key(key: str) -> None:
    """Apart from the settings, which people share and keep in Git."""
    if key_file().exists():
        key_file().chmod(0o600)
    write_atomically(key_file(), f"{key.strip()}\n".encode(), 0o600)
