"""The days on which the person used an agent. Memory ages by these, so a holiday ages nothing."""

from bisect import bisect_right
from datetime import date
from functools import cached_property

from repaso.conversations.archive import QUARTER_HOUR
from repaso.memory.layout import Role, day_of
from repaso.proposals.workspace import Workspace


class Activity:
    def __init__(self, ws: Workspace, project: str = "") -> None:
        """With a project, only its days count."""
        self._ws, self._project = ws, project
        self._until = min(ws.horizon, ws.clock.stamp())

    @cached_property
    def days(self) -> list[date]:
        times = self._ws.db.execute(
            f"""SELECT min(time) FROM messages WHERE speaker = 'human' AND time <= :until
               AND (NOT withdrawn OR text = '')
               AND (:project = '' OR project IN (SELECT folder FROM projects WHERE name = :project))
               GROUP BY {QUARTER_HOUR}""",
            {"until": self._until, "project": self._project},
        )
        return sorted({*(self._ws.clock.day(time) for (time,) in times), *(day for day, _ in self._elsewhere)})

    @cached_property
    def _elsewhere(self) -> list[tuple[date, str]]:
        """The days and projects of the journal entries that came from other machines."""
        rows = self._ws.db.execute(
            """SELECT DISTINCT path, coalesce(json_extract(body, '$.item.project'), '') FROM items
               WHERE status = 'applied' AND role = ? AND cycle LIKE 'sync-%'""",
            [Role.DAY],
        )
        last = self._ws.clock.day(self._until)
        return sorted((day, project) for path, project in rows if (day := day_of(path)) and day <= last)

    @property
    def last_day(self) -> date:
        return self.days[-1] if self.days else date.min

    def since(self, day: date) -> int:
        """How many active days came after that one."""
        return len(self.days) - bisect_right(self.days, day)

    @cached_property
    def projects(self) -> dict[str, date]:
        """The last active day of each."""
        here = [(day, self._ws.projects.name(folder)) for folder, day in self._last_days("project")]
        return {project: day for day, project in sorted(here + self._elsewhere)}

    @cached_property
    def agents(self) -> dict[str, date]:
        return dict(self._last_days("agent"))

    def _last_days(self, column: str) -> list[tuple[str, date]]:
        query = f"SELECT {column}, max(time) FROM messages WHERE speaker = 'human' AND time <= ? GROUP BY 1 ORDER BY 2"
        return [(name, self._ws.clock.day(time)) for name, time in self._ws.db.execute(query, (self._until,))]
