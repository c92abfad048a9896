"""Going on with a database that knows less than the memory: a new one, or an older one from a backup."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path

from repaso.clock import stamp
from repaso.errors import RepasoError, TryLater
from repaso.memory.repository import GitRepository
from repaso.places import Places
from repaso.setup.backup.aside import Aside
from repaso.state.damage import NAME, Damaged, check_wholly
from repaso.state.database import keep_fact, recall_fact, using_database
from repaso.state.lock import hold
from repaso.state.machines import take_up_copy


class _History(GitRepository):
    def latest_learning(self) -> tuple[str, str] | None:
        """The id and time of the last cycle that made notes. What only reflect has read is still to be learned."""
        if not (self._root / ".git").exists():
            return None
        form = "--format=%(trailers:key=Cycle,valueonly,separator=) %aI"
        try:
            cycle, time = self._git("log", "-1", "-E", "--grep=^Cycle: (daily|weekly|monthly)-", form).split()
        except (RepasoError, ValueError):  # There is no commit, or no such one.
            return None
        return cycle, time


def start_afresh(places: Places, even_if_sound: bool) -> Path | None:
    """Returns the folder that has the former database, if there was one."""
    with alone(places.state, with_database=True):
        if (places.state / NAME).exists() and not even_if_sound:
            _refuse_if_sound(places.state)
        (aside := Aside(places.state)).put_database()
        catch_up(places, memory_stayed=True)
    return aside.folder


def catch_up(places: Places, memory_stayed: bool) -> None:
    """Or all that was said since would be learned again, with what the person has undone or turned down."""
    with using_database(places.state) as db:
        if memory_stayed:
            take_up_copy(places.state, db)
        latest = _History(places.memory.resolve(), db).latest_learning()
        if latest and not db.execute("SELECT 1 FROM cycles WHERE id = ?", latest[:1]).fetchone():
            since = max(stamp(datetime.fromisoformat(latest[1])), recall_fact(db, "learning-since") or "")
            keep_fact(db, "learning-since", since)


@contextmanager
def alone(state: Path, with_database: bool) -> Iterator[None]:
    """A daemon keeps the database open, and would go on writing to the one that was set aside."""
    with ExitStack() as locks:
        try:
            if with_database:
                locks.enter_context(hold(state, "daemon"))
        except TryLater:
            raise TryLater(
                "The daemon is running, so nothing was changed. Stop it with: repaso service uninstall, "
                "or with Ctrl-C in its terminal. Then run this again."
            ) from None
        locks.enter_context(hold(state))
        yield


def _refuse_if_sound(state: Path) -> None:
    try:
        check_wholly(state)
    except Damaged:
        return
    raise RepasoError("The database is sound, so nothing was changed. To set it aside all the same, add --replace.")
