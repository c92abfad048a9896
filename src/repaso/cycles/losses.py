"""Offers back what another program has taken out of a store, unless it only moved."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from repaso.memory.draft import Draft
from repaso.memory.entries import without_comments
from repaso.memory.layout import Role
from repaso.memory.markdown import statements
from repaso.memory.patches import lost_lines
from repaso.memory.wiki.generated import without_generated
from repaso.proposals.form import check_text
from repaso.proposals.item import Item, Refusal
from repaso.proposals.verify import Aftermath
from repaso.state.progress import Progress
from repaso.words import clip, readable

LINES_SHOWN = 12
# More files than this from one store are one decision.
ONE_BY_ONE = 5
MOVED_SHARE = 0.75


def offer_back(after: Aftermath) -> Iterator[Item]:
    ws, draft, progress = after.ws, after.draft, Progress(after.ws.db, "losses")
    waiting = ws.db.execute(f"SELECT * FROM losses WHERE {progress.open_condition('CAST(losses.seq AS TEXT)')}")
    rows = [row for row in waiting.fetchall() if ws.store.is_known(row["path"])]
    after.questions.deal_with(progress, [str(row["seq"]) for row in rows])
    standing = _all_lines(draft) if rows else set()
    offers = {}
    # Where a file lost twice, the earlier version has the most to give back.
    for _, path, digest in reversed(rows):
        lost = lost_lines(without_generated(ws.history.version(digest) or ""), draft.text(path))
        said = [(ws.store.layout(path).prefix, line) for line in statements("\n".join(lost))]
        if sum(line in standing for line in said) < MOVED_SHARE * len(said):
            offers[path] = (digest, lost)
    by_store = Counter(ws.store.layout(path) for path in offers)
    for path, (digest, lost) in sorted(offers.items()):
        store = ws.store.layout(path)
        reason = "Much of it was taken out, not by repaso." if draft.exists(path) else "It was deleted, not by repaso."
        yield Item(
            "recover",
            path,
            proposed=_shown(lost),
            group=f"lost-{list(by_store).index(store)}" * (by_store[store] > ONE_BY_ONE),
            reason=reason,
            question="Approve to have it back from repaso's private history. Reject if it was meant to go.",
            version=digest,
            bookkeeping=True,
        )


def _all_lines(draft: Draft) -> set[tuple[str, str]]:
    """Of each store, archive included."""
    paths = draft.paths(set(Role) - {Role.OTHER})
    return {(draft.store.layout(path).prefix, line) for path in paths for line in statements(draft.text(path))}


def _shown(lost: list[str]) -> str:
    """The first lines, without any that a proposal may not hold."""
    shown = []
    for line in lost[:LINES_SHOWN]:
        with suppress(Refusal):
            check_text(line := readable(without_comments(line)))
            shown.append(clip(line, 300))
    return "\n".join([*filter(None, shown), *["…"] * (len(lost) > LINES_SHOWN)])
