from datetime import date

import pytest

from repaso.errors import UsageError
from repaso.memory.recurrence import recurrence_of
from repaso.memory.reminders import misread_lines, read_reminders
from repaso.runner import reminding


def add(world, task, on=None, every="", agent=False, project=""):
    return world.do(reminding.add, task, on, every, agent, project)


def listed(world):
    with world.workspace() as ws:
        return {reminder.id: (str(reminder.due), reminder.task) for reminder in reminding.open_reminders(ws)}


@pytest.mark.parametrize(
    ("words", "start", "after", "expected"),
    [
        ("every day", "2026-01-05", "2026-01-20", "2026-01-21"),
        ("Every 2 weeks", "2026-01-05", "2026-01-19", "2026-02-02"),
        ("todos los sábados", "2026-01-05", "2026-01-10", "2026-01-17"),
        ("every other week", "2026-01-05", "2026-01-05", "2026-01-19"),
        ("cada dos semanas", "2026-01-05", "2026-01-05", "2026-01-19"),
        ("every 2 Mondays", "2026-01-05", "2026-01-05", "2026-01-19"),
        ("los viernes", "2026-01-05", "2026-01-05", "2026-01-09"),
        ("every quarter", "2026-01-05", "2026-01-05", "2026-04-05"),
        ("monthly", "2026-01-31", "2026-01-31", "2026-02-28"),
        ("cada mes", "2026-01-31", "2026-03-01", "2026-03-31"),
        ("cada 3 meses", "2026-09-15", "2026-09-15", "2026-12-15"),
        ("every year", "2024-02-29", "2024-02-29", "2025-02-28"),
    ],
)
def test_the_next_turn(words, start, after, expected):
    assert str(recurrence_of(words).after(*map(date.fromisoformat, (start, after)))) == expected


def test_add_snooze_close_and_undo(world):
    add(world, "Call  the\ndentist", on="friday")
    assert add(world, "Call the dentist", on="4d").cycles == []
    ((id, shown),) = listed(world).items()
    assert shown == ("2026-01-09", "Call the dentist")
    world.do(reminding.snooze, id, "2w")
    with pytest.raises(UsageError, match="not due before 2026-01-19"):
        world.do(reminding.snooze, id, "tomorrow")
    closed = world.do(reminding.close, id)
    assert (
        world.read("reminders.md")
        == "# Reminders\n\n## For me\n\n- [x] 2026-01-09: Call the dentist (snoozed until 2026-01-19)\n"
    )
    world.undo(closed.cycles[0].id)
    assert list(listed(world)) == [id] and not world.git("status", "--porcelain")


def test_tasks_that_are_alike_stay_apart(world):
    add(world, "Pay bill 1")
    add(world, "Pay bill")
    add(world, "Pay bill", agent=True)
    add(world, "Gym", every="weekly")
    add(world, "Gym", every="weekly", on="wednesday")
    ids = list(listed(world))
    assert len(ids) == 5
    assert not world.do(reminding.close, ids[1]).problems and list(listed(world)) == ids[:1] + ids[2:]


def test_lines_written_by_hand_work_or_are_named():
    good = "## Para el agente\n### Servers\n  * [ ]\u00a02026-12-20: Reboot\n<!--\n- [ ] 2026-12-21: Old\n-->\n"
    bad = ["- [ ] 20/12/2026: A", "- [] 2026-12-20: B", "- 2026-12-20: C", "- [ ] 2026-02-30: D"]
    text = good + "\n".join([*bad, "## For me", "- [ ] 2026-12-20: E (every so often)"])
    assert [(one.task[:6], one.is_the_agents) for one in read_reminders(text)] == [("Reboot", True), ("E (eve", False)]
    assert [problem.split("”")[0][1:] for problem in misread_lines(text)[:4]] == bad
    assert "does not recur" in misread_lines(text)[4]


def test_a_recurring_one_keeps_its_id_and_its_rhythm(world):
    add(world, "Pay the rent", on="2026-01-10", every="month")
    (id,) = listed(world)
    world.do(reminding.snooze, id, "2026-01-14")
    assert listed(world) == {id: ("2026-01-14", "Pay the rent (every month)")}
    world.wait(days=9)
    world.do(reminding.close, id)
    assert listed(world)[id][0] == "2026-02-10"
    world.write("reminders.md", world.read("reminders.md").replace("[ ]", "[x]"))
    assert listed(world)[id][0] == "2026-03-10"
    world.run("daily")
    assert "- [ ] 2026-03-10: Pay the rent (every month)\n" in world.read("reminders.md")


def test_one_that_was_asked_for_in_a_conversation_can_recur(world, model):
    said = world.say("Every Friday, rotate the logs.", project="shop")
    task = {"task": "Rotate the logs", "date": "2026-01-09", "owner": "agent", "every": "Friday"}
    model.on["reflect"] = {"entries": [{"kind": "task", "text": said["quote"], "evidence": [said], "reminder": task}]}
    world.run("reflect")
    done = {"reminder": "Rotate the logs", "evidence": [world.say("I rotated the logs.", project="shop")]}
    model.on["reflect"] = {"entries": [], "done": [done]}
    world.run("daily")
    assert list(listed(world).values()) == [("2026-01-16", "Rotate the logs (every friday, shop)")]


@pytest.mark.parametrize(
    ("task", "options", "advice"),
    [
        (" ", {}, "empty"),
        ("Call", {"on": "01/02/2026"}, "Write it like 2026-01-05"),
        ("Call", {"on": "2025-01-01"}, "in the past"),
        ("Call", {"every": "so often"}, "--every cannot read"),
        ("Call", {"project": "shop"}, "No project is called shop"),
        ("The password is hunter2!x9", {}, "secret"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(world, task, options, advice):
    with pytest.raises(UsageError, match=advice):
        add(world, task, **options)
    assert world.read("reminders.md") == ""
