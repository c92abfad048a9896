"""Items whose words are no longer to be used: excluded since they were learned, or purged."""

from repaso.conversations.archive import is_excluded
from repaso.proposals.item import Record
from repaso.proposals.workspace import Workspace


def rests_on_excluded(record: Record, ws: Workspace) -> bool:
    messages = (ws.archive.get(source.message) for source in record.sources if source.message)
    return bool(ws.exclusions) and any(message and is_excluded(message, ws.exclusions) for message in messages)


def can_be_cited(record: Record, ws: Workspace) -> bool:
    """Whether its quotes may be shown to a model, to support something more."""
    return all(source.quote for source in record.sources) and not rests_on_excluded(record, ws)
