"""Chooses the files that a model compares with each other: those that changed since it last looked, and their kin."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, filterfalse, islice

from repaso.cycles.view import View
from repaso.memory.layout import KNOWLEDGE, Role
from repaso.memory.markdown import statements
from repaso.proposals.workspace import Workspace
from repaso.state.progress import Progress

FILES_PER_ROUND = 10
NEIGHBOURS = 2


@dataclass(frozen=True)
class Round:
    paths: list[str]
    subjects: list[str]


def version_of(path: str, text: str) -> str:
    return hashlib.sha256(f"{path}\n{text}".encode(errors="replace")).hexdigest()[:20]


def next_rounds(
    progress: Progress, view: View, ws: Workspace, most: int, one_at_a_time: Callable[[str], bool] = lambda path: False
) -> Iterator[Round]:
    """None until the person has said something new, so that idle weeks cost nothing however many notes wait."""
    (said,) = ws.db.execute(
        "SELECT max(time) FROM messages WHERE speaker = 'human' AND time <= ?", (ws.horizon,)
    ).fetchone()
    if not progress.still_open([occasion := f"after {said}"]):
        return
    last_written = dict(
        ws.db.execute("SELECT path, max(seq) FROM items WHERE status = 'applied' GROUP BY 1").fetchall()
    )
    files = sorted(view.draft.paths(KNOWLEDGE - {Role.DECISION}), key=lambda path: -last_written.get(path, 0))

    def changed_among(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each with its version. One by one, as working out the text of thousands of notes takes seconds."""
        for path in paths:
            version = version_of(path, text := view.text(path))
            if statements(text) and progress.still_open([version]):
                yield path, version

    singled_out = list(islice(changed_among(filter(one_at_a_time, files)), 1))
    changed = list(islice(chain(singled_out, changed_among(filterfalse(one_at_a_time, files))), most * FILES_PER_ROUND))
    for start in range(0, len(changed), FILES_PER_ROUND):
        lot = dict(changed[start : start + FILES_PER_ROUND])
        paths = list(lot)
        kin = [other for path in paths for other in view.index.relevant(view.text(path), NEIGHBOURS + 1)]
        # A record tells what was decided then, and stays as it is.
        paths = [path for path in dict.fromkeys(paths + kin) if ws.store.role(path) is not Role.DECISION]
        if sum(len(statements(view.text(path))) for path in paths) > 1:
            yield Round(paths, [*lot.values(), occasion])
