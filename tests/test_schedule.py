from datetime import UTC, datetime, timedelta

import pytest

from repaso.backends import BACKENDS
from repaso.errors import UsageError
from repaso.models.backends import make_backend
from repaso.schedule import (
    Setback,
    due,
    keep_setback,
    last_success,
    next_time,
    pause,
    paused_until,
    record_success,
    resume,
    setback,
)
from repaso.settings import Settings

at = datetime.fromisoformat


def scheduled(**schedule):
    return Settings(schedule=schedule)


def tick(db, settings, now):
    kinds = due(db, settings, now)
    for kind in kinds:
        record_success(db, settings, kind, now)
    return kinds


def test_after_a_long_sleep_each_kind_is_due_once_in_order(db):
    settings = scheduled()
    tick(db, settings, at("2026-12-28T12:00Z"))
    assert tick(db, settings, at("2027-01-06T09:00Z")) == ["daily", "weekly", "monthly"]
    assert tick(db, settings, at("2027-01-06T09:01Z")) == []


@pytest.mark.parametrize(
    ("now", "kinds"),
    [
        ("2026-11-01T02:59Z", []),
        ("2026-11-01T03:00Z", ["daily"]),
        ("2026-11-01T03:30Z", ["daily", "weekly"]),
        ("2026-11-01T04:00Z", ["daily", "weekly", "monthly"]),
    ],
)
def test_a_kind_falls_due_at_its_time(db, now, kinds):
    tick(db, scheduled(), at("2026-10-31T12:00Z"))
    assert due(db, scheduled(), at(now)) == kinds


@pytest.mark.parametrize("start", ["2026-03-27T12:00Z", "2026-10-23T12:00Z"])
def test_a_time_that_the_clocks_skip_or_repeat_comes_once_a_day(db, start):
    settings = scheduled(timezone="Europe/Madrid", daily="02:30")
    tick(db, settings, at(start))
    moments = [at(start) + timedelta(minutes=10 * step) for step in range(4 * 144)]
    days = [now.astimezone(settings.zone).day for now in moments if "daily" in tick(db, settings, now)]
    assert days == [at(start).day + ahead for ahead in (1, 2, 3, 4)]


def test_a_clock_set_back_into_a_day_slept_through_doubles_nothing(db):
    tick(db, scheduled(), at("2026-12-10T03:05Z"))
    assert due(db, scheduled(), at("2026-12-10T02:05Z")) == []
    assert due(db, scheduled(), at("2026-12-10T03:05Z")) == []
    assert due(db, scheduled(), at("2026-12-11T03:05Z")) == ["daily"]


def test_a_clock_that_was_far_ahead_skips_nothing(db):
    tick(db, scheduled(), at("2027-06-15T12:00Z"))
    assert tick(db, scheduled(), at("2026-12-10T12:00Z")) == ["daily", "weekly", "monthly"]
    assert last_success(db, "monthly") == "2026-12-10T12:00:00.000Z"
    assert tick(db, scheduled(), at("2027-06-15T12:00Z")) == ["daily", "weekly", "monthly"]


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Asia/Tokyo"])
def test_a_journey_neither_doubles_nor_skips_a_day(db, zone):
    tick(db, scheduled(timezone="Europe/Madrid"), at("2026-12-10T02:00Z"))
    there = scheduled(timezone=zone)
    moments = [at("2026-12-10T02:00Z") + timedelta(hours=step) for step in range(60)]
    assert [now.astimezone(there.zone).day for now in moments if "daily" in tick(db, there, now)] == [11, 12]


@pytest.mark.parametrize(
    ("kind", "now", "expected"),
    [
        ("daily", "2026-12-25T01:00Z", "2026-12-25T02:30+01:00"),
        ("daily", "2026-12-25T01:30Z", "2026-12-26T02:30+01:00"),
        ("daily", "2027-03-27T12:00Z", "2027-03-28T03:30+02:00"),
        ("weekly", "2026-12-25T12:00Z", "2026-12-27T03:30+01:00"),
        ("monthly", "2026-12-25T12:00Z", "2026-12-28T04:00+01:00"),
    ],
)
def test_next_time_is_local(kind, now, expected):
    settings = scheduled(timezone="Europe/Madrid", daily="02:30", monthly_day=28)
    assert next_time(settings, kind, at(now)).isoformat(timespec="minutes") == expected


def test_any_success_ends_the_back_off_and_reflect_has_no_period(db):
    keep_setback(db, held := Setback(2, "Offline.", "2026-12-25T12:00:00.000Z"))
    assert setback(db) == held
    record_success(db, scheduled(), "reflect", datetime.now(UTC))
    assert setback(db) is None
    assert last_success(db, "reflect") is None


def test_weekly_only_has_one_sitting_a_week_and_folds_the_month_into_it(db):
    settings, start = scheduled(weekly_only=True), at("2026-12-21T12:30Z")
    tick(db, settings, start)
    moments = [start + timedelta(hours=step) for step in range(21 * 24)]
    assert {f"{now:%d %H:%M}": kinds for now in moments if (kinds := tick(db, settings, now))} == {
        "27 03:30": ["daily", "weekly"],
        "03 03:30": ["daily", "weekly", "monthly"],
        "10 03:30": ["daily", "weekly"],
    }
    assert next_time(settings, "daily", start) == at("2026-12-27T03:30Z")
    assert next_time(settings, "monthly", at("2027-01-02T12:00Z")) == at("2027-01-03T03:30Z")


@pytest.mark.parametrize(("length", "hours"), [("90m", 1.5), ("2H", 2), ("3 days", 72), ("1w", 168), ("1h 30min", 1.5)])
def test_a_pause_lasts_its_length_across_a_change_of_the_clocks(db, length, hours):
    start = at("2026-10-24T23:30Z")
    pause(db, start.astimezone(scheduled(timezone="Europe/Madrid").zone), length)
    assert at(paused_until(db, start)) == (end := start + timedelta(hours=hours))
    assert paused_until(db, end) is None


def test_a_pause_without_a_length_lasts_until_resume(db):
    pause(db, at("2026-12-25T12:00Z"))
    assert paused_until(db, at("2036-12-25T12:00Z"))
    resume(db)
    assert paused_until(db, at("2026-12-25T12:00Z")) is None


@pytest.mark.parametrize("length", ["", "2", "-2h", "0m", "2 months", "soon", "99999999w"])
def test_a_length_that_cannot_be_read_is_refused(db, length):
    with pytest.raises(UsageError, match="90m, 2h"):
        pause(db, at("2026-12-25T12:00Z"), length)


def test_each_backend_goes_by_its_line_in_the_table():
    backends = [make_backend(Settings(model={"backend": name})) for name in BACKENDS]
    assert [backend.name for backend in backends] == list(BACKENDS)
    assert [backend.traits for backend in backends] == list(BACKENDS.values())
