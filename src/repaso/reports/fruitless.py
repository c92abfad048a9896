"""Notices when cycles go on succeeding and memory gains nothing. A journal that grows is not yet a gain."""

import re
from collections import Counter

from repaso.backends import traits_of
from repaso.memory.layout import CHRONICLES
from repaso.proposals.workspace import Workspace
from repaso.words import clip, count

DAYS = 7
REASONS_SHOWN = 3

_CLAIM = f"""role NOT IN ({", ".join(f"'{role}'" for role in CHRONICLES)})
    AND json_extract(body, '$.item.bookkeeping') IS NULL AND json_extract(body, '$.item.kind') IS NOT 'story'"""
_PASSED = """(json_extract(body, '$.known') OR status IN ('applied', 'queued', 'undone', 'deferred')
    OR dismissed IS NOT NULL)"""
_LAST_GAIN = f"SELECT cycle FROM items WHERE {_CLAIM} AND {_PASSED} ORDER BY seq DESC LIMIT 1"
_SINCE = f"seq > coalesce((SELECT seq FROM cycles WHERE id = ({_LAST_GAIN})), 0)"


def fruitless_notices(ws: Workspace) -> list[str]:
    readings = ws.log.select(f"kind = 'reflect' AND status = 'done' AND {_SINCE}")
    days = {ws.clock.day(cycle.time) for cycle in readings}
    if len(days) < DAYS or (ws.clock.today() - max(days)).days > DAYS:
        return []
    refused = ws.ledger.select(f"status IN ('rejected', 'stale') AND cycle IN (SELECT id FROM cycles WHERE {_SINCE})")
    reasons = Counter(
        _kind_of(record.verdict) for record in refused if not record.known and record.item.kind != "story"
    )
    text = f"Conversations were read on {count(len(days), 'day')} since {min(days)}, and no note or rule came of them."
    if reasons:
        tally = "; ".join(f"{times} × {reason}" for reason, times in reasons.most_common(REASONS_SHOWN))
        return [f"{text} Rejected: {tally}. Read more in proposals/latest.md, or try a stronger model: repaso init"]
    # Without a model, only explicit statements count, and there may well have been none.
    if not traits_of(readings[-1].backend).judges:
        return []
    return [f"{text} The model proposed none. If that seems wrong, try another: repaso init"]


def _kind_of(verdict: str) -> str:
    """Without what is particular to one item."""
    return clip(re.split(r"[.:](?: |$)", re.sub("“.*”", "“…”", verdict))[0], 80)
