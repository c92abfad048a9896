"""A cycle from end to end."""

from datetime import UTC, date, datetime, timedelta

from world import add

from repaso.schedule import due


def test_a_fact_is_applied_and_a_preference_waits(world):
    world.say("Remember that the staging database listens on port 5433.")
    world.say("From now on, answer me in metric units.")
    outcome = world.run("weekly")
    assert "port 5433" in world.read("notes/staging-database-listens.md")
    assert "metric" in outcome.proposal.read_text() and "metric" not in world.read("AGENTS.md")
    world.approve(world.queue()[0].id)
    assert "metric" in world.read("AGENTS.md")


def test_a_models_proposal_is_checked_by_a_second_call(world, model):
    said = world.say("We deploy on Fridays now.")
    model.on["weekly"] = {"items": [add("notes/deploys.md", "- Deploys go out on Fridays.", said)]}
    world.run("weekly")
    assert [request.task for request in model.requests] == ["reflect", "weekly", "check"]
    assert "Fridays" in world.read("notes/deploys.md")


def heard(model):
    return " ".join(request.material for request in model.requests)


def test_nothing_new_makes_no_call_and_no_commit(world, model):
    said = world.say("We deploy on Fridays now.")
    model.on["weekly"] = {"items": [add("notes/deploys.md", "- Deploys go out on Fridays.", said)]}
    world.run("monthly")
    before = len(model.requests), world.git("rev-parse", "HEAD")
    outcome = world.run("monthly")
    assert (len(model.requests), world.git("rev-parse", "HEAD")) == before
    assert (outcome.cycles, outcome.exit_status) == ([], 0)


def test_the_first_run_fixes_the_cut_and_since_moves_it_back(world, model):
    world.say("The old server was called brezo.")
    world.wait(days=20)
    world.say("The new server is called roble.")
    world.wait(days=11)
    assert world.run("reflect").too_old == 1
    assert "roble" in heard(model) and "brezo" not in heard(model)

    world.say("The next server will be called haya.")
    world.wait(days=40)
    world.run("reflect")
    assert "haya" in heard(model)

    world.run("reflect", since=date(2026, 1, 5))
    assert [heard(model).count(name) for name in ("brezo", "roble", "haya")] == [1, 1, 1]


def test_as_of_ignores_later_messages_and_leaves_the_schedule_alone(world):
    world.say("Remember that deploys go out on Fridays.")
    earlier = world.now
    world.wait(days=14)
    world.say("Remember that the staging server is called brezo.")
    later, world.now = world.now, earlier
    world.run("weekly")
    assert "Fridays" in str(world.files()) and "brezo" not in str(world.files())

    for world.now in (later, earlier):
        world.run("weekly")
    assert "brezo" in str(world.files())
    with world.workspace() as ws:
        assert due(ws.db, ws.settings, later) == ["monthly"]


def test_as_of_a_time_to_come_does_not_stand_in_for_that_times_run(world):
    world.now = datetime.now(UTC) + timedelta(days=40)
    world.run("monthly")
    with world.workspace() as ws:
        assert due(ws.db, ws.settings, world.now) == ["daily", "weekly", "monthly"]


def test_a_dry_run_shows_what_the_real_one_does_and_changes_nothing(world):
    world.say("Remember that deploys go out on Fridays. From now on, answer me in metric units.")
    rehearsed = world.run("weekly", dry_run=True)
    assert not world.memory.exists() and world.queue() == [] and rehearsed.proposal is None
    real = world.run("weekly")
    shown, done = ([(r.path, r.status, r.text) for r in outcome.records.values()] for outcome in (rehearsed, real))
    assert shown == done != []


def test_a_dry_run_calls_no_model_and_counts_what_it_would_send(world, model):
    world.say("We deploy on Fridays now.")
    estimate = world.run("weekly", dry_run=True).unsent
    assert model.requests == []
    world.run("weekly")
    assert (estimate.requests, estimate.characters) == (2, sum(request.size for request in model.requests))


def test_nine_days_asleep_give_one_of_each_cycle_in_order(world, model):
    def one_entry_each(shown):
        return {"entries": [{"kind": "fact", "text": said["quote"], "evidence": [said]} for said in gap]}

    world.wait(days=21)
    world.run("monthly")
    gap, model.on["reflect"] = [], one_entry_each
    for name in ("brezo", "roble", "haya"):
        gap.append(world.say(f"One of our servers is called {name}."))
        world.wait(days=3)
    with world.workspace() as ws:
        kinds = due(ws.db, ws.settings, world.now)
    outcome = world.run(kinds[-1], scheduled=True)
    assert [cycle.kind for cycle in outcome.cycles] == ["reflect", *kinds] == ["reflect", "daily", "weekly", "monthly"]
    assert all(said["quote"] in str(model.shown("weekly")) for said in gap)
    with world.workspace() as ws:
        assert due(ws.db, ws.settings, world.now) == []


def test_a_scheduled_run_waits_until_a_conversation_is_idle(world, model):
    world.say("We deploy on Fridays now.")
    world.run("reflect", scheduled=True)
    assert model.requests == []
    world.wait(minutes=30)
    world.run("reflect", scheduled=True)
    assert "Fridays" in heard(model)


def test_the_public_transcripts_go_through_under_rules(world, shared):
    world.now = datetime.now(UTC)
    world.settings = {
        "conversations": {"folders": [shared / "transcripts" / name for name in ("claude-code", "codex")]}
    }
    outcome = world.run("weekly", since=date(2025, 1, 1))
    assert outcome.exit_status == 0 and [cycle.status for cycle in outcome.cycles][:1] == ["done"]
    assert world.git("status", "--porcelain") == ""
    assert world.run("weekly", since=date(2025, 1, 1)).cycles == []
