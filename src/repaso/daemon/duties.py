"""What the daemon does at each tick: the run that is called for, if any, and the back-off when it goes wrong."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import structlog

from repaso.clock import Clock, stamp
from repaso.daemon import watch
from repaso.daemon.child import Result
from repaso.daemon.courtesy import Courtesy
from repaso.daemon.probe import Probe, ask_for_probe, is_probe_wanted, keep_probe, last_probe
from repaso.errors import TryLater
from repaso.schedule import Setback, due, keep_setback, paused_until, setback
from repaso.settings import Settings
from repaso.state.database import Database
from repaso.state.lock import hold, is_held
from repaso.state.machines import standing
from repaso.wake.preparation import prepare
from repaso.wiring.refresh import refresh

REFLECT_SECONDS = 300
TICKS_BETWEEN_LOOKS_FOR_REPLIES = 4
FIRST_DELAY = timedelta(minutes=1)
# Being offline or over budget passes by itself, and trying again costs nothing.
LONGEST_DELAY = {"postponed": timedelta(minutes=30), "failed": timedelta(hours=4)}

log = structlog.get_logger()


class Duties:
    def __init__(self, db: Database, settings: Settings, run: Callable[[Sequence[str]], Result]) -> None:
        self._db, self._settings, self._run = db, settings, run
        schedule = settings.schedule
        self._tick = timedelta(seconds=schedule.tick_seconds)
        self._idle = timedelta(minutes=schedule.idle_minutes)
        self._between_reflects = min(timedelta(seconds=REFLECT_SECONDS), self._idle)
        self._looked_at: datetime | None = None
        self._activity: int | None = None
        self._all_idle_at: datetime | None = None  # None once a run has dealt with all that `_activity` stands for
        self._ticks: object = frozenset()
        self._warned: set[str] = set()
        self._courtesy = Courtesy(db, settings)
        self._paused = False
        self._synced_at = ""

    def tick(self, clock: Clock) -> None:
        if is_probe_wanted(self._db):
            self._probe(clock)
        if is_held(self._settings.paths.state, "run"):
            return
        self._act_on_ticks()
        self._warn(refresh(self._settings.places))
        now, earlier = clock.now().astimezone(UTC), setback(self._db)
        if self._is_paused(now):
            return
        self._sync(now)
        if (probe := last_probe(self._db)) and probe.backend != self._settings.model.backend:
            self._probe(clock)
        # A time further off than the longest delay comes from a clock that has since been set back.
        if earlier and stamp(now) < earlier.retry_at <= stamp(now + LONGEST_DELAY["failed"]):
            return
        kinds = due(self._db, self._settings, now)
        if self._settings.schedule.weekly_only and not kinds:
            if earlier:
                keep_setback(self._db, None)
            return
        if not (self._may_have_news(now) or kinds or earlier) or self._courtesy.gives_way(now):
            return
        # A cycle first runs the shallower ones, so the deepest stands for all.
        kind = kinds[-1] if kinds else "reflect"
        if kinds and not earlier:
            log.info(f"Due: {', '.join(kinds)}")
        result = self._command("run", kind, "--scheduled")
        if result.ending == "done" and kind in due(self._db, self._settings, now):
            result = Result("postponed", f"The {kind} cycle has not run yet.")
        if result.ending == "done":
            self._succeed(now, earlier)
            if kinds and probe and (probe.problem or probe.denied):
                ask_for_probe(self._db)  # What it found may have been put right since.
        elif result.ending != "busy":
            self._back_off(result, earlier, clock)
        # A run that crashed or was stopped could not say so to the agents itself.
        with suppress(TryLater, OSError), hold(self._settings.paths.state, wait_seconds=0):
            prepare(self._db, self._settings, clock)

    def _probe(self, clock: Clock) -> None:
        result, backend = self._run(["probe"]), self._settings.model.backend
        problem = result.problem or result.outcome.get("problem", "")
        keep_probe(self._db, Probe(clock.stamp(), backend, problem, result.outcome.get("denied", [])))
        if problem:
            log.warning(f"The backend does not answer. {problem}", backend=backend)
        else:
            log.info("The backend is ready", backend=backend)

    def _sync(self, now: datetime) -> None:
        """A machine on which nothing is said runs no cycle, and should still have what the others learn."""
        since = stamp(now - timedelta(minutes=self._settings.sync.every_minutes))
        times = (self._synced_at, standing(self._db).tried) if self._settings.sync.automatic else ()
        if times and not any(since < time <= stamp(now + self._tick) for time in times):
            result = self._command("sync")
            self._synced_at = stamp(now) * (result.ending != "busy")
            self._warn([f"Memory was not synced. {result.problem}"] * (result.ending not in ("done", "busy")))

    def _is_paused(self, now: datetime) -> bool:
        if (paused := bool(paused_until(self._db, now))) != self._paused:
            log.info("Paused" if paused else "Resumed")
        self._paused = paused
        return paused

    def _act_on_ticks(self) -> None:
        if (ticks := watch.ticks(self._db, self._settings)) and ticks != self._ticks:
            result = self._command("decide")
            if result.ending == "busy":
                return
            if result.ending != "done":
                log.warning(f"Ticks wait for the next run. {result.problem}")
                self._activity = None
        self._ticks = ticks

    def _may_have_news(self, now: datetime) -> bool:
        """Every few minutes, from a change until a run that began when all conversations had gone idle."""
        if self._looked_at and self._looked_at <= now < self._looked_at + self._between_reflects:
            return False
        self._looked_at = now
        if (activity := watch.activity(self._db, self._settings)) != self._activity:
            self._activity, self._all_idle_at = activity, now + self._idle
        return self._all_idle_at is not None

    def _command(self, *arguments: str) -> Result:
        result = self._run(arguments)
        self._warn(result.outcome.get("warnings", []))
        if done := [cycle["id"] for cycle in result.outcome.get("cycles", []) if cycle["status"] == "done"]:
            log.info(f"Ran {', '.join(done)}", **Counter(item["status"] for item in result.outcome["items"]))
        return result

    def _warn(self, warnings: list[str]) -> None:
        for warning in warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                log.warning(warning)

    def _succeed(self, began: datetime, earlier: Setback | None) -> None:
        keep_setback(self._db, None)
        if self._all_idle_at and began >= self._all_idle_at:
            self._all_idle_at = None
        if earlier:
            log.info("Back on schedule")

    def _back_off(self, result: Result, earlier: Setback | None, clock: Clock) -> None:
        if result.ending == "waiting":
            failures, delay = 0, min(TICKS_BETWEEN_LOOKS_FOR_REPLIES * self._tick, LONGEST_DELAY["postponed"])
        else:
            failures = earlier.failures + 1 if earlier else 1
            delay = min(FIRST_DELAY * 2 ** min(failures - 1, 16), LONGEST_DELAY[result.ending])
        retry_at = stamp(clock.now().astimezone(UTC) + delay)
        keep_setback(self._db, Setback(failures, result.problem, retry_at))
        if result.ending == "failed":
            log.error(result.problem, failures=failures, retry=f"{clock.local(retry_at):%H:%M}")
        elif not earlier or earlier.problem != result.problem:
            log.info(result.problem, retry=f"{clock.local(retry_at):%H:%M}")
