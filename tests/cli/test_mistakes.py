"""A mistake gets its cause in words and the right exit status. The fixture fails on any traceback."""

import os
import shutil
import signal
import subprocess

import pytest
from anthropic_server import AnthropicServer, hangs

# Root passes over file modes unless it gives that up.
OBEYING_MODES = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run yearly", "yearly"),
        ("run weekly --since 01/02/2026", "Write it like 2026-12-20"),
        ("run weekly --since 2999-01-01", "in the future"),
        ("run weekly --as-of 0001-01-01", "--as-of cannot read"),
        ("ingest missing.jsonl", "missing.jsonl does not exist"),
        ("apply missing.json", "missing.json cannot be read"),
        ("apply prose.txt", "not valid JSON"),
        ("approve \udcff", "Nothing has the id"),
        ("reject nothing", "Nothing has the id"),
        ("undo \udcff", "Nothing has the id"),
        ("log \udcff", "No cycle and no item"),
        ("messages --conversation \udcff", "No conversation"),
        ("why ../prose.txt", "outside the memory home"),
        ("demo .", "not an empty folder"),
    ],
)
def test_wrong_usage_exits_with_2(repaso, home, arguments, cause):
    (home / "prose.txt").write_text("Dear repaso,")
    done = repaso(*arguments.split(), status=2)
    assert cause in done.stderr and done.stdout == ""


def test_deciding_on_what_does_not_wait_exits_with_1(repaso, week):
    applied, queued = week
    assert "applied already" in repaso("approve", applied.id, status=1).stderr
    assert "repaso reject" in repaso("undo", queued.id, status=1).stderr


def test_a_first_run_without_conversations_says_where_it_looked(repaso):
    assert "the folders of Claude Code, Codex, OpenClaw" in repaso("run", "weekly").stderr


def test_a_memory_home_that_is_a_file(repaso, world):
    world.memory.write_text("mine")
    assert "is a file" in repaso("run", "weekly", status=2).stderr
    repaso("status")
    assert world.memory.read_text() == "mine"


def test_a_memory_home_that_is_gone(repaso, world, week):
    shutil.rmtree(world.memory)
    assert "is gone" in repaso("run", "weekly", status=1).stderr
    for command in ("status", "log", "review", "stats"):
        repaso(command)
    assert not world.memory.exists()


@pytest.mark.skipif(bool(OBEYING_MODES) and not shutil.which("setpriv"), reason="root ignores file modes")
@pytest.mark.parametrize("folder", ["agent-memory", ".local/share/repaso"])
def test_a_read_only_folder_loses_nothing(repaso, world, week, folder):
    repaso.hear("Remember that the office plants need water weekly.")
    subprocess.run(["chmod", "-R", "a-w", world.home / folder], check=True)
    assert "ermission" in repaso("run", "weekly", status=1, before=OBEYING_MODES).stderr
    subprocess.run(["chmod", "-R", "u+w", world.home / folder], check=True)
    repaso("run", "weekly")
    assert "office plants" in world.git("grep", "plants", "HEAD", "--", "notes")


def test_no_git(repaso, home):
    assert "Install Git" in repaso("run", "weekly", status=1, before=(), PATH=str(home)).stderr


@pytest.mark.parametrize("kept", [0, 8192])
def test_a_damaged_database_is_named_and_left_as_it_is(repaso, home, week, kept):
    file = home / ".local/share/repaso/repaso.db"
    file.write_bytes(damaged := file.read_bytes()[:kept] + b"not a database" * 1000)
    for command in (["run", "weekly"], ["status"]):
        assert "repaso.db" in repaso(*command, status=1).stderr
    assert file.read_bytes() == damaged


def test_ctrl_c_during_a_call_leaves_a_cycle_that_the_next_run_takes_up(repaso):
    repaso.hear("Remember that deploys go out on Fridays.")
    with AnthropicServer() as server:
        server.script(hangs())
        model = {"BACKEND": "anthropic", "BASE_URL": server.url, "API_KEY": "dummy"}
        terminal = repaso.terminal("run", "weekly", **{f"REPASO_MODEL__{key}": model[key] for key in model})
        assert server.asked.wait(120)
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.finish() == 130
    assert terminal.raw.rfind("\x1b[?25h") > terminal.raw.rfind("\x1b[?25l"), "the cursor is shown again"
    assert "applied" in repaso("run", "weekly").stdout


@pytest.mark.parametrize("arguments", ["log", "log --json", "log nothing --json"])
def test_a_closed_pipe_ends_quietly(repaso, week, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*repaso.command, *arguments.split()], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert "pipe" not in done.stderr.lower()


def test_closed_streams_and_an_ascii_terminal_do_not_stop_it(repaso, world, week):
    assert (
        "metric units" in repaso("review", before=["sh", "-c", '"$@" <&- 2>&-', "-"], PYTHONIOENCODING="ascii").stdout
    )
    repaso("approve", week[1].id, before=["sh", "-c", '"$@" >&-', "-"])
    assert "metric units" in world.read("AGENTS.md")
