"""Works out for wake which of repaso's edits to each project are still uncommitted."""

from datetime import timedelta

from repaso.clock import stamp
from repaso.memory.layout import WIKI
from repaso.proposals.workspace import Workspace
from repaso.wake.uncommitted import Edits, checksums, uncommitted

EDITS_ARE_TOLD = timedelta(days=60)


def uncommitted_edits(ws: Workspace) -> dict[str, Edits]:
    """By project. Those committed by now are left out, so that wake mostly has nothing to ask Git."""
    writes = ws.db.execute(
        """SELECT DISTINCT changes.cycle, item FROM items JOIN changes ON item = items.id
           JOIN cycles ON changes.cycle = cycles.id WHERE items.status = 'applied' AND role IN (?, ?) AND time >= ?""",
        (*WIKI, stamp(ws.clock.now() - EDITS_ARE_TOLD)),
    ).fetchall()
    edits: Edits = {}
    for step in (step for cycle, item in writes for step in ws.history.steps(cycle, item)):
        if ws.store.layout(step.path).is_public:
            before, after = checksums(step.before or ""), checksums(step.after or "")
            added, removed = edits.get(step.path, ((), ()))
            edits[step.path] = [sorted({*added, *after - before}), sorted({*removed, *before - after})]
    by_project: dict[str, Edits] = {}
    for path in uncommitted(edits):
        by_project.setdefault(ws.project_of(path), {})[path] = edits[path]
    return by_project
