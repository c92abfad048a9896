"""The cost of learning from old conversations is shown first, and asked about where it is money."""

import os

import pytest
from anthropic_server import AnthropicServer, says

SINCE = ("run", "reflect", "--since", "2020-01-01")


@pytest.fixture
def server(repaso):
    repaso.hear("The old server was called brezo.", days_ago=90)
    with AnthropicServer() as server:
        server.otherwise = lambda body: says({"entries": []})
        os.environ.update(REPASO_MODEL__BACKEND="anthropic", REPASO_MODEL__BASE_URL=server.url, ANTHROPIC_API_KEY="no")
        yield server


def test_after_a_no_nothing_is_sent_then_or_later(repaso, server):
    terminal = repaso.terminal(*SINCE).answer("Go on?", "n\n")
    assert terminal.finish() == 1 and "1 request" in terminal.text and "$" in terminal.text
    repaso("run", "reflect")
    assert server.requests == []
    assert repaso.terminal(*SINCE).answer("Go on?", "y\n").finish() == 0 and len(server.requests) == 1


def test_yes_and_free_backends_are_not_asked(repaso, server):
    assert repaso.terminal(*SINCE, REPASO_MODEL__BACKEND="handoff").finish() == 75
    terminal = repaso.terminal(*SINCE, "--yes")
    assert terminal.finish() == 0 and "1 request" in terminal.text and len(server.requests) == 1


def test_as_of_fixes_the_cut_from_its_own_time(repaso):
    repaso.hear("Remember that the old server was called brezo.", timestamp="2024-03-01T22:30:00Z")
    assert repaso.json("run", "reflect", "--as-of", "2024-03-01T23:00", TZ="Europe/Madrid")["items"] == []
    items = repaso.json("run", "reflect", "--as-of", "2024-03-01T23:00Z", TZ="Asia/Tokyo")["items"]
    assert items[0]["path"] == "journal/2024-03-02.md"


def test_leaving_the_rules_offers_the_past_once_with_its_cost(repaso, server):
    repaso.hear("The new server is called jara.")
    repaso("run", "reflect", REPASO_MODEL__BACKEND="rules")
    terminal = repaso.terminal("run", "reflect").answer("Learn from them again?", "n\n")
    assert terminal.finish() == 0 and "1 request" in terminal.text and "$" in terminal.text
    assert repaso.terminal("run", "reflect").finish() == 0 and server.requests == []


def test_a_dry_run_shows_what_would_be_sent_and_a_real_one_its_progress(repaso, server):
    repaso.hear("The new server is called jara.", project="/projects/shop")
    shown = repaso("run", "reflect", "--dry-run", "--verbose").stdout
    assert "reflect for shop" in shown and "called jara" in shown and "$" in shown
    (request,) = repaso.json("run", "reflect", "--dry-run")["requests"]
    assert request["dollars"] > 0 and server.requests == []
    terminal = repaso.terminal("run", "reflect")
    assert terminal.finish() == 0 and "0 of 1 answered" in terminal.text
    assert server.requests[0]["system"] == request["instructions"]
