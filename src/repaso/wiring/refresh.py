"""Keeps the blocks and the offered skills current. It runs at the daemon's every tick, and writes only what differs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from repaso.errors import RepasoError
from repaso.files import tidy_path
from repaso.places import Places
from repaso.wiring import block, record, skills
from repaso.wiring.edits import Draft, absent, check_writable, write_all
from repaso.wiring.record import Connection


def refresh(places: Places) -> list[str]:
    """Returns warnings. A memory home that is away, or is not the one that was connected, changes nothing."""
    warnings: list[str] = []

    def attempt(step: Callable[[], None]) -> None:
        try:
            step()
        except RepasoError as error:
            warnings.append(str(error))
        except OSError as error:
            place = tidy_path(error.filename or places.state)
            warnings.append(f"{place} cannot be used: {error.strerror}. Check its permissions and the free space.")

    def refresh_all() -> None:
        if not (record.load(places.state) and places.memory.is_dir()):
            return
        with record.alone(places.state):
            connections, offers = record.load(places.state), skills.learned(places.memory)
            for connection in connections:
                if connection.memory == str(places.memory) and connection.folder.is_dir():
                    attempt(partial(_refresh_block, connection, places.memory))
                    attempt(partial(_refresh_skills, connection, places.memory, offers))
            record.save(places.state, connections)

    attempt(refresh_all)
    return list(dict.fromkeys(warnings))


def _refresh_block(connection: Connection, memory: Path) -> None:
    if connection.block and not block.is_in_memory(file := Path(connection.block), memory):
        draft = Draft()
        if block.agents_in(draft.file(file).before or ""):
            draft.edit(file, lambda text: block.rewritten(text, block.agents_in(text), memory), "")
        check_writable(draft.changes())
        write_all(draft.changes())


def _refresh_skills(connection: Connection, memory: Path, offers: dict[str, str]) -> None:
    draft, folder = Draft(), connection.folder / "skills"
    skills.offer(draft, folder, offers, memory, declined=set(connection.offered))
    made = absent([folder]) if draft.changes() else []
    check_writable(draft.changes())
    write_all(draft.changes())
    skills.remove_emptied(draft.changes())
    connection.offered = sorted(offers)
    connection.made += made
