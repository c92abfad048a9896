from datetime import timedelta

from conversations.transcripts import user
from field.talk import entry_for_each, save
from models.clients import claude


def test_no_conversation_is_skipped_for_a_limit_that_is_told_as_an_answer(world, claude_cli):
    world.say("We deploy on Fridays now.")
    for stdout in ("Claude AI usage limit reached|1767600000", claude(result="You've hit your limit · resets 6pm")):
        claude_cli.will(stdout=stdout)
        assert all(world.run("reflect").exit_status for _ in range(3))
    claude_cli.will_say({"entries": []})
    failed = len(claude_cli.calls)
    assert world.run("reflect").exit_status == 0
    assert [sent["stdin"] for sent in claude_cli.calls[failed:]] == [claude_cli.calls[0]["stdin"]]


def test_a_conversation_that_its_agent_deletes_is_still_learned_from_oldest_first(world, model):
    old = save(world, user(1, "The oven is called Brasa."), ago=timedelta(days=29), session="z")
    save(world, user(5, "The mixer is called Remolino."), session="a")
    before = old.read_bytes(), old.stat().st_mtime_ns
    model.on["reflect"] = ""
    assert world.run("reflect").exit_status == 1 and (old.read_bytes(), old.stat().st_mtime_ns) == before
    old.unlink()
    world.wait(days=5)
    model.on["reflect"] = entry_for_each
    entries = [record.item.proposed for record in world.run("reflect").records.values() if record.item.kind == "fact"]
    assert ["Brasa" in entries[0], "Remolino" in entries[1]] == [True, True]
