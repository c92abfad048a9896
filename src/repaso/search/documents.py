"""Which files are searched: every store's, and each project's instruction file and decision records."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from repaso.memory.layout import Role
from repaso.memory.store import Store
from repaso.memory.wiki.instructions import instruction_files
from repaso.memory.wiki.records import find_folder, name_of, names_documentation, names_records
from repaso.search.hit import Area
from repaso.words import readable

RECORDS_PER_PROJECT = 1_000
_DEPTH = 3
_SITE_PAGES = "content"  # Where a Hugo site keeps its text.


class Document(NamedTuple):
    path: str
    area: Area
    project: str = ""
    role: Role | None = None  # None for a file that lies in no store. An archived one has the role that it had.
    archived: bool = False
    name: str = ""  # As the log has it, if that is not its path.


def memory_documents(store: Store, projects: Mapping[str, str]) -> Iterator[Document]:
    """`projects` gives each root's name."""
    served = {one: next((name for root, name in projects.items() if one.serves(root)), "") for one in store.others}
    # What a symlink leads to is either found under its own name, or lies outside the memory.
    for name in store.survey()[0]:
        layout, role, archived = store.layout(name), store.live_role(name), store.role(name) is Role.ARCHIVE
        path = f"{store.root}/{name}" if layout.is_home else name
        if role is Role.CARD:
            yield Document(path, "wiki", name.rpartition("/")[2][: -len(".md")], role, archived, store.live_path(name))
        elif role is not Role.INDEX and not layout.is_wiki:
            yield Document(path, "memory", served.get(layout, ""), role, archived, store.live_path(name))


def project_documents(projects: Mapping[str, str]) -> Iterator[Document]:
    """`projects` gives each root's name."""
    for root, name in projects.items():
        if not root.startswith("/") or "\0" in root or not os.path.isdir(root):  # noqa: PTH112 (Path's raises if denied)
            continue
        # Anyone's repository may be cloned, so a link in it must not lead the search to a private file.
        real = Path(os.path.realpath(root))
        records = set(_records(str(real), _DEPTH))
        if (folder := Path(os.path.realpath(find_folder(real)))).is_relative_to(real):
            records.update(_records(str(folder), 0, holds_records=True))
        paths = [*sorted(records)[-RECORDS_PER_PROJECT:], *map(str, dict.fromkeys(instruction_files(real).values()))]
        yield from (Document(path, "wiki", name) for path in paths if readable(path) == path)


def _records(folder: str, depth: int, holds_records: bool = False) -> Iterator[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            is_record = holds_records and entry.name.lower().endswith(".md") and name_of(entry.name)
            if is_record and entry.is_file(follow_symlinks=False):
                yield entry.path
            elif depth and entry.is_dir(follow_symlinks=False):
                decisions = names_records(entry.name)
                if decisions or names_documentation(entry.name) or entry.name.lower() == _SITE_PAGES:
                    yield from _records(entry.path, depth - 1, decisions)
