"""The store as it would be after some edits. Edits are worked out here, and only then written."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from repaso.files import tidy_path
from repaso.limits import LARGEST_NOTE, NOTE_TOO_LARGE
from repaso.memory.header import fields_of
from repaso.memory.layout import TOPICS, Role, marks_itself_profile
from repaso.memory.links import Link, link_name, links_in
from repaso.memory.steps import Step
from repaso.memory.store import Store, Unusable, to_bytes
from repaso.memory.wiki.generated import without_generated


class Draft:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.steps: list[Step] = []
        self._texts: dict[str, str | None] = {}
        self._mentions: dict[str, set[str]] | None = None

    @cached_property
    def _survey(self) -> tuple[set[str], dict[str, str]]:
        """Many a draft is only asked for a file or two."""
        return self.store.survey()

    @property
    def _files(self) -> set[str]:
        return self._survey[0]

    @property
    def symlinks(self) -> dict[str, str]:
        return self._survey[1]

    def read(self, path: str) -> str | None:
        if path not in self._texts:
            self._texts[path] = self.store.read(path)
        return self._texts[path]

    def text(self, path: str) -> str:
        """For looking only: a missing or unusable file is empty."""
        try:
            return self.read(path) or ""
        except Unusable:
            return ""

    def paths(self, roles: Collection[Role]) -> list[str]:
        return sorted(self.store.having(roles, self._files))

    def own_words(self, path: str) -> str:
        """Without the blocks that a script, a dream or repaso itself generates in another program's file."""
        text = self.text(path)
        return without_generated(text) if self.store.layout(path).is_shared else text

    def standard(self, name: str) -> str:
        """The text of one of the home's files, by its standard name."""
        return self.store.home.part(name, self.text(self.store.place(name)))

    def notes_in(self, folder: str) -> list[str]:
        return [path for path in self.paths(TOPICS) if posixpath.dirname(path) == folder]

    def exists(self, path: str) -> bool:
        return self._texts[path] is not None if path in self._texts else self.store.exists(path)

    def aliases(self, path: str) -> list[str]:
        return [link for link, target in self.symlinks.items() if target == path]

    def write(self, path: str, text: str | None, essential: bool = True, mode: int | None = None) -> None:
        """A symlink such as MEMORY.md → notes/now.md is written where it leads."""
        path = self.store.locate(path) if path in self.symlinks else path
        if (before := self.read(path)) != text:
            if text and len(to_bytes(text)) > LARGEST_NOTE:
                # It could not be read again, and so the change could not be undone.
                raise Unusable(f"With this change, {tidy_path(path)} {NOTE_TOO_LARGE}. Split it.")
            self.steps.append(Step(path, before, text, essential, mode or self.store.mode(path)))
            self._set(path, text)

    def _set(self, path: str, text: str | None) -> None:
        for alias in (path, *self.aliases(path)):
            self._texts[alias] = text
        if text is None:
            self._files.discard(path)
        else:
            self._files.add(path)
            self._note_mentions(path, text)

    def rewind(self, mark: int) -> None:
        """Forgets the steps from `mark` on."""
        while len(self.steps) > mark:
            step = self.steps.pop()
            self._set(step.path, step.before)

    @contextmanager
    def all_or_nothing(self) -> Iterator[int]:
        mark = len(self.steps)
        try:
            yield mark
        except Exception:
            self.rewind(mark)
            raise

    def is_profile(self, path: str) -> bool:
        by_place = self.store.role(path) is Role.PROFILE or path in self._part_of_profile
        return by_place or self.store.layout(path).counts_as_profile(path) or marks_itself_profile(self.text(path))

    @cached_property
    def _part_of_profile(self) -> set[str]:
        """Files that a profile file leads to by a symlink or an `@import`, however many hops away."""
        reached = self.store.having({Role.PROFILE}, (*self._files, *self.symlinks))
        for path in reached:
            folder = self.store.root / posixpath.dirname(path)
            imports = [name.rstrip(".,;:)") for name in re.findall(r"(?<![\w`])@(\S+)", self.text(path))]
            for target in (path, *(os.path.join(folder, os.path.expanduser(name)) for name in imports)):  # noqa: PTH111, PTH118
                with suppress(Unusable):
                    if (real := self.store.locate(target)) not in reached:
                        reached.append(real)
        return set(reached)

    def leads_to(self, link: Link, path: str) -> bool:
        if not link.by_name:
            return link.target == path
        name = link.target.lower().removesuffix(".md")
        is_near = self.store.layout(link.source) is self.store.layout(path)
        return is_near and (f"/{path.lower()}".endswith(f"/{name}.md") or name == self.given_name(path).lower())

    def dangles(self, link: Link) -> bool:
        if link.by_name:
            return not any(self.leads_to(link, path) for path in (*self._files, *self.symlinks))
        return not self.exists(link.target)

    def mentioning(self, path: str) -> list[str]:
        """The files that may link to this one. Kept as an index, or archiving many notes would take quadratic time."""
        if self._mentions is None:
            self._mentions = defaultdict(set)
            for source in self._files:
                self._note_mentions(source, self.text(source))
        sources = self._mentions[link_name(path)] | self._mentions[self.given_name(path).lower()]
        return sorted(sources & self._files - {path})

    def _note_mentions(self, source: str, text: str) -> None:
        if self._mentions is not None:
            for link in links_in(source, text):
                self._mentions[link_name(link.target)].add(source)

    def given_name(self, path: str) -> str:
        return str(fields_of(self.text(path)).get("name") or "") if self.store.role(path) in TOPICS else ""
