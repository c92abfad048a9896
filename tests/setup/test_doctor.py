import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from itertools import groupby

import pytest
from snapshots import once
from world import put

from repaso.places import find_places
from repaso.setup import agent_checks
from repaso.setup.doctor import CHECKS, examine
from repaso.state.lock import hold
from repaso.wiring import connections


def trouble():
    found = [finding for finding in examine() if finding.level != "ok"]
    assert all(finding.fix for finding in found)
    return {
        check: "\n".join(f"{finding.level}: {finding.text} → {finding.fix}" for finding in its_findings)
        for check, its_findings in groupby(found, key=lambda finding: finding.check)
    }


@pytest.fixture
@once
def well_kept(world, home):
    world.now = datetime.now(UTC) - timedelta(days=3)
    world.say("Remember that the staging database listens on port 5433.")
    world.use_model()
    world.run("daily")
    put(home / ".config/repaso/config.toml", '[model]\nbackend = "handoff"\n')
    (home / ".claude").mkdir()
    connections.connect(connections.plan("claude-code", find_places()), find_places())


@pytest.fixture
def healthy(well_kept, home):
    with hold(home / ".local/share/repaso", "daemon"):
        yield


def test_a_healthy_set_up_passes_every_check(healthy):
    assert [(finding.check, finding.level) for finding in examine()] == [(name, "ok") for name in CHECKS]


@pytest.mark.parametrize(
    ("path", "text", "check", "words"),
    [
        (".config/repaso/config.toml", "[modle]\n", "settings", 'Did you mean "model"?'),
        (".config/repaso/anthropic-key", "made-up", "settings", "chmod 600"),
        (".config/repaso/config.toml", '[model]\nbackend = "anthropic"\n', "backend", "API key"),
        (".config/repaso/config.toml", '[model]\nbackend = "codex-cli"\n', "backend", "codex"),
        (".config/systemd/user/repaso.service", "[Service]\nExecStart=/gone\n", "service", "service install"),
        ("agent-memory/.git/MERGE_HEAD", "", "git", "a merge is in progress"),
        ("agent-memory/.git/HEAD", "garbage", "git", "git status failed"),
        (".codex/AGENTS.md", "Be brief.\n", "wiring", "advice: Codex is not connected"),
        (".claude/CLAUDE.md", "", "wiring", "repaso connect claude-code"),
        ("agent-memory/MEMORY.md", "- a line\n" * 203, "load limits", "MEMORY.md is 3 lines longer"),
        (".claude/projects/-shop/memory/MEMORY.md", "- a line\n" * 201, "load limits", "-shop/memory/MEMORY.md"),
        ("agent-memory/AGENTS.md", "- a rule\n" * 1_100, "load limits", "start hook"),
        ("agent-memory/notes/a.md", "# A\n\nSee [b](b.md).\n", "links", "notes/a.md:3 → notes/b.md"),
    ],
)
def test_each_fault_is_found_alone_and_with_its_fix(healthy, home, path, text, check, words):
    put(home / path, text)
    found = trouble()
    assert list(found) == [check] and words in found[check]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{}", "advice: Claude Code deletes conversations after 30 days"),
        ('{"cleanupPeriodDays": 0}', "ignores all its settings"),
        ("{,}", "not valid JSON"),
    ],
)
def test_retention_is_read_from_claude_codes_settings(home, text, words):
    put(home / ".claude/settings.json", text)
    assert words in trouble()["retention"]


@pytest.mark.parametrize(
    ("kept", "days"),
    [({}, 30), ({"maxAge": "2w"}, 14), ({"maxAge": "3650d"}, None), ({"enabled": False}, None)],
)
def test_retention_is_read_from_geminis_settings_too(home, kept, days):
    put(home / ".gemini/settings.json", "// Mine.\n" + json.dumps({"general": {"sessionRetention": kept}}))
    found = trouble().get("retention", "")
    assert f"Gemini CLI deletes conversations after {days} days" in found if days else not found


def test_a_week_of_input_with_nothing_learned_is_a_problem(healthy, world):
    for number in range(10):
        world.say(f"We chose design {number}.")
    world.run("daily")
    assert trouble()["learning"].startswith("problem: You typed 11 messages")
    said = world.say("We chose Postgres.")
    world.model.on["reflect"] = {"entries": [{"kind": "fact", "text": "Chose 7.", "evidence": [said]}]}
    world.run("daily")
    assert "rejected all 1 proposal" in trouble()["learning"]
    said = world.say("We chose Redis.")
    world.model.on["reflect"] = {"entries": [{"kind": "fact", "text": "Chose Redis.", "evidence": [said]}]}
    world.run("daily")
    assert trouble() == {}


def test_on_a_mac_a_guarded_folder_is_named(healthy, home, monkeypatch):
    (home / "agent-memory").rename(home / "Documents")
    os.environ["REPASO_PATHS__MEMORY"] = "~/Documents"
    assert "folders" not in trouble()
    monkeypatch.setattr(agent_checks.sys, "platform", "darwin")
    assert "macOS may deny the service ~/Documents" in trouble()["folders"]


def test_without_git_it_still_reports_and_exits_with_1(home):
    command = [sys.executable, "-m", "repaso", "doctor", "--json"]
    assert subprocess.run(command, capture_output=True).returncode == 0
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PATH": str(home)})
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"]) == (1, False)
    assert [finding["check"] for finding in report["findings"] if finding["level"] == "problem"] == ["git"]
    assert not (home / "agent-memory").exists()
