"""What a cycle really changed, from the recorded bytes."""

import difflib

from repaso.files import tidy_path
from repaso.memory.steps import Step, net_steps
from repaso.proposals.workspace import Workspace
from repaso.redaction import redact
from repaso.state.forgotten import load_forgotten
from repaso.words import readable


def unified(step: Step) -> list[str]:
    before, after = (redact(readable(text or "")).splitlines() for text in (step.before, step.after))
    names = [
        f"{side}/{tidy_path(step.path).lstrip('/')}" if text is not None else "/dev/null"
        for side, text in zip("ab", (step.before, step.after), strict=True)
    ]
    return list(difflib.unified_diff(before, after, names[0], names[1], lineterm="", n=2))


def by_file(ws: Workspace, cycle: str, item: str | None = None) -> dict[str, list[str]]:
    # A hand, or Git, may have put forgotten text back into a file since.
    forgotten, steps = load_forgotten(ws.settings.paths.state), net_steps(ws.history.steps(cycle, item))
    return {step.path: forgotten.mask("\n".join(unified(step))).splitlines() for step in steps}


def line_counts(step: Step) -> tuple[int, int]:
    """(added, removed)."""
    marks = [line[:1] for line in unified(step)[2:]]
    return marks.count("+"), marks.count("-")
