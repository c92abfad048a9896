"""When a sync must not go ahead."""

from repaso.errors import RepasoError, TryLater, UsageError
from repaso.proposals.workspace import Workspace
from repaso.state.machines import Standing
from repaso.sync.graph import Graph
from repaso.sync.remote import Remote


def branch_to_sync(ws: Workspace, graph: Graph, remote: Remote, known: Standing) -> str:
    """Always the same one, so that an experiment on another stays on this machine."""
    if not remote.address:
        raise UsageError(
            f"The memory home has no remote called {ws.settings.sync.remote}. Make an empty, private Git repository, "
            "and give its address once on each machine: repaso sync ADDRESS"
        )
    if obstacle := ws.store.obstacle(ws.store.home):
        raise TryLater(obstacle.replace("They are made by the next run.", "Then sync again."))
    branch = graph.find("symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")
    if branch and (known.branch in ("", branch) or not graph.find("show-ref", f"refs/heads/{known.branch}")):
        return branch
    raise TryLater(
        f"The memory home is not on the branch that is synced. Go back: {remote.git} switch {known.branch or '-'}"
    )


def rejoining_from(graph: Graph, remote: Remote, known: Standing, theirs: str, allowed: bool) -> str | None:
    """The last commit that both had, if the remote has it no more.

    A history is rewritten to be rid of something, and an ordinary merge would push that again.
    """
    if known.address != remote.address or not known.commit or graph.leads_to(known.commit, theirs):
        return None
    if not graph.leads_to(known.commit, graph.head()):
        return None
    if not allowed:
        raise RepasoError(
            f"The history of {remote.address} was rewritten or set back since the last sync, so nothing was merged. "
            "To go on from it as it is now, with what this machine has learned since, run: repaso sync --rejoin"
        )
    return known.commit if theirs else None
