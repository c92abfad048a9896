import json
import signal
import threading
from pathlib import Path

import pytest
from anthropic_server import fails, hangs, says
from models.examples import EXPECTED, GOOD, SECRET, TODAY, Notes, ask, ask_many, request

from repaso.backends import traits_of
from repaso.models.backend import Answer
from repaso.models.budget import spent_on
from repaso.models.calls import AT_ONCE
from repaso.models.saved import FAILURES_KEPT


class Scripted:
    name, traits = "scripted", traits_of("scripted")

    def __init__(self, write):
        self.answer = lambda request: Answer(write(json.loads(request.material)["words"]))


def test_a_valid_reply_is_paid_for_once_across_restarts(start, server):
    server.script(says({"notes": [*GOOD["notes"], "not a note"]}))
    first, second = ask(start()), ask(start(budget={"daily_dollars": 0}))
    assert first == second
    assert (first.reply, len(first.bad), len(server.requests)) == (EXPECTED, 1, 1)


def test_the_same_request_twice_in_one_call_is_sent_once(start, server):
    server.script(says(GOOD))
    assert [result.reply for result in start().ask([request(), request()], Notes, "c")] == [EXPECTED, EXPECTED]
    assert len(server.requests) == 1


def test_one_backends_reply_is_not_anothers(start, server):
    server.script(says(GOOD))
    ask(start())
    assert start().saved(request(), Notes) == EXPECTED
    assert start("handoff").saved(request(), Notes) is None


def test_an_invalid_reply_gets_one_more_attempt(start, server, db):
    server.script(says("Sorry, what?"), says(GOOD))
    result = ask(start())
    assert (result.reply, result.error) == (EXPECTED, "")
    assert spent_on(db, TODAY).tokens == 240


def test_an_invalid_reply_is_kept_for_diagnosis_and_never_reused(start, server):
    server.script(says("Sorry, no."), says('{"story": "Sorry:\\n' + SECRET), says(GOOD))
    result = ask(start())
    kept = Path(result.error.partition("kept in ")[2]).expanduser()
    assert (result.reply, len(server.requests), kept.stat().st_mode & 0o777) == (None, 2, 0o600)
    assert "Sorry" in kept.read_text()
    assert SECRET not in kept.read_text()
    assert ask(start()).reply == EXPECTED


def test_kept_failures_do_not_pile_up(start, home):
    ask_many(start(Scripted(lambda words: "No.")), FAILURES_KEPT + 5)
    assert len(list(home.rglob("failed-replies/*"))) == FAILURES_KEPT


def test_a_secret_in_a_reply_is_neither_returned_nor_saved(start, server, db):
    server.script(says({"story": f"The token:\n{SECRET}"}))
    story = ask(start()).reply.story
    assert story.startswith("The token")
    assert SECRET not in story + "".join(db.iterdump())


def test_an_oversized_request_is_never_sent_and_blocks_no_other(start, server):
    server.script(says(GOOD))
    large, small = start().ask([request("x" * 60_000), request()], Notes, "c")
    assert "request_characters" in large.error
    assert (small.reply, len(server.requests)) == (EXPECTED, 1)


def test_requests_go_out_together_and_results_come_back_in_order(start):
    together = threading.Barrier(AT_ONCE, timeout=30)

    def write(words):
        together.wait()
        return json.dumps({"story": words})

    results = ask_many(start(Scripted(write)), 2 * AT_ONCE)
    assert [result.reply.story for result in results] == [str(number) for number in range(2 * AT_ONCE)]


def test_after_a_limit_the_rest_is_not_sent(start, server):
    server.otherwise = lambda body: fails(429)
    results = ask_many(start(), 20)
    assert all("429" in result.postponed and not result.error for result in results)
    assert len(server.requests) == AT_ONCE


def test_replies_that_arrived_survive_a_later_crash(start):
    last_started = threading.Event()

    def write(words):
        if words == str(AT_ONCE):
            last_started.set()
            raise ZeroDivisionError
        if words != "0":
            last_started.wait(30)
        return json.dumps(GOOD)

    with pytest.raises(ZeroDivisionError):
        ask_many(start(Scripted(write)), AT_ONCE + 1)
    assert start(Scripted(write)).saved(request("0"), Notes) == EXPECTED


def test_an_estimate_sends_nothing_and_leaves_out_what_is_saved(start, server):
    server.script(says(GOOD))
    ask(start(), "old")
    estimate = start().estimate([request("old"), request("new")])
    assert (estimate.requests, estimate.characters, len(server.requests)) == (1, request("new").size, 1)
    assert 0 < estimate.dollars < 0.1
    assert start("handoff").estimate([request("new")]).dollars == 0


ASK_AND_WAIT = """
import signal, sys
from datetime import UTC
sys.path.append(sys.argv[2])
from models.examples import ask
from repaso.clock import Clock
from repaso.models.backends import make_backend
from repaso.models.client import Client
from repaso.settings import Settings
from repaso.state.database import open_database

signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
settings = Settings(model={"backend": "anthropic", "base_url": sys.argv[1], "api_key": "dummy-key"})
ask(Client(open_database(settings.paths.state), settings, make_backend(settings), Clock(UTC)))
"""


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_signal_ends_the_process_mid_call_and_the_reservation_stands(server, db, forks, stop, status):
    server.script(hangs())
    process = forks.start(["-c", ASK_AND_WAIT, server.url, Path(__file__).parents[1]], [0, 1, 2])
    try:
        assert server.asked.wait(120)
        process.send_signal(stop)
        assert process.wait(60) == status
    finally:
        process.kill()
    assert [tuple(row) for row in db.execute("SELECT output_tokens, settled FROM calls")] == [(16_000, 0)]
