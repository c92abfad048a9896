"""Makes a group's recorded writes, or takes them back. Whatever stops it, no text is left standing nowhere."""

from repaso.files import tidy_path
from repaso.memory.patches import already_made, carry_over
from repaso.memory.steps import Step
from repaso.memory.store import Changed, OutOfReach, Store, Unusable

ATTEMPTS = 3


class Writer:
    def __init__(self, steps: list[Step], store: Store, interrupted: bool) -> None:
        """The steps are in the order of `net_steps`. If a run was interrupted at them, any may have been made."""
        self._steps, self._store, self._interrupted = steps, store, interrupted
        self._maybe_made = len(steps) if interrupted else 0
        for step in steps[: self._maybe_made]:
            store.sweep(step.path)

    def write(self) -> None:
        """Raises Changed if someone else has changed one of the files: their edit wins."""
        for position, step in enumerate(self._steps, 1):
            if self._store.is_known(step.path) and self._store.locate(step.path) != step.path:
                raise Unusable(f"{tidy_path(step.path)} now leads somewhere else.")
            if (now := self._store.read(step.path)) == step.before:
                self._store.write(step.path, step.after, step.mode, over=now)
            elif not (self._interrupted and _was_made(step, now)):
                raise Changed(step.path)
            self._maybe_made = max(self._maybe_made, position)

    def roll_back(self) -> None:
        """Where removed text cannot be put back, the additions stay: one of them may be its new place."""
        for step in reversed(self._steps[: self._maybe_made]):
            if not self._take_back(step) and len(step.after or "") < len(step.before or ""):
                return

    def _take_back(self, step: Step) -> bool:
        """False if it may still stand."""
        for _ in range(ATTEMPTS):
            try:
                now = self._store.read(step.path)
                if now == step.before or not _was_made(step, now):
                    return True
                if now == step.after:
                    earlier = step.before
                elif not (now and step.before and step.after and (earlier := carry_over(step.after, step.before, now))):
                    return False
                self._store.write(step.path, earlier, step.mode, over=now)
                return True
            except Changed:
                continue
            except Unusable as error:
                return not isinstance(error, OutOfReach)
        raise Changed(step.path)


def _was_made(step: Step, now: str | None) -> bool:
    if now is None or step.after is None:
        return now == step.after
    return already_made(step.before or "", step.after, now)
