"""What is typed in the real Claude Code comes back, through `connect`, in it and in the real Codex."""

import json
import os
import shutil
import subprocess

import pytest
from real.agents import write
from real.chat import Chat, Terminal

from repaso.places import find_places
from repaso.wiring.connections import problems
from repaso.wiring.refresh import refresh

NODE, TMUX = shutil.which("node"), shutil.which("tmux")  # before the tests empty PATH
FACT, RULE = "the staging database listens on port 5433", "answer me in metric units"
SCRIPTED = {
    "claude": ["claude", "-p", "--permission-mode", "default"],
    "codex": ["codex", "exec", "--skip-git-repo-check"],
}
CODEX = """\
# Mine.
model_provider = "stand-in"
check_for_update_on_startup = false
features.daemon_auto_start = false

[model_providers.stand-in]
name = "stand-in"
base_url = "{url}/v1"
env_key = "ANTHROPIC_API_KEY"

[projects."{project}"]
trust_level = "trusted"
"""


def hook(words):
    return {"hooks": [{"type": "command", "command": f"echo {words}"}]}


@pytest.fixture
def chat(loopback_only):
    with Chat() as running:
        yield running


@pytest.fixture
def project(home, person, chat, installed):
    """The folder in which the person uses both clients, each with settings of their own."""
    if not (NODE and TMUX):
        pytest.skip("typing into the clients needs Node.js and tmux")
    (project := home / "shop").mkdir()
    (home / "bin").mkdir()
    clients = [installed(f"clients/node_modules/.bin/{name}", needs="npm") for name in ("claude", "codex")]
    for program in (NODE, TMUX, *clients):
        (home / "bin" / os.path.split(program)[1]).symlink_to(program)
    os.environ.update(PATH=f"{home / 'bin'}:{os.environ['PATH']}", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1")
    os.environ.update(ANTHROPIC_BASE_URL=chat.url, ANTHROPIC_API_KEY="dummy-key")
    # Codex passes no such variable on to a server, so this shows that the wiring carries it.
    os.environ["REPASO_PATHS__MEMORY"] = str(home / "my memory")
    person.memory = home / "my memory"
    seen = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["dummy-key"]}}
    write(home / ".claude.json", seen | {"projects": {str(project): {"hasTrustDialogAccepted": True}}})
    write(home / ".claude/settings.json", {"permissions": {"allow": ["Bash(ls)"]}})
    write(home / ".claude/CLAUDE.md", "Be brief.\n")
    write(home / ".codex/config.toml", CODEX.format(url=chat.url, project=project))
    write(home / ".codex/hooks.json", {"hooks": {"SessionStart": [hook("an earlier hook")]}})
    write(home / ".codex/AGENTS.md", "Be brief.\n")
    return project


def next_request(chat, project, client, prompt="Hello."):
    chat.requests.clear()
    subprocess.run([*SCRIPTED[client], prompt], cwd=project, stdin=subprocess.DEVNULL, timeout=120, check=True)
    return chat.last_turn()


def trust_hooks(codex):
    codex.wait_for("Trust all and continue")
    codex.press("Down", "Enter")
    codex.wait_for("Ask Codex")


def test_what_is_typed_in_claude_code_reaches_both_and_the_profile_only_once_approved(person, chat, project, home):
    def counts(words):
        return [next_request(chat, project, client).lower().count(words) for client in ("claude", "codex")]

    theirs = [".claude/settings.json", ".claude/CLAUDE.md", ".codex/hooks.json", ".codex/AGENTS.md"]
    before = [(home / name).read_bytes() for name in theirs]
    with Terminal(project, "claude") as claude:
        claude.wait_for("for agents")
        # While it runs, and goes on writing its own settings.
        for agent in ("claude-code", "codex"):
            person.runs("connect", agent)
        claude.say(f"Remember that {FACT}.")
        claude.say(f"From now on, {RULE}.")
    assert "until you trust them" in problems("codex", find_places())[0]
    with Terminal(project, "codex") as codex:
        trust_hooks(codex)
    assert problems("codex", find_places()) == problems("claude-code", find_places()) == []
    assert counts("5433") == [0, 0]

    person.runs("run", "daily")

    assert all(counts(FACT)) and counts(RULE) == [0, 0]
    (waiting,) = person.runs("review")["items"]
    person.runs("approve", waiting["id"])
    assert counts(RULE) == [1, 1]
    # The hook brought it to Codex if the copy was behind. Now the copy has it, and the hook leaves it out.
    assert refresh(find_places()) == [] and RULE in (home / ".codex/AGENTS.md").read_text().lower()
    assert counts(RULE) == [1, 1]

    with Terminal(project, "claude") as claude:
        claude.wait_for("for agents")
        claude.say("Good morning.")
    assert RULE in chat.last_turn().lower()
    person.runs("ingest")
    said = {(message["speaker"], message["text"]) for message in person.runs("messages")["messages"]}
    typed = (f"Remember that {FACT}.", f"From now on, {RULE}.", "Good morning.")
    assert said == {("scripted", "Hello."), ("assistant", "Very well."), *(("human", words) for words in typed)}

    for agent in ("claude-code", "codex"):
        person.runs("disconnect", agent)
    assert [(home / name).read_bytes() for name in theirs] == before
    config = (home / ".codex/config.toml").read_text()
    assert config.startswith(CODEX.format(url=chat.url, project=project)) and config.count("trusted_hash") == 1
    assert "repaso" not in json.loads((home / ".claude.json").read_text()).get("mcpServers", {})
    assert "mcp_servers" not in config and counts("5433") == counts(RULE) == [0, 0]


def test_claude_code_reads_and_proposes_without_a_prompt_but_cannot_write(person, chat, project, home):
    write(note := person.memory / "notes/staging.md", f"# Staging\n\n- Mind that {FACT}.\n")
    write(person.memory / "notes/fridays.md", "# Releases\n\n- Deploys go out on Fridays.\n")
    write(person.memory / "skills/release.md", "# Cutting a release\n\n1. Tag it.\n")
    write(person.memory / "AGENTS.md", f"- Always {RULE}.\n")
    person.runs("run", "reflect")
    chat.calls = [("Read", {"file_path": str(note)})]
    assert "5433" not in next_request(chat, project, "claude")

    person.runs("connect", "claude-code")

    chat.calls = [
        ("Read", {"file_path": str(note)}),
        ("mcp__repaso__search", {"query": "deploys"}),
        ("mcp__repaso__propose", {"path": "notes/x.md", "words": "never said", "proposed": "- Made up."}),
    ]
    request = next_request(chat, project, "claude")
    assert FACT in request and "on Fridays" in request and "Cutting a release" in request
    assert "haven't granted" not in request
    chat.calls = [("Write", {"file_path": str(person.memory / "notes/new.md"), "content": "Made up."})]
    assert "haven't granted" in next_request(chat, project, "claude") and not (person.memory / "notes/new.md").exists()

    chat.calls = [("Agent", {"description": "Look", "prompt": "Look around.", "subagent_type": "Explore"})]
    next_request(chat, project, "claude")
    firsts = [json.dumps(body["messages"]) for body in chat.requests if "Hello." not in json.dumps(body["messages"])]
    assert [messages.count(RULE) for messages in firsts] == [1]


def test_codex_calls_the_server_and_keeps_its_trust_in_a_later_hook(person, chat, project, home):
    write(person.memory / "notes/fridays.md", "# Releases\n\n- Deploys go out on Fridays.\n")
    write(person.memory / "skills/release.md", "# Cutting a release\n\n1. Tag it.\n")
    person.runs("run", "reflect")
    person.runs("connect", "codex")
    hooks = json.loads((home / ".codex/hooks.json").read_text())
    hooks["hooks"]["SessionStart"].append(hook("a later hook"))
    write(home / ".codex/hooks.json", hooks)

    with Terminal(project, "codex") as codex:
        trust_hooks(codex)
        codex.press("/mcp", "Enter")
        codex.wait_for("repaso: connected")
        chat.calls = [
            ("mcp__repaso__search", {"query": "deploys"}),
            ("mcp__repaso__propose", {"path": "notes/x.md", "words": "never said", "proposed": "- Made up."}),
        ]
        codex.say("When do we ship?")
    assert "on Fridays" in chat.last_turn() and "repaso-release" in chat.last_turn()

    person.runs("disconnect", "codex")
    request = next_request(chat, project, "codex")
    assert "an earlier hook" in request and "a later hook" in request
    assert "repaso-" not in request.replace(str(home), "")


def test_recall_comes_with_each_prompt_and_a_python_that_is_gone_blocks_none(person, chat, project, home):
    write(person.memory / "notes/fridays.md", "# Releases\n\n- Deploys go out on Fridays.\n")
    person.runs("run", "reflect")
    for agent in ("claude-code", "codex"):
        person.runs("connect", agent, "--recall")
    with Terminal(project, "codex") as codex:
        trust_hooks(codex)
    for client in ("claude", "codex"):
        assert "on Fridays" in next_request(chat, project, client, "When do deploys go out?")

    settings = home / ".claude/settings.json"
    settings.write_text(settings.read_text().replace("/bin/python", "/gone/python"))
    assert "on Fridays" not in next_request(chat, project, "claude", "When do deploys go out?")
