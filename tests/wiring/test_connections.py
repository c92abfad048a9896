"""What holds for every agent."""

import json
import os
import subprocess
import sys

import pytest

from repaso.agents import AGENTS
from repaso.errors import TryLater, UsageError
from repaso.wiring import connections, edits, jsonc

SECRET = "hunter2-of-the-person"
HOOKS = '"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "mine"}]}], "SubagentStart": [ ]}'
THEIRS = {
    ".claude/settings.json": f'{{\n\t"env": {{"KEY": "{SECRET}"}},\n\t{HOOKS},\n\t"cleanupPeriodDays": 9\n}}',
    ".claude.json": f'{{"mcpServers":{{}},"primaryApiKey":"{SECRET}"}}',
    ".claude/CLAUDE.md": "# Mine\n\nBe brief.",
    ".claude/skills/mine/SKILL.md": "Mine.\n",
    ".codex/config.toml": f'# Mine\nmodel="x"\n\n[mcp_servers.mine]\nenv = {{ KEY = "{SECRET}" }}\n# Last\n',
    ".codex/hooks.json": f"{{{HOOKS}}}\n",
    ".codex/AGENTS.md": "Caf\udce9.\n\n\n",
    ".gemini/settings.json": f"{{\n  {HOOKS} // {SECRET}\n}}\n",
    ".gemini/GEMINI.md": "",
    ".config/opencode/opencode.jsonc": f'// Mine\n{{\n    "instructions": ["a.md",], /* {SECRET} */\n}}\n',
    ".openclaw/openclaw.json": f"{{\n  token: '{SECRET}',\n  mcp: {{ /* none yet */ }},\n}}\n",
    ".openclaw/workspace/AGENTS.md": "# Mine\n",
}
SETTINGS = dict(
    zip(
        AGENTS,
        (".claude.json", ".codex/config.toml", *(name for name in list(THEIRS)[7:] if ".json" in name)),
        strict=True,
    )
)

each_agent = pytest.mark.parametrize("agent", AGENTS)


def use(desk, spelling=lambda text: text):
    for name, text in THEIRS.items():
        desk.write(name, spelling(text).encode(errors="surrogateescape")).chmod(0o640)
    desk.write("agent-memory/skills/release.md", "# Release\n\n1. Tag it.\n")


def link_to_dotfiles(desk):
    use(desk)
    (desk.home / "dotfiles").mkdir()
    for number, name in enumerate(THEIRS):
        (desk.home / name).rename(desk.home / f"dotfiles/{number}")
        desk.link(name, f"dotfiles/{number}")


@each_agent
@pytest.mark.parametrize(
    "prepare",
    [
        lambda desk: None,
        use,
        lambda desk: use(desk, lambda text: "\ufeff" + text.replace("\n", "\r\n")),
        link_to_dotfiles,
    ],
    ids=["unused", "used", "windows", "dotfiles"],
)
def test_disconnect_gives_back_every_byte(desk, agent, prepare):
    prepare(desk)
    before = desk.everything()
    assert connections.plan(agent, desk.places).changes and desk.everything() == before
    assert not desk.places.state.exists()

    desk.connect(agent)
    assert connections.connected(desk.places) == [agent]
    after = desk.everything()
    assert all(after[name][1] == mode for name, (_, mode) in before.items())
    assert desk.connect(agent).changes == []
    desk.connect(agent, recall=True)
    assert desk.connect(agent).recall and SECRET not in (desk.places.state / "wiring.json").read_text()
    desk.disconnect(agent)

    assert desk.everything() == before and connections.connected(desk.places) == []


@each_agent
def test_recall_can_be_taken_off_again(desk, agent):
    use(desk)
    desk.connect(agent)
    without = desk.everything()
    assert bool(desk.connect(agent, recall=True).changes) == (agent != "openclaw")
    desk.connect(agent, recall=False)
    assert desk.everything() == without


@each_agent
@pytest.mark.parametrize("connects_again", [False, True])
def test_disconnect_needs_no_record(desk, agent, connects_again):
    use(desk)
    desk.connect(agent, recall=True)
    desk.lose_the_record()
    assert connections.connected(desk.places) == [agent] and "is lost" in desk.problems(agent)[0]
    if connects_again:
        assert desk.connect(agent).changes == []
    desk.disconnect(agent)
    left = desk.everything()
    assert [name for name, (content, _) in left.items() if "repaso" in name or b"repaso" in (content or b"")] == []
    assert b"agent-memory" not in b"".join(content or b"" for content, _ in left.values())
    assert SECRET.encode() in left[SETTINGS[agent]][0]


def test_later_edits_stay(desk):
    desk.connect("claude-code")
    settings, mine = desk.json(".claude/settings.json"), {"type": "command", "command": "mine"}
    settings["hooks"]["SessionStart"][0]["hooks"].append(mine)
    settings["permissions"]["allow"].append("Bash(ls)")
    desk.write(".claude/settings.json", settings | {"cleanupPeriodDays": 5000})
    desk.write(".claude/CLAUDE.md", f"Above.\n\n{desk.read('.claude/CLAUDE.md')}\nBelow.\n")
    assert desk.connect("claude-code").changes == []
    desk.disconnect("claude-code")
    assert desk.json(".claude/settings.json") == {
        "hooks": {"SessionStart": [{"hooks": [mine]}]},
        "permissions": {"allow": ["Bash(ls)"]},
        "cleanupPeriodDays": 5000,
    }
    assert desk.read(".claude/CLAUDE.md") == "Above.\n\nBelow.\n"


@each_agent
@pytest.mark.parametrize("content", ['{"a": [1, }', "[1, 2]", '{"a": "unclosed', "{}".encode("utf-16"), '{"a": 1} {'])
def test_a_file_that_does_not_parse_is_refused_before_any_is_written(desk, agent, content):
    desk.write(SETTINGS[agent], content)
    before = desk.everything()
    with pytest.raises(UsageError, match=f"~/{SETTINGS[agent]} .*try again"):
        desk.connect(agent)
    assert desk.everything() == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{\n// why\n}", "line 2"),
        ('{"hooks": []}', "hooks is not an object"),
        ('{"permissions": {"allow": null}}', "list"),
    ],
)
def test_the_refusal_names_the_cause(desk, content, cause):
    desk.write(".claude/settings.json", content)
    with pytest.raises(UsageError, match=cause):
        desk.connect("claude-code")


def test_an_agent_that_is_not_installed_is_named(desk):
    (desk.home / ".gemini").rmdir()
    with pytest.raises(UsageError, match=r"Gemini CLI was not found: there is no ~/\.gemini"):
        desk.connect("gemini-cli")
    assert connections.disconnect("gemini-cli", desk.places) == [] and not desk.places.state.exists()


@pytest.mark.parametrize("failing", range(4))
def test_a_write_that_fails_takes_back_the_others(desk, monkeypatch, failing):
    use(desk)
    before, writes, write = desk.everything(), iter(range(99)), edits.write_atomically

    def on_a_full_disk(*arguments):
        if next(writes) == failing:
            raise OSError("No space left")
        write(*arguments)

    monkeypatch.setattr(edits, "write_atomically", on_a_full_disk)
    with pytest.raises(OSError, match="No space"):
        desk.connect("claude-code")
    assert desk.everything() == before and connections.connected(desk.places) == []


def test_what_a_running_client_writes_meanwhile_wins(desk, monkeypatch):
    plan = connections.plan("claude-code", desk.places)
    desk.write(".claude.json", {"numStartups": 7})
    connections.connect(plan, desk.places)
    assert list(desk.json(".claude.json")) == ["numStartups", "mcpServers"]

    desk.disconnect("claude-code")
    write = edits.write_atomically
    monkeypatch.setattr(edits, "write_atomically", lambda *given: (write(*given), desk.write(".claude.json", "{}")))
    with pytest.raises(TryLater):
        desk.connect("claude-code")
    assert desk.read(".claude.json") == "{}" and not list((desk.home / ".claude").iterdir())


def test_the_hook_needs_nothing_of_the_shell_and_never_blocks(desk, monkeypatch):
    os.environ["REPASO_PATHS__MEMORY"] = str(desk.write("it's $mine/MEMORY.md", "- Moving house.\n").parent)
    desk.write("shop/repaso.py", "raise SystemExit('a file of the project')")

    def run_hook():
        (group,) = desk.json(".codex/hooks.json")["hooks"]["SessionStart"]
        command, bare = group["hooks"][0]["command"], {"HOME": str(desk.home), "PATH": ""}
        return subprocess.check_output(command, shell=True, input="{}", text=True, env=bare, cwd=desk.home / "shop")

    desk.connect("codex")
    assert "Moving house." in json.loads(run_hook())["hookSpecificOutput"]["additionalContext"]
    monkeypatch.setattr(sys, "executable", str(desk.home / "gone/python"))
    desk.connect("codex")
    assert run_hook() == "" and desk.problems("codex")[0].endswith("which is gone. Run: repaso connect codex")


@each_agent
def test_connecting_again_follows_a_memory_that_moved(desk, agent):
    before = desk.everything()
    desk.connect(agent)
    os.environ["REPASO_PATHS__MEMORY"] = str(desk.home / "elsewhere")
    assert "another memory" in desk.problems(agent)[0]
    desk.connect(agent)
    assert not any(b"agent-memory" in (content or b"") for content, _ in desk.everything().values())
    del os.environ["REPASO_PATHS__MEMORY"]
    desk.connect(agent)
    assert not any(b"elsewhere" in (content or b"") for content, _ in desk.everything().values())
    desk.disconnect(agent)
    assert desk.everything() == before


@each_agent
def test_problems_names_a_piece_that_is_missing(desk, agent):
    use(desk)
    desk.connect(agent)
    assert [problem for problem in desk.problems(agent) if "trust" not in problem] == []
    desk.write(SETTINGS[agent], "")
    assert "the MCP server" in (problem := desk.problems(agent)[0]) and problem.endswith(f"repaso connect {agent}")
    desk.write(SETTINGS[agent], "{")
    assert "cannot be used" in desk.problems(agent)[0]


def test_the_command_shows_its_own_text_and_none_of_the_persons(desk, forks):
    def repaso(*arguments):
        (done := forks.run(*arguments)).check_returncode()
        return done.stdout

    use(desk)
    before = desk.everything()
    shown = repaso("connect", "claude-code", "--dry-run")
    assert "cleanupPeriodDays: 3650" in shown and "Nothing was changed." in shown and desk.everything() == before
    done = repaso("connect", "claude-code", "--recall", "--json")
    assert SECRET not in shown + done and [change["action"] for change in json.loads(done)["changes"]][-2:] == [
        "edit",
        "create",
    ]
    assert "recall" in str(jsonc.loads(desk.read(".claude/settings.json"))["hooks"]["UserPromptSubmit"])
    desk.write(".config/repaso/config.toml", "broken =")
    assert "is disconnected" in repaso("disconnect", "claude-code")
    assert desk.everything().items() >= before.items()
