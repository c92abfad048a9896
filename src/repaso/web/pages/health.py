"""Whether memory is helping, and whether repaso is at work."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from repaso.proposals.workspace import Workspace
from repaso.reports import stats
from repaso.reports.status import status
from repaso.wake.loads import fullness_by_week, loads, share
from repaso.web.plots import plot

WEEKS_SHOWN = 26


def health(ws: Workspace, query: Mapping[str, str]) -> dict[str, Any]:
    weeks, now = stats.weeks(ws)[-WEEKS_SHOWN:], loads(ws)
    return {
        "status": status(ws),
        "weeks": weeks,
        "mondays": [date.fromisoformat(f"{week.week}-1") for week in weeks],
        "loads": now,
        "fullness": {agent: _per_cent(agent, weeks, fullness_by_week(ws, now)) for agent in now},
        "plot": plot,
        "share": share,
    }


def _per_cent(agent: str, weeks: list[stats.Week], measured: dict[str, dict[str, float]]) -> list[float]:
    """A week in which nothing changed is as the one before it."""
    latest = (max((name for name in measured if name <= week.week), default="") for week in weeks)
    return [100 * measured.get(name, {}).get(agent, 0) for name in latest]
