"""Both client backends against a stand-in program. tests/real runs the real ones."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from models.clients import FEATURES, FLAGS, LOGINS, FakeClient, claude, codex, codex_says
from models.examples import EXPECTED, TODAY, Note, ask, ask_many

from repaso.models.budget import Spent, spent_on

both = pytest.mark.parametrize("client", list(LOGINS), indirect=True)


def claude_fails(**fields):
    return "claude-cli", claude(is_error=True, **fields)


def codex_fails(message):
    return "codex-cli", codex({"type": "turn.failed", "error": {"message": message}})


@pytest.fixture
def client(request, home):
    return FakeClient(home, getattr(request, "param", "claude-cli"))


@both
def test_a_reply_counts_in_tokens_and_costs_no_dollars(client, start, db):
    assert start(client.backend).backend.problem() == "" and client.calls == []
    assert ask(start(client.backend, budget={"daily_dollars": 0})).reply == EXPECTED
    assert spent_on(db, TODAY) == Spent(120, 0)
    assert "daily_tokens" in ask(start(client.backend, budget={"daily_tokens": 1_000}), "more").postponed


@both
def test_the_client_gets_its_login_and_no_key_in_an_empty_folder(client, start, server):
    own = ["CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN"] if client.backend == "claude-cli" else ["CODEX_HOME"]
    kept = dict.fromkeys([*own, "https_proxy", "NO_PROXY", "SSL_CERT_FILE", "USER"], "kept")
    dropped = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_USE_BEDROCK"]
    dropped += ["OPENAI_API_KEY", "OPENAI_BASE_URL", "CODEX_API_KEY", "NODE_OPTIONS", "NOTIFY_SOCKET"]
    os.environ.update(kept | dict.fromkeys(dropped, "dummy-key"))
    ask(start(client.backend))
    (call,) = client.calls
    assert kept.items() <= call["environment"].items()
    assert "dummy-key" not in json.dumps(call) and server.url not in json.dumps(call)
    assert call["holds"] == [] and not Path(call["folder"]).parent.exists()


@both
def test_mentions_are_escaped_and_a_quote_of_them_comes_back_whole(client, start):
    words = "Ask @~/ana for $deploy\u2028in C:\\@x."
    client.will_say({"notes": [{"text": words}, {"text": words.replace("@", r"\u0040").replace("$", r"\u0024")}]})
    assert ask(start(client.backend), words).reply.notes == [Note(words)] * 2
    (call,) = client.calls
    assert not set("@$") & set(call["stdin"] + call["instructions"])
    assert json.loads(call["stdin"]) == {"words": words}


def test_an_escape_that_the_person_typed_stays_as_typed(client, start):
    client.will_say({"notes": [{"text": r"Write \u0040 there."}]})
    assert ask(start(client.backend), r"Write \u0040 there.").reply.notes == [Note(r"Write \u0040 there.")]


@pytest.mark.parametrize(
    ("client", "script", "cause"),
    [
        ("claude-cli", {"flags": FLAGS.replace("--tools", "--tools-file").split()}, "it has no --tools"),
        ("claude-cli", {"login": ""}, "Run `claude auth login`"),
        ("claude-cli", {"login": '{"loggedIn": true, "authMethod": "api_key"}'}, "billed by use"),
        ("codex-cli", {"features": [*FEATURES[1:], "apps removed true"]}, "no switch for apps"),
        ("codex-cli", {"rehearsed": {"input": [{"tools": [{"name": "exec"}]}]}}, "still offers the model tools"),
        ("codex-cli", {"rehearsed": None}, "unknown configuration field"),
        ("codex-cli", {"login": ""}, "Run `codex login`"),
        ("codex-cli", {"login": "Logged in using an API key"}, "billed by use"),
    ],
    indirect=["client"],
)
def test_without_isolation_or_a_plan_nothing_is_sent(client, start, db, script, cause):
    client.will(**script)
    assert cause in ask(start(client.backend)).postponed
    assert (client.calls, db.execute("SELECT * FROM calls").fetchall()) == ([], [])


@both
def test_a_missing_client_is_named_with_the_way_to_install_it(client, start):
    client.program.unlink()
    assert "npm install" in start(client.backend).backend.problem()


@pytest.mark.parametrize("client", ["codex-cli"], indirect=True)
def test_codex_gets_a_new_feature_switched_off_and_is_told_of_the_keyring(client, start, home):
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text('cli_auth_credentials_store = "keyring"\nmodel = "theirs"')
    client.will(features=[*FEATURES, "telepathy  under development  false", "undo removed false"])
    ask(start(client.backend, name="small"))
    command = " ".join(client.calls[0]["arguments"])
    assert "--disable telepathy" in command and "undo" not in command
    assert 'cli_auth_credentials_store="keyring"' in command and "--model small" in command and "theirs" not in command


@pytest.mark.parametrize(
    ("client", "stdout", "fix"),
    [
        (*claude_fails(api_error="usage_limit_reached", api_error_status=429, result="Resets at 6."), "Resets at 6"),
        (*claude_fails(api_error_status=400, result="Accept the new terms."), "new terms"),
        (*claude_fails(api_error_status=404, result="No such model."), "cheap and strong"),
        (*claude_fails(api_error="connection_failed"), "network"),
        ("claude-cli", "Segmentation fault", "gave no result"),
        (*codex_fails("You’ve hit your usage limit."), "plan is at its limit"),
        (*codex_fails('{"detail": "The model is not supported with this account."}'), "name under [model]"),
        ("codex-cli", codex_says("{}", {"type": "item.started", "item": {"type": "command_execution"}}), "your tools"),
        ("codex-cli", "", "gave no result"),
    ],
    indirect=["client"],
)
def test_an_outage_postpones_every_request_after_one_call(client, start, stdout, fix):
    client.will(stdout=stdout, status=1)
    assert [(fix in result.postponed, result.error) for result in ask_many(start(client.backend), 3)] == [
        (True, "")
    ] * 3
    assert len(client.calls) == 1


@pytest.mark.parametrize(
    ("client", "stdout", "cause"),
    [
        (*claude_fails(stop_reason="refusal"), "refused"),
        (*claude_fails(api_error_status=400, result="Prompt is too long"), "too long"),
        ("claude-cli", claude(result="Gladly!"), "not a JSON object"),
        (*codex_fails("Codex ran out of room in the model's context window."), "context window"),
    ],
    indirect=["client"],
)
def test_a_bad_request_or_reply_counts_against_its_batch(client, start, stdout, cause):
    client.will(stdout=stdout)
    result = ask(start(client.backend))
    assert cause in result.error and result.postponed == ""


@pytest.mark.parametrize(
    ("client", "postponing", "failing"),
    [
        ("claude-cli", "401 429 529 limit nologin offline", "400 bad max_tokens prose refusal"),
        ("codex-cli", "401 429 limit", "400 bad"),
    ],
    indirect=["client"],
)
def test_the_replies_of_the_real_clients_are_told_apart(client, start, shared, postponing, failing):
    asking = start(client.backend)
    for case in f"{postponing} {failing}".split():
        (file,) = (shared / "cli-replies").glob(f"{client.program.name}-{case}.json*")
        client.will(stdout=file.read_text())
        result = ask(asking, case)
        assert (bool(result.postponed), bool(result.error)) == (case in postponing, case in failing), case


def helper_of(client, fate):
    """A pipe that comes to its end once the client's own child has."""
    os.mkfifo(client.home / "alive")
    client.will(helper=fate)
    return client.home / "alive"


@pytest.mark.parametrize(("fate", "seconds"), [("awaited", 2), ("abandoned", 600)])
def test_neither_a_timeout_nor_a_reply_leaves_a_process_behind(client, start, fate, seconds):
    with subprocess.Popen(["/bin/cat", helper_of(client, fate)]) as watcher:
        try:
            result = ask(start(client.backend, timeout_seconds=seconds))
            assert "timeout_seconds" in result.postponed if fate == "awaited" else result.reply == EXPECTED
            # On a slow machine, the time may be up before there is a helper.
            os.close(os.open(client.home / "alive", os.O_RDWR))
            watcher.wait(60)
        finally:
            watcher.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_repaso_leaves_no_process_or_folder_behind(client, number):
    alive = helper_of(client, "awaited")
    code = (
        "import signal; from repaso.models.claude_cli import CLAUDE; from threading import Thread\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "call = Thread(target=CLAUDE.run, args=(['-p'], '', {'instructions.txt': ''}, {}, 600), daemon=True)\n"
        "call.start(); call.join()"
    )
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as repaso, alive.open() as pipe:
        repaso.send_signal(number)
        subprocess.run(["/bin/cat"], stdin=pipe, timeout=60)
    assert not Path(client.calls[0]["folder"]).parent.exists()
