"""What is particular to pi, Gemini CLI, Antigravity, OpenCode and Cursor: subagents, scripts, forks and rewinds."""

import os

import pytest
from conversations import formats
from conversations.formats import GEMINI, antigravity_log, cursor_record, entry, gemini_message, header, step

PI = ".pi/agent/sessions/--w--/2026_one.jsonl"
TURNS = [("Rye.", "Noted."), ("Oats.", "Changed.")]
MAIN = {"sessionId": "one", "projectHash": "h"}


@pytest.mark.parametrize(
    ("variable", "files", "usual"),
    [
        ("OPENCLAW_STATE_DIR", formats.openclaw_database, ".openclaw/"),
        ("OPENCLAW_HOME", formats.openclaw_files, ""),
        ("PI_CODING_AGENT_DIR", formats.pi, ".pi/agent/"),
        ("PI_CODING_AGENT_SESSION_DIR", formats.pi, ".pi/agent/sessions/"),
        ("GEMINI_CLI_HOME", formats.gemini_log, ""),
        ("XDG_DATA_HOME", formats.opencode_database, ".local/share/"),
        ("CURSOR_CONFIG_DIR", formats.cursor, ".cursor/"),
    ],
)
def test_a_folder_that_was_moved_is_found(disk, variable, files, usual):
    os.environ[variable] = str(disk.home / "moved")
    for name, content in files(TURNS, "/w").items():
        disk.write(f"moved/{name.removeprefix(usual)}", content)
    assert (disk.ingest().warnings, disk.said("human")) == ([], ["Rye.", "Oats."])


def test_pi_withdraws_a_branch_that_is_left_and_restores_it_on_return(feed, disk):
    start = header(), entry(1, "user", "Bake."), entry(2, "assistant", "What?")
    feed(PI, *start, entry(3, "user", "Rye."), entry(4, "assistant", "Noted."), entry(5, "user", "Oats.", parent=2))
    assert disk.said() == ["Bake.", "What?", "Oats."]
    feed(PI, entry(6, "user", "More.", parent=4))
    assert disk.said() == ["Bake.", "What?", "Rye.", "Noted.", "More."]


def test_a_fork_in_pi_adds_only_what_is_new(feed, disk):
    feed(PI, header(), entry(1, "user", "Rye."))
    feed(PI.replace("one", "two"), header("two", parentSession=PI), entry(1, "user", "Rye."), entry(2, "user", "Oats."))
    assert disk.said() == ["Rye.", "Oats."]


def test_gemini_takes_back_a_rewind_and_not_a_compression(feed, disk):
    said = [gemini_message(n, "user", text) for n, text in enumerate(("Rye.", "Oats.", "Corn."))]
    summary = gemini_message(9, "user", "<state_snapshot>Likes oats.</state_snapshot>")
    feed(GEMINI, MAIN, *said, {"$rewindTo": "g1"}, {"$set": {"messages": [summary]}}, gemini_message(20, "user", "Go."))
    assert disk.said() == ["Rye.", "Go."]


@pytest.mark.parametrize(
    ("name", "kind"), [(GEMINI, {"kind": "subagent"}), (".gemini/tmp/bakery/chats/parent/child.jsonl", {})]
)
def test_a_subagent_of_gemini_gives_no_messages(feed, disk, name, kind):
    feed(name, MAIN | kind, gemini_message(1, "user", "Look around."), gemini_message(2, "gemini", "Seen."))
    assert disk.said() == []


@pytest.mark.parametrize(
    "sign",
    [
        step(
            2,
            "PLANNER_RESPONSE",
            tool_calls=[{"name": "invoke_subagent", "args": {"Subagents": [{"Prompt": "Look."}]}}],
        ),
        step(2, "GENERIC", 'Created the following subagents:\n{"conversationId": "child"}'),
        None,
    ],
)
def test_a_subagent_of_antigravity_is_known_by_its_parent(disk, sign):
    disk.write(antigravity_log("child"), step(3, "USER_INPUT", "Look."))
    disk.write(antigravity_log("one"), step(1, "USER_INPUT", "Rye."), *filter(None, [sign]))
    if not sign:
        disk.write(".gemini/antigravity-cli/brain/one/.system_generated/subagents/child.json", {})
    assert (disk.ingest().warnings, disk.said()) == ([], ["Rye."])


def save_opencode(disk, turns, parent=None, permission=None, revert=None):
    rows = formats.opencode_rows(formats.opencode_messages(turns))
    session = [("one", parent, "/w", permission, revert, 1)]
    disk.write(formats.OPENCODE_DB, formats.database(formats.OPENCODE_SCHEMA, session=session, **rows))
    assert disk.ingest().warnings == []


def test_a_subagent_of_opencode_gives_reads_and_no_messages(disk):
    save_opencode(disk, TURNS[:1], parent="other")
    assert (disk.said(), disk.reads()) == ([], ["/w/notes.md"])


def test_the_prompt_of_opencode_run_is_scripted(disk):
    save_opencode(disk, TURNS[:1], permission='[{"permission": "question", "action": "deny", "pattern": "*"}]')
    assert (disk.said("human"), disk.said("scripted")) == ([], ["Rye."])


def test_opencodes_undo_and_redo_are_followed(disk):
    undo = '{"messageID": "one_msg_0120"}'
    for revert, standing in ((None, ["Rye.", "Oats."]), (undo, ["Rye."]), (None, ["Rye.", "Oats."])):
        save_opencode(disk, TURNS, revert=revert)
        assert disk.said("human") == standing


def test_a_chat_of_cursor_without_times_has_that_of_its_file_when_first_read(disk):
    for moment, text in ((1_772_445_600, "Rye."), (1_772_532_000, "Oats.")):
        path = disk.append(".cursor/projects/w/agent-transcripts/one.jsonl", cursor_record("user", text))
        os.utime(path, (moment, moment))
        disk.ingest()
    assert [(m.time[:10], m.text) for m in disk.archive.messages()] == [("2026-03-02", "Rye."), ("2026-03-03", "Oats.")]
