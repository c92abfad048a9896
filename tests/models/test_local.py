"""The local backend against loopback imitations of Ollama and llama.cpp. tests/real runs the real llama.cpp."""

import json
import os
from contextlib import ExitStack

import pytest
from loopback import Loopback, QuietHandler
from models.examples import EXPECTED, GOOD, TODAY, ask, ask_many, request

from repaso.models.budget import Spent, spent_on
from repaso.models.local import find_server, served_models


class Server(Loopback):
    """`routes` gives a path its body, or its status and body. With None, the server never answers."""

    def __init__(self, routes):
        super().__init__(Handler)
        self.routes, self.bodies, self.headers = routes, {}, []


class Handler(QuietHandler):
    def do_GET(self):
        self.server.headers.append(str(self.headers))
        route = self.server.routes.get(self.path, (404, "Not found"))
        if route is None:
            self.server.stopping.wait()
            return
        status, body = route if isinstance(route, tuple) else (200, route)
        self.send_response(status)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def do_POST(self):
        self.server.bodies[self.path] = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.do_GET()


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda routes: servers.enter_context(Server(routes))


def listing(*models):
    return {"/v1/models": {"data": [{"id": model} for model in models] or None}}


def ollama(models=("small:latest",), context=131_072, read=200, written=20, reason="stop"):
    reply = {"message": {"content": json.dumps(GOOD)}, "done": True, "done_reason": reason}
    return listing(*models) | {
        "/api/version": {"version": "0.1"},
        "/api/show": {"model_info": {"general.architecture": "tiny", "tiny.context_length": context}},
        "/api/chat": reply | {"prompt_eval_count": read, "eval_count": written},
    }


def llama(context=8_192, read=200, written=20, reason="stop", instead=()):
    choice = {"message": {"content": json.dumps(GOOD)}, "finish_reason": reason}
    reply = {"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": written}}
    return listing("small.gguf") | {
        "/props": {"default_generation_settings": {"n_ctx": context}},
        "/v1/chat/completions": reply if instead == () else instead,
    }


@pytest.mark.parametrize("address", ["{}", "{}/", "{}/v1", "{}/v1/"])
def test_base_url_is_all_it_needs_and_no_proxy_or_key_comes_into_it(start, serve, db, address):
    server, proxy = serve(llama()), serve({})
    os.environ.update(HTTP_PROXY=proxy.url, ALL_PROXY=proxy.url)
    client = start("local", base_url=address.format(server.url), budget={"daily_tokens": 0})
    assert client.backend.problem() == "" and server.bodies == {}
    assert ask(client).reply == EXPECTED
    body = server.bodies["/v1/chat/completions"]
    assert (body["model"], body["response_format"]["json_schema"]["schema"]) == ("small.gguf", request().schema)
    assert proxy.headers == [] and "dummy-key" not in str(server.headers)
    assert spent_on(db, TODAY) == Spent(0, 0)


@pytest.mark.parametrize(("longest", "asked"), [(131_072, 36_000), (8_192, 8_192)])
def test_ollama_is_asked_for_room_and_not_to_cut(start, serve, longest, asked):
    server = serve(ollama(["large:latest", "small:latest"], context=longest))
    assert ask(start("local", base_url=server.url, name="small")).reply == EXPECTED
    body = server.bodies["/api/chat"]
    assert (body["model"], body["format"], body["options"]["num_ctx"]) == ("small:latest", request().schema, asked)
    assert body["truncate"] is body["shift"] is False


@pytest.mark.parametrize(
    ("routes", "name", "fix"),
    [
        (ollama([]), "", "ollama pull"),
        (ollama(["huge:120b-cloud"]), "huge:120b-cloud", "no model of its own"),
        (ollama(["one", "two"]), "", "one of: one, two"),
        (llama(), "other", 'no model "other"'),
        ({"/v1/models": "<h1>My blog</h1>"}, "", "does not answer as Ollama"),
        ({"/v1/models": (503, {"error": {"message": "Loading model"}})}, "", "Loading model"),
    ],
)
def test_without_one_clear_model_nothing_is_sent(start, serve, routes, name, fix):
    server = serve(routes)
    client = start("local", base_url=server.url, name=name)
    assert fix in client.backend.problem() == ask(client).postponed
    assert server.bodies == {}


@pytest.mark.parametrize(
    ("routes", "fix"),
    [
        (ollama(read=2_048), "longer context"),
        (ollama(read=4_096, context=4_096), "longer context"),
        (ollama() | {"/api/chat": (400, {"error": "the input length exceeds the context length"})}, "longer context"),
        (llama(instead=(400, {"error": {"message": "request exceeds the available context size"}})), "-size 36000"),
    ],
)
def test_a_prompt_that_did_not_fit_postpones_and_its_reply_is_not_used(start, serve, routes, fix):
    result = ask(start("local", base_url=serve(routes).url), "word " * 3_000)
    assert "request_characters" in result.postponed and fix in result.postponed
    assert (result.reply, result.error) == (None, "")


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        (llama(read=8_000, written=500), "context ran full"),
        (llama(read=8_000, written=192, reason="length"), "context ran full"),
        (ollama(written=16_000, reason="length"), "reply_tokens"),
        (llama(instead=(400, {"error": {"message": "bad grammar"}})), "bad grammar"),
    ],
)
def test_a_reply_that_did_not_fit_counts_against_its_batch(start, serve, routes, cause):
    result = ask(start("local", base_url=serve(routes).url))
    assert cause in result.error and (result.reply, result.postponed) == (None, "")


@pytest.mark.parametrize(
    ("instead", "fix"), [((500, {"error": "out of memory"}), "out of memory"), ("[]", "Ollama or"), (None, "timeout_s")]
)
def test_a_failing_server_is_asked_once(start, serve, instead, fix):
    server = serve(llama(instead=instead))
    results = ask_many(start("local", base_url=server.url, timeout_seconds=1 if instead is None else 60), 3)
    assert [(fix in result.postponed, result.error) for result in results] == [(True, "")] * 3
    assert sum("content-length" in headers.lower() for headers in server.headers) == 1


@pytest.mark.parametrize("address", ["", "http://[", "ftp://127.0.0.1:1"])
def test_a_missing_or_senseless_address_names_the_setting(start, address):
    assert "base_url under [model]" in ask(start("local", base_url=address)).postponed


def test_the_server_that_is_found_answers_and_has_a_model_if_any_has(serve):
    gone, other, empty, full = serve({}), serve({}), serve(ollama([])), serve(llama())
    gone.stop()
    assert find_server([gone.url, other.url]) == ""
    assert find_server([gone.url, empty.url]) == empty.url
    assert find_server([gone.url, other.url, empty.url, full.url]) == full.url
    assert served_models(full.url.removeprefix("http://")) == ["small.gguf"]
