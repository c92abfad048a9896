from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from anthropic_server import says
from models.examples import EXPECTED, GOOD, TODAY, ask, ask_many, request

from repaso.clock import Clock
from repaso.models.backend import Usage
from repaso.models.budget import spent_on
from repaso.models.prices import dollars
from repaso.settings import Settings

# A small request reserves about 17,400 tokens, or $0.163. This reply costs 11,000 tokens, or $0.102.
DEAR = says(GOOD, input_tokens=1_000, output_tokens=10_000)


@pytest.mark.parametrize(("setting", "limit"), [("daily_dollars", 0.3), ("daily_tokens", 30_000)])
def test_the_budget_holds_across_restarts(start, server, setting, limit):
    server.otherwise = lambda body: DEAR
    results = [ask(start(budget={setting: limit}), str(number)) for number in range(4)]
    assert [result.reply for result in results] == [EXPECTED, EXPECTED, None, None]
    assert (results[-1].error, len(server.requests)) == ("", 2)
    assert f"raise {setting}" in results[-1].postponed


def test_requests_sent_together_cannot_overspend_together(start, server, db):
    server.otherwise = lambda body: says(GOOD, output_tokens=16_000)
    results = ask_many(start(budget={"daily_dollars": 0.5}), 10)
    assert sum(result.reply is not None for result in results) == 3
    assert spent_on(db, TODAY).dollars <= 0.5


def test_a_request_that_waits_only_on_reservations_goes_when_they_settle(start, server):
    server.otherwise = lambda body: says(GOOD)
    assert [result.reply for result in ask_many(start(budget={"daily_dollars": 0.2}), 6)] == [EXPECTED] * 6


def test_a_failure_still_counts_when_the_budget_allows_no_second_attempt(start, server):
    server.script(says("Sorry.", output_tokens=10_000))
    result = ask(start(budget={"daily_dollars": 0.2}))
    assert "not a JSON object" in result.error
    assert "budget" in result.postponed


def test_the_budget_starts_again_at_local_midnight(start, server, db):
    def ask_at(hour):
        madrid = Clock(ZoneInfo("Europe/Madrid"), datetime(2026, 12, 20, hour, 30, tzinfo=UTC))
        return ask(start(clock=madrid, budget={"daily_dollars": 0.2}), str(hour)).reply

    server.otherwise = lambda body: DEAR
    assert [ask_at(21), ask_at(22), ask_at(23)] == [EXPECTED, None, EXPECTED]
    assert spent_on(db, date(2026, 12, 21)).tokens == 11_000


@pytest.mark.parametrize(("setting", "limit"), [("daily_dollars", 0.1), ("daily_tokens", 0)])
def test_a_request_that_can_never_fit_names_the_setting_to_raise(start, server, setting, limit):
    postponed = ask(start(budget={setting: limit})).postponed
    assert f"Raise {setting}" in postponed
    assert "tomorrow" not in postponed
    assert server.requests == []


def test_every_call_is_on_record(start, server, db):
    server.script(DEAR)
    ask(start())
    (row,) = db.execute("SELECT cycle, task, time, backend, characters, input_tokens, dollars FROM calls")
    assert tuple(row) == ("cycle-1", "notes", "2026-12-20T12:00:00.000Z", "anthropic", request().size, 1_000, 0.102)


@pytest.mark.parametrize(
    ("model", "prices", "cost"),
    [
        ("claude-sonnet-5-6", {}, 2.4),
        ("claude-sonnet-5-6", {"claude-sonnet-5-6": (1, 1)}, 0.4),
        ("claude-haiku-5-5", {}, 0.6),
        ("claude-unheard-of", {}, 12),
    ],
)
def test_prices_can_be_overridden_and_an_unknown_model_is_the_dearest(model, prices, cost):
    assert dollars(Settings(budget={"prices": prices}), model, Usage(200_000, 200_000)) == pytest.approx(cost)
