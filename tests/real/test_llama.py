"""The real llama-server, with a model so small that it writes nonsense."""

import subprocess
import time
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import replace

import pytest
from real.provider import within

from repaso.models.backend import Request, Unavailable
from repaso.models.backends import make_backend
from repaso.models.local import Local, find_server, served_models
from repaso.settings import load_settings

ADDRESS = "http://127.0.0.1:8080"  # llama.cpp's usual one, in the test's own network
# Several times faster with conda-forge's build, which has no instructions for 16-bit numbers.
QUICKER = ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32", "--threads", "1"]
SAID = "The staging database moved to the new box, and it listens on port 5433 now."


@pytest.fixture
def serve(person, installed, home):
    program, model = (installed(path, "micromamba and ../shared") for path in ("llama/bin/llama-server", "tiny.gguf"))

    def serve(*options):
        log = stack.enter_context((home / "llama.log").open("w"))
        command = [program, "--model", model, "--parallel", "1", "--seed", "1", *QUICKER, *options]
        server = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
        stack.callback(server.kill)
        patience = time.monotonic() + 120
        while not find_server():
            assert server.poll() is None and time.monotonic() < patience, (home / "llama.log").read_text()
            time.sleep(0.2)

    person.chooses(backend="local", base_url=f"{ADDRESS}/v1", reply_tokens=1000)
    with ExitStack() as stack:
        yield serve


class Brief(Local):
    """The model often repeats itself until it is cut off. With one entry to a list, and short texts, it cannot."""

    def answer(self, request):
        schema = deepcopy(request.schema)
        for part in within(schema):
            if part.get("type") == "array":
                part.update(minItems=1, maxItems=1)
            elif part.get("type") == "string" and "enum" not in part:
                part.update(maxLength=40)
        return super().answer(replace(request, schema=schema))


def test_a_run_gets_a_reply_or_says_that_it_was_cut_off(serve, person, db):
    serve("--ctx-size", "8192")
    assert (find_server(), served_models(ADDRESS)) == (ADDRESS, ["tiny.gguf"])
    person.says(SAID)
    outcome = person.runs("run", "reflect", status=[0, 1])
    (cycle,) = outcome["cycles"]
    assert cycle["status"] == "done" or "cut off" in outcome["problems"][0]
    assert db.execute("SELECT min(input_tokens) FROM calls WHERE backend = 'local'").fetchone()[0] > 1_000
    assert person.runs("status")["spent_today"] == {"tokens": 0, "dollars": 0}


def test_it_carries_a_cycle_and_the_checks_stop_its_nonsense(serve, world):
    serve("--ctx-size", "8192")
    world.model = Brief(load_settings().model)
    world.say(SAID)
    outcome = world.run("weekly")
    assert (outcome.exit_status, {cycle.status for cycle in outcome.cycles}) == (0, {"done"})
    proposed = [record for record in outcome.records.values() if not record.item.bookkeeping]
    assert any(record.status == "rejected" for record in proposed)
    kept = [record for record in proposed if record.status in ("applied", "queued")]
    assert [r for r in kept if not r.sources or any(s.quote.lower() not in SAID.lower() for s in r.sources)] == []


def test_a_context_too_small_for_the_request_postpones_and_names_the_fix(serve, person):
    serve("--ctx-size", "512")
    person.says(SAID)
    (problem,) = person.runs("run", "reflect", status=[75])["problems"]
    assert "--ctx-size 21000" in problem


@pytest.mark.parametrize("shifting", ["--context-shift", "--no-context-shift"])
def test_a_context_that_runs_full_during_the_reply_is_noticed(serve, shifting):
    serve("--ctx-size", "256", shifting)
    long_reply = {"type": "object", "properties": {"text": {"const": "la " * 150}}, "required": ["text"]}
    request = Request("sing", "Sing.", "{}", long_reply, "cheap")
    assert "context ran full" in make_backend(load_settings()).answer(request).problem


def test_a_model_that_the_server_lacks_is_not_replaced_by_the_one_it_has(serve, person):
    serve()
    person.chooses(name="larger.gguf")
    with pytest.raises(Unavailable, match=r"one of: tiny\.gguf"):
        make_backend(load_settings()).answer(Request("sing", "Sing.", "{}", {}, "cheap"))
