"""The projects and conversations that the person wants left alone."""

import os
from typing import TYPE_CHECKING

from repaso.conversations.message import conversation_id, digest

if TYPE_CHECKING:
    from repaso.settings import ConversationSettings


class Exclusions:
    def __init__(self, settings: "ConversationSettings") -> None:
        self._conversations = set(settings.exclude_conversations)
        # An agent may have saved the folder by either name, if it lies behind a symlink.
        names = {name for folder in settings.exclude_projects for name in (folder, os.path.realpath(folder))}
        self._folders = tuple(sorted(_as_prefix(str(name)) for name in names))
        self.fingerprint = digest(*self._folders, *sorted(self._conversations))

    def cover(self, agent: str, conversation: str, project: str | None) -> bool:
        if project and self._folders and _as_prefix(project).startswith(self._folders):
            return True
        named = self._conversations
        return bool(named) and (conversation in named or any(conversation_id(agent, n) == conversation for n in named))


def _as_prefix(folder: str) -> str:
    return os.path.normpath(folder).rstrip("/") + "/"
