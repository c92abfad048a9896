"""What a backup holds, and what it never does."""

import json
import os
import shutil
import sqlite3
import tomllib
from contextlib import closing

import pytest
from conversations.formats import FORMATS

from repaso.agents import AGENTS
from repaso.setup.backup.cleaning import cleaned
from repaso.state.database import keep_fact, open_database, recall_fact
from repaso.wiring import jsonc

SECRET = "zebra quartz"  # No pattern would know it for one.
OPENCLAW = ".openclaw/agents/main/agent/openclaw-agent.sqlite"
SAVED_BY_AGENTS = [format for format in FORMATS if next(iter(format.files([("a", "b")], "/w"))).startswith(".")]
CREDENTIAL_FILES = (
    *(".claude/.credentials.json", ".claude/skills/mail/.env", ".claude/shell-snapshots/one.sh", ".codex/auth.json"),
    *(".gemini/oauth_creds.json", ".gemini/.env", ".local/share/opencode/auth.json", ".openclaw/credentials/a.json"),
    *(".openclaw/agents/main/agent/auth-profiles.json", ".codex/a-file-of-a-later-version", "agent-memory/.env"),
    *(".config/repaso/anthropic-key", ".config/repaso/service-secrets.json", ".config/repaso/environment"),
    *(".pi/agent/auth.json", ".cursor/cli-config.json", ".gemini/antigravity/mcp_config.json"),
)
WANTED = (
    *(".claude/skills/mail/SKILL.md", ".codex/sessions/2026/01/05/rollout-1.jsonl", ".codex/memories/MEMORY.md"),
    *(".gemini/tmp/shop/chats/session-1.jsonl", ".config/opencode/AGENTS.md", ".openclaw/workspace/memory/day.md"),
    *(".config/repaso/prompts/reflect.md", "agent-memory/user/client-secrets.md", ".pi/agent/sessions/a/one.jsonl"),
    *(".cursor/projects/shop/agent-transcripts/one.txt", ".gemini/antigravity/brain/one/task.md"),
)


def database(file, conversations, credentials):
    """Left open, so that its rows are still in the write-ahead log."""
    file.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(file, isolation_level=None)
    db.executescript(
        f"""PRAGMA journal_mode = WAL; PRAGMA user_version = 23;
        CREATE TABLE {conversations} (id INTEGER PRIMARY KEY AUTOINCREMENT, directory, words, n AS (length(words)));
        CREATE INDEX by_words ON {conversations} (words); CREATE VIRTUAL TABLE found USING fts5 (words);
        CREATE TABLE {credentials} (value); INSERT INTO {credentials} VALUES ('{SECRET}');
        INSERT INTO {conversations} (directory, words) VALUES ('{os.environ["HOME"]}/shop', 'Use tabs.');"""
    )
    return closing(db)


def test_it_has_every_connected_agents_files_and_none_of_their_credentials(old, new):
    old.learn()
    for name in CREDENTIAL_FILES:
        old.put(name, SECRET)
    for name in WANTED:
        old.put(name, f"the text of {name}")
    old.put(".config/repaso/config.toml", f'[model]\napi_key = "{SECRET}"\n[backup]\npassphrase = "{SECRET}"\n')
    old.put(".claude/settings.json", {"env": {"ANTHROPIC_AUTH_TOKEN": SECRET}})
    old.put(".claude.json", {"primaryApiKey": SECRET, "oauthAccount": {"name": SECRET}})
    old.put(".codex/config.toml", f'[mcp_servers.db.env]\nX = "{SECRET}"\n')
    old.put(".gemini/settings.json", {"mcpServers": {"a": {"headers": {"X": SECRET}}}})
    old.put(".config/opencode/opencode.jsonc", {"provider": {"a": {"options": {"apiKey": SECRET}}}})
    old.put(".openclaw/openclaw.json", f"{{gateway: {{auth: {{token: '{SECRET}'}}}}}}")
    old.put(".pi/agent/models.json", {"providers": {"a": {"apiKey": SECRET}}})
    old.put(".cursor/mcp.json", {"mcpServers": {"a": {"env": {"X": SECRET}}}})
    old.git("remote", "add", "origin", f"https://ana:{SECRET.replace(' ', '-')}@example.com/memory.git")
    old.git("config", "http.extraHeader", SECRET)
    for agent in ("claude-code", "codex", "gemini-cli", "opencode", "openclaw"):
        old("connect", agent, "--yes")
    with (
        database(old.home / OPENCLAW, "transcript_events", "auth_profiles"),
        database(old.home / ".local/share/opencode/opencode.db", "session", "session_share"),
    ):
        assert old.back_up()["warnings"] == [
            "~/agent-memory/.env is not in the backup: it is named like a file of credentials."
        ]
    archived = old.archived()
    assert [name for name, content in archived.items() if b"zebra" in content or "search-" in name] == []
    blanked = new.restore()["blanked"]
    assert blanked[str(new.home / ".config/repaso/config.toml")] == ["model.api_key", "backup.passphrase"]
    assert all(f"the text of {name}" in (new.home / name).read_text() for name in WANTED)
    assert new.git("remote", "get-url", "origin") == "https://example.com/memory.git\n"
    with closing(sqlite3.connect(new.home / OPENCLAW)) as db:
        assert db.execute("SELECT * FROM transcript_events").fetchall() == [(1, f"{new.home}/shop", "Use tabs.", 9)]
        assert db.execute("SELECT count(*) FROM auth_profiles, pragma_user_version").fetchone() == (0,)
        assert db.execute("PRAGMA user_version").fetchone() == (23,)


@pytest.mark.parametrize("format", SAVED_BY_AGENTS, ids=lambda format: format.files.__name__)
def test_every_agents_conversations_can_be_read_from_the_restored_files_alone(old, new, format):
    files = format.files([("Use rye flour.", "Done.")], str(old.home / "bakery"))
    for name, content in files.items():
        old.write(old.home / name, content)
    if format.agent in AGENTS:
        AGENTS[format.agent].folder().mkdir(parents=True, exist_ok=True)
        old("connect", format.agent, "--yes")
    old.back_up()
    new.restore("--only", "agents")
    said = []
    for computer in (old, new):
        computer("ingest")
        said.append([(m["id"], m["text"], bool(m["project"])) for m in computer.json("messages")["messages"]])
    assert said[0] == said[1] != []


def test_an_excluded_agent_is_not_backed_up(old):
    old.put(".pi/agent/sessions/a/one.jsonl", "{}")
    old.put(".config/repaso/config.toml", '[conversations]\nexclude_agents = ["pi"]\n')
    old.back_up()
    assert not [name for name in old.archived() if name.endswith("one.jsonl")]


def test_the_agents_real_databases_keep_their_conversations(old, new, shared):
    files = {
        OPENCLAW: (OPENCLAW[1:], "transcript_events"),
        ".local/share/opencode/opencode.db": ("opencode/run-1.19/opencode.db", "part"),
    }
    old.put(".config/opencode/AGENTS.md", "")
    for name, (sample, _) in files.items():
        shutil.copyfile(shared / "transcripts" / sample, old.put(name, ""))
    old("connect", "openclaw", "--yes"), old("connect", "opencode", "--yes"), old.back_up(), new.restore()
    for name, (_, table) in files.items():
        with closing(sqlite3.connect(old.home / name)) as before, closing(sqlite3.connect(new.home / name)) as after:
            rows = before.execute(f"SELECT * FROM {table}").fetchall()
            assert rows and after.execute(f"SELECT * FROM {table}").fetchall() == rows


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"s": {"args": ["--api-key", "hunter", "--token=hunter", "-H", "X: hunter", "KEEP"]}}'),
        ("a.json", '{"args": ["--pat=hunter", "--db-pass=hunter", "--path=KEEP"], "command": "x --auth hunter"}'),
        ("a.json", '{"args": ["-e", "GITHUB_TOKEN=hunter", "KEEP"], "apiKeyHelper": "echo hunter"}'),
        ("a.json", '{"url": "https://me:hunter@KEEP.example.com/mcp?k=hunter"}'),
        ("a.json", '{"url": "https://KEEP.example.com/s/hunter0123456789abcdef0123456789/mcp"}'),
        ("a.json", '{"env": {"DB": "hunter", "ANTHROPIC_MODEL": "KEEP", "AWS": "/hunter/x7"}}'),
        ("a.json", '{"env": {"TOKEN": "${KEEP}"}, "botToken": "hunter", "botToken": "hunter"}'),
        ("a.json", '{"allow": ["Bash(PGPASSWORD=hunter psql KEEP)"], "apiKeys": ["hunter"]}'),
        ("a.json", "\ufeff{\r\n// \"apiKey\": \"hunter\",\r\n/* KEEP */ auth: {mode: 'token', password: 'hunter',},}"),
        ("a.toml", '# api_key = "hunter"\n# KEEP\n[a]\nexperimental_bearer_token = """\nhunter"""  # was\n'),
        ("a.toml", 'a.b.http_headers = { X = "hunter" }\n[[c]]\nenv_key = "KEEP"\nargs = ["--secret", \'hunter\']\n'),
    ],
)
def test_a_credential_is_blanked_however_it_is_written_and_the_rest_stays(name, text):
    clean = cleaned(name, text.encode())[0]
    assert b"hunter" not in clean and b"KEEP" in clean and cleaned(name, clean)[0] == clean
    assert (tomllib if name.endswith("toml") else jsonc).loads(clean.decode())


def test_settings_without_credentials_go_in_byte_for_byte(lived):
    lived.put(".config/repaso/config.toml", '# Mine.\n[budget]\ndaily_tokens = 5_000  # a "few"\n')
    assert lived.back_up()["blanked"] == {}
    archived = lived.archived()
    for name, file in [("settings/config.toml", ".config/repaso"), ("claude-code/settings.json", ".claude")]:
        assert archived[name] == (lived.home / file / name.partition("/")[2]).read_bytes()
    assert json.loads(archived["state/wiring.json"]) == json.loads((lived.state / "wiring.json").read_text())


def test_settings_that_do_not_parse_are_left_out_and_named(lived):
    lived.put(".claude/settings.json", f'{{"apiKey": "{SECRET}"')
    assert "settings.json is not in the backup" in lived.back_up()["warnings"][0]
    assert "claude-code/settings.json" not in lived.archived()


def test_the_database_is_copied_as_last_committed_while_another_process_writes(lived, new):
    with closing(open_database(lived.state)) as db:
        keep_fact(db, "said", "committed")
        db.execute("BEGIN IMMEDIATE")
        keep_fact(db, "said", "not yet")
        lived.back_up()
    new.restore()
    with closing(open_database(new.state)) as db:
        assert recall_fact(db, "said") == "committed"


def test_no_copy_in_the_clear_has_a_name_at_any_time(lived, tmp_path, monkeypatch):
    from repaso.setup.backup.packing import _Packer

    before, seen, add = set(tmp_path.rglob("*")), set(), _Packer.add
    monkeypatch.setattr(_Packer, "add", lambda *given: (seen.update(tmp_path.rglob("*")), add(*given)))
    lived.back_up()
    assert {path.suffix for path in seen - before} <= {".partial", ".lock", ".db-wal", ".db-shm"} and seen > before
    assert lived.file.stat().st_mode & 0o777 == 0o600
