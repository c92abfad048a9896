"""`repaso sync`: fetch, merge, push. A push that comes second starts over."""

from dataclasses import dataclass, field

from repaso.errors import RepasoError, TryLater
from repaso.memory.repository import GitRepository
from repaso.proposals.commits import commit_others
from repaso.proposals.workspace import Workspace
from repaso.runner.forgetting import forget_as_told
from repaso.runner.session import Session
from repaso.state.forgotten import load_forgotten
from repaso.state.machines import keep_copy, keep_standing, standing
from repaso.sync import exchange, guards, mending, unsent
from repaso.sync.arrival import SYNC
from repaso.sync.cards import CARD, this_machine
from repaso.sync.graph import Graph, changes
from repaso.sync.remote import Offline, PushRefused, Remote

ATTEMPTS = 4


@dataclass
class Synced:
    remote: str
    offline: str = ""  # Why the remote is out of reach.
    received: list[str] = field(default_factory=list)
    sent: list[str] = field(default_factory=list)


def sync(session: Session, address: str | None = None, rejoin: bool = False) -> Synced:
    """`address` becomes the home's remote, unless it turns out to be no repository."""
    session.announce(SYNC)
    return _Sync(session, address, rejoin).run()


def sync_if_automatic(session: Session) -> None:
    """Around a cycle, which goes on whatever is wrong with the remote."""
    ws = session.ws
    if ws.settings.sync.automatic and not session.outcome.dry_run:
        try:
            sync(session)
        except RepasoError as error:
            if _is_half_done(ws):
                raise  # A cycle would take the half that is written for someone's edits.
            ws.warn(f"Memory was not synced. {error}")


def _is_half_done(ws: Workspace) -> bool:
    return bool(ws.log.select("phase = 'applying' AND kind = ?", [SYNC]))


class _Sync:
    def __init__(self, session: Session, address: str | None, rejoin: bool) -> None:
        self._session, self._ws, self._rejoin = session, (ws := session.ws), rejoin
        assert isinstance(ws.store.repository, GitRepository), "a dry run never syncs"
        self._graph, self._known = Graph(ws.store.repository), standing(ws.db)
        self._remote = Remote(self._graph, ws.store.root, ws.settings.sync.remote)
        if address is not None:
            self._remote.add(address)
        self._synced = Synced(self._remote.address)

    def run(self) -> Synced:
        ws, known = self._ws, self._known
        known.me, known.tried = this_machine(known), ws.clock.stamp()
        try:
            self._exchange()
            known.result, known.problem = "synced", ""
        except Offline as why:
            known.result, known.problem = "offline", str(why)
            self._synced.offline = str(why)
        except RepasoError as error:
            if self._remote.address or ws.settings.sync.automatic:
                known.result, known.problem = "failed", str(error)
            raise
        finally:
            keep_standing(ws.db, known)
            keep_copy(ws.settings.paths.state, known)
        return self._synced

    def _exchange(self) -> None:
        ws, graph, remote, known = self._ws, self._graph, self._remote, self._known
        branch = guards.branch_to_sync(ws, graph, remote, known)
        refused: dict[str, PushRefused] = {}  # By the commit that the remote was at.
        for _ in range(ATTEMPTS):
            branches = remote.fetch()
            target = remote.branch_for(branch, branches)
            if (theirs := branches.get(target, "")) in refused:
                raise refused[theirs]
            self._take_in(theirs, guards.rejoining_from(graph, remote, known, theirs, self._rejoin))
            ours = graph.head()
            known.address, known.branch, known.commit = remote.address, branch, theirs
            try:
                if ours != theirs:
                    remote.push(ours, target)
            except PushRefused as refusal:
                refused[theirs] = refusal
                continue
            sent = changes(graph.tree(theirs), graph.tree(ours))
            self._synced.sent = [path for path in sent if not CARD.fullmatch(path)]
            known.commit, known.synced, known.joined = ours, ws.clock.stamp(), known.joined or ws.clock.stamp()
            return
        raise TryLater(f"Other machines kept pushing to {remote.address} first. Nothing is lost; sync again.")

    def _take_in(self, theirs: str, rejoining_from: str | None) -> None:
        session, ws, graph = self._session, self._ws, self._graph
        if exchange.meet(ws, graph, self._known, theirs, rejoining_from or graph.common(graph.head(), theirs)):
            forget_as_told(session)
        # What a merge brings may call for upkeep, and change this machine's card. Another round commits that.
        for _ in range(ATTEMPTS):
            if mending.is_owed(ws):
                session.cycle(ws.log.begin(mending.MEND, ws.clock), mending.propose, ws)
                mending.owe(ws, None)
            commit_others(ws)
            if rejoining_from is None:
                rejoining_from = unsent.leave_behind(ws, graph, theirs)
            if not (merge := exchange.merge(ws, graph, self._known, theirs, rejoining_from)):
                return
            received = sorted(ws.history.paths(merge.id))
            session.finish(merge)
            if _is_half_done(ws):
                raise TryLater(session.outcome.postponed)
            self._synced.received, rejoining_from = sorted({*self._synced.received, *received}), None
            # A merge leaves forgotten lines out, but can bring a file that has the text in its name.
            if any(map(load_forgotten(ws.settings.paths.state).found_in, received)):
                session.purge()
        raise TryLater("Another program keeps changing the memory home. Nothing is lost; sync again.")
