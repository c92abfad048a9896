"""Keeps out of a merge what was forgotten, and what one machine learned while the other turned it down."""

from collections.abc import Callable
from dataclasses import dataclass, field

from repaso.memory.layout import BELIEVED, Role
from repaso.memory.pointers import says_nothing
from repaso.proposals.declined import declined_on, line_keys
from repaso.proposals.evidence import records_behind
from repaso.proposals.workspace import Workspace
from repaso.state.forgotten import load_forgotten
from repaso.state.machines import Machine
from repaso.sync.blocks import Block, without_markers
from repaso.sync.files import Texts
from repaso.sync.lines import Conflict, without_changes

_LOADED = BELIEVED | {Role.REMINDERS}


@dataclass
class Sieve:
    ws: Workspace
    unheard: Machine  # This one, with the refusals that the others have not been told of.
    others: list[Machine]
    sent: str  # When their side was committed. Nothing in it was said later.
    doubts: list[Conflict] = field(default_factory=list)  # Lines that may have been said anew.

    def __call__(self, base: Texts, ours: Texts, theirs: Texts) -> None:
        forgotten = load_forgotten(self.ws.settings.paths.state)
        for path, text in list(theirs.items()):
            if text != base.get(path):
                theirs[path] = without_markers(text)
                if forgotten.found_in(text):
                    self._sift(path, {}, theirs, lambda path, block: forgotten.found_in(block.text))
                    theirs |= {path: forgotten.mask(theirs[path])} if path in theirs else {}
        for side, is_declined in ((ours, self._was_declined_there), (theirs, self._was_declined_here)):
            for path in [path for path in side if side[path] != base.get(path) and self.ws.store.role(path) in _LOADED]:
                self._sift(path, base, side, is_declined)

    def _sift(self, path: str, base: Texts, side: Texts, unwanted: Callable[[str, Block], bool]) -> None:
        text = without_changes(
            path,
            self.ws.store.role(path),
            base.get(path),
            side[path],
            lambda block: not block.is_heading and unwanted(path, block),
        )
        if text != side[path] and path not in base and says_nothing(path, text):
            del side[path]
        else:
            side[path] = text

    def _was_declined_there(self, path: str, block: Block) -> bool:
        """Never a line that was written by hand."""
        if not (declined := declined_on(self.others, line_keys(path, block.text))):
            return False
        behind = records_behind(block.text, path, self.ws)
        return bool(behind) and all(
            record.said and record.said <= declined.time and not record.approved for record in behind
        )

    def _was_declined_here(self, path: str, block: Block) -> bool:
        """A machine that has heard of a refusal holds its own lines against it, and knows when they were said."""
        declined = declined_on([self.unheard], line_keys(path, block.text))
        if declined and declined.time < self.sent:
            self.doubts.append(Conflict(path, "", block.text, block.section))
        return bool(declined)
