"""What is particular to each agent."""

import os
import tomllib

import pytest

from repaso.agents import AGENTS
from repaso.wiring import jsonc

CLAUDE = ".claude/settings.json"


def trust_all(desk):
    """As Codex does when the person says yes."""
    events, tables = {"SessionStart": "session_start", "SubagentStart": "subagent_start"}, "\n[hooks.state]\n"
    for event, groups in desk.json(".codex/hooks.json")["hooks"].items():
        for at, group in enumerate(groups):
            key = f"{desk.home}/.codex/hooks.json:{events[event]}:{at}:0"
            tables += f'\n[hooks.state."{key}"]\ntrusted_hash = "of {group["hooks"][0]["command"][:5]}"\n'
    desk.write(".codex/config.toml", desk.read(".codex/config.toml") + tables)


def test_claude_code_may_read_and_propose_and_nothing_else(desk):
    desk.connect("claude-code")
    tools = (f"mcp__repaso__{tool}" for tool in ("search", "recall", "read", "pending", "propose"))
    assert desk.json(CLAUDE)["permissions"] == {"allow": [f"Read(/{desk.home}/agent-memory/**)", *tools]}


def test_what_the_person_set_up_for_repaso_stays_theirs(desk):
    desk.write(CLAUDE, {"permissions": {"allow": ["mcp__repaso__read"]}, "cleanupPeriodDays": 3650})
    server = desk.write(".claude.json", {"mcpServers": {"repaso": {"command": "repaso", "args": ["mcp"]}}})
    before = desk.everything()
    assert server not in [change.path for change in desk.connect("claude-code").changes]
    desk.disconnect("claude-code")
    assert desk.everything() == before


def test_each_of_claude_codes_folders_is_wired_and_found_again(desk):
    (desk.home / "work").mkdir()
    before = desk.everything()
    os.environ["CLAUDE_CONFIG_DIR"] = str(desk.home / "work")
    desk.connect("claude-code")
    assert "repaso" in desk.json("work/.claude.json")["mcpServers"] and not (desk.home / ".claude.json").exists()
    del os.environ["CLAUDE_CONFIG_DIR"]
    desk.connect("claude-code")
    assert desk.problems("claude-code") == []
    desk.disconnect("claude-code")
    assert desk.everything() == before


@pytest.mark.parametrize(("theirs", "connected"), [(0, 3650), (90, 3650), (99_999, 99_999)])
def test_retention_is_only_lengthened(desk, theirs, connected):
    desk.write(CLAUDE, {"cleanupPeriodDays": theirs})
    desk.connect("claude-code")
    assert desk.json(CLAUDE)["cleanupPeriodDays"] == connected


@pytest.mark.parametrize(
    ("retention", "connected"), [({"maxAge": "2w"}, "3650d"), ({"maxAge": "999m"}, "999m"), ({"enabled": False}, None)]
)
def test_so_is_geminis(desk, retention, connected):
    desk.write(".gemini/settings.json", {"general": {"sessionRetention": retention}})
    desk.connect("gemini-cli")
    assert desk.json(".gemini/settings.json")["general"]["sessionRetention"].get("maxAge") == connected


@pytest.mark.parametrize(("age", "days", "note"), [(80, 90, "after 90 days"), (100, 3650, "stays at ten years")])
def test_retention_goes_back_only_if_that_deletes_nothing(desk, age, days, note):
    desk.write(CLAUDE, {"cleanupPeriodDays": 90})
    desk.connect("claude-code")
    transcript = desk.write(".claude/projects/-shop/a.jsonl", "")
    os.utime(transcript, (written := transcript.stat().st_mtime - age * 86_400, written))
    assert note in desk.disconnect("claude-code")[0] and desk.json(CLAUDE) == {"cleanupPeriodDays": days}


def test_hooks_that_are_switched_off_are_mentioned(desk):
    desk.write(CLAUDE, {"disableAllHooks": True})
    assert "disableAllHooks" in desk.connect("claude-code").notes[0] and "no hooks" in desk.problems("claude-code")[0]


def test_codex_is_told_of_until_it_trusts_the_hooks_and_the_trust_goes_with_them(desk):
    desk.write(".codex/config.toml", 'model = "x"\n')
    assert "trust" in desk.connect("codex").notes[0] and "trust" in desk.problems("codex")[0]
    trust_all(desk)
    assert desk.problems("codex") == [] and (again := desk.connect("codex")).notes == again.changes == []
    desk.disconnect("codex")
    assert desk.read(".codex/config.toml") == 'model = "x"\n'


def test_a_hook_that_changes_has_to_be_trusted_again(desk):
    desk.connect("codex")
    trust_all(desk)
    os.environ["XDG_CONFIG_HOME"] = str(desk.home / "settings")
    assert "trust" in desk.connect("codex").notes[0] and "trust" in desk.problems("codex")[0]


def test_the_persons_codex_hooks_stay_trusted(desk):
    def group(command):
        return {"hooks": [{"type": "command", "command": command}]}

    desk.write(".codex/hooks.json", {"hooks": {"SessionStart": [group("first")]}})
    desk.connect("codex")
    (hooks := desk.json(".codex/hooks.json"))["hooks"]["SessionStart"] += [group("later"), group("last")]
    desk.write(".codex/hooks.json", hooks)
    trust_all(desk)
    desk.disconnect("codex")
    trust = tomllib.loads(desk.read(".codex/config.toml"))["hooks"]["state"]
    assert {key[-3:]: entry["trusted_hash"] for key, entry in trust.items()} == {
        "0:0": "of first",
        "1:0": "of later",
        "2:0": "of last",
    }


def test_a_permission_that_the_person_took_back_from_codex_stays_so(desk):
    desk.connect("codex")
    config = desk.read(".codex/config.toml").replace(
        'propose.approval_mode = "approve"', 'propose.approval_mode = "prompt"'
    )
    desk.write(".codex/config.toml", config)
    assert desk.connect("codex").changes == []


def test_the_block_moves_to_codexs_override(desk):
    desk.write(".codex/AGENTS.md", "Usual.\n")
    desk.connect("codex")
    desk.write(".codex/AGENTS.override.md", "Instead.\n")
    assert "AGENTS.override.md" in desk.problems("codex")[0]
    desk.connect("codex")
    assert desk.read(".codex/AGENTS.md") == "Usual.\n" and "Lima" in desk.read(".codex/AGENTS.override.md")


def test_opencode_loads_the_profile_itself_and_wake_knows_it(desk):
    desk.connect("opencode")
    assert "Lima" in AGENTS["opencode"].loaded_text(desk.home) and "Lima" not in desk.read(".config/opencode/repaso.md")
    config = desk.read(".config/opencode/opencode.json")
    desk.write(
        ".config/opencode/opencode.json", config.replace(user := f'"{desk.home}/agent-memory/USER.md"', f"// {user}")
    )
    assert "Lima" not in AGENTS["opencode"].loaded_text(desk.home)


def test_openclaws_own_choices_are_followed(desk):
    desk.write(
        ".openclaw/openclaw.json", "{agents: {defaults: {workspace: '~/claw'}}, hooks: {internal: {enabled: true}}}"
    )
    desk.connect("openclaw")
    assert "Lima" in desk.read("claw/AGENTS.md")
    assert jsonc.loads(desk.read(".openclaw/openclaw.json"))["hooks"] == {"internal": {"enabled": True}}


def test_openclaws_file_stays_within_what_it_loads(desk):
    desk.write("agent-memory/TOOLS.md", "- A long line about a tool.\n" * 800)
    desk.connect("openclaw")
    assert "`recall`" in (text := desk.read(".openclaw/workspace/AGENTS.md")) and len(text) < 20_000


def test_a_server_or_switch_that_looks_like_ours_stays_if_it_was_there_first(desk):
    server = {
        "command": "/usr/bin/python3",
        "args": ["-P", "-m", "repaso", "mcp"],
        "env": {"REPASO_PATHS__MEMORY": "/m"},
    }
    desk.write(".claude.json", {"mcpServers": {"repaso": server}})
    desk.write(".openclaw/openclaw.json", {"hooks": {"internal": {"entries": {"repaso": {"enabled": False}}}}})
    before = desk.everything()
    desk.disconnect("claude-code")
    for agent in ("claude-code", "openclaw"):
        desk.connect(agent)
        assert desk.json(".claude.json")["mcpServers"]["repaso"] == server
        desk.disconnect(agent)
    assert desk.everything() == before


def test_a_secret_written_by_hand_is_not_copied(desk):
    desk.write("agent-memory/TOOLS.md", "- Use uv.\n- The database is postgres://u:Sup3rS3cretPw@db.example.com/x\n")
    desk.connect("codex")
    assert "Use uv." in (copy := desk.read(".codex/AGENTS.md")) and "postgres" not in copy
