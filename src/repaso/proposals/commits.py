"""One commit a cycle in each store. In the memory home, other people's edits are committed first and apart."""

import json
from collections.abc import Collection
from contextlib import suppress

from repaso.files import tidy_path
from repaso.memory.git_process import GitFailed
from repaso.memory.layout import Role
from repaso.memory.layouts.base import Layout
from repaso.memory.steps import Step
from repaso.memory.store import Unusable, on_hold
from repaso.proposals.diffs import line_counts
from repaso.proposals.log import Cycle
from repaso.proposals.workspace import Workspace
from repaso.redaction import find_secrets
from repaso.state.database import keep_fact, recall_fact
from repaso.words import count

# Noted ahead, or what a killed run left staged would pass for the person's staging.
_BEING_COMMITTED = "others-being-committed"


def commit_others(ws: Workspace) -> None:
    """Outside any cycle."""
    Committer(ws, Cycle("", "", "", "", "closed", "done", "", "", "")).commit_others_first(())


class Committer:
    def __init__(self, ws: Workspace, cycle: Cycle) -> None:
        self._ws, self._cycle, self._store = ws, cycle, ws.store
        self._others: dict[str, bool] | None = None

    def commit_others_first(self, about_to_write: Collection[str]) -> None:
        """What someone has staged is theirs to commit, unless repaso is about to write to that very file."""
        if self._others is None:
            ours = self._ws.history.paths(self._cycle.id)
            left_staged = json.loads(recall_fact(self._ws.db, _BEING_COMMITTED) or "[]")
            self._others = {
                path: staged and path not in left_staged
                for path, staged in self._store.repository.changed().items()
                if path not in ours and self._store.role(path) not in (Role.OTHER, Role.THEIRS)
            }
        due = [path for path, staged in self._others.items() if not staged or path in about_to_write]
        for path in due:
            del self._others[path]
        if paths := self._without_new_secrets(due, self._store.home):
            keep_fact(self._ws.db, _BEING_COMMITTED, json.dumps(paths))
            message = f"Edits made outside repaso: {count(len(paths), 'file')}"
            self._store.repository.commit(paths, message, self._ws.clock.stamp())
        keep_fact(self._ws.db, _BEING_COMMITTED, None)

    def commit(self, is_last: bool) -> list[str]:
        """Returns why a store's commit has to wait, for each that has."""
        # A cycle that is held comes back for days, and must not take the edits made since for its own.
        fact = f"committed {self._cycle.id}"
        committed, holds = set(json.loads(recall_fact(self._ws.db, fact) or "[]")), []
        by_store: dict[Layout, list[int]] = {}
        for position, path in self._ws.history.writes_made(self._cycle.id).items():
            if position not in committed:
                by_store.setdefault(self._store.layout(path), []).append(position)
        for layout, positions in by_store.items():
            if hold := self._try_in(layout, self._ws.history.net_of(positions)):
                holds.append(hold)
            else:
                committed.update(positions)
        keep_fact(self._ws.db, fact, None if is_last and not holds else json.dumps(sorted(committed)))
        return holds

    def _try_in(self, layout: Layout, steps: list[Step]) -> str:
        if obstacle := self._store.obstacle_outside([step.path for step in steps]):
            return obstacle
        try:
            self._commit_in(layout, {layout.inside(step.path): step for step in steps})
        except (OSError, GitFailed) as error:
            if layout.is_home:
                raise
            return on_hold(layout, error)
        return ""

    def _commit_in(self, layout: Layout, steps: dict[str, Step]) -> None:
        """The message comes from the real diff, and names files and counts, never what memory says."""
        repository = self._store.repository_of(layout)
        ours = [name for name in steps.keys() & repository.changed() if self._is_all_ours(steps[name], layout)]
        names = self._without_new_secrets(ours, layout)
        lines = ["{} +{} -{}".format(name, *line_counts(steps[name])) for name in names]
        message = f"{self._cycle.kind}: {count(len(names), 'file')}\n\n" + "\n".join(lines[:100])
        repository.commit(names, f"{message}\n\nCycle: {self._cycle.id}", self._ws.clock.stamp())

    def _is_all_ours(self, step: Step, layout: Layout) -> bool:
        """In someone else's repository, a file that also holds their uncommitted work is theirs to commit."""
        if layout.is_home:
            return True
        with suppress(Unusable):
            committed = self._store.repository_of(layout).committed_text(layout.inside(step.path))
            was_clean = committed.split() == (step.before or "").split()
            return was_clean and self._store.read(step.path) == step.after
        return False

    def _without_new_secrets(self, names: Collection[str], layout: Layout) -> list[str]:
        safe = []
        for name in sorted(names):
            with suppress(Unusable):
                secrets = find_secrets(self._store.read(path := layout.prefix + name) or "")
                if secrets and set(secrets) - set(find_secrets(self._store.repository_of(layout).committed_text(name))):
                    self._ws.warn(
                        f"{tidy_path(path)} seems to hold a secret, so it was left out of Git. Take the secret out."
                    )
                else:
                    safe.append(name)
        return safe
