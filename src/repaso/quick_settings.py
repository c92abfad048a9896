"""The settings for commands that must start fast. Importing pydantic would take longer than all else that they do.

So a copy of the validated values is kept in the state folder, under a digest of everything that they were made from.
"""

import hashlib
import json
import os
from contextlib import suppress
from datetime import time
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, cast

from repaso.backends import BACKENDS
from repaso.derived_settings import Derived
from repaso.files import write_atomically
from repaso.places import Places, find_places, settings_file
from repaso.state.database import make_private

if TYPE_CHECKING:
    from repaso.settings import Settings

COPY = "settings-checked.json"


class _Copy(SimpleNamespace, Derived):
    pass


def quick_settings() -> "Settings":
    """To read only, and with None for each secret. What calls a model needs `load_settings`."""
    places = find_places()
    file, origin = places.state / COPY, _origin(places)
    with suppress(OSError, ValueError, TypeError, KeyError):
        return _revived(json.loads(file.read_bytes())[origin])
    from repaso.settings import load_settings

    settings = load_settings()
    values = json.dumps(settings.model_dump(), default=_tagged)
    # The file may have been saved again meanwhile.
    if origin and origin == _origin(places) and settings.places == places:
        with suppress(OSError):
            make_private(places.state)
            write_atomically(file, json.dumps({origin: values}).encode(), 0o600)
    return _revived(values)


def _origin(places: Places) -> str:
    """Empty if the settings file cannot be read, which `load_settings` then explains."""
    try:
        written = settings_file().read_bytes()
    except FileNotFoundError:
        written = b""
    except OSError:
        return ""
    variables = sorted(pair for pair in os.environ.items() if pair[0].upper().startswith("REPASO_"))
    # Without its NULs, UTF-16 shows its $VARIABLES too.
    expanded = os.path.expandvars(written.replace(b"\0", b"") + ascii(variables).encode())
    rules = Path(__file__).with_name("settings.py").read_bytes(), list(BACKENDS)
    folders = [Path.home(), settings_file(), *places, *map(os.path.realpath, places)]
    return hashlib.sha256(ascii((written, variables, expanded, rules, folders)).encode()).hexdigest()


def _tagged(value: object) -> dict[str, str] | None:
    if isinstance(value, Path):
        return {"a path": str(value)}
    return {"a time": value.isoformat()} if isinstance(value, time) else None


def _untagged(value: dict[str, Any]) -> Any:
    if "a path" in value:
        return Path(value["a path"])
    return time.fromisoformat(value["a time"]) if "a time" in value else value


def _revived(values: str) -> "Settings":
    sections = json.loads(values, object_hook=_untagged)
    return cast("Settings", _Copy(**{name: SimpleNamespace(**section) for name, section in sections.items()}))
