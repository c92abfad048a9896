"""The real SDK against a loopback server."""

import socket
import subprocess
import sys

import pytest
from anthropic_server import Response, breaks_off, ends_early, fails, hangs, says
from models.examples import EXPECTED, GOOD, TODAY, ask, request

from repaso.models.budget import Spent, spent_on
from repaso.settings import key_file


def test_a_request_goes_out_with_its_schema_and_no_tools(start, server):
    server.script(says(GOOD))
    assert ask(start()).reply == EXPECTED
    assert server.requests == [
        {
            "model": "claude-sonnet-5-6",
            "max_tokens": 16_000,
            "system": "Take notes.",
            "messages": [{"role": "user", "content": request().material}],
            "output_config": {"format": {"type": "json_schema", "schema": request().schema}},
            "stream": True,
        }
    ]


def test_the_tier_chooses_the_model_and_its_price(start, server, db):
    server.script(says(GOOD, input_tokens=10_000, output_tokens=2_000))
    ask(start(), tier="cheap")
    assert server.requests[0]["model"] == db.execute("SELECT model FROM calls").fetchone()[0] == "claude-haiku-5-5"
    assert spent_on(db, TODAY) == Spent(12_000, pytest.approx(0.002))


def test_the_key_comes_from_the_settings_else_the_environment_else_its_file(start, server, monkeypatch):
    key_file().parent.mkdir(parents=True)
    key_file().write_text("from-file\n")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "from-environment\n")
    server.otherwise = lambda body: says(GOOD)
    ask(start(api_key="from-settings"), "one")
    ask(start(api_key=""), "two")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    ask(start(api_key=""), "three")
    assert server.keys == ["from-settings", "from-environment", "from-file"]


def test_a_key_file_that_cannot_be_read_is_named(start):
    key_file().mkdir(parents=True)
    assert start().backend.problem() == ""
    assert "anthropic-key cannot be read" in start(api_key="").backend.problem()


@pytest.mark.parametrize("key", ["", "dummy…key", "two\nlines"])
def test_without_a_usable_key_nothing_is_sent(start, server, db, key):
    assert "ANTHROPIC_API_KEY" in ask(start(api_key=key)).postponed
    assert (server.requests, db.execute("SELECT * FROM calls").fetchall()) == ([], [])


@pytest.mark.parametrize(
    ("stop_reason", "explanation"),
    [("refusal", "refused"), ("max_tokens", "reply_tokens"), ("schema_enforcement_failed", "schema_enforcement")],
)
def test_a_reply_that_did_not_end_by_itself_fails_and_still_costs(start, server, db, stop_reason, explanation):
    server.script(says(GOOD, stop_reason))
    result = ask(start())
    assert explanation in result.error
    assert (result.reply, result.postponed, len(server.requests)) == (None, "", 1)
    assert spent_on(db, TODAY).tokens == 120


def test_a_400_counts_against_the_request_and_costs_nothing(start, server, db):
    server.script(fails(400, "prompt is too long"))
    result = ask(start())
    assert "prompt is too long" in result.error
    assert (result.postponed, spent_on(db, TODAY)) == ("", Spent(0, 0))


@pytest.mark.parametrize(
    ("response", "fix"),
    [
        (fails(400, "Your credit balance is too low to access the Anthropic API."), "Add credit"),
        (fails(401, "invalid x-api-key: dummy-key"), "api_key"),
        (fails(404, "model: claude-nope"), "model names"),
        (fails(429, headers={"retry-after": "7200"}), "rate limit"),
        (fails(500), "later"),
        (fails(529), "later"),
        (Response(["<h1>Bad gateway</h1>"], 502, {"content-type": "text/html"}), "later"),
    ],
)
def test_being_turned_away_postpones_at_once_and_costs_nothing(start, server, db, response, fix):
    server.script(response)
    result = ask(start())
    assert fix in result.postponed
    assert "dummy-key" not in result.postponed
    assert (result.error, len(server.requests), spent_on(db, TODAY)) == ("", 1, Spent(0, 0))


@pytest.mark.parametrize(
    "response",
    [
        ends_early(GOOD),
        breaks_off(GOOD),
        Response(["<h1>Welcome to the hotel's network</h1>"], headers={"content-type": "text/html"}),
        Response(["event: message_start\ndata: {not json\n\n"]),
        Response(says(GOOD).chunks[1:]),
        Response(says(GOOD).chunks[:5], headers={"content-type": "text/event-stream", "content-length": "99999"}),
    ],
)
def test_a_broken_stream_is_postponed_and_keeps_its_reservation(start, server, db, response):
    server.script(response)
    result = ask(start())
    assert (result.reply, result.error) == (None, "")
    assert "later" in result.postponed
    assert spent_on(db, TODAY).tokens > 16_000


def test_a_silent_server_times_out(start, server):
    server.script(hangs())
    assert "timeout_seconds" in ask(start(timeout_seconds=1)).postponed


def test_being_offline_postpones_and_records_no_call(start, db):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        result = ask(start(base_url=f"http://127.0.0.1:{not_listening.getsockname()[1]}"))
    assert "cannot be reached" in result.postponed
    assert (result.error, db.execute("SELECT * FROM calls").fetchall()) == ("", [])


def test_the_slow_libraries_are_not_imported_until_needed():
    code = "import sys, repaso.models.backends, repaso.models.client, repaso.models.prompts; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"anthropic", "httpx2", "jinja2"} & set(loaded)
