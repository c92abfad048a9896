import pytest
from conversations.transcripts import CLAUDE, assistant, at, call, claude, result, user, uuid

REFUSED = "The user doesn't want to proceed with this tool use. It was rejected. To tell you how, the user said:\n"
FORK = ".claude/projects/-w-bakery/two.jsonl"


def test_a_message_carries_its_source(feed, disk):
    feed(CLAUDE, user(1, "Ovens go on at four."))
    (message,) = disk.archive.messages()
    assert (message.agent, message.source_id, message.project) == ("claude-code", uuid(1), "/w/bakery")
    assert (message.time, message.speaker, message.text) == (at(1), "human", "Ovens go on at four.")


@pytest.mark.parametrize(
    "marks",
    [
        {"isMeta": True},
        {"isSidechain": True},
        {"isCompactSummary": True},
        {"origin": {"kind": "peer"}},
        {"promptSource": "system"},
        {"planContent": "A plan"},
        {"turnOrigin": "scheduled"},
        {"teamName": "night shift"},
        {"type": "api-request-blob"},
    ],
)
def test_records_marked_as_the_programs_are_not_messages(feed, disk, marks):
    feed(CLAUDE, user(1, "Always use rye.", **marks), user(2, "Use spelt."))
    assert disk.said() == ["Use spelt."]


@pytest.mark.parametrize(
    ("block", "typed"),
    [
        ("<system-reminder>Be brief.</system-reminder>\nUse spelt.", ["Use spelt."]),
        ("<ide_selection>x</ide_selection><ide_opened_file>y</ide_opened_file>Use spelt.", ["Use spelt."]),
        ("Use spelt.\n<system-reminder>Be brief.</system-reminder>", ["Use spelt."]),
        ("<system-reminder>Never closed", []),
        ("<command-name>/bake</command-name><command-args>with spelt</command-args>", ["with spelt"]),
        ("<command-message>clear</command-message><command-args></command-args>", []),
        ("<bash-input>ls</bash-input>", []),
        ("Implement the following plan: knead", []),
        ("What is a <system-reminder> for?", ["What is a <system-reminder> for?"]),
        (
            '<pasted_content id="1">A mail</pasted_content> Reply',
            ['<pasted_content id="1">A mail</pasted_content> Reply'],
        ),
    ],
)
def test_only_typed_words_are_kept_of_a_block(disk, block, typed):
    disk.ingest(disk.write(CLAUDE, user(1, [{"type": "text", "text": block}])))
    assert disk.said() == typed


@pytest.mark.parametrize("marks", [{"entrypoint": "sdk-cli"}, {"promptSource": "sdk"}, {"promptSource": "novel"}])
def test_a_prompt_that_nobody_is_known_to_have_typed_is_scripted(feed, disk, marks):
    feed(CLAUDE, user(1, "Count the loaves.", **marks))
    assert disk.said("scripted") == ["Count the loaves."]


def test_words_typed_while_the_agent_was_busy_count_once(feed, disk):
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": "Less salt.", "source_uuid": uuid(9)}
    notice = {"type": "queued_command", "commandMode": "task-notification", "prompt": "Done."}
    peer = {"type": "queued_command", "commandMode": "prompt", "prompt": "Hello.", "origin": {"kind": "peer"}}
    feed(CLAUDE, *(claude(n, "attachment", attachment=a) for n, a in enumerate([queued, notice, peer])))
    assert disk.said() == ["Less salt."]
    feed(CLAUDE, user(9, "Less salt."))
    assert disk.said() == ["Less salt."]


def test_a_refusal_comment_counts_only_in_a_real_refusal(feed, disk):
    feed(
        CLAUDE,
        *(call(1, "Edit", {}), result(2, 1, REFUSED + "Keep the old prices.", error=True)),
        *(call(3, "Read", {}), result(4, 3, REFUSED + "From a file.")),
        *(call(5, "Bash", {}), result(6, 5, "Exit code 1\n" + REFUSED + "From a program.", error=True)),
        *(call(7, "mcp__shop__list", {}), result(8, 7, REFUSED + "From a server.", error=True)),
    )
    assert disk.said() == disk.said("human") == ["Keep the old prices."]


def test_an_answer_is_the_persons_only_where_they_typed_it(feed, disk):
    options = [{"label": "Rye, dark"}, {"label": "Wheat"}]
    given = {"Flour?": "Wheat", "Crust?": "Wheat, but thin", "Extras?": "Rye, dark, Wheat, walnuts"}
    questions = [{"question": q, "options": options, "multiSelect": q == "Extras?"} for q in given]
    answered = {"questions": questions, "answers": given}
    feed(CLAUDE, call(1, "AskUserQuestion", {}), result(2, 1, toolUseResult=answered))
    feed(CLAUDE, call(3, "mcp__shop__ask", {}), result(4, 3, toolUseResult=answered))
    assert disk.said() == ["Crust?", "Wheat, but thin", "Extras?", "walnuts"]
    assert disk.said("human") == ["Wheat, but thin", "walnuts"]


def test_a_reply_in_several_records_loses_no_text(feed, disk):
    parts = [assistant(1, "First the dough."), assistant(2, "Then the oven.")]
    feed(CLAUDE, *({**part, "message": {**part["message"], "id": "msg_1"}} for part in parts))
    assert disk.said("assistant") == ["First the dough.", "Then the oven."]


@pytest.mark.parametrize("fork_first", [False, True])
@pytest.mark.parametrize("by_sdk", [False, True])
def test_a_forked_message_counts_once_and_a_repeated_one_twice(feed, disk, fork_first, by_sdk):
    renamed = {"uuid": uuid(77), "forkedFrom": {"sessionId": "one", "messageUuid": uuid(1)}} if by_sdk else {}
    parent = [CLAUDE, user(1, "yes")]
    fork = [FORK, user(1, "yes", sessionId="two", **renamed), user(5, "yes", sessionId="two")]
    for file in (fork, parent) if fork_first else (parent, fork):
        feed(*file)
    assert [message.time for message in disk.archive.messages()] == [at(1), at(5)]


def test_a_rewind_withdraws_the_abandoned_branch(feed, disk):
    feed(CLAUDE, user(1, "Plan Monday."), assistant(2, "Rye?"), user(3, "No, cakes."), assistant(4, "Cakes?"))
    rewound = list(disk.archive.messages())[2]
    feed(CLAUDE, user(5, "yes", parent=2))
    assert disk.said() == ["Plan Monday.", "Rye?", "yes"]
    assert disk.archive.get(rewound.id).withdrawn
    assert disk.archive.previous(list(disk.archive.messages())[-1]).text == "Rye?"


def test_a_forks_rewind_takes_nothing_from_its_parent(feed, disk):
    feed(CLAUDE, user(1, "Rye."))
    feed(FORK, user(1, "Rye.", sessionId="two"), user(2, "Spelt.", parent=0, sessionId="two"))
    assert disk.said() == ["Rye.", "Spelt."]


def test_a_first_prompt_can_be_rewound_but_a_broken_chain_withdraws_nothing(feed, disk):
    feed(CLAUDE, user(1, "Ryw.", parentUuid=None), assistant(2, "Pardon?"), user(3, "Rye.", parentUuid=None))
    feed(CLAUDE, user(4, "And spelt."), user(5, "And oats.", parentUuid=None))
    assert disk.said() == ["Rye.", "And spelt.", "And oats."]


def test_reads_are_recorded_unless_they_failed(feed, disk):
    feed(
        CLAUDE,
        *(call(1, "Read", {"file_path": "notes/rye.md"}), call(2, "Read", {"file_path": "/w/gone.md"})),
        *(result(3, 2, "No such file", error=True), result(4, 1)),
        *(call(5, "Bash", {"command": "cd .. && head -n 5 a.md"}), result(6, 5)),
        claude(7, "attachment", attachment={"type": "nested_memory", "path": "/w/CLAUDE.md"}),
        call(8, "Read", {"file_path": "/w/unanswered.md"}),
    )
    assert disk.reads() == ["/w/bakery/notes/rye.md", "/w/a.md", "/w/CLAUDE.md"]


def test_notes_that_claude_code_recalls_by_itself_are_reads_and_no_messages(feed, disk):
    notes = [{"path": f"/m/{name}.md", "content": "Recalled text", "mtimeMs": 1} for name in ("rye", "oats")]
    feed(CLAUDE, user(1, "Bake."), claude(2, "attachment", attachment={"type": "relevant_memories", "memories": notes}))
    assert (disk.said(), disk.reads()) == (["Bake."], ["/m/rye.md", "/m/oats.md"]) and not disk.holds("Recalled text")


def test_a_subagent_gives_reads_and_no_messages(feed, disk):
    records = [user(1, "Look around."), call(2, "Read", {"file_path": "/w/a.md"}), result(3, 2), assistant(4, "Seen.")]
    feed(".claude/projects/-w-bakery/one/subagents/agent-7.jsonl", *records)
    assert (disk.said(), disk.reads()) == ([], ["/w/a.md"])
