"""The layouts. A new one is a module with a `LAYOUT`, a subclass of `Layout`, and its name in `LAYOUTS`.

`wake` finds the memory home's, so those keep to the standard library.
"""

import re
from importlib import import_module
from pathlib import Path

from repaso.memory.layout import JOURNAL
from repaso.memory.layouts.base import Layout
from repaso.places import read_text

# In the order in which a folder is held against them.
LAYOUTS = ("codex", "claude-code", "buddy", "openclaw", "project", "plain")
OWN = "own"
HOME_LAYOUTS = ("buddy", "openclaw")
# Its first line names the home's layout, so that a folder which appears later cannot change that.
STAMP = "proposals/.gitignore"


def layout_named(name: str) -> type[Layout]:
    layout: type[Layout] = import_module(f"{__name__}.{name.replace('-', '_')}").LAYOUT
    return layout


def detect(root: Path) -> str:
    """Empty for a folder that is neither memory nor a project."""
    return next((name for name in LAYOUTS if layout_named(name).recognises(root)), "")


def home_layout(root: Path) -> Layout:
    if stamp := read_text(root / STAMP):
        named = re.match(r"# Layout: (\w+)", stamp)
        name = named[1] if named and named[1] in HOME_LAYOUTS else OWN
    elif any(root.glob(f"{JOURNAL}[12]???-??-??.md")):
        name = OWN
    else:
        name = next((name for name in HOME_LAYOUTS if layout_named(name).can_be_home(root)), OWN)
    return layout_named(name)(root, is_home=True)


def stamp_of(home: Layout) -> str:
    return f"# Layout: {home.name}\n# A view of repaso's queue and log; it has no history of its own.\n*\n"
