"""Notes that the person pins or brings back outright. Each is a cycle, so it is logged and can be undone."""

from repaso.errors import UsageError
from repaso.memory.header import set_fields
from repaso.memory.layout import TOPICS, Role, is_pinned
from repaso.memory.store import Store, Unusable
from repaso.proposals import decisions
from repaso.proposals.item import Item
from repaso.runner.actions import insist_on
from repaso.runner.session import Session


def can_pin(path: str, store: Store) -> bool:
    return store.role(path) in TOPICS


def can_bring_back(path: str, store: Store) -> bool:
    return store.role(path) is Role.ARCHIVE and store.live_role(path) in TOPICS


def pin(session: Session, given: str, pinned: bool = True) -> None:
    """A pinned note never fades, and counts as part of the profile."""
    path, text = _note(given, session.ws.store)
    if not can_pin(path, session.ws.store):
        raise UsageError("Only a note, a skill or a project card can be pinned.")
    if is_pinned(text) == pinned:
        return
    if is_pinned(set_fields(text, {"pinned": pinned})) != pinned:
        raise UsageError(f"{path} is pinned in a way that repaso cannot change. Edit its frontmatter by hand.")
    reason = "You pinned it." if pinned else "You unpinned it."
    _order(session, "pin" if pinned else "unpin", Item("stamp", path, fields={"pinned": pinned}, reason=reason))


def bring_back(session: Session, given: str) -> None:
    store = session.ws.store
    path, _ = _note(given, store)
    if not can_bring_back(path, store):
        raise UsageError("Only an archived note, skill or project card can be brought back.")
    # With its old date, it would fade again at the next sweep.
    used: dict[str, str | int] = {"last_accessed": str(session.ws.clock.today())}
    item = Item("restore", path, proposed=store.live_path(path), fields=used, reason="You brought it back.")
    _order(session, "restore", item)


def _note(given: str, store: Store) -> tuple[str, str]:
    try:
        text = store.read(path := store.locate(given))
    except Unusable as error:
        raise UsageError(str(error)) from None
    if text is None:
        raise UsageError(f"{path} is not there.")
    return path, text


def _order(session: Session, kind: str, item: Item) -> None:
    insist_on(decisions.order(session.ws, kind, item, approved=True), session)
