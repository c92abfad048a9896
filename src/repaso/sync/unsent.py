"""Commits that have not left this machine, and that hold a text which has been forgotten since."""

from repaso.memory.store import to_text
from repaso.proposals.workspace import Workspace
from repaso.state.forgotten import Forgotten, load_forgotten
from repaso.sync.graph import Graph

_PATCH = ("-p", "--unified=0", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color")


def leave_behind(ws: Workspace, graph: Graph, theirs: str) -> str | None:
    """The commit to go on from without them, if there are such. They are kept on a branch, which is never pushed."""
    forgotten = load_forgotten(ws.settings.paths.state)
    if not forgotten or (base := graph.common(ours := graph.head(), theirs)) == ours:
        return None
    unsent = _added(graph, forgotten, "log", "--format=", ours, *[f"^{theirs}"] * bool(theirs))
    # What has been written again, and stands in a file, is sent in any case.
    start = base or graph.ask("hash-object", "-t", "tree", "--stdin")
    if not unsent or unsent <= _added(graph, forgotten, "diff", start, ours):
        return None
    graph.repository.change("update-ref", f"refs/heads/{(branch := f'unsent/{ours[:8]}')}", ours)
    ws.warn(
        "Commits that were not sent yet hold a text that you had forgotten, so the memory goes out without them. "
        f"They stay on this machine, on the branch {branch}."
    )
    return base


def _added(graph: Graph, forgotten: Forgotten, command: str, *selection: str) -> set[str]:
    """Each new line or file name that holds it, as far as its end."""
    patch = graph.repository.run(command, *_PATCH, *selection, "--", config=("core.quotePath=false",))
    added = "\n".join(line for line in to_text(patch).split("\n") if line.startswith("+"))
    return {added[added.rfind("\n", 0, start) + 1 : end] for start, end in forgotten.spans(added)}
