"""The real Claude Code and Codex, with a made-up login, against a stand-in for their providers."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from real.agents import MARKER, Claude, Codex, write
from real.provider import Provider, within

from repaso.models import codex_isolation
from repaso.models.backends import make_backend
from repaso.settings import load_settings

NODE = shutil.which("node")  # before the tests empty PATH
FACT = "Releases follow @~/private.txt and use $deploy on Fridays."

each_client = pytest.mark.parametrize("agent", [Claude, Codex], indirect=True)


@pytest.fixture
def provider(loopback_only):
    with Provider() as running:
        yield running


@pytest.fixture
def agent(request, home, person, provider, installed):
    program = installed(f"clients/node_modules/.bin/{request.param.command}", needs="npm")
    agent = request.param(home, program, provider.url)
    (home / "bin/node").symlink_to(NODE or pytest.skip("the clients need Node.js"))
    (home / "tmp").mkdir()
    write(home / "private.txt", f"{MARKER} in a file")
    os.environ.update(PATH=f"{home / 'bin'}:{os.environ['PATH']}", TMPDIR=str(home / "tmp"))
    person.chooses(backend=agent.backend)
    person.says(FACT)
    return agent


def tools_in(body):
    return [tool.get("name", tool.get("type")) for part in within(body) for tool in part.get("tools") or []]


def journal(person):
    return "".join(day.read_text() for day in person.memory.glob("journal/*.md"))


def processes_of(home):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(home / "tmp"):
                found.append(process.name)
    return found


def problem():
    return make_backend(load_settings()).problem()


@each_client
def test_left_to_itself_the_client_sends_the_markers(agent, provider, home):
    """Or the next test would prove nothing."""
    provider.at_its_limit = True
    os.environ["CLAUDE_CODE_MAX_RETRIES"] = "0"
    subprocess.run(agent.plain_call, input=FACT.encode(), cwd=home / "tmp", capture_output=True, timeout=120)
    expected = ["in a file", "in CLAUDE.md", "by a hook"] if agent.command == "claude" else ["in a skill\\n", "in the"]
    assert [place for place in expected if f"{MARKER} {place}" not in json.dumps(provider.requests)] == []
    assert set(tools_in(provider.requests)) - set(agent.tools) and (home / "mcp-ran").exists()


@each_client
def test_a_cycle_lands_and_nothing_of_the_persons_goes_with_it(agent, person, provider, home):
    for variable in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "CODEX_API_KEY"):
        os.environ[variable] = "dummy-key"
    os.environ["CLAUDE_CODE_USE_BEDROCK"] = "1"
    person.chooses(base_url="http://127.0.0.1:9/left-over")
    prompt = f"Write the journal. {FACT}"
    write(home / ".config/repaso/prompts/reflect.md", prompt)
    login = agent.login.read_bytes()
    assert problem() == "" and provider.requests == []

    outcome = person.runs("run", "weekly")

    assert [cycle["status"] for cycle in outcome["cycles"]] == ["done"] * 3
    assert FACT in journal(person)
    assert len(provider.requests) > 1 and "Write the journal." in json.dumps(provider.requests[0])
    assert {tuple(tools_in(body)) for body in provider.requests} == {tuple(agent.tools)}
    assert MARKER not in json.dumps(provider.requests)
    assert {(sent["authorization"], sent["x-api-key"]) for sent in provider.headers} == {
        (f"Bearer {agent.token}", None)
    }
    assert not list(home.glob("*-ran")) and agent.login.read_bytes() == login

    kept = (
        file for folder in (*home.glob(".claude*"), *home.glob(".codex"), home / "tmp") for file in folder.rglob("*")
    )
    assert [file for file in kept if file.is_file() and b"on Fridays" in file.read_bytes()] == []
    asked = len(provider.requests)
    assert person.runs("ingest")["messages"] == 0
    assert person.runs("run", "weekly")["cycles"] == [] and len(provider.requests) == asked
    assert person.runs("status")["spent_today"] == {"tokens": 120 * asked, "dollars": 0}


@each_client
def test_a_plan_limit_postpones_and_the_next_run_completes(agent, person, provider):
    provider.at_its_limit = True
    assert "plan is at its limit" in person.runs("run", "reflect", status=[75])["problems"][0]
    provider.at_its_limit = False
    person.runs("run", "reflect")
    assert FACT in journal(person) and len(provider.requests) == 2


@each_client
def test_being_offline_postpones(agent, person, provider):
    provider.__exit__()
    assert "Check the network" in person.runs("run", "reflect", status=[75])["problems"][0]
    assert person.runs("status")["spent_today"]["tokens"] == 0


@each_client
def test_without_a_plan_nothing_is_sent(agent, person, provider, home):
    agent.login.unlink()
    assert "not logged in." in person.runs("run", "reflect", status=[75])["problems"][0]
    write(home / ".claude.json", {"primaryApiKey": "sk-ant-api03-dummy"})
    write(home / ".codex/auth.json", {"auth_mode": "apikey", "OPENAI_API_KEY": "sk-dummy"})
    assert "billed by use" in person.runs("run", "reflect", status=[75])["problems"][0]
    assert provider.requests == []


@each_client
def test_killing_repaso_ends_the_client(agent, provider, home):
    provider.silent = True
    with subprocess.Popen([sys.executable, "-m", "repaso", "run", "reflect"], start_new_session=True) as run:
        try:
            assert provider.asked.wait(120) and processes_of(home)
        finally:
            os.killpg(run.pid, signal.SIGKILL)
    patience = time.monotonic() + 60
    while processes_of(home) and time.monotonic() < patience:
        time.sleep(0.05)
    assert processes_of(home) == [] and list((home / "tmp").glob("repaso-*")) == []


@pytest.mark.parametrize("agent", [Codex], indirect=True)
def test_a_codex_that_keeps_a_tool_is_refused(agent, monkeypatch):
    monkeypatch.delitem(codex_isolation._TOOLLESS, "tool_mode")
    assert "still offers the model tools" in problem()


@pytest.mark.parametrize("agent", [Codex], indirect=True)
def test_codex_sends_its_global_instructions_as_the_docs_admit(agent, person, provider, home):
    write(home / ".codex/AGENTS.md", f"{MARKER} in AGENTS.md")
    person.runs("run", "reflect")
    assert f"{MARKER} in AGENTS.md" in json.dumps(provider.requests)
