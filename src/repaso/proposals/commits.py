"""One commit a cycle, with other people's edits committed first and apart."""

import json
from collections.abc import Collection
from contextlib import suppress

from repaso.memory.layout import Role, role_of
from repaso.memory.store import Unusable
from repaso.proposals.diffs import line_counts
from repaso.proposals.history import net_steps
from repaso.proposals.log import Cycle
from repaso.proposals.workspace import Workspace
from repaso.redaction import find_secrets
from repaso.state.database import keep_fact, recall_fact
from repaso.words import count

# Noted ahead, or what a killed run left staged would pass for the person's staging.
_BEING_COMMITTED = "others-being-committed"


class Committer:
    def __init__(self, ws: Workspace, cycle: Cycle) -> None:
        self._ws, self._cycle = ws, cycle
        self._repository = ws.store.repository
        self._others: dict[str, bool] | None = None

    def commit_others_first(self, about_to_write: Collection[str]) -> None:
        """What someone has staged is theirs to commit, unless repaso is about to write to that very file."""
        if self._others is None:
            ours = self._ws.history.paths(self._cycle.id)
            left_staged = json.loads(recall_fact(self._ws.db, _BEING_COMMITTED) or "[]")
            self._others = {
                path: staged and path not in left_staged
                for path, staged in self._repository.changed().items()
                if path not in ours and role_of(path) not in (Role.OTHER, Role.THEIRS)
            }
        due = [path for path, staged in self._others.items() if not staged or path in about_to_write]
        for path in due:
            del self._others[path]
        if paths := self._without_new_secrets(due):
            keep_fact(self._ws.db, _BEING_COMMITTED, json.dumps(paths))
            message = f"Edits made outside repaso: {count(len(paths), 'file')}"
            self._repository.commit(paths, message, self._ws.clock.stamp())
        keep_fact(self._ws.db, _BEING_COMMITTED, None)

    def commit(self) -> None:
        """The message comes from the real diff, and names files and counts, never what memory says."""
        steps = {step.path: step for step in net_steps(self._ws.history.steps(self._cycle.id))}
        paths = self._without_new_secrets(steps.keys() & self._repository.changed()) if steps else []
        lines = ["{} +{} -{}".format(path, *line_counts(steps[path])) for path in paths]
        message = f"{self._cycle.kind}: {count(len(paths), 'file')}\n\n" + "\n".join(lines[:100])
        self._repository.commit(paths, f"{message}\n\nCycle: {self._cycle.id}", self._ws.clock.stamp())

    def _without_new_secrets(self, paths: Collection[str]) -> list[str]:
        safe = []
        for path in sorted(paths):
            with suppress(Unusable):
                secrets = find_secrets(self._ws.store.read(path) or "")
                if secrets and set(secrets) - set(find_secrets(self._repository.committed_text(path))):
                    self._ws.warn(f"{path} seems to hold a secret, so it was left out of Git. Take the secret out.")
                else:
                    safe.append(path)
        return safe
