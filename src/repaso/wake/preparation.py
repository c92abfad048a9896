"""Works out ahead what wake has no time to ask the database."""

import json
from datetime import timedelta
from typing import Any

from repaso.clock import Clock
from repaso.conversations.exclusions import Exclusions
from repaso.files import write_atomically
from repaso.schedule import setback
from repaso.settings import Settings
from repaso.state.database import Database, make_private
from repaso.wake.once import Once
from repaso.wake.prepared import FILE, Prepared, load_prepared

FAILED_RUNS = 3
# Longer than any check's period is likely to be.
HANDOVERS_ARE_KEPT = timedelta(days=400)


def prepare(db: Database, settings: Settings, clock: Clock, **known: Any) -> None:
    """`known` has the fields that only a run can work out. The daemon leaves those as they are."""
    state = settings.paths.state
    before = load_prepared(state)
    folders = db.execute("SELECT folder, name FROM projects UNION SELECT root, name FROM projects").fetchall()
    fields = before._asdict() | known
    offset = clock.now().utcoffset() if settings.schedule.timezone else None
    exclusions = Exclusions(settings.conversations)
    projects = {folder: name for folder, name in folders if not exclusions.cover("", "", folder)}
    fields |= {"projects": projects, "failing": _failing(db, clock)}
    fields["utc_offset"] = None if offset is None else offset.total_seconds()
    if Prepared(**fields) != before:
        make_private((state / FILE).parent)
        write_atomically(state / FILE, json.dumps(fields).encode(), 0o600)
        Once(state, "").forget_before(str(clock.today() - HANDOVERS_ARE_KEPT))


def _failing(db: Database, clock: Clock) -> str:
    """Without the cause, which may quote anything."""
    held = setback(db)
    latest = "SELECT status FROM cycles WHERE kind IN ('reflect', 'daily', 'weekly', 'monthly') ORDER BY seq DESC"
    failed = [row[0] for row in db.execute(f"{latest} LIMIT {FAILED_RUNS}")] == ["failed"] * FAILED_RUNS
    if not (failed or (held and held.failures >= FAILED_RUNS)):
        return ""
    return "Its cycles are failing, so this memory may be behind. Tell the person: `repaso doctor` says why."
