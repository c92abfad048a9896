"""The projects, agents and conversations that the person wants left alone."""

import os
import re
from functools import lru_cache
from typing import TYPE_CHECKING

from repaso.conversations.message import conversation_id, digest
from repaso.conversations.readers import READERS
from repaso.errors import UsageError
from repaso.places import root_of
from repaso.state.forgotten import MARK

if TYPE_CHECKING:
    from repaso.settings import ConversationSettings


class Exclusions:
    """False while nothing is excluded."""

    def __init__(self, settings: "ConversationSettings") -> None:
        self.agents = set(settings.exclude_agents)
        if unknown := self.agents - READERS.keys():
            # A slip of the pen must not pass for an exclusion.
            raise UsageError(
                f'[conversations] exclude_agents names "{min(unknown)}", which is no agent that repaso reads. '
                f"Choose from: {', '.join(READERS)}."
            )
        self._conversations = set(settings.exclude_conversations)
        # An agent may have saved the folder by either name, if it lies behind a symlink.
        names = {name for folder in settings.exclude_projects for name in (folder, os.path.realpath(folder))}
        self._folders = tuple(sorted(_as_prefix(str(name)) for name in names))
        self._covers_folder = lru_cache(maxsize=1024)(self._lies_within)
        self.fingerprint = digest(*self._folders, *sorted(self._conversations), *sorted(f"@{a}" for a in self.agents))

    def __bool__(self) -> bool:
        return bool(self.agents or self._conversations or self._folders)

    def cover(self, agent: str, conversation: str, project: str | None) -> bool:
        if agent in self.agents or (project and self._folders and self._covers_folder(project.replace("\0", ""))):
            return True
        named = self._conversations
        return bool(named) and (conversation in named or any(conversation_id(agent, n) == conversation for n in named))

    def _lies_within(self, project: str) -> bool:
        """By its own name, by its real one, or as a worktree of an excluded repository."""
        if MARK in project:
            # What `forget` took out of the name may have been anything.
            steps = [re.escape(step).replace(re.escape(MARK), ".+") for step in _as_prefix(project).split("/")[:-1]]
            above = ["/".join(steps[: depth + 1]) + "/" for depth in range(len(steps))]
            return any(re.fullmatch(pattern, folder) for pattern in above for folder in self._folders)
        names = [project, os.path.realpath(project), str(root_of(project))] if project.startswith("/") else [project]
        return any(_as_prefix(name).startswith(self._folders) for name in names)


def _as_prefix(folder: str) -> str:
    return os.path.normpath(folder).rstrip("/") + "/"
