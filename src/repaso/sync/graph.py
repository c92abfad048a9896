"""Git's objects, read and made without touching the working tree."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from repaso.clock import stamp
from repaso.errors import RepasoError
from repaso.limits import LARGEST_NOTE
from repaso.memory.git_process import GitFailed
from repaso.memory.repository import GitRepository
from repaso.memory.store import to_bytes, to_text

PLAIN, EXECUTABLE = "100644", "100755"


class Entry(NamedTuple):
    mode: str
    id: str


Tree = dict[str, Entry]
Changes = Mapping[str, Entry | None]  # None takes the path out.


class Commit(NamedTuple):
    id: str
    time: str
    message: str

    def trailer(self, name: str) -> str:
        lines = self.message.splitlines()
        return next((line.removeprefix(f"{name}: ") for line in lines if line.startswith(f"{name}: ")), "")


def changes(old: Tree, new: Tree) -> Changes:
    return {path: new.get(path) for path in sorted(old.keys() | new.keys()) if old.get(path) != new.get(path)}


def _time(seconds: str) -> str:
    """A commit may claim any time, or none."""
    return stamp(datetime.fromtimestamp(min(int(seconds or 0), 2**33), UTC))


def index_lines(entries: Changes, any_id: str) -> bytes:
    # Git wants an id of the repository's length even for a path that is taken out.
    blank = Entry("0", "0" * len(any_id))
    return b"".join(os.fsencode(f"{' '.join(entry or blank)}\t{path}\0") for path, entry in entries.items())


class Graph:
    def __init__(self, repository: GitRepository) -> None:
        self.repository = repository
        self._trees: dict[str, Tree] = {"": {}}
        self._texts: dict[str, str | None] = {}
        self._common: dict[tuple[str, str], str] = {}

    def ask(self, *arguments: str, feed: bytes = b"", **environment: str) -> str:
        return to_text(self.repository.run(*arguments, feed=feed, environment=environment)).rstrip("\n")

    def find(self, *arguments: str) -> str:
        """For the commands that exit with 1 when there is no such thing."""
        try:
            return self.ask(*arguments)
        except GitFailed as failure:
            if failure.status != 1:
                raise
            return ""

    def head(self) -> str:
        return self.find("rev-parse", "--quiet", "--verify", "HEAD")

    def common(self, one: str, other: str) -> str:
        """Their last common commit. Empty for histories that were started apart."""
        if one and other and one != other and (one, other) not in self._common:
            self._common[one, other] = self.find("merge-base", one, other)
        return one and other and self._common.get((one, other), one)

    def leads_to(self, earlier: str, later: str) -> bool:
        with suppress(GitFailed):  # It may have been pruned.
            return self.common(earlier, later) == earlier
        return False

    def commits(self, *selection: str) -> list[Commit]:
        listed = self.ask("rev-list", "--no-commit-header", "--format=%H %ct %B%x00", *selection)
        fields = (entry.lstrip("\n").split(" ", 2) for entry in listed.split("\0")[:-1])
        return [Commit(id, _time(seconds), message) for id, seconds, message in fields]

    def tree(self, commit: str) -> Tree:
        if commit not in self._trees:
            lines, self._trees[commit] = self.ask("ls-tree", "-r", "-l", "-z", commit).split("\0")[:-1], {}
            for line in lines:
                facts, _, path = line.partition("\t")
                mode, _, id, size = facts.split()
                self._trees[commit][path] = Entry(mode, id)
                if size.isdecimal() and int(size) > LARGEST_NOTE:
                    self._texts[id] = None
        return self._trees[commit]

    def load(self, entries: Iterable[Entry | None]) -> None:
        """One process for all of them."""
        ids = list({entry.id for entry in entries if entry and entry.mode in (PLAIN, EXECUTABLE)} - self._texts.keys())
        found, at = self.repository.run("cat-file", "--batch", feed="\n".join(ids).encode()) if ids else b"", 0
        for id in ids:
            start = found.index(b"\n", at) + 1
            if not (size := found[at:start].split()[-1]).isdigit():
                raise RepasoError(f"Git has lost the object {id} of the memory home. See what is wrong with: git fsck")
            content, at = found[start : start + int(size)], start + int(size) + 1
            self._texts[id] = None if b"\0" in content else to_text(content)

    def text(self, entry: Entry | None) -> str | None:
        """None too for what is no text file: a symlink, a submodule, or a file that is binary or too large."""
        self.load([entry])
        return self._texts[entry.id] if entry and entry.mode in (PLAIN, EXECUTABLE) else None

    def is_text(self, entry: Entry | None) -> bool:
        """No file at all passes too."""
        return entry is None or self.text(entry) is not None

    def keep(self, text: str, like: Entry | None = None) -> Entry:
        id = self.ask("hash-object", "-w", "--no-filters", "--stdin", feed=to_bytes(text))
        self._texts[id] = text
        return Entry(like.mode if like and like.mode == EXECUTABLE else PLAIN, id)

    def read_apart(self, commit: str) -> dict[str, str]:
        """Into an index of repaso's own. Git refuses a tree with a path such as ../x or .git/config."""
        index = self.repository.git_folder() / "repaso-index"
        for leftover in (index, index.with_suffix(".lock")):
            leftover.unlink(missing_ok=True)
        environment = {"GIT_INDEX_FILE": str(index)}
        self.repository.run(
            "read-tree", commit or "--empty", config=("core.splitIndex=false",), environment=environment
        )
        return environment

    def commit(self, start: str, entries: Changes, parents: Iterable[str], message: str, when: str) -> str:
        """The tree of `start` with these changes. No branch moves."""
        apart = self.read_apart(start)
        if entries:
            lines = index_lines(entries, start or next(entry.id for entry in entries.values() if entry))
            self.repository.run("update-index", "-z", "--index-info", feed=lines, environment=apart)
        tree = self.repository.run("write-tree", environment=apart).decode().strip()
        options = [part for parent in parents if parent for part in ("-p", parent)]
        return self.ask("commit-tree", tree, *options, "-m", message, GIT_AUTHOR_DATE=when, GIT_COMMITTER_DATE=when)
