"""The merge of two commits, made outside the working tree."""

from collections.abc import Callable
from dataclasses import dataclass, field

from repaso.errors import RepasoError
from repaso.memory.layout import Role
from repaso.proposals.workspace import Workspace
from repaso.sync.cards import CARD
from repaso.sync.files import Merged, Texts, merge_files
from repaso.sync.graph import Entry, Graph, Tree, changes

# Given the texts of the base, of ours and of theirs, takes out of the last two what must not be kept.
Sift = Callable[[Texts, Texts, Texts], None]


@dataclass
class TreeMerge:
    changes: dict[str, Entry | None] = field(default_factory=dict)  # To our tree.
    files: Merged = field(default_factory=Merged)


def merge_trees(ws: Workspace, graph: Graph, base: Tree, ours: Tree, theirs: Tree, sift: Sift) -> TreeMerge:
    incoming, outgoing = changes(base, theirs), changes(base, ours)
    if not incoming:
        return TreeMerge()
    memory = [path for path in {*incoming, *outgoing} if ws.store.role(path) is not Role.OTHER]
    graph.load(tree.get(path) for path in memory for tree in (base, ours, theirs))
    textual = {path for path in memory if graph.is_text(ours.get(path)) and graph.is_text(theirs.get(path))}
    old, mine, other = (
        {path: text for path in textual if (text := graph.text(tree.get(path))) is not None}
        for tree in (base, ours, theirs)
    )
    sift(old, mine, other)
    merge = TreeMerge(files=merge_files(old, mine, other, ws.store.role))
    for path in sorted(textual):
        text = merge.files.texts.get(path)
        sides = (theirs, ours) if path in incoming else (ours, theirs)
        known = (side[path] for side in sides if path in side and graph.text(side[path]) == text)
        entry = None if text is None else next(known, None) or graph.keep(text, ours.get(path))
        if entry != ours.get(path):
            merge.changes[path] = entry
    for path in sorted(incoming.keys() - textual):
        if incoming[path] == ours.get(path):
            continue
        if (path in outgoing and not CARD.fullmatch(path)) or (
            path in memory and graph.text(ours.get(path)) is not None
        ):
            ws.warn(f"{path} differs on the remote in a way that cannot be merged. This machine's version stays.")
        else:
            _refuse_filters(path, incoming[path], graph)
            merge.changes[path] = incoming[path]
    return merge


def _refuse_filters(path: str, entry: Entry | None, graph: Graph) -> None:
    """Git heeds such a file even if it is only in the index."""
    if entry and path.lower().rpartition("/")[2] == ".gitattributes" and "filter" in (graph.text(entry) or "filter"):
        raise RepasoError(
            f"The remote's {path} would have Git pass files through a program, so nothing was merged. "
            "Take that filter out there, or if you trust it, commit the same file here."
        )
