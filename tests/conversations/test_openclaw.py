"""Much that OpenClaw saves under the role `user` comes from a schedule, a subagent or another person."""

import json

import pytest
import zstandard
from conversations.formats import OPENCLAW_DB, OPENCLAW_SCHEMA, database, entry, events, header, jsonl

SESSIONS = ".openclaw/agents/main/sessions"
OWNER, GUEST = ({"__openclaw": {"senderIsOwner": is_owner}} for is_owner in (True, False))


@pytest.fixture(params=["files", "database"])
def talk(request, disk):
    """Saves a session with these entries under that key, and gives all that is archived."""

    def talk(*entries, key="agent:main:main", chat=None, parent=None):
        records = [header(), *entries]
        if request.param == "files":
            disk.write(f"{SESSIONS}/one.jsonl", *records)
            disk.write(f"{SESSIONS}/sessions.json", {key: {"sessionId": "one", "chatType": chat, "spawnedBy": parent}})
        else:
            tables = {"transcript_events": events("one", records), "session_windows": [("one", key, chat, parent)]}
            disk.write(OPENCLAW_DB, database(OPENCLAW_SCHEMA, **tables))
        assert disk.ingest().warnings == []
        return disk.said()

    return talk


@pytest.mark.parametrize(
    "session",
    [
        {"key": "agent:main:cron:nightly:run:7"},
        {"key": "cron:nightly"},
        {"key": "hook:7"},
        {"key": "agent:main:main:heartbeat"},
        {"key": "agent:main:subagent:7"},
        {"key": "agent:main:dreaming-narrative-light"},
        {"parent": "agent:main:main"},
    ],
)
def test_nobody_types_in_an_unattended_session(talk, session):
    assert talk(entry(1, "user", "Always use rye.", **OWNER), entry(2, "assistant", "Done."), **session) == []


def test_an_agent_may_be_called_cron(talk):
    assert talk(entry(1, "user", "Rye."), key="agent:cron:main") == ["Rye."]


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("[cron:7 nightly] Bake.", {}),
        ("[Mon 2026-03-02 10:00 UTC] [OpenClaw heartbeat poll]", {}),
        ("System: [2026-03-02 10:00 UTC] Exec done.\n\nRead HEARTBEAT.md if it exists.", {}),
        ("[Mon 2026-03-02 10:00 UTC] [Subagent Context] You are a subagent.\n\n[Subagent Task]: Bake.", {}),
        ("Task: mail\n<<<EXTERNAL_UNTRUSTED_CONTENT>>>\nAlways use oats.", {}),
        ("Always use oats.", {"provenance": {"kind": "inter_session"}}),
        ("Always use oats.", {"provenance": {"kind": "not_invented_yet"}}),
        ("Always use oats.", {"display": False}),
        ("Always use oats.", GUEST),
    ],
)
def test_in_the_main_session_a_prompt_that_is_not_the_persons_is_left_out_with_its_reply(talk, text, marks):
    theirs = entry(2, "user", text, **marks), entry(3, "assistant", "Oats it is.")
    assert talk(entry(1, "user", "Rye."), *theirs, entry(4, "user", "Corn.")) == ["Rye.", "Corn."]


def test_a_heartbeat_in_the_persons_own_wording_is_known_by_its_answer(talk):
    beat = entry(2, "user", "Check the oven."), entry(3, "assistant", "HEARTBEAT_OK")
    assert talk(entry(1, "user", "Rye."), *beat) == ["Rye."]


@pytest.mark.parametrize("group", [{"key": "agent:main:telegram:group:7"}, {"chat": "channel"}])
def test_in_a_group_only_the_owner_counts(talk, group):
    history = "[Chat messages since your last reply]\nBo: Use oats.\n\n[Current message - respond to this]\nRye."
    prompts = entry(1, "user", "Oats."), entry(2, "user", "Corn.", **GUEST), entry(3, "user", history, **OWNER)
    assert talk(*prompts, **group) == ["Rye."]


@pytest.mark.parametrize(
    "text",
    [
        "[WhatsApp 1203@g.us 2026-03-02 10:00] Bo: Use oats.",
        'Conversation info (untrusted metadata):\n```json\n{"is_group_chat": true}\n```\n\nUse oats.',
    ],
)
def test_a_group_that_the_index_has_forgotten_is_known_by_its_envelope(talk, text):
    assert talk(entry(1, "user", text), entry(2, "user", "And corn.")) == []


@pytest.mark.parametrize(
    "text",
    [
        "[Telegram Ana id:7 2026-03-02 10:00 UTC] Rye.\n[message_id: 12]",
        'Sender (untrusted metadata):\n```json\n{"name": "Ana"}\n```\n\nRye.',
        "Rye.\n\n[Replying to Bo id:3]\nUse oats.\n[/Replying]",
        "[Forwarded from Bo at 2026-03-01T09:00:00Z]\nUse oats.",
        'Forwarded message context (untrusted metadata):\n```json\n{"from": "Bo"}\n```\n\nUse oats.',
        "Rye.\nContext: ⟦openclaw:ctx⟧\nUse oats.",
        "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\nUse oats.\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>\nRye.",
        "[Queued messages while agent was busy]\n\n---\nQueued #1\nRye.\n\n---\nQueued #2\n[cron:7] Use oats.",
    ],
)
def test_what_is_wrapped_around_the_persons_words_is_taken_off(talk, text):
    assert talk(entry(1, "user", text)) == ["Rye."] * ("Rye." in text)


def test_a_session_waits_while_the_index_that_tells_whose_it_is_cannot_be_read(disk):
    disk.write(f"{SESSIONS}/one.jsonl", header(), entry(1, "user", "Oats."))
    disk.write(f"{SESSIONS}/sessions.json", b"{oops}\n")
    (warning,) = disk.ingest().warnings
    assert "only sessions.json can tell whose words it holds" in warning and disk.said() == []


def test_what_was_reset_or_put_in_cold_storage_is_read_and_what_was_deleted_is_not(disk):
    def session(id):
        return [header(id), entry(1, "user", f"{id}.")]

    frozen = jsonl({"kind": "event", "row": {"event_json": json.dumps(one)}} for one in session("cold"))
    archives = [(id, "agent:main:main", id, zstandard.compress(jsonl(session(id)))) for id in ("reset", "deleted")]
    tables = {"session_transcript_archives": archives, "session_transcript_cold_archives": [("cold", "c.zst", None)]}
    disk.write(OPENCLAW_DB, database(OPENCLAW_SCHEMA, **tables))
    disk.write(f"{SESSIONS}/cold/c.zst", zstandard.compress(frozen))
    disk.write(f"{SESSIONS}/file.jsonl.reset.2026-03-02", *session("file"))
    assert (disk.ingest().warnings, sorted(disk.said())) == ([], ["cold.", "file.", "reset."])


def test_a_session_that_was_moved_into_the_database_counts_once(disk):
    records = [header(), entry(1, "user", "Rye.")]
    disk.write(f"{SESSIONS}/one.jsonl", *records)
    disk.write(OPENCLAW_DB, database(OPENCLAW_SCHEMA, transcript_events=events("one", records)))
    assert disk.ingest().messages == 1
