"""`repaso service` under a real systemd user manager."""

import json
import subprocess
import sys

import pytest
from anthropic_server import AnthropicServer, says
from real.user_systemd import UserSystemd, can_run
from world import save_chat

pytestmark = pytest.mark.skipif(not can_run(), reason="needs systemd, unshare, nsenter and user namespaces")

KEY = "dummy-key-for-the-test"
PROXY = "http://ana:dummy-password@127.0.0.1:9"
SETTINGS = '[conversations]\nfolders = ["~/chats"]\n[schedule]\ntick_seconds = 1\nidle_minutes = 0\n[model]\n'
BY_HAND = """[Service]
Type=notify
ExecStart=%h/.local/bin/repaso daemon
Environment="PATH=%h/.local/bin:/usr/bin:/bin" CODEX_HOME=%h/codex
[Install]
WantedBy=default.target
"""


class Machine:
    def __init__(self, home, systemd, python):
        self.home, self.systemd, self._python = home, systemd, python
        self.unit, self.config = home / ".config/systemd/user/repaso.service", home / ".config/repaso"
        self.config.mkdir(parents=True)
        (home / "chats").mkdir()
        self.configure("")

    def configure(self, model):
        (self.config / "config.toml").write_text(SETTINGS + model)

    def repaso(self, *arguments, **variables):
        done = self.systemd.run(self._python, "-m", "repaso", *arguments, "--json", **variables)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def learns(self, name):
        save_chat(self.home / "chats", f"Remember that the {name} server is restarted on Fridays.")
        search = ["git", "-C", self.home / "agent-memory", "grep", "--quiet", f"{name} server", "HEAD"]
        self.systemd.until(lambda: subprocess.run(search, capture_output=True).returncode == 0)

    def daemon_variables(self):
        listed = self.systemd.run("cat", f"/proc/{self.systemd.show('MainPID')}/environ").stdout
        return dict(entry.split("=", 1) for entry in listed.split("\0") if entry)


@pytest.fixture
def boot(tmp_path):
    started = []

    def boot(home_name, **variables):
        (home := tmp_path / home_name).mkdir()
        (home / "venv").symlink_to(sys.prefix)
        started.append(systemd := UserSystemd(home, tmp_path, **variables))
        return Machine(home, systemd, home / "venv/bin/python")

    yield boot
    for systemd in started:
        systemd.close()


def test_from_install_to_uninstall(boot):
    machine = boot("Ana María 100%h")
    (machine.config / "environment").write_text("MINE=yes\n")
    systemd, before = machine.systemd, set(machine.home.glob(".config/**/*"))
    with AnthropicServer() as server:
        server.script(says({"ready": True}))
        machine.configure(f'backend = "anthropic"\nbase_url = "{server.url}"\n')
        installed = machine.repaso("service", "install", ANTHROPIC_API_KEY=KEY, HTTPS_PROXY=PROXY)
        assert (installed["file"], installed["problem"]) == (str(machine.unit), "")
        assert server.keys == [KEY]
    assert "dummy" not in machine.unit.read_text() + systemd.show("Environment")
    assert [systemd.show(name) for name in ("ActiveState", "UnitFileState", "Nice")] == ["active", "enabled", "10"]
    assert machine.daemon_variables()["MINE"] == "yes"
    first_sign_of_life = systemd.show("WatchdogTimestampMonotonic")

    machine.configure('backend = "rules"\n')
    machine.learns("staging")
    assert systemd.show("WatchdogTimestampMonotonic") != first_sign_of_life

    systemd.run("sh", "-c", f"kill -KILL {systemd.show('MainPID')}")
    systemd.until(lambda: (systemd.show("NRestarts"), systemd.show("ActiveState")) == ("1", "active"))
    machine.learns("billing")
    assert machine.repaso("service", "status").items() >= {"running": True, "problems": []}.items()

    daemon = systemd.show("MainPID")
    machine.repaso("service", "uninstall")
    assert systemd.show("LoadState") == "not-found" and systemd.run("test", "-e", f"/proc/{daemon}").returncode
    assert not machine.repaso("status")["daemon"]
    assert set(machine.home.glob(".config/**/*")) - before == {machine.config / "anthropic-key"}
    assert (machine.home / "agent-memory/MEMORY.md").exists()


def test_it_takes_over_a_unit_made_by_hand_under_the_oddest_home(boot):
    machine = boot("""O'Brien "${x}" $$ \\n %i""")
    machine.unit.parent.mkdir(parents=True)
    machine.unit.write_text(BY_HAND)
    assert machine.systemd.run("systemctl", "--user", "enable", "repaso").returncode == 0
    for _ in range(2):
        assert machine.repaso("service", "install", CLAUDE_CONFIG_DIR=f"{machine.home}/claude")["problem"] == ""
    expected = {
        "HOME": machine.home,
        "CODEX_HOME": machine.home / "codex",
        "CLAUDE_CONFIG_DIR": machine.home / "claude",
    }
    assert machine.daemon_variables().items() >= {(name, str(path)) for name, path in expected.items()}
    assert machine.repaso("service", "status")["problems"] == []


def test_a_manager_that_looks_for_units_elsewhere(boot, tmp_path):
    machine = boot("ana", XDG_CONFIG_HOME=str(elsewhere := tmp_path / "elsewhere"))
    assert machine.repaso("service", "install")["problem"] == ""
    assert machine.daemon_variables()["XDG_CONFIG_HOME"] == str(machine.home / ".config")
    machine.repaso("service", "uninstall")
    assert not list(elsewhere.rglob("repaso*"))
