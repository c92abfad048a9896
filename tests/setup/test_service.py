"""The service, under scripted managers that start the real daemon. tests/real/test_systemd.py has a real manager."""

import json
import os
import plistlib
import shutil
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from anthropic_server import AnthropicServer, fails, says

from repaso import schedule
from repaso.clock import Clock
from repaso.errors import RepasoError
from repaso.settings import key_file, load_settings
from repaso.setup import launchd, service
from repaso.setup.config_file import save_settings
from repaso.setup.service_environment import secrets_file
from repaso.setup.service_manager import Unit
from repaso.state.database import open_database
from repaso.state.lock import hold

KEY = "dummy-key-for-the-test"
ODD = """/Ana María/100%h "$HOME" ${x} $$ \\n 'a' <&>"""
DAEMON = [sys.executable, "-P", "-m", "repaso", "daemon"]
DOMAIN = f"gui/{os.getuid()}"

# Both systemctl and launchctl. It starts what the file says, with the file's variables and no others.
MANAGER = """#!/bin/sh
echo "$*" >> "$HOME/calls"
for word in "$@"; do
    if [ -e "$HOME/refuse-$word" ]; then rm "$HOME/refuse-$word"; echo "It went wrong." >&2; exit 5; fi
done
case "$*" in
    "--user start "*|bootstrap*) "$PYTHON" -c "$START" "$MANAGER" 2>> "$HOME/log";;
    "--user stop "*|bootout*)
        [ -e "$HOME/pid" ] && kill "$(cat "$HOME/pid")" && rm "$HOME/pid" && "$PYTHON" -c "$AWAIT_END";;
    "--user is-active "*|"print "*/repaso) [ -e "$HOME/pid" ] && echo "state = running";;
esac
"""
START = """
import pathlib, subprocess, sys
from repaso.setup import launchd, systemd
manager = {"systemd": systemd.Systemd, "launchd": launchd.Launchd}[sys.argv[1]]()
unit = manager.parse(manager.file().read_bytes())
daemon = subprocess.Popen(unit.command, env=unit.variables, stdout=subprocess.DEVNULL)
(pathlib.Path.home() / "pid").write_text(str(daemon.pid))
"""
AWAIT_END = """
import fcntl, pathlib
fcntl.flock((pathlib.Path.home() / ".local/share/repaso/daemon.lock").open("a"), fcntl.LOCK_EX)
"""


class Machine:
    """Its PATH leads to none of the real machine's managers."""

    def __init__(self, home, forks):
        self.home, self.bin, self.manager, self._forks = home, home / "bin", None, forks
        self.bin.mkdir()
        for name in ("git", "cat", "rm"):
            (self.bin / name).symlink_to(shutil.which(name))
        os.environ.update(PATH=str(self.bin), PYTHON=sys.executable, START=START, AWAIT_END=AWAIT_END)
        # No cycle is wanted here, and a probe comes even during a pause.
        self.db = open_database((settings := load_settings()).paths.state)
        schedule.pause(self.db, Clock(settings.zone).now())

    def program(self, name, script="#!/bin/sh\n"):
        (self.bin / name).write_text(script)
        (self.bin / name).chmod(0o755)

    def use(self, name, starts=True):
        os.environ.update(MANAGER=name)
        self.program({"systemd": "systemctl", "launchd": "launchctl"}[name], MANAGER)
        self.manager = service.MANAGERS[name]
        if not starts:
            (self.home / "refuse-start").touch()
        return self

    def install(self):
        return service.install(load_settings())

    def unit(self):
        return self.manager.parse(self.manager.file().read_bytes())

    def calls(self):
        made = (self.home / "calls").read_text().splitlines()
        (self.home / "calls").unlink()
        return [call for call in made if not call.startswith(("print", "--user show", "--user is-active"))]

    def repaso(self, *arguments):
        return self._forks.run(*arguments)


@pytest.fixture
def machine(home, forks, monkeypatch):
    monkeypatch.setattr(launchd, "RETRY_SECONDS", 0.01)
    with closing((machine := Machine(home, forks)).db):
        yield machine
    if (home / "pid").exists():
        os.kill(int((home / "pid").read_text()), 15)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_without_a_manager_the_daemon_is_named(machine):
    assert service.state() == service.State("", None, False, [])
    with pytest.raises(RepasoError, match="repaso daemon"):
        machine.install()
    assert service.uninstall() == []


def test_the_backend_is_asked_anew_from_inside_with_a_key_that_was_only_in_the_shell(machine):
    machine.use("systemd")
    with AnthropicServer() as server:
        server.script(says({"ready": True}), fails(401))
        os.environ.update(REPASO_MODEL__BACKEND="anthropic", REPASO_MODEL__BASE_URL=server.url, ANTHROPIC_API_KEY=KEY)
        # It looks like a password, so only the secrets file can bring it to the service.
        os.environ.update(REPASO_MODEL__CHEAP="dummy@model")
        first, second = machine.install(), machine.repaso("service", "install")
    assert first.problem == "" and "loginctl enable-linger" in first.notes[-1]
    assert second.returncode == 1 and "The key was not accepted" in second.stderr
    assert server.keys == [KEY, KEY] and server.requests[0]["model"] == "dummy@model"
    assert machine.db.execute("SELECT count(*) FROM calls WHERE task = 'probe' AND paid").fetchone()[0] == 2
    assert "dummy" not in first.file.read_text() + second.stdout + (machine.home / "log").read_text()
    assert (mode(key_file()), mode(secrets_file())) == (0o600, 0o600)
    shown = json.loads(machine.repaso("service", "status", "--json").stdout)
    assert shown["running"] and shown["problems"] == [service.last_probe(machine.db).problem]

    (key_file().parent / "config.toml").write_text("[broken")
    assert service.uninstall() == [first.file, secrets_file()]
    assert not (machine.home / "pid").exists() and key_file().exists()


def test_launchd_is_booted_out_first_and_asked_again_while_it_unloads(machine):
    file = machine.use("launchd").manager.file()
    file.parent.mkdir(parents=True)
    file.write_bytes(plistlib.dumps({"EnvironmentVariables": {"CODEX_HOME": "/mine"}}))
    file.chmod(0o666)
    (machine.home / "refuse-bootstrap").touch()
    assert machine.install().problem == ""
    bootout, bootstrap = f"bootout {DOMAIN}/repaso", f"bootstrap {DOMAIN} {file}"
    assert machine.calls() == [bootout, f"enable {DOMAIN}/repaso", bootstrap, bootstrap]
    assert not mode(file) & 0o022 and machine.unit().variables["CODEX_HOME"] == "/mine"
    assert service.state() == service.State("launchd", file, True, [])
    assert service.uninstall() == [file]
    assert machine.calls() == [bootout] and service.state().file is None


def test_the_plist_says_what_launchd_needs(machine, home):
    moved = {"CODEX_HOME": ODD, "OPENCLAW_STATE_DIR": "/claw", "PI_CODING_AGENT_DIR": "/pi"}
    os.environ.update(moved)
    agent = plistlib.loads(machine.repaso("service", "print", "launchd").stdout.encode())
    assert agent.pop("EnvironmentVariables").items() >= {"HOME": str(home), **moved}.items()
    assert agent == {
        "Label": "repaso",
        "ProgramArguments": DAEMON,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 60,
        "ProcessType": "Background",
        "LowPriorityIO": True,
        "StandardErrorPath": str(home / "Library/Logs/repaso.log"),
    }


@pytest.mark.parametrize("manager", service.MANAGERS.values(), ids=service.MANAGERS)
def test_odd_paths_are_read_back_as_they_were_written(manager):
    unit = Unit([f"{ODD}/python", "daemon"], {"HOME": ODD, "TZ": ""})
    assert manager.parse(manager.render(unit).encode()) == unit
    assert manager.parse(b"<plist>\xff[Service]\nExecStart='") == Unit([], {})


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
@pytest.mark.parametrize("folder", ["Ana María 100%", ODD[1:]])
def test_systemd_accepts_the_unit(home, tmp_path, folder):
    (python := home / folder / "python").parent.mkdir(parents=True)
    python.touch(mode=0o755)
    (file := home / "repaso.service").write_text(service.MANAGERS["systemd"].render(Unit([str(python)], {"A": ODD})))
    verify, variables = ["systemd-analyze", "--user", "verify", file], os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)}
    verified = subprocess.run(verify, env=variables, capture_output=True, text=True)
    # A misspelt key shows only as a warning that names the unit.
    assert verified.returncode == 0 and "repaso.service" not in verified.stderr, verified.stderr


@pytest.mark.parametrize("manager", service.MANAGERS.values(), ids=service.MANAGERS)
def test_the_file_has_the_shell_s_places_and_none_of_its_secrets(machine, manager):
    save_settings({("paths", "memory"): "$NOTES/memory"})
    kept = {"NOTES": "/notes", "LC_TIME": "es_ES.UTF-8", "XDG_DATA_HOME": "/data", "REPASO_BUDGET__DAILY_TOKENS": "5"}
    secret = {"REPASO_MODEL__API_KEY": "dummy", "https_proxy": "http://a:dummy@proxy", "ANTHROPIC_API_KEY": "dummy"}
    os.environ.update(kept | secret, XDG_SESSION_ID="dummy", OTHER="dummy", PATH=f".:{machine.bin}:node_modules/.bin")
    text = service.unit_text(manager, load_settings())
    variables = manager.parse(text.encode()).variables
    assert "dummy" not in text and variables.items() >= kept.items() and variables["USER"]
    assert variables["PATH"] == f"{machine.bin}:/usr/local/bin:/usr/bin:/bin"


def test_a_unit_linked_from_a_checkout_is_replaced_and_its_variables_last(machine, home):
    file = machine.use("systemd").manager.file()
    file.parent.mkdir(parents=True)
    by_hand = '[Service]\nExecStart=%h/.local/bin/repaso daemon\nEnvironment="PATH=%h/old" CODEX_HOME=%h/codex\n'
    (checkout := home / "repaso.service").write_text(by_hand)
    file.symlink_to(checkout)
    assert "~/.local/bin/repaso, which is gone" in service.state().problems[0]
    for _ in range(2):
        machine.use("systemd", starts=False).install()
        assert machine.unit().command == DAEMON and machine.unit().variables["CODEX_HOME"] == f"{home}/codex"
    assert checkout.read_text() == by_hand and "/old" not in machine.unit().variables["PATH"]


def test_a_start_that_fails_or_comes_to_nothing_names_the_log(machine, monkeypatch):
    problem = machine.use("systemd", starts=False).install().problem
    assert "It went wrong. See why with: journalctl" in problem
    assert "is not running" in service.state().problems[0]
    monkeypatch.setattr(service, "START_SECONDS", 0)
    os.environ["START"] = "pass"
    assert "did not start" in machine.install().problem


def test_a_daemon_started_by_hand_does_not_answer_for_the_service(machine):
    with hold(load_settings().paths.state, "daemon"):
        assert "started by hand" in machine.use("systemd").install().problem
    assert machine.calls() == ["--user daemon-reload", f"--user enable {machine.manager.file()}"]


def test_a_client_or_its_node_that_the_service_cannot_find_is_named(machine, home):
    machine.use("systemd", starts=False).install()
    (home / ".config/repaso").mkdir()
    (home / ".config/repaso/environment").write_text(f"PATH={machine.bin}\n")
    save_settings({("model", "backend"): "codex-cli"})
    assert "does not find codex" in service.state().problems[0]
    machine.program("codex", "#!/usr/bin/env node\n")
    assert "does not find node" in service.state().problems[0]


def test_uninstall_needs_no_manager_but_leaves_a_service_that_will_not_stop(machine):
    file = machine.use("systemd", starts=False).install().file
    machine.program("systemctl")
    with pytest.raises(RepasoError, match="would not stop"):
        service.uninstall()
    (machine.bin / "systemctl").unlink()
    (link := file.parent / "default.target.wants/repaso.service").parent.mkdir()
    link.symlink_to(file)
    assert service.uninstall() == [file, link]
    assert not (machine.home / ".config/systemd").exists()
