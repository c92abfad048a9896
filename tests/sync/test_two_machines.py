"""Two machines end with both sets of facts, and with the person's last word."""

import pytest
from machines import Machine, bare, in_step
from world import add, archive, replace

from repaso import schedule
from repaso.recall.withheld import withheld_lines
from repaso.reports.status import status
from repaso.reports.why import why
from repaso.setup import memory_checks, sync_checks
from repaso.sync import cards

NOTE, THURSDAYS = "notes/deploys.md", "Deploys go out on Thursdays."


def broken_links(machine):
    with machine.workspace() as ws:
        return list(memory_checks.links(ws))


def test_homes_that_were_started_apart_end_with_both_sets_of_facts(home, remote):
    laptop, desktop = Machine(home / "laptop"), Machine(home / "desktop")
    for machine, fact in ((laptop, "the printer is called Gutenberg"), (desktop, "the router stands in the attic")):
        machine.say(f"Remember that {fact}.")
        machine.run("daily")
        machine.learn(f"notes/{machine.name}.md", f"The {machine.name} runs Debian.")
        machine.learn(NOTE, f"The {machine.name} can deploy.")
    desktop.git("branch", "--move", "master")
    laptop.join(bare(remote)), desktop.join(remote)
    in_step(laptop, desktop)
    assert [word in laptop.read("journal/2026-01-05.md") for word in ("Gutenberg", "attic")] == [True, True]
    assert laptop.read(NOTE).endswith("# Deploys\n\n- The desktop can deploy.\n- The laptop can deploy.\n")
    assert [laptop.read("MEMORY.md").count(name) for name in ("laptop.md", "desktop.md", "deploys.md")] == [1, 1, 1]
    assert laptop.queue() == desktop.queue() == []
    before = laptop.state()
    assert (laptop.sync().sent, desktop.sync().received, desktop.state()) == ([], [], before)


@pytest.mark.parametrize(("decide", "day"), [(Machine.approve, "Fridays"), (Machine.reject, "Mondays")])
def test_a_real_conflict_waits_in_the_queue_and_its_answer_travels(pair, decide, day):
    laptop, desktop = pair
    for machine, fact in ((laptop, "Deploys go out on Fridays."), (desktop, "Deploys go out on Mondays.")):
        machine.apply(replace(NOTE, THURSDAYS, fact, machine.say(fact)))
    in_step(laptop, desktop)
    (conflict,) = desktop.queue()
    assert "Mondays" in conflict.item.current and "Fridays" in conflict.item.proposed
    assert "Fridays" not in desktop.read(NOTE) and "Fridays" in desktop.read("proposals/latest.md")
    with laptop.workspace() as ws:
        assert status(ws).sync.conflicts == {"desktop": [NOTE]}
    decide(desktop, conflict.id)
    desktop.sync(), laptop.sync()
    assert laptop.read(NOTE).endswith(f"\n\n- Deploys go out on {day}.\n- Staging is reset at night.\n")


@pytest.mark.parametrize("archiver_first", [True, False])
def test_a_note_that_one_archived_while_the_other_added_to_it_stays_in_use(pair, archiver_first):
    laptop, desktop = pair
    laptop.apply(archive(NOTE, laptop.say("Drop the deploys note.")))
    desktop.learn(NOTE, "Tag the release first.")
    in_step(*(pair if archiver_first else pair[::-1]))
    assert [path for path in laptop.files() if "deploys" in path] == [NOTE]
    assert "Tag the release" in laptop.read(NOTE) and THURSDAYS in laptop.read(NOTE)
    assert NOTE in laptop.read("MEMORY.md") and broken_links(laptop) == []


def test_a_link_to_a_note_that_the_other_machine_archived_is_mended(pair):
    laptop, desktop = pair
    laptop.apply(archive(NOTE, laptop.say("Drop the deploys note.")))
    desktop.write("notes/ci.md", "# CI\n\n- It runs before [deploys](deploys.md).\n")
    in_step(laptop, desktop)
    assert "(../archive/notes/deploys.md)" in laptop.read("notes/ci.md") and broken_links(laptop) == []


def test_of_a_deleted_note_only_what_the_other_added_stays(pair):
    laptop, desktop = pair
    (laptop.memory / NOTE).unlink()
    desktop.learn(NOTE, "Tag the release first.")
    in_step(laptop, desktop)
    assert laptop.read(NOTE).endswith("# Deploys\n\n- Tag the release first.\n")


def test_what_was_rejected_on_one_machine_does_not_return_from_the_other(pair):
    laptop, desktop = pair
    rule = "Answer in Basque."
    old_words = desktop.say(rule)
    desktop.apply(add("USER.md", f"- {rule}", old_words))
    laptop.wait(hours=1)
    laptop.reject(laptop.learn("USER.md", rule).id)
    in_step(laptop, desktop)
    assert desktop.queue() == [] and "basque" not in desktop.git("log", "--all", "--patch").lower()
    third = Machine(desktop.home.with_name("server"))
    third.join(desktop.home.with_name("remote.git"))
    assert "You turned this down on" in third.learn("notes/language.md", rule).verdict
    third.wait(days=1)
    assert third.learn("USER.md", rule).status == "queued"


@pytest.mark.parametrize("undoer_first", [True, False])
def test_a_line_that_one_undid_is_not_brought_by_the_other_that_learned_it_too(pair, undoer_first):
    laptop, desktop = pair
    desktop.learn(NOTE, "Tag the release first.")
    desktop.learn(NOTE, "Roll back by hand.")
    laptop.wait(hours=1)
    laptop.undo(laptop.learn(NOTE, "Tag the release first.").id)
    in_step(*(pair if undoer_first else pair[::-1]))
    assert "Tag the" not in laptop.read(NOTE) and "Roll back" in laptop.read(NOTE)
    assert laptop.queue() == desktop.queue() == []


def test_a_change_that_arrives_counts_as_the_persons_no_only_if_they_made_it(pair):
    laptop, desktop = pair
    desktop.apply(replace(NOTE, THURSDAYS, "Deploys go out on Fridays.", desktop.say("Deploys go out on Fridays.")))
    desktop.write(NOTE, desktop.read(NOTE).replace("- Staging is reset at night.\n", ""))
    desktop.sync(), laptop.sync(), laptop.apply()
    with laptop.workspace() as ws:
        gone = {dismissal.record.item.proposed: dismissal.by_person for dismissal in ws.ledger.dismissals("1")}
    assert gone == {f"- {THURSDAYS}": False, "- Staging is reset at night.": True}


def test_undo_takes_back_an_item_or_a_whole_sync_and_why_names_the_machine(pair):
    laptop, desktop = pair
    mine, theirs = laptop.learn(NOTE, "Tag the release first."), desktop.learn(NOTE, "Roll back by hand.")
    in_step(desktop, laptop)
    with laptop.workspace() as ws:
        origins = {origin.text: origin for origin in why(ws, NOTE)[1]}
        sync = ws.log.select("kind = 'sync'")[-1]
    assert vars(origins["- Roll back by hand."].elsewhere) == {"machine": "desktop", "cycle": theirs.cycle}
    assert (origins["- Tag the release first."].elsewhere, origins["- Tag the release first."].record.id) == (
        None,
        mine.id,
    )
    laptop.undo(mine.id)
    assert "Tag the" not in laptop.read(NOTE) and "Roll back" in laptop.read(NOTE)
    laptop.undo(sync.id)
    laptop.sync(), desktop.sync()
    assert desktop.read(NOTE).endswith("- Staging is reset at night.\n")


def test_why_sets_bookkeeping_apart_on_the_other_machine_too(pair):
    for machine in pair:
        with machine.workspace() as ws:
            claims = [origin.text for origin in why(ws, NOTE)[1] if not origin.bookkeeping]
            pointers = [origin.bookkeeping for origin in why(ws, "MEMORY.md")[1] if NOTE in origin.text]
        assert (claims, pointers) == ([f"- {THURSDAYS}", "- Staging is reset at night."], [True])


def test_no_word_of_a_conversation_reaches_the_remote_but_those_in_memory(pair):
    laptop, desktop = pair
    laptop.apply(add(NOTE, "- Tag the release first.", laptop.say("Blimey, tag the release first.")))
    in_step(laptop, desktop)
    history = desktop.git("log", "--all", "--patch")
    assert "Tag the release" in history and "Blimey" in laptop.read("proposals/latest.md")
    assert "Blimey" not in history + desktop.read("proposals/latest.md")


def test_a_journal_line_that_waits_for_a_yes_on_one_machine_is_withheld_on_both(pair):
    laptop, desktop = pair
    desktop.say("From now on, answer in Basque.")
    desktop.run("daily")
    desktop.sync(), laptop.sync()
    with laptop.workspace() as here, desktop.workspace() as there:
        assert withheld_lines(here) == withheld_lines(there) != []


def test_one_machine_runs_weekly_and_monthly_until_another_takes_over(pair):
    laptop, desktop = pair

    def due(machine):
        with machine.workspace() as ws:
            return schedule.due(ws.db, ws.settings, ws.clock.now())

    assert (due(laptop), due(desktop)) == (["daily", "weekly", "monthly"], ["daily"])
    assert "runs on laptop" in desktop.run("weekly").warnings[0]
    desktop.wait(days=20)
    desktop.sync()
    with desktop.workspace() as ws:
        assert (status(ws).cycles["weekly"].machine, status(ws).cycles["weekly"].last) == ("laptop", None)
        assert ["--main" in finding.fix for finding in sync_checks.sync(ws)] == [True]
    desktop.do(lambda session: cards.take_over(session.ws))
    desktop.sync(), laptop.sync()
    assert (due(laptop), due(desktop)) == (["daily"], ["daily", "weekly", "monthly"])


def test_nothing_is_pushed_until_that_is_enabled(pair):
    laptop, desktop = pair
    laptop.say("Remember that the printer is called Gutenberg.")
    laptop.run("daily")
    assert desktop.sync().received == []
    laptop.settings["sync"] = desktop.settings["sync"] = {"automatic": True}
    laptop.run("daily", dry_run=True)
    assert desktop.sync().received == []
    laptop.say("Remember that the router stands in the attic.")
    laptop.run("daily"), desktop.run("reflect")
    assert "attic" in desktop.read("journal/2026-01-05.md")
