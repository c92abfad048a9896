"""The journal lines that are not given back, since they would get around the checks or the person's last word."""

from repaso.memory.layout import Role
from repaso.proposals.excluded import rests_on_excluded
from repaso.proposals.item import Record
from repaso.proposals.precedent import same_quotes
from repaso.proposals.workspace import Workspace
from repaso.state.machines import standing
from repaso.state.progress import Progress
from repaso.wake.prepared import fingerprint

_NO_STORY = f"role NOT IN ('{Role.STORY}', '{Role.RELATIONSHIP}') AND json_extract(body, '$.item.kind') IS NOT 'story'"
_UNAPPROVED = "(status = 'queued' OR dismissed_by = 'person')"


def unapproved_changes(ws: Workspace) -> list[Record]:
    """Those that wait for the person, and those that they rejected, undid or deleted."""
    records = ws.ledger.select(f"{_NO_STORY} AND {_UNAPPROVED}")
    return [record for record in records if record.sources and not record.only_carries]


def withheld_lines(ws: Workspace) -> list[str]:
    return sorted({*withheld_here(ws), *(line for other in standing(ws.db).others for line in other.withheld)})


def withheld_here(ws: Workspace) -> list[str]:
    """Those behind an item that waits, was rejected or was undone; preferences that may yet become one; and those that
    the profile has, which is loaded anyway; and those from what has been excluded since."""
    settled = """(role = 'profile' AND status = 'applied')
        OR (status = 'rejected' AND json_extract(body, '$.known') IS NULL)"""
    held = ws.ledger.select(f"role != ? AND {_NO_STORY} AND ({_UNAPPROVED} OR {settled})", [Role.DAY])
    behind = entries_behind(held, ws)
    unfiled = " AND ".join(Progress(ws.db, stage).open_condition("items.id") for stage in ("daily", "rules:daily"))
    behind += ws.ledger.select(
        f"role = ? AND {unfiled} AND json_extract(body, '$.item.kind') = 'preference'", [Role.DAY]
    )
    if ws.exclusions:
        behind += [entry for entry in ws.ledger.select("role = ?", [Role.DAY]) if rests_on_excluded(entry, ws)]
    return sorted({fingerprint(entry.text) for entry in behind})


def entries_behind(changes: list[Record], ws: Workspace) -> list[Record]:
    return [
        entry
        for record in changes
        if not record.only_carries
        for entry in ws.ledger.citing(source.message for source in record.sources if source.message)
        if entry.role is Role.DAY and same_quotes(entry, record)
    ]
