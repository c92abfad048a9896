"""One write to a file, and what several come to."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """One write. None stands for no file. An inessential step is upkeep around the edit, such as an index line."""

    path: str
    before: str | None
    after: str | None
    essential: bool
    mode: int | None = None


def net_steps(steps: Iterable[Step]) -> list[Step]:
    """One step a file, in the order that is safe to stop in: new files, then additions, then removals."""
    net: dict[str, Step] = {}
    for step in steps:
        first = net.get(step.path, step)
        net[step.path] = Step(step.path, first.before, step.after, first.essential or step.essential, first.mode)

    def order(step: Step) -> tuple[bool, bool, bool]:
        return step.before is not None, step.after is None, len(step.after or "") < len(step.before or "")

    return sorted((step for step in net.values() if step.before != step.after), key=order)
