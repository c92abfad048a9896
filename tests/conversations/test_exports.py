"""The exports of ChatGPT and Claude.ai, as people download, unpack and repeat them."""

import json
import zipfile

import pytest
from conversations.formats import chatgpt_conversation, claude_ai_conversation, node, zipped
from conversations.transcripts import at, uuid

TURNS = [("Rye.", "Noted."), ("Oats.", "Changed.")]
FORMS = {
    "list": lambda first, whole: {"conversations.json": json.dumps([whole]).encode()},
    "wrapped": lambda first, whole: {"conversations.json": json.dumps({"conversations": [whole]}).encode()},
    "single": lambda first, whole: {"one.json": json.dumps(whole, indent=2).encode("utf-8-sig")},
    "shards": lambda first, whole: {
        "conversations-000.json": json.dumps([first]).encode(),
        "conversations-001.json": json.dumps([whole]).encode(),
        "export_manifest.json": b'{"files": 2}',
    },
    "zip": lambda first, whole: {"a.zip": zipped({"x/conversations.json": json.dumps([whole]), "chat.html": "<p>"})},
    "zipped shards": lambda first, whole: {
        "a.zip": zipped({f"conversations-00{n}.json": json.dumps([one]) for n, one in enumerate((first, whole))})
    },
}


@pytest.mark.parametrize("conversation", [chatgpt_conversation, claude_ai_conversation])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_each_message_once(disk, conversation, form):
    for name, content in FORMS[form](conversation(TURNS[:1]), conversation(TURNS)).items():
        disk.write(f"export/{name}", content)
    assert (disk.ingest(disk.home / "export").warnings, disk.said()) == ([], ["Rye.", "Noted.", "Oats.", "Changed."])


def test_a_prompt_that_was_edited_in_chatgpt_since_the_last_export_is_withdrawn(disk):
    talk = chatgpt_conversation(TURNS)
    disk.ingest(disk.write("march.json", talk))
    edited = {"mapping": talk["mapping"] | node(200, "user", "Corn.", 63), "current_node": uuid(200)}
    disk.ingest(disk.write("april.json", talk | edited))
    assert disk.said() == ["Rye.", "Noted.", "Corn."]


def test_a_prompt_that_was_edited_in_claude_ai_is_left_out(disk):
    messages = [
        {"uuid": uuid(n), "parent_message_uuid": "root", "sender": "human", "created_at": at(n), "text": text}
        for n, text in enumerate(("Rye.", "Corn."))
    ]
    disk.ingest(disk.write("one.json", {"uuid": "one", "chat_messages": messages}))
    assert disk.said() == ["Corn."]


def test_what_chatgpt_was_told_not_to_remember_is_not_archived(disk):
    found = disk.ingest(disk.write("one.json", chatgpt_conversation(TURNS) | {"is_do_not_remember": True}))
    assert (found.messages, found.warnings) == (0, [])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (zipped({"conversations.json": "[]"})[:-30], "Download it again"),
        (zipped({"photo.jpg": ""}), "holds no conversations.json"),
        (zipped({"conversations.json": "[]"}, zipfile.ZIP_BZIP2), "Unpack it"),
    ],
    ids=["cut short", "no export", "unusual"],
)
def test_a_zip_that_cannot_be_read_says_what_to_do(disk, content, words):
    (warning,) = disk.ingest(disk.write("a.zip", content)).warnings
    assert words in warning
