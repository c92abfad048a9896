"""Chooses the files that a model compares with each other: those that changed since it last looked, and their kin."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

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


def next_rounds(
    progress: Progress, view: View, ws: Workspace, most: int, one_at_a_time: Callable[[str], bool] = lambda path: False
) -> Iterator[Round]:
    """None until the person has said something new, so that idle weeks cost nothing however many notes wait."""
    (said,) = ws.db.execute(
        "SELECT max(time) FROM messages WHERE speaker = 'human' AND time <= ?", (ws.horizon,)
    ).fetchone()
    if not progress.still_open([occasion := f"after {said}"]):
        return
    versions = {
        hashlib.sha256(f"{path}\n{text}".encode(errors="replace")).hexdigest()[:20]: path
        for path in view.draft.paths(KNOWLEDGE - {Role.DECISION})
        if statements(text := view.text(path))
    }
    last_written = dict(
        ws.db.execute("SELECT path, max(seq) FROM items WHERE status = 'applied' GROUP BY 1").fetchall()
    )
    changed = progress.still_open(versions)
    changed.sort(key=lambda version: last_written.get(versions[version], 0), reverse=True)
    singled_out = [version for version in changed if one_at_a_time(versions[version])]
    changed = singled_out[:1] + [version for version in changed if version not in singled_out]
    for start in range(0, min(len(changed), most * FILES_PER_ROUND), FILES_PER_ROUND):
        lot = changed[start : start + FILES_PER_ROUND]
        paths = [versions[version] for version in lot]
        kin = [other for path in paths for other in view.index.relevant(view.text(path), NEIGHBOURS + 1)]
        # A record tells what was decided then, and stays as it is.
        paths = [path for path in dict.fromkeys(paths + kin) if ws.store.role(path) is not Role.DECISION]
        if sum(len(statements(view.text(path))) for path in paths) > 1:
            yield Round(paths, [*lot, occasion])
