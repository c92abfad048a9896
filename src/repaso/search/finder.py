"""One search over conversations, memory and the projects' wikis. It writes to nothing but its own index."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from repaso.clock import Clock
from repaso.conversations.exclusions import Exclusions
from repaso.memory.store import Store, open_store
from repaso.places import expanded, root_of
from repaso.search.candidates import Candidates, best
from repaso.search.documents import memory_documents, project_documents
from repaso.search.hit import Area, Hit, Scope
from repaso.search.indexing import index_files, index_messages, is_of_this_archive
from repaso.search.meaning import Meaning
from repaso.search.models import ModelUnusable
from repaso.search.projects import KnownProjects
from repaso.search.query import understand
from repaso.search.storage import drop_index, is_busy, open_index
from repaso.search.succession import Succession
from repaso.search.terms import Word
from repaso.state.damage import is_damage
from repaso.state.database import Database
from repaso.state.forgotten import load_forgotten
from repaso.words import count, slug

if TYPE_CHECKING:
    from repaso.settings import Settings

__all__ = ["Area", "Finder", "Hit"]

T = TypeVar("T")

# The time that embedding may take from a search, and from a refresh. The rest waits for the next.
SEARCH_SECONDS = 1
REFRESH_SECONDS = 20
# Hits beyond the limit, to move up when superseded ones move down.
RESERVE = 10


class Finder:
    def __init__(self, db: Database, settings: "Settings", clock: Clock) -> None:
        self._archive = Path(db.execute("PRAGMA database_list").fetchone()[2])
        self._settings, self._clock = settings, clock
        self._exclusions = Exclusions(settings.conversations)
        self.warnings: list[str] = []  # What the last call had to do without.

    @cached_property
    def _store(self) -> Store:
        return open_store(self._settings)

    def index_conversations(self) -> None:
        """By their words alone. Files, and embedding, are left to a search or a run."""
        self._with_index(self._index_messages)

    def refresh(self, seconds: float = REFRESH_SECONDS) -> int:
        """Brings the index up to date. Returns how many entries still wait to be embedded after that many seconds."""
        return self._with_index(lambda index: self._update(index, self._meaning(), seconds))

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        within: Area | None = None,
        project: str = "",
        agent: str = "",
        since: date | None = None,
        until: date | None = None,
    ) -> list[Hit]:
        """Best first."""
        scope = Scope(within, project, agent, since, until)
        return self._with_index(lambda index: self._search(index, query, scope, limit))

    def rarities(self, query: str) -> dict[Word, float]:
        """Its words as a search takes them, with those that are nowhere, and what each weighs."""
        return self._with_index(lambda index: understand(index, query, self._clock).asked)

    def projects(self) -> dict[str, str]:
        """The project's name for each folder in which a conversation was held."""

        def named(index: Database) -> dict[str, str]:
            self._index_messages(index)
            return KnownProjects(index, self._exclusions).by_folder

        return self._with_index(named)

    def project_of(self, given: str) -> str:
        """Its name, from a name or a folder. A folder in which no conversation was held goes by its own."""
        if "/" not in given and given not in (".", ".."):
            return slug(given) or given
        known, root = self.projects(), root_of(folder := os.path.realpath(expanded(given)))
        near = (name for other, name in known.items() if root_of(other) == root)
        return known.get(given) or known.get(folder) or next(near, slug(root.name) or given)

    def _search(self, index: Database, text: str, scope: Scope, limit: int) -> list[Hit]:
        meaning = self._meaning()
        if waiting := self._update(index, meaning, SEARCH_SECONDS):
            self.warnings.append(
                f"{count(waiting, 'entry', 'entries')} can so far be found by words only. "
                "Each run embeds some; embed all now with: repaso search --index"
            )
        index.execute("BEGIN")  # One view of the index and the archive, whatever others write meanwhile.
        candidates = Candidates(index, understand(index, text, self._clock), scope, self._clock, self._exclusions)
        scores = candidates.by_words(limit)
        if meaning:
            scores = meaning.improve(scores, candidates)
        return Succession(candidates, self._store).ranked(best(scores, limit + RESERVE))[:limit]

    def _meaning(self) -> Meaning | None:
        try:
            return Meaning(self._settings.search) if self._settings.search.semantic else None
        except ModelUnusable as problem:
            self.warnings.append(f"Only words are searched. {problem}")
            return None

    def _index_messages(self, index: Database) -> None:
        with self._unless_busy():
            index_messages(index)

    def _update(self, index: Database, meaning: Meaning | None, seconds: float) -> int:
        with self._unless_busy():
            index_messages(index)
            projects = KnownProjects(index, self._exclusions).by_root
            documents = [*project_documents(projects), *memory_documents(self._store, projects)]
            index_files(index, documents, load_forgotten(self._archive.parent))
            return meaning.embed_waiting(index, seconds) if meaning else 0
        return 0

    @contextmanager
    def _unless_busy(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if not is_busy(error):
                raise
            self.warnings.append("Another repaso is bringing the index up to date, so the latest may be missing.")

    def _with_index(self, work: Callable[[Database], T]) -> T:
        """An index that is damaged, or was made from another archive, is made anew."""
        self.warnings.clear()
        try:
            with closing(open_index(self._archive)) as index:
                if is_of_this_archive(index):
                    return work(index)
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
        drop_index(self._archive.parent)
        with closing(open_index(self._archive)) as index:
            return work(index)
