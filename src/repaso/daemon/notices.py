"""Decides when the person is worth disturbing. A locked screen shows it too, so only reminders are quoted."""

import json
from datetime import datetime, timedelta

from repaso.clock import Clock, stamp
from repaso.daemon.desktop import Clickable, send
from repaso.daemon.page import serve_page
from repaso.language import t, tn
from repaso.memory.layout import REMINDERS
from repaso.memory.layouts import home_layout
from repaso.memory.reminders import due_on, read_reminders
from repaso.places import read_text
from repaso.redaction import redact
from repaso.schedule import paused_until, setback
from repaso.settings import Settings
from repaso.state.database import Database, keep_fact, recall_fact
from repaso.words import clip, visible

WAKING_HOURS = range(8, 22)
FAILURES = 8  # With the back-off, that is an hour and a half or more: longer than a tunnel.
REMIND_AFTER = timedelta(days=7)
RETRY_AFTER = timedelta(hours=1)
TASKS_SHOWN = 5

_FAILING = "failing"
_WAITING_CHANGES = """SELECT min(id) FROM items WHERE status = 'queued'
    GROUP BY coalesce(cycle || nullif(json_extract(CAST(body AS TEXT), '$.item.group'), ''), id)"""


class Notices:
    def __init__(self, db: Database, settings: Settings) -> None:
        self._db, self._wanted = db, settings.interface.notifications
        self._reminders = settings.paths.memory / home_layout(settings.paths.memory).place(REMINDERS)
        self._unseen_at: datetime | None = None
        self._invitation = Clickable(serve_page)

    def close(self) -> None:
        self._invitation.withdraw()

    def tick(self, clock: Clock) -> None:
        """Tells of what is new, or has stood untouched for a week."""
        now, held = clock.now(), setback(self._db)
        failing = [_FAILING] if held and held.failures >= FAILURES else []
        changes = [row[0] for row in self._db.execute(_WAITING_CHANGES)]
        if not changes:
            self._invitation.withdraw()
        kept = json.loads(recall_fact(self._db, "notified-of") or "{}")
        told = {
            subject: time
            for subject, time in kept.items()
            if subject in (*failing, *changes) and time > stamp(now - REMIND_AFTER)
        }
        if self._invitation.has_failed:
            self._invitation.has_failed, self._unseen_at = False, now
            told = {subject: time for subject, time in told.items() if subject == _FAILING}
            keep_fact(self._db, "notified-on", None)
        if self._is_good_moment(now):
            self._remind(now)
        if self._is_good_moment(now) and recall_fact(self._db, "notified-on") != now.date().isoformat():
            if failing and _FAILING not in told:
                text = t("Cycles keep failing, so your memory is falling behind. See why with: repaso status")
                told |= self._note(send("repaso", text), failing, now)
            elif set(changes) - told.keys():
                text = tn(
                    "{n} change waits for your yes or no. See it with: repaso web",
                    "{n} changes wait for your yes or no. See them with: repaso web",
                    len(changes),
                )
                told |= self._note(self._invitation.send("repaso", text, t("Review")), changes, now)
        if told != kept:
            keep_fact(self._db, "notified-of", json.dumps(told))

    def settings_broke(self, clock: Clock) -> None:
        """At any hour, and even after the day's other notification: the person has just made the edit."""
        today = clock.today().isoformat()
        if self._wanted and recall_fact(self._db, "notified-of-settings-on") != today:
            text = t("Your settings have a mistake, so cycles go on with the old ones. See it with: repaso status")
            if send("repaso", text):
                keep_fact(self._db, "notified-of-settings-on", today)
                keep_fact(self._db, "notified-on", today)

    def _remind(self, now: datetime) -> None:
        """Each of the person's reminders once a day, from its day until it is closed."""
        told, today = json.loads(recall_fact(self._db, "reminded") or "{}"), now.date().isoformat()
        due = [one for one in due_on(now.date(), read_reminders(read_text(self._reminders))) if not one.is_the_agents]
        if news := [reminder for reminder in due if told.get(reminder.id) != today]:
            tasks = "\n".join(clip(redact(visible(reminder.task)), 120) for reminder in news[:TASKS_SHOWN])
            if send(tn("{n} reminder", "{n} reminders", len(news)), tasks):
                keep_fact(self._db, "reminded", json.dumps({reminder.id: today for reminder in due}))
            else:
                self._unseen_at = now

    def _is_good_moment(self, now: datetime) -> bool:
        return (
            self._wanted
            and now.hour in WAKING_HOURS
            and not (self._unseen_at and self._unseen_at <= now < self._unseen_at + RETRY_AFTER)
            and not paused_until(self._db, now)
        )

    def _note(self, was_shown: bool, subjects: list[str], now: datetime) -> dict[str, str]:
        """The subjects that the person now knows of, and since when."""
        if not was_shown:
            self._unseen_at = now
            return {}
        keep_fact(self._db, "notified-on", now.date().isoformat())
        return dict.fromkeys(subjects, stamp(now))
