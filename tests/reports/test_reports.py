from datetime import UTC, date, datetime

import pytest
from world import add, archive, replace

from repaso.errors import UsageError
from repaso.models.backend import Answer, Usage
from repaso.reports.stats import weeks
from repaso.reports.status import status
from repaso.reports.why import why


def ask(world, report, *arguments):
    with world.workspace() as ws:
        return report(ws, *arguments)


def words_behind(world, place):
    origins = [origin for origin in ask(world, why, place)[1] if not origin.bookkeeping]
    return {origin.text: origin.record and [source.quote for source in origin.record.sources] for origin in origins}


def test_status_shows_active_local_days_without_a_journal_file(world, model):
    world.settings = {"schedule": {"timezone": "Europe/Madrid"}}
    world.say("Run the tests.")
    world.run("reflect")
    world.now = datetime(2026, 1, 7, 23, 30, tzinfo=UTC)
    world.say("Run them again.")
    model.on["reflect"] = "no JSON"
    for _ in range(3):
        world.run("reflect")
        assert ask(world, status).journal_gaps == [date(2026, 1, 8)]
    assert ask(world, status).problems
    del model.on["reflect"]
    world.run("reflect", retry=True)
    assert (ask(world, status).journal_gaps, ask(world, status).problems) == ([], [])


def test_days_that_are_not_to_be_learned_from_are_no_gaps(world):
    world.say("Too old.")
    world.wait(days=40)
    world.run("reflect")
    world.say("Private.", project="diary")
    assert ask(world, status).unread_messages == len(ask(world, status).journal_gaps) == 1
    world.settings = {"conversations": {"exclude_projects": ["/projects/diary"]}}
    assert ask(world, status).unread_messages == len(ask(world, status).journal_gaps) == 0


def test_why_follows_a_line_through_edits_and_into_the_archive(world):
    world.write("notes/hosts.md", "- Mine.\n")
    for host in ("Mail is on pluto.", "Logs are on mars."):
        world.apply(add("notes/hosts.md", f"- {host}", world.say(host)))
    world.apply(replace("notes/hosts.md", "pluto", "saturn", world.say("Mail moved to saturn.")))
    expected = {
        "- Mine.": None,
        "- Mail is on saturn.": ["Mail moved to saturn."],
        "- Logs are on mars.": ["Logs are on mars."],
    }
    assert words_behind(world, "notes/hosts.md") == expected
    assert words_behind(world, f"{world.memory}/notes/hosts.md:3") == {"- Logs are on mars.": ["Logs are on mars."]}
    world.apply(archive("notes/hosts.md", world.say("Those hosts are gone.")))
    assert words_behind(world, "archive/notes/hosts.md") == expected


def test_why_credits_a_line_that_an_undo_put_back_to_its_first_words(world):
    world.apply(add("notes/hosts.md", "- Mail is on pluto.", world.say("Mail is on pluto.")))
    (change,) = world.apply(replace("notes/hosts.md", "pluto", "saturn", world.say("Mail moved to saturn.")))
    world.undo(change.id)
    assert words_behind(world, "notes/hosts.md") == {"- Mail is on pluto.": ["Mail is on pluto."]}


@pytest.mark.parametrize("place", ["notes/none.md", "MEMORY.md:0", "MEMORY.md:99", "../outside.md", ""])
def test_why_names_a_wrong_place(world, place):
    world.run("daily")
    with pytest.raises(UsageError):
        ask(world, why, place)


def test_stats_count_a_repeat_but_not_a_second_reading(world):
    assert ask(world, weeks) == []
    for _ in range(2):
        said = world.say("Remember that staging listens on port 5433.")
        world.run("daily")
        world.apply(add("notes/staging-listens-port.md", "- Staging listens on port 5433.", said))
        world.wait(days=14)
    assert [(week.week, week.conversations, week.repeats, week.notes_added) for week in ask(world, weeks)] == [
        ("2026-W02", 1, 0, 1),
        ("2026-W03", 0, 0, 0),
        ("2026-W04", 1, 1, 0),
    ]


def test_stats_sum_the_money_spent(world, model):
    world.now = datetime.now(UTC)
    world.settings = {"model": {"cheap": "small"}, "budget": {"prices": {"small": (1, 10)}}}
    model.traits = model.traits._replace(costs="dollars")
    model.answer = lambda request: Answer('{"entries": []}', Usage(10_000, 1_000))
    for _ in range(2):
        world.say("Run the tests.")
        world.run("reflect")
    assert sum(week.dollars for week in ask(world, weeks)) == pytest.approx(0.04)
