"""The projects as a search sees them. Unlike a cycle, it may not write to the archive to give one a name."""

from repaso.conversations.exclusions import Exclusions
from repaso.state.database import Database


class KnownProjects:
    def __init__(self, index: Database, exclusions: Exclusions) -> None:
        rows = index.execute("SELECT * FROM folders UNION ALL SELECT * FROM projects").fetchall()
        by_root = {root: name for _, root, name in rows}
        self.by_folder: dict[str, str] = {folder: by_root[root] for folder, root, _ in rows}
        self.by_root: dict[str, str] = {
            root: name for root, name in by_root.items() if not exclusions.cover("", "", root)
        }
        self.excluded: set[str] = set(by_root.values()) - set(self.by_root.values())

    def folders_of(self, name: str) -> list[str]:
        return [folder for folder, its_name in self.by_folder.items() if its_name == name]
