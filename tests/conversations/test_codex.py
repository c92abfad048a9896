import json

import pytest
import zstandard
from conversations.transcripts import CODEX, at, envelope, event, meta, sent, shell, turn, uuid

from repaso.conversations.message import conversation_id

SECOND = ".codex/sessions/2026/03/02/rollout-two.jsonl"
CONTEXT = "<environment_context>\n  <cwd>/w/mill</cwd>\n</environment_context>"


def test_the_first_generation_is_read(feed, disk):
    given = {"type": "function_call", "name": "shell", "call_id": "c", "arguments": '{"command": ["cat", "a b.md"]}'}
    output = json.dumps({"output": "text", "metadata": {"exit_code": 0}})
    feed(
        CODEX,
        *({"id": "one", "timestamp": at(0), "instructions": None}, {"record_type": "state"}),
        *(sent("user", CONTEXT, "<user_instructions>x</user_instructions>", "yes"), sent("assistant", "Sure?")),
        *(sent("user", "yes"), given, {"type": "function_call_output", "call_id": "c", "output": output}),
    )
    assert (disk.said(), disk.said("human")) == (["yes", "Sure?", "yes"], ["yes", "yes"])
    assert {message.project for message in disk.archive.messages()} == {"/w/mill"}
    assert disk.reads() == ["/w/mill/a b.md"]


@pytest.mark.parametrize("paginated", [False, True])
def test_what_is_saved_twice_counts_once_and_context_never(feed, disk, paginated):
    unmarked = envelope(1, "response_item", sent("user", "Context with no tag"))
    summary = envelope(20, "response_item", sent("assistant", "A summary for the model"))
    first, second = (turn(n, "yes", "Done.", uuid(n), paginated) for n in (2, 10))
    feed(CODEX, meta(), unmarked, *first, *second, summary)
    assert disk.said() == ["yes", "Done.", "yes", "Done."]


def test_a_file_without_events_is_read_from_what_the_model_was_sent(feed, disk):
    items = [sent("user", CONTEXT), sent("developer", "Be brief."), sent("user", "Rye."), sent("assistant", "Noted.")]
    feed(CODEX, meta(), *(envelope(n, "response_item", item) for n, item in enumerate(items, 1)))
    assert [(m.text, m.time) for m in disk.archive.messages()] == [("Rye.", at(3)), ("Noted.", at(4))]


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [
        ("# Open files\nrye.md\n\n## My request for Codex:\nHalve it.", ["Halve it."]),
        ("Implement the plan.", []),
        ("Implement the plan. But with spelt.", ["Implement the plan. But with spelt."]),
        ("<heartbeat>tick</heartbeat>", []),
    ],
)
def test_the_apps_words_are_taken_out_of_a_prompt(feed, disk, prompt, typed):
    feed(CODEX, meta(), *turn(1, prompt, "Done."))
    assert disk.said("human") == typed


def test_a_non_interactive_prompt_is_scripted(feed, disk):
    feed(CODEX, meta(source="exec", thread_source="user"), *turn(1, "Count.", "Nine."))
    assert disk.said("scripted") == ["Count."]


def test_a_subagent_gives_reads_and_no_messages(feed, disk):
    child = meta(id="two", source={"subagent": "review"}, forked_from_id="one")
    feed(SECOND, child, meta(), *turn(1, "Review.", "Fine."), *shell(6, "cat a.md"))
    assert (disk.said(), disk.reads()) == ([], ["/w/bakery/a.md"])


@pytest.mark.parametrize("fork_first", [False, True])
@pytest.mark.parametrize("ids", [(uuid(1), uuid(2), uuid(3)), (None, None, None)])
def test_a_forked_message_ends_up_once_with_its_original_time(feed, disk, fork_first, ids):
    def history(n):
        return [*turn(n, "Rye.", "Noted.", ids[0]), *shell(n + 5, "cat a.md")]

    parent = [CODEX, meta(), *history(1), *turn(10, "Oats.", "Fine.", ids[1])]
    copy = [{**record, "timestamp": at(30)} for record in [meta(), *history(1)]]
    fork = [SECOND, meta(30, "two", forked_from_id="one"), *copy, *turn(40, "Rye.", "Again.", ids[2])]
    for file in (fork, parent) if fork_first else (parent, fork):
        feed(*file)
    assert disk.said() == ["Rye.", "Noted.", "Oats.", "Fine.", "Rye.", "Again."]
    first = next(disk.archive.messages())
    assert (first.time, first.conversation) == (at(3), conversation_id("codex", "one"))
    assert disk.reads() == ["/w/bakery/a.md"]


def test_a_fork_of_an_excluded_thread_is_excluded(disk):
    disk.write(SECOND, meta(0, "two", forked_from_id="one"), *turn(1, "Private.", "Noted."))
    assert disk.ingest(exclude_conversations=["one"]).messages == 0


def test_a_rollback_withdraws_the_latest_turns(feed, disk):
    turns = [*turn(1, "Rye.", "One."), *turn(6, "Oats.", "Two."), *turn(11, "Corn.", "Three.")]
    feed(CODEX, meta(), *turns, event(16, "thread_rolled_back", num_turns=2), *turn(17, "Oats.", "Four."))
    assert disk.said() == ["Rye.", "One.", "Oats.", "Four."]


@pytest.mark.parametrize("order", [1, -1])
def test_a_revert_withdraws_turns_of_the_threads_older_file(feed, disk, order):
    older = [CODEX, meta(), *turn(1, "Rye.", "One.", uuid(1), True), *turn(6, "Oats.", "Two.", uuid(2), True)]
    base = {"thread_id": "one", "end_ordinal_exclusive": 6}
    newer = [SECOND, meta(20, history_base=base), *turn(21, "Corn.", "Three.", uuid(3), True)]
    for file in [older, newer][::order]:
        feed(*file)
    assert disk.said() == ["Rye.", "One.", "Corn.", "Three."]


def test_a_thread_that_is_migrated_archived_and_compressed_adds_nothing_twice(disk):
    path = disk.write(CODEX, meta(), *turn(1, "Rye.", "One."))
    disk.ingest()
    disk.write(CODEX, meta(history_mode="paginated"), *turn(1, "Rye.", "One.", "rollout-1", paginated=True))
    assert disk.ingest().messages == 0
    disk.append(CODEX, *turn(6, "Oats.", "Two.", uuid(2), paginated=True))
    disk.write(".codex/archived_sessions/rollout-one.jsonl.zst", zstandard.compress(path.read_bytes()))
    path.unlink()
    assert disk.ingest().warnings == []
    assert disk.said() == ["Rye.", "One.", "Oats.", "Two."]


def test_reads_are_recorded_unless_they_failed(feed, disk):
    feed(
        CODEX,
        meta(),
        *shell(1, "sed -n '1,9p' a.md", "Exit code: 0\nOutput:\nExit code: 1", workdir="/w/mill"),
        *shell(3, "cat gone.md", "Chunk ID: 1\nProcess exited with code 1\nOutput:\n"),
        *shell(5, "cat refused.md", "exec command rejected by user"),
        *shell(7, "cat slow.md", "Chunk ID: 1\nProcess running with session ID 4\nOutput:\n"),
        event(9, "exec_command_end", call_id="c7", exit_code=2),
    )
    assert disk.reads() == ["/w/mill/a.md"]


def test_a_command_run_from_a_script_counts_once(feed, disk):
    script = {"type": "custom_tool_call", "name": "exec", "input": 'await tools.exec_command({cmd:"cat a.md"})'}
    ran = {"type": "CommandExecution", "id": "e", "command": ["sh", "-lc", "cat a.md"], "cwd": "file:///w/old%20mill"}
    feed(
        CODEX,
        meta(),
        envelope(1, "response_item", {**script, "call_id": "reported"}),
        event(2, "item_completed", item={**ran, "exit_code": 0}),
        envelope(3, "response_item", {"type": "custom_tool_call_output", "call_id": "reported", "output": []}),
        envelope(4, "response_item", {**script, "call_id": "unreported"}),
        envelope(5, "response_item", {"type": "custom_tool_call_output", "call_id": "unreported", "output": []}),
    )
    assert disk.reads() == ["/w/old mill/a.md", "/w/bakery/a.md"]
