"""All that a run works with, handed around as one."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from repaso.clock import Clock
from repaso.conversations.archive import Archive
from repaso.conversations.exclusions import Exclusions
from repaso.conversations.projects import Projects
from repaso.files import tidy_path
from repaso.language import speak
from repaso.memory.guest import repository_of
from repaso.memory.layouts.base import Layout
from repaso.memory.store import Rehearsal, Store, open_store
from repaso.proposals.history import History
from repaso.proposals.ledger import Ledger
from repaso.proposals.log import Log
from repaso.state.database import Database, using_database

if TYPE_CHECKING:
    from repaso.settings import Settings

FOREVER = "9999"


@dataclass
class Workspace:
    settings: "Settings"
    clock: Clock
    db: Database
    store: Store
    warnings: list[str] = field(default_factory=list)
    horizon: str = FOREVER  # Messages later than this are ignored.
    idle_since: str = FOREVER  # Conversations that went on after this are left for later.
    relearns: bool = True  # A model reads again what the rules backend has read.
    outside: Mapping[str, str] = field(default_factory=dict)  # Files beyond the store that may be cited, by path.

    def __post_init__(self) -> None:
        if self.clock.fixed:
            self.horizon = min(self.horizon, self.clock.stamp())
        self.archive = Archive(self.db)
        self.exclusions = Exclusions(self.settings.conversations)
        self.projects = Projects(self.db)
        self.log = Log(self.db)
        self.ledger = Ledger(self.db)
        self.history = History(self.db)

    def project_of(self, path: str) -> str:
        """The project in whose store this lies. Empty for a store that is for any.

        A store that several projects share is none of theirs, as each would load what was said in the others.
        """
        layout = self.store.layout(path)
        if layout.is_general:
            return ""
        names = list(self.projects_of(layout))
        return names[0] if len(names) == 1 else tidy_path(layout.root)

    def projects_of(self, layout: Layout) -> dict[str, str]:
        """The root folder of each project that this store serves, by its name."""
        projects = self.db.execute("SELECT DISTINCT root, name FROM projects")
        return {name: root for root, name in projects if layout.serves(root)}

    def reopen_stores(self) -> None:
        self.store = open_store(self.settings, self.store.repository_of)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


@contextmanager
def open_workspace(settings: "Settings", clock: Clock) -> Iterator[Workspace]:
    speak(settings.interface.language)
    with using_database(settings.paths.state) as db:
        repositories = partial(repository_of, db=db, commits_in_projects=settings.projects.commit)
        yield Workspace(settings, clock, db, open_store(settings, repositories))


@contextmanager
def rehearsal(real: Workspace) -> Iterator[Workspace]:
    """A dry run takes the same road as any other. Its files stay in memory and its records are rolled back."""
    real.db.execute("BEGIN IMMEDIATE")
    try:
        yield replace(real, store=Rehearsal(real.store))
    finally:
        real.db.rollback()
