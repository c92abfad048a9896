"""The files beside the database, and the proposal files: copies of what was said, made for a person to look at."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from repaso.files import TEMPORARY, staged, write_atomically
from repaso.forgetting.notes import NOT_OURS
from repaso.forgetting.prose import scrubbed
from repaso.forgetting.values import masked
from repaso.logs import alone_with_log, log_file
from repaso.memory.store import to_bytes, to_text
from repaso.places import SET_ASIDE, read_text
from repaso.proposals.ticks import read_page
from repaso.proposals.workspace import Workspace
from repaso.quick_settings import COPY
from repaso.state.forgotten import Forgotten

# A request or reply with a gap in it would pass for a whole one.
_EXCHANGES = ("handoff", "failed-replies")
LARGEST = 200_000_000


def files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in (".git", "node_modules", ".venv")]
        yield from (file for name in names if (file := Path(parent, name)).is_file() and not file.is_symlink())


def drop_exchanges(state: Path, is_doomed: Callable[[str], bool]) -> None:
    for file in (file for name in _EXCHANGES for file in files_in(state / name)):
        if is_doomed(read_text(file, LARGEST)):
            file.unlink(missing_ok=True)


def clear_state(state: Path, forgotten: Forgotten) -> None:
    drop_exchanges(state, forgotten.found_in)
    # What a killed write left behind, and what is worked out again for wake and the quick commands.
    for file in (*state.rglob(TEMPORARY), state / COPY, *filter(Path.is_file, state.glob("wake/*"))):
        file.unlink(missing_ok=True)
    with alone_with_log(state):
        for file in files_in(log_file(state).parent):
            if forgotten.found_in(text := to_text(file.read_bytes())):
                # Staged one folder up: writing beside the log would wait for the lock that is held here.
                with staged(state / file.name, _masked_lines(text, forgotten), 0o600) as temporary:
                    temporary.replace(file)


def clear_set_aside(ws: Workspace, forgotten: Forgotten) -> None:
    """The copies of the memory home's own files. A database or a Git history there is not repaso's to open."""
    for home in (ws.settings.paths.state / SET_ASIDE).glob("*/memory"):
        for file in files_in(home):
            is_ours = ws.store.role(str(file.relative_to(home))) not in NOT_OURS
            if is_ours and forgotten.found_in(text := to_text(file.read_bytes())):
                write_atomically(file, to_bytes(scrubbed(text, forgotten)))
        clear_proposal_files(home, ws, forgotten)


def clear_proposal_files(home: Path, ws: Workspace, forgotten: Forgotten) -> None:
    """For those that cannot be written anew from the log, such as the copies that the person edited."""
    for file in files_in(home / "proposals"):
        if forgotten.found_in(text := read_page(ws, str(file))):
            write_atomically(file, _masked_lines(text, forgotten))


def _masked_lines(text: str, forgotten: Forgotten) -> bytes:
    lines = (masked(line, forgotten) if line.startswith("{") else line for line in text.split("\n"))
    return to_bytes(forgotten.mask("\n".join(lines)))
