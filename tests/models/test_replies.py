import json

import pytest
from models.examples import EXPECTED, GOOD, Notes

from repaso.models.replies import InvalidReply, read_reply, redact_reply


@pytest.mark.parametrize(
    "wrapping", ["%s", "\ufeff%s\n", "```json\n%s\n```", "\n```\r\n%s\r\n```\n", "~~~JSON\n%s\n~~~"]
)
def test_a_bom_or_a_fence_around_the_json_is_accepted(wrapping):
    assert read_reply(wrapping % json.dumps(GOOD), Notes) == (EXPECTED, [])


def test_a_fence_inside_a_fenced_reply_is_text():
    assert read_reply('```json\n{"story": "Run ```make```."}\n```', Notes)[0].story == "Run ```make```."


@pytest.mark.parametrize(
    "text",
    [
        "",
        "```json\n```",
        "I'm sorry, I can't help with that.",
        'You have hit your usage limit. {"notes": []}',
        '{"notes": [{"text": "Deploys go',
        '{"type": "error", "error": {"type": "overloaded_error"}}',
        '{"error": "usage limit", "notes": []}',
        '{"is_error": true, "notes": []}',
        "{}",
        "[]",
        '{"result": "done"}',
        '{"notes": "none"}',
        '{"notes": null}',
        '{"notes": {"text": "One."}}',
        '{"notes": [], "story": 3}',
    ],
)
def test_what_is_no_answer_is_never_taken_for_an_empty_one(text):
    with pytest.raises(InvalidReply):
        read_reply(text, Notes)


@pytest.mark.parametrize("depth", [700, 100_000])
def test_endless_nesting_is_an_invalid_reply(depth):
    with pytest.raises(InvalidReply):
        redact_reply('{"notes": ' + "[" * depth + "]" * depth + "}")


def test_one_bad_entry_does_not_sink_the_others():
    reply, bad = read_reply('{"notes": [{"text": "a"}, {"text": "b", "weight": "high"}, {"text": "c"}]}', Notes)
    assert [note.text for note in reply.notes] == ["a", "c"]
    assert [(entry.field, entry.raw) for entry in bad] == [("notes", {"text": "b", "weight": "high"})]
    assert "weight" in bad[0].problem


def test_missing_defaults_and_unknown_keys_are_fine():
    assert read_reply('{"notes": [], "mood": "good", "error": null}', Notes) == (Notes(), [])
