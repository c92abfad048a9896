"""Which machine wrote a line. The first sync commit that holds a commit was made by the machine that had it."""

import re
from contextlib import suppress
from dataclasses import dataclass

from repaso.memory.git_process import GitFailed
from repaso.memory.repository import GitRepository
from repaso.proposals.workspace import Workspace
from repaso.state.machines import standing
from repaso.sync.graph import Graph


@dataclass(frozen=True)
class Elsewhere:
    machine: str
    cycle: str  # Empty for an edit by hand.


def written_elsewhere(ws: Workspace, path: str, lines: set[int]) -> dict[int, Elsewhere]:
    names = {machine.id: machine.name for machine in standing(ws.db).others}
    if not (names and lines and isinstance(ws.store.repository, GitRepository)) or path.startswith("/"):
        return {}
    graph, found = Graph(ws.store.repository), dict[int, Elsewhere]()
    with suppress(GitFailed):  # The file may never have been committed.
        blamed = graph.ask("blame", "--porcelain", "--no-textconv", "--ignore-revs-file=", "-w", "-M", "--", path)
        commits = {int(line): id for id, line in re.findall(r"(?m)^([0-9a-f]{40,}) \d+ (\d+)", blamed) if id.strip("0")}
        for id in {commits[line] for line in lines & commits.keys()}:
            (commit,) = graph.commits("--no-walk", id)
            later = graph.commits("--ancestry-path", "--topo-order", "--grep=^Machine: ", f"{id}..HEAD")
            sender = commit.trailer("Machine") or next((c.trailer("Machine") for c in reversed(later)), "")
            if sender in names:
                found |= {n: Elsewhere(names[sender], commit.trailer("Cycle")) for n in lines if commits.get(n) == id}
    return found
