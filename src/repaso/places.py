"""Where repaso's files are, told with the standard library alone."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from repaso.limits import LARGEST_NOTE

# Set for the daemon's runs while the settings file is broken. They then get its last good settings as JSON.
SETTINGS_ON_STDIN = "REPASO_STDIN_HAS_SETTINGS"
# In the state folder, from when the database is found damaged until it is sound again.
DAMAGE_MARK = "database-damaged"
# The folder there for what a restore has replaced.
SET_ASIDE = "set-aside"

_WORKTREES = re.compile(r"/(?:\.worktrees|\.claude/worktrees)/.*")
# A worktree's `.git` file names its repository, which may be a bare one.
_MAIN = re.compile(r"gitdir: (.*?)(?:/\.git|/\.bare)?/worktrees/[^/]+\s*$")


def xdg(variable: str, default: str) -> Path:
    given = Path(os.environ.get(variable, ""))
    return (given if given.is_absolute() else Path.home() / default) / "repaso"


def settings_file() -> Path:
    return xdg("XDG_CONFIG_HOME", ".config") / "config.toml"


def default_memory() -> Path:
    return Path.home() / "agent-memory"


def default_state() -> Path:
    return xdg("XDG_DATA_HOME", ".local/share")


def expanded(path: Path | str) -> Path:
    return Path(os.path.expanduser(os.path.expandvars(path)))  # noqa: PTH111 (Path's raises for an unknown user)


def folder_variables(settings: str) -> dict[str, str]:
    """Those of this environment that a path in the text of the settings may be written with."""
    named = re.findall(r"\$\{?(\w+)", settings)
    return {name: os.environ[name] for name in named if os.environ.get(name, "").startswith("/")}


class Places(NamedTuple):
    memory: Path
    state: Path


def find_places() -> Places:
    """For a hook, which has no time to validate the settings and must work when they are broken."""
    text = read_text(settings_file())
    return Places(_setting("memory", text) or default_memory(), _setting("state", text) or default_state())


def _setting(name: str, text: str) -> Path | None:
    given = os.environ.get(f"REPASO_PATHS__{name.upper()}", "")
    # No other section has a text by either name, so the line can be read alone, whatever is wrong around it.
    line = rf"""(?m)^[^#\n]*?\b{name}["']?\s*=\s*(?:""(?=")|''(?='))?("(?:\\.|[^"\\\n])*"|'[^'\n]*')"""
    if not given and text and (found := re.search(line, text)):
        given = found[1][1:-1]
        if "\\" in given:
            import tomllib

            with suppress(ValueError):
                given = tomllib.loads(f"path = {found[1]}")["path"]
    return path if (path := expanded(given)).is_absolute() else None


def is_utf16(content: bytes) -> bool:
    """As some Windows programs save text."""
    return content[:2] in (b"\xff\xfe", b"\xfe\xff")


def file_names(folder: Path) -> list[str]:
    """Empty for a folder that cannot be read."""
    with suppress(OSError):
        return sorted(os.listdir(folder))  # noqa: PTH208 (only names are wanted)
    return []


def read_text(path: Path, most_bytes: int = LARGEST_NOTE) -> str:
    """For files that are only ever read: empty for whatever is no text file of a sane size."""
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size <= most_bytes:
            content = path.read_bytes()
            text = content.decode("utf-16" if is_utf16(content) else "utf-8", "replace")
            return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return ""


def root_of(folder: str) -> Path:
    """The repository that a working folder belongs to, be it a subfolder or a worktree; or else the folder."""
    path = Path(_WORKTREES.sub("", folder.replace("\\", "/")))
    for candidate in (path, *path.parents) if path.is_absolute() else ():
        if candidate in (Path.home(), Path("/")):
            break
        try:
            if (marker := candidate / ".git").is_dir():
                return candidate
            if marker.is_file():
                main = _MAIN.match(marker.read_text(errors="replace"))
                return (candidate / main[1]).resolve() if main else candidate
        except OSError:
            break
    return path
