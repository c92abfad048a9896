import json
import os

import pytest
from conversations.transcripts import assistant, call, result, user
from field.talk import entry_for_each, save
from models.clients import claude

from repaso.errors import RepasoError
from repaso.reports.status import status


def test_cost_is_bounded_and_billed_to_no_key(world, claude_cli):
    os.environ.update(ANTHROPIC_API_KEY="dummy-key", OPENAI_API_KEY="dummy-key")
    world.settings["budget"] = {"daily_tokens": 150_000}
    claude_cli.will(stdout=claude(structured_output={"entries": []}, usage={"input_tokens": 140_000}))
    output = [call(2, "Bash", {"command": "make"}), result(3, 2, "compiling " * 200_000), assistant(4, "Built.")]
    save(world, user(1, "Build it."), *output)
    assert world.run("reflect").exit_status == 0
    world.say("And ship it.")
    assert [world.run("reflect").exit_status for _ in range(2)] == [75, 75]
    (sent,) = claude_cli.calls
    assert "compiling" not in sent["stdin"] and "dummy-key" not in json.dumps(sent)
    with world.workspace() as ws:
        assert status(ws).unread_messages == 1 and "budget is spent" in status(ws).problems[0]


def test_a_reply_is_paid_for_once_however_long_the_commit_fails(world, model):
    world.apply()
    world.say("Deploys go out on Fridays.")
    model.on["reflect"] = entry_for_each
    (lock := world.memory / ".git/refs/heads/main.lock").touch()
    for _ in range(3):
        with pytest.raises(RepasoError, match=r"main\.lock"):
            world.run("reflect")
        world.wait(hours=16)
    with world.workspace() as ws:
        assert "main.lock" in status(ws).problems[0]
    lock.unlink()
    assert world.run("reflect").exit_status == 0 and len(model.requests) == 1
    assert world.git("show", "HEAD:journal/2026-01-05.md").count("Fridays") == 1
