"""Two memories that were each in order may not be so together: one linked to a note while the other moved it."""

import json
from collections.abc import Iterator
from functools import partial

from repaso.cycles.working import arrange
from repaso.memory.layout import CLOSED, LISTINGS
from repaso.memory.links import Link, links_in, rewrite_links
from repaso.memory.markdown import lines_of
from repaso.memory.pointers import pointer_lines
from repaso.proposals.item import Item
from repaso.proposals.questions import Questions
from repaso.proposals.verify import Aftermath, Proposal
from repaso.proposals.workspace import Workspace
from repaso.state.database import keep_fact, recall_fact

Gone = dict[str, str | None]  # Where each file went, if anywhere.
MEND = "mend"
REASON = "The file that it links to was moved or deleted on one of the machines."


def owe(ws: Workspace, gone: Gone | None) -> None:
    """Stored with the merge, so that a kill cannot part the two. None is for nothing to mend."""
    keep_fact(ws.db, MEND, None if gone is None else json.dumps(gone))


def is_owed(ws: Workspace) -> bool:
    return recall_fact(ws.db, MEND) is not None


def propose(ws: Workspace, questions: Questions) -> Proposal:
    """The pointers that are dropped are made anew by `arrange`."""
    gone = json.loads(recall_fact(ws.db, MEND) or "{}")
    return Proposal([], [partial(_mend_links, gone), arrange])


def _mend_links(gone: Gone, after: Aftermath) -> Iterator[Item]:
    draft, role = after.draft, after.ws.store.role
    gone = {old: new for old, new in gone.items() if not draft.exists(old)}
    for source in sorted({source for old in gone for source in draft.mentioning(old) if role(source) not in CLOSED}):

        def mended(link: Link, source: str = source) -> str | None:
            if link.by_name or link.target not in gone:
                return None
            return link.leading_to(source, gone[link.target])

        for line in dict.fromkeys(map(str.rstrip, lines_of(draft.text(source)))):
            if not any(mended(link) is not None for link in links_in(source, line)):
                continue
            if role(source) in LISTINGS and gone.keys() & pointer_lines(source, line):
                yield Item("remove", source, line, reason=REASON, bookkeeping=True)
            else:
                yield Item(
                    "replace", source, line, rewrite_links(source, line, mended), reason=REASON, bookkeeping=True
                )
