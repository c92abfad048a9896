import os
import signal
from contextlib import closing
from datetime import datetime

import pytest

from repaso.daemon.alarm import Alarm, Stopped, triggers
from repaso.schedule import KINDS, next_time
from repaso.settings import Settings


def test_the_alarm_rings_when_each_cycle_falls_due():
    settings, now = Settings(schedule={"timezone": "Asia/Tokyo"}), datetime.fromisoformat("2026-12-25T12:00Z")
    _, *cycles = triggers(settings)
    assert [cycle.get_next_fire_time(None, now) for cycle in cycles] == [next_time(settings, k, now) for k in KINDS]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_wait(number):
    with closing(Alarm()) as alarm, pytest.raises(Stopped):
        alarm.set(Settings(schedule={"tick_seconds": 3600}))
        os.kill(os.getpid(), number)
        alarm.wait()
