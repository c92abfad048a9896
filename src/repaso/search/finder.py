"""One search over conversations, memory and the projects' wikis. It writes to nothing but its own index."""

from contextlib import closing
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from repaso.clock import Clock
from repaso.conversations.archive import Archive
from repaso.conversations.exclusions import Exclusions
from repaso.search.documents import memory_documents, project_documents
from repaso.search.hit import Area, Hit, Scope
from repaso.search.indexing import index_files, index_messages
from repaso.search.messages import MessageSearch
from repaso.search.passages import PassageSearch, passage_hit
from repaso.search.projects import KnownProjects
from repaso.search.query import understand
from repaso.search.storage import open_index, unless_busy
from repaso.state.database import Database

if TYPE_CHECKING:
    from repaso.settings import Settings

__all__ = ["Area", "Finder", "Hit"]


class Finder:
    def __init__(self, db: Database, settings: "Settings", clock: Clock) -> None:
        self._archive = Path(db.execute("PRAGMA database_list").fetchone()[2])
        self._settings, self._clock = settings, clock
        self._exclusions = Exclusions(settings.conversations)

    def refresh(self) -> None:
        with closing(open_index(self._archive)) as index:
            self._refresh(index)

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
        with closing(open_index(self._archive)) as index:
            projects = self._refresh(index)
            asked = understand(index, query, self._clock)
            passages = PassageSearch(index, asked, scope, self._exclusions, projects)
            scores = {} if within == "conversations" else passages.scores(limit)
            if within in (None, "conversations"):
                scores |= MessageSearch(index, asked, scope, self._clock, self._exclusions, projects).scores(limit)
            hits = []
            for id in sorted(scores, key=lambda id: (scores[id], id), reverse=True)[:limit]:
                if row := passages.row(id):
                    hits.append(passage_hit(row, scores[id]))
                for said in Archive(index).select("seq = ?", (id,)):
                    name = projects.by_folder.get(said.project or "", "")
                    hits.append(Hit("message", said.text, scores[id], self._clock.day(said.time), name, said))
            return hits

    def _refresh(self, index: Database) -> KnownProjects:
        with unless_busy():
            index_messages(index)
        projects = KnownProjects(index, self._exclusions)
        with unless_busy():
            index_files(index, [*project_documents(projects.by_root), *memory_documents(self._settings.paths.memory)])
        return projects
