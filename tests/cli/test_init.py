"""`init` and `uninstall`, as a person or their agent would use them. The service itself is tested in tests/setup."""

import json
import os
import subprocess
import tomllib

import pytest
from anthropic_server import AnthropicServer, says

KEY = "sk-ant-api03-" + "made0up" * 6


def settings(home):
    file = home / ".config/repaso/config.toml"
    return tomllib.loads(file.read_text()) if file.exists() else {}


def everything(home):
    kept = (path for folder in ("agent-memory", ".config") for path in (home / folder).rglob("*"))
    return {path: path.read_bytes() for path in kept if path.is_file()}


@pytest.fixture
def instructions(home):
    (home / ".claude").mkdir()
    (home / ".claude/CLAUDE.md").write_text("- Keep your answers short.\n")


def test_yes_asks_nothing_picks_nothing_paid_and_can_be_repeated(repaso, home, instructions):
    repaso.hear("From now on, answer me in metric units.")
    first = repaso("init", "--yes", ANTHROPIC_API_KEY=KEY)
    assert "Claude Code" in first.stderr and settings(home) == {"model": {"backend": "rules"}}
    lines = first.stdout.splitlines()
    assert len(lines) == 5 and "repaso daemon" in lines[1] and "2 changes" in lines[2] and "uninstall" in lines[4]
    assert [file.name for file in (home / ".claude").iterdir()] == ["CLAUDE.md"]
    before = everything(home)
    assert repaso.json("init", "--yes")["queued"] == 2 and everything(home) == before
    assert KEY.encode() not in b"".join(before.values())


def test_a_stranger_is_asked_three_questions_in_spanish(repaso, home):
    terminal = repaso.terminal("init", LANG="es_ES.UTF-8").answer("¿Cuál?", "9\n").answer("¿Cuál?", "\n")
    terminal.answer("¿Quién eres?", "Inés, maestra\n").answer("¿Para qué", "\n").answer("tono:", "breve\n")
    assert terminal.finish() == 0 and "Cada semana" in terminal.text
    proposed = [item["proposed"] for item in repaso.json("review")["items"]]
    assert proposed == ["- Inés, maestra", "- Cómo responderme: breve"]
    assert repaso.terminal("init").answer("Which one?", "\n").finish() == 0


def test_what_the_person_has_comes_first_and_one_that_fails_can_be_chosen_anew(repaso, home, instructions):
    (home / "bin").mkdir()
    (home / "bin/codex").write_text("#!/bin/sh\nexit 1\n")
    (home / "bin/codex").chmod(0o755)
    repaso.hear("The new server is called jara.")
    terminal = repaso.terminal("init", PATH=f"{home}/bin:{os.environ['PATH']}")
    terminal.answer("Which one?", "1\n").answer("Which one?", "rules\n")
    assert terminal.answer("Connect Claude Code?", "\n").answer("Connect Codex?", "n\n").finish() == 0
    assert "Read by Claude Code." in terminal.text and not (home / ".codex").exists()
    text = " ".join(terminal.text.split())
    assert "1. Your ChatGPT subscription (codex-cli) found here" in text and "go to OpenAI" in text
    assert "the first run takes 3 requests" in text and settings(home)["model"] == {"backend": "rules"}


def test_a_pasted_key_is_never_shown_and_drafts_the_profile(repaso, home, instructions):
    cited = {"file": "~/.claude/CLAUDE.md", "quote": "Keep your answers short."}
    drafted = {"items": [{"path": "AGENTS.md", "text": "- Keep answers short.", "evidence": [cited]}]}
    checked = {"verdicts": [{"item": 1, "objection": "", "holds": True}]}
    with AnthropicServer() as server:
        server.otherwise = lambda body: says(checked if "second reader. Try" in body["system"] else drafted)
        terminal = repaso.terminal("init", "--backend", "anthropic", "--base-url", server.url, "--connect", "none")
        assert terminal.answer("API key", KEY + "\n").finish() == 0
    assert KEY not in terminal.text and "at most $1.00 a day" in " ".join(terminal.text.split())
    key_file = home / ".config/repaso/anthropic-key"
    assert key_file.read_text().strip() == KEY and key_file.stat().st_mode & 0o777 == 0o600
    assert [item["proposed"] for item in repaso.json("review")["items"]] == ["- Keep answers short."]


def test_flags_answer_every_question_and_the_persons_settings_are_kept(repaso, home):
    (file := home / ".config/repaso/config.toml").parent.mkdir(parents=True)
    file.write_text('# mine\n[model]\nbackend = "local" # for now\nbase_url = "http://box:1"\nreply_tokens = 2000\n')
    flags = "--backend", "rules", "--no-service", "--no-relearn", "--language", "es", "--about", "Inés"
    assert repaso.json("init", *flags)["queued"] == 1
    assert file.read_text().startswith('# mine\n[model]\nbackend = "rules" # for now\nreply_tokens = 2000\n')
    assert settings(home)["interface"] == {"language": "es"}


def test_leaving_the_rules_offers_the_past(repaso, home):
    repaso.hear("The new server is called jara.")
    repaso("run", "daily")
    answered = subprocess.run([*repaso.command, "init", "--backend", "handoff"], input=b"n\n", capture_output=True)
    assert answered.returncode == 0 and b"Reading it all again takes 2 requests" in answered.stderr
    assert repaso.json("run", "weekly")["waiting"] == []


@pytest.mark.parametrize(
    ("flags", "variables", "advice"),
    [
        ((), {}, "--backend"),
        (("--backend", "handoff"), {"REPASO_MODEL__BACKEND": "rules"}, "Unset it"),
        (("--yes", "--connect", "cursor"), {}, "claude-code, codex"),
        (("--yes", "--key-file", "gone"), {}, "cannot be read"),
    ],
)
def test_after_a_mistake_nothing_is_set_up(repaso, home, flags, variables, advice):
    assert advice in repaso("init", *flags, status=2, **variables).stderr
    assert everything(home) == {}


def test_what_does_not_work_is_said_and_never_replaced(repaso, home):
    done = json.loads(repaso("init", "--yes", "--backend", "claude-cli", "--service", "--json", status=1).stdout)
    assert "claude" in done["problems"][0] and "repaso daemon" in done["problems"][1]
    assert settings(home)["model"] == {"backend": "claude-cli"}


def test_uninstall_keeps_the_memory_even_with_broken_settings(repaso, home, week, instructions):
    (home / ".codex").mkdir()
    assert repaso.json("init", "--yes", "--connect", "all")["connected"] == ["claude-code", "codex"]
    assert "metric" not in (home / ".codex/AGENTS.md").read_text()
    repaso("approve", week[1].id)
    assert "metric" in (home / ".codex/AGENTS.md").read_text()
    (home / ".config/repaso/config.toml").write_text("[modle]\n")
    (unit := home / ".config/systemd/user/repaso.service").parent.mkdir(parents=True)
    before = everything(home)
    unit.write_text("[Service]\n")
    done = repaso.json("uninstall")
    assert done["removed"] == [str(unit)] and str(home / "agent-memory") in done["kept"]
    assert everything(home) == before
    assert {file.name: file.read_text() for file in home.glob(".c[lo][ad]*/*")} == {
        "CLAUDE.md": "- Keep your answers short.\n"
    }
