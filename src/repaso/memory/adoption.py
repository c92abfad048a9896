"""Taking a folder on as a store, and giving it up. Neither changes anything in the folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from repaso.agents import AGENTS
from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.memory import adopted
from repaso.memory.adopted import Adopted, Adoptions
from repaso.memory.layouts import LAYOUTS, detect, layout_named
from repaso.memory.layouts.signs import is_mostly_notes
from repaso.places import Places
from repaso.state.lock import turn_at


def found_in(given: Path, places: Places, today: date, layout: str = "") -> list[Adopted]:
    """The stores that the person means by this folder: itself, and the agents' notes that a project holds."""
    root = _checked(given, places)
    if not layout and (agent := _agent_at(root)):
        stores = [store._replace(agent="") for store in of_agent(agent, AGENTS[agent].folder(), places, today)]
        if not stores:
            raise UsageError(f"{AGENTS[agent].title} has no memory folder in {tidy_path(root)} yet.")
        return stores
    if not (layout := layout or detect(root)):
        raise UsageError(
            f"{tidy_path(root)} holds no Markdown notes, and does not look like a project. "
            f"If it is to be looked after anyway, say what it is with --as: {', '.join(LAYOUTS)}."
        )
    inner = of_agent("claude-code", root / ".claude", places, today) if layout_named(layout).is_wiki else []
    return [Adopted(str(root), layout, str(today)), *(store._replace(agent="") for store in inner)]


def may_be_notes(store: Adopted) -> bool:
    return layout_named(store.layout).is_wiki and is_mostly_notes(Path(store.root))


def of_agent(agent: str, folder: Path, places: Places, today: date) -> list[Adopted]:
    roots = layout_named(agent).folders_of_agent(folder) if agent in LAYOUTS else []
    usable = (root for root in sorted({root.resolve() for root in roots}) if not _clash(root, places))
    return [Adopted(str(root), agent, str(today), agent) for root in usable]


def _agent_at(root: Path) -> str:
    """The agent whose folder of settings, or of projects, this is."""
    folders = {name: agent.folder().resolve() for name, agent in AGENTS.items() if name in LAYOUTS}
    return next((name for name, folder in folders.items() if root in (folder, folder / "projects")), "")


def _checked(given: Path, places: Places) -> Path:
    root = Path(os.path.realpath(given.expanduser()))
    if not os.path.isdir(root):  # noqa: PTH112 (Path's raises if denied)
        is_file = os.path.lexists(root)
        raise UsageError(f"{tidy_path(root)} " + ("is a file. Name its folder." if is_file else "does not exist."))
    if not os.access(root, os.R_OK | os.X_OK):
        raise UsageError(f"{tidy_path(root)} cannot be read. Check its permissions.")
    if clash := _clash(root, places):
        raise UsageError(f"{tidy_path(root)} {clash}")
    return root


def _clash(root: Path, places: Places) -> str:
    if root.is_relative_to(places.memory.resolve()):
        return "is the memory home or lies in it, and is looked after already."
    if Path.home().resolve().is_relative_to(root):
        return "holds all of your files. Name the folder of one project, or of one set of notes."
    state = places.state.resolve()
    if root.is_relative_to(state) or state.is_relative_to(root):
        return "overlaps repaso's private state. Name the folder of one project, or of one set of notes."
    return ""


@contextmanager
def _editing(state: Path) -> Iterator[Adoptions]:
    with turn_at(state, "stores"):
        yield (adoptions := adopted.load(state))
        if adoptions != adopted.load(state):
            adopted.save(state, adoptions)


def adopt(stores: list[Adopted], state: Path) -> list[Adopted]:
    """Returns those that are new. A store that is named again keeps its date, and outlasts its agent's connection."""
    with _editing(state) as adoptions:
        known = {store.root: store for store in adoptions.stores}
        new = [store for store in stores if store.root not in known or known[store.root].layout != store.layout]
        for store in stores:
            known[store.root] = store._replace(since=known.get(store.root, store).since)
        adoptions.stores[:] = sorted(known.values())
        adoptions.released[:] = [root for root in adoptions.released if root not in known]
    return new


def release(given: Path, state: Path) -> list[Adopted]:
    """Gives up the stores at and below that folder, which need not be there any more."""
    root = os.path.realpath(given.expanduser())
    with _editing(state) as adoptions:
        gone = [store for store in adoptions.stores if Path(store.root).is_relative_to(root)]
        adoptions.stores[:] = [store for store in adoptions.stores if store not in gone]
        adoptions.released.extend(store.root for store in gone)
    if not gone:
        raise UsageError(f"{tidy_path(root)} has not been adopted. Those that have are listed by: repaso adopt")
    return gone


def follow_agent(agent: str, folder: Path, places: Places, today: date) -> None:
    if agent in LAYOUTS:
        with _editing(places.state) as adoptions:
            adoptions.agents[str(folder)] = agent
        take_on_new(places, today)


def leave_agent(agent: str, state: Path) -> None:
    if agent in adopted.load(state).agents.values():
        with _editing(state) as adoptions:
            for folder in [folder for folder, name in adoptions.agents.items() if name == agent]:
                del adoptions.agents[folder]
            adoptions.stores[:] = [store for store in adoptions.stores if store.agent != agent]


def not_taken_on(stores: list[Adopted], adoptions: Adoptions) -> list[Adopted]:
    settled = {*adoptions.released, *(store.root for store in adoptions.stores)}
    return [store for store in stores if store.root not in settled]


def take_on_new(places: Places, today: date) -> bool:
    """A connected agent starts a memory folder for each new project. Returns whether there was one."""
    agents = adopted.load(places.state).agents
    if not (found := [one for folder, name in agents.items() for one in of_agent(name, Path(folder), places, today)]):
        return False
    with _editing(places.state) as adoptions:
        adoptions.stores.extend(new := not_taken_on(found, adoptions))
    return bool(new)
