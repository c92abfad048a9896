import json
import sys

import pytest
from anthropic_server import AnthropicServer, says

from repaso.daemon import child
from repaso.daemon.alarm import Stopped
from repaso.places import settings_file
from repaso.settings import Settings
from repaso.state.lock import BUSY, hold

STUBBORN = """
import os, pathlib, signal, time
from repaso.state.lock import hold
signal.signal(signal.SIGTERM, signal.SIG_IGN)
if not os.fork():
    with hold(pathlib.Path.home()):
        (pathlib.Path.home() / "started").touch()
        time.sleep(120)
time.sleep(120)
"""


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(child, "GRACE_SECONDS", 0.2)
    monkeypatch.setattr(child, "REPASO", [sys.executable, "-c"])
    return lambda script, pulse=lambda: None: child.run_repaso([script], pulse)


def exits(status, stderr="", **outcome):
    return f"import sys; print({json.dumps(outcome)!r}); print({stderr!r}, file=sys.stderr); sys.exit({status})"


@pytest.mark.parametrize(
    ("script", "ending", "problem"),
    [
        (exits(0), "done", ""),
        (exits(1, "noise", problems=["Refused."]), "failed", "Refused."),
        (exits(2, "No such\nsetting."), "failed", "No such setting."),
        (exits(75, BUSY["run"]), "busy", BUSY["run"]),
        (exits(75, waiting=[{"reply": "/handoff/a.reply.json"}]), "waiting", "Replies are awaited in /handoff."),
        (exits(75, problems=["Offline."]), "postponed", "Offline."),
        ("raise ValueError('password=hunter22')", "failed", "ValueError: password=[redacted]"),
        ("import os; os.kill(os.getpid(), 9)", "failed", "The run was ended by signal 9."),
    ],
)
def test_each_ending_is_told_apart(run, script, ending, problem):
    result = run(script)
    assert (result.ending, result.problem) == (ending, problem)


def test_a_stop_ends_the_whole_process_group(run, home):
    def stop_once_started():
        if (home / "started").exists():
            raise Stopped

    with pytest.raises(Stopped):
        run(STUBBORN, stop_once_started)
    with hold(home, wait_seconds=30):
        assert (home / "started").exists()


def test_a_run_that_takes_too_long_is_a_failure(run, monkeypatch):
    monkeypatch.setattr(child, "TIMEOUT_SECONDS", 0.1)
    result = run("import time; time.sleep(600)")
    assert result.ending == "failed" and "was stopped" in result.problem


def test_a_missing_interpreter_is_a_failure(monkeypatch, home):
    monkeypatch.setattr(child, "REPASO", [str(home / "python")])
    assert "could not be started" in child.run_repaso(["decide"], lambda: None).problem


def test_old_settings_reach_the_child_with_their_key(db):
    settings_file().parent.mkdir(parents=True)
    settings_file().write_text("[broken")
    with AnthropicServer() as server:
        server.script(says({"ready": True}))
        old = Settings(model={"backend": "anthropic", "base_url": server.url, "api_key": "dummy"})
        assert child.run_repaso(["probe"], lambda: None, old).outcome == {"problem": "", "denied": []}
    assert server.keys == ["dummy"]
    assert child.run_repaso(["decide"], lambda: None, old).ending == "done"
