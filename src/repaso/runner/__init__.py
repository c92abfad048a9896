"""Everything that may change memory, from end to end. The command line, the page and the demo come through here."""

from repaso.runner.actions import adopt, apply, approve, decide, reject, undo
from repaso.runner.curating import bring_back, pin
from repaso.runner.forgetting import forget
from repaso.runner.outcome import Outcome
from repaso.runner.runs import CYCLES, draft_profile, rehearse, run
from repaso.runner.session import Session, open_session
from repaso.runner.syncing import sync

__all__ = [
    "CYCLES",
    "Outcome",
    "Session",
    "adopt",
    "apply",
    "approve",
    "bring_back",
    "decide",
    "draft_profile",
    "forget",
    "open_session",
    "pin",
    "rehearse",
    "reject",
    "run",
    "sync",
    "undo",
]
