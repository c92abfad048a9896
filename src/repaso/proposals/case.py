"""What a check is given. It is a function that takes a `Case`, and raises a `Refusal` or does not."""

from dataclasses import dataclass

from repaso.memory.draft import Draft
from repaso.proposals.evidence import Support
from repaso.proposals.item import Item, Record
from repaso.proposals.workspace import Workspace


@dataclass
class Case:
    record: Record
    support: Support
    ws: Workspace
    draft: Draft
    judged: bool  # A model will try to refute it.

    @property
    def item(self) -> Item:
        return self.record.item
