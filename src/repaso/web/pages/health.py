"""Whether memory is helping, and whether repaso is at work."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from repaso.proposals.workspace import Workspace
from repaso.reports import stats
from repaso.reports.loads import loads, share
from repaso.reports.status import status
from repaso.web.plots import plot

WEEKS_SHOWN = 26


def health(ws: Workspace, query: Mapping[str, str]) -> dict[str, Any]:
    weeks = stats.weeks(ws)[-WEEKS_SHOWN:]
    mondays = [date.fromisoformat(f"{week.week}-1") for week in weeks]
    return {"status": status(ws), "weeks": weeks, "mondays": mondays, "loads": loads(ws), "plot": plot, "share": share}
