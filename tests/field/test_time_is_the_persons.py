from datetime import UTC, datetime

from field.talk import entry_for_each
from world import add


def test_dates_come_from_the_persons_words_and_their_local_day(world, model):
    world.settings, world.now = {"schedule": {"timezone": "Asia/Tokyo"}}, datetime(2026, 1, 5, 16, tzinfo=UTC)
    said, path = world.say("We replaced the oven yesterday."), "notes/oven.md"
    world.wait(days=9)
    model.on["reflect"] = entry_for_each
    world.run("reflect")
    assert "Tue 2026-01-06 01:00" in model.requests[0].material and "2026-01-05" in world.read("journal/2026-01-06.md")
    days = ("on 2026-01-04", "on 2026-01-14", "in March 2019", "in March 2026", "on 2026-01-05", "in January")
    records = world.apply(*(add(path, f"- The oven was replaced {day}.", said) for day in days))
    assert [record.status for record in records] == ["rejected"] * 4 + ["applied"] * 2
