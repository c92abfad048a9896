"""One machine's side of a sync: what it takes from the remote's last commit, and the commit that it answers with."""

from contextlib import suppress

from msgspec.structs import replace

from repaso.errors import RepasoError
from repaso.memory.git_process import GitFailed
from repaso.proposals.log import Cycle
from repaso.proposals.workspace import Workspace
from repaso.state.forgotten import keep_forgotten, parse
from repaso.state.machines import Machine, Standing, keep_standing
from repaso.sync import arrival, cards
from repaso.sync.graph import Graph, changes
from repaso.sync.sifting import Sieve
from repaso.sync.trees import merge_trees


def meet(ws: Workspace, graph: Graph, known: Standing, theirs: str, base: str) -> bool:
    """Learns of the other machines. Returns whether one has forgotten something that this one has not."""
    if theirs != base:
        try:
            graph.read_apart(theirs)
        except GitFailed as failure:
            raise RepasoError(
                f"The remote holds a file that Git forbids ({failure.said.splitlines()[0]}), so nothing was merged. "
                "Find out who pushed it, and take it out there."
            ) from None
    there, me = cards.cards_in(graph, theirs, ws), cards.this_machine(known)
    if base and me.id in there and _has_a_double(me, graph, theirs, base, known.commit):
        old_name = me.name
        me = cards.with_free_name(replace(cards.this_machine(Standing()), name=me.name), list(there.values()))
        ws.warn(
            f"Another machine has synced as {old_name}, as after a copy or a restore, so this one is now "
            f"{me.name}. If it takes that one's place, run: repaso sync --main"
        )
    known.others = [machine for machine in there.values() if machine.id != me.id]
    if stranger := next((other for other in known.others if other.layout != ws.store.home.name), None):
        raise RepasoError(
            f"The memory on {stranger.name} is laid out in another way than this one, so nothing was merged. "
            "Move this memory home aside, and put a git clone of the remote in its place."
        )
    known.me = me if me.id in there else cards.with_free_name(me, known.others)
    known.me = known.me if known.main else replace(known.me, claim=1)
    keep_standing(ws.db, known)
    forgotten = parse("\n".join(line for machine in there.values() for line in machine.forgotten))
    return bool(keep_forgotten(ws.settings.paths.state, forgotten))


def _has_a_double(me: Machine, graph: Graph, theirs: str, base: str, last: str) -> bool:
    """Whether another has changed this machine's card, or signed a sync with its id, since its `last` sync."""
    if not _is_as_it_was_left(cards.card_path(me), graph, theirs, base, last):
        return True
    # In a history that was rewritten, this machine's own commits look new.
    is_continued = theirs != base and last and graph.leads_to(last, theirs)
    return bool(is_continued and graph.commits(f"--grep=^Machine: {me.id}", theirs, f"^{base}", f"^{last}"))


def _is_as_it_was_left(card: str, graph: Graph, theirs: str, *earlier: str) -> bool:
    with suppress(GitFailed):  # The commit may have been pruned.
        return any(graph.tree(commit).get(card) == graph.tree(theirs).get(card) for commit in earlier)
    return False


def merge(ws: Workspace, graph: Graph, known: Standing, theirs: str, rejoining_from: str | None = None) -> Cycle | None:
    """Records the merge, and writes no file yet. None if this machine's branch is as it should be.

    The branch never leaves a machine without that machine's name on it.
    With `rejoining_from`, the last commit that both had, the merge leaves this machine's history behind.
    """
    ours = graph.head()
    base = graph.common(ours, theirs) if rejoining_from is None else rejoining_from
    published = cards.cards_in(graph, theirs, ws).get(cards.this_machine(known).id)
    me = cards.up_to_date(ws, known, published)
    unheard = dict(me.declined.items() - (published.declined.items() if published else set()))
    sent = graph.commits("--no-walk", theirs)[0].time if unheard and theirs else ""
    sieve = Sieve(ws, replace(me, declined=unheard), known.others, sent)
    merged = merge_trees(ws, graph, graph.tree(base), graph.tree(ours), graph.tree(theirs), sieve)
    tree = {path: entry for path, entry in (graph.tree(ours) | merged.changes).items() if entry}
    if graph.text(tree.get(path := cards.card_path(me))) != (card := cards.card_text(me)):
        tree[path] = graph.keep(card)
    is_ahead = theirs == base and rejoining_from is None
    if ours == base and tree == graph.tree(theirs) and (rejoining_from is None or ours == theirs):
        new = theirs
    elif is_ahead and tree == graph.tree(ours) and graph.commits("--no-walk", ours)[0].trailer("Machine"):
        new = ours
    else:
        parents = [theirs] if ours == base or rejoining_from is not None else [ours, theirs * (theirs != base)]
        message = f"sync: from {me.name}\n\nMachine: {me.id}"
        new = graph.commit(ours, changes(graph.tree(ours), tree), parents, message, ws.clock.stamp())
    if new == ours:
        return None
    both_changed = all(
        any(not cards.CARD.fullmatch(path) for path in changes(graph.tree(side), tree)) for side in (ours, theirs)
    )
    deleted = dict.fromkeys({*graph.tree(ours), *graph.tree(theirs)} - tree.keys())
    gone = deleted | merged.files.moved if both_changed else None
    return arrival.begin(ws, graph, arrival.Move(ours, new), merged.files.conflicts + sieve.doubts, gone)
