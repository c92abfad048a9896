"""The stores that the person has named beside the memory home. The list is a file, so that a hook can read it."""

import json
import os
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import NamedTuple

from repaso.errors import RepasoError
from repaso.files import tidy_path, write_atomically
from repaso.memory.layouts import LAYOUTS, layout_named
from repaso.memory.layouts.base import Layout

FILE = "stores.json"


class Adopted(NamedTuple):
    root: str  # With no symlink in it.
    layout: str
    since: str
    agent: str = ""  # Whose folder it was found in. It is given up with that agent.


class Adoptions(NamedTuple):
    stores: list[Adopted]
    agents: dict[str, str]  # By its folder, each agent whose stores are taken on as they appear.
    released: list[str]  # Those of their stores that are not.


def load(state: Path) -> Adoptions:
    try:
        stored = json.loads((state / FILE).read_bytes())
        stores = [Adopted(**{key: store[key] for key in Adopted._fields if key in store}) for store in stored["stores"]]
        for store in stores:
            date.fromisoformat(store.since)
        return Adoptions(stores, dict(stored["agents"]), list(stored["released"]))
    except FileNotFoundError:
        return Adoptions([], {}, [])
    except (ValueError, TypeError, KeyError):
        raise RepasoError(
            f"{tidy_path(state / FILE)}, the list of adopted folders, is damaged. Delete it, and adopt them again."
        ) from None


def save(state: Path, adoptions: Adoptions) -> None:
    stored = adoptions._asdict() | {"stores": [store._asdict() for store in sorted(adoptions.stores)]}
    write_atomically(state / FILE, json.dumps(stored, indent=2).encode() + b"\n", 0o600)


def layouts_of(stores: Iterable[Adopted], excluded: Iterable[Path] = ()) -> list[Layout]:
    """Without those of excluded projects, and any that a later repaso has a layout for."""
    folders = {name for folder in excluded for name in (str(folder), os.path.realpath(folder))}
    known = (store for store in stores if store.layout in LAYOUTS)
    layouts = (layout_named(one.layout)(Path(one.root), since=date.fromisoformat(one.since)) for one in known)
    return [layout for layout in layouts if not any(map(layout.lies_under, folders))]
