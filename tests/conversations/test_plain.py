import json

import pytest
from conversations.transcripts import plain

TALK = [plain("Añade sal.\u2028Ya.", id=1, name="Ana"), plain("Hecho.", id=2, role="assistant")]
LINES = "\n".join(json.dumps(record, ensure_ascii=False) for record in TALK)


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.encode("utf-16-be"),
        LINES.replace("\u2028", "\\u2028").encode("cp1252"),
        LINES.replace("\n", "\r\n").encode(),
        LINES.replace("\n", "\r").encode(),
        f"\n\n{LINES}\n \n".replace("}\n", "}\n\n").encode(),
        LINES.replace('"id": 1', '"id": 1.0').replace('"role": "user"', '"Role": "User"').encode(),
        f"// saved on Monday\n{LINES}\n# the end".encode(),
        f"```jsonl\n{LINES}\n```\n".encode(),
        f"```json\n{json.dumps(TALK, indent=2)}\n```\n".encode(),
        json.dumps(TALK).encode(),
        json.dumps(TALK, indent=2).encode(),
        "\n".join(json.dumps(record, indent=2) for record in TALK).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(disk, content):
    assert disk.ingest(disk.write("talk.txt", content)).warnings == []
    assert [(m.source_id, m.speaker, m.name, m.text) for m in disk.archive.messages()] == [
        ("1", "human", "Ana", "Añade sal.\u2028Ya."),
        ("2", "assistant", None, "Hecho."),
    ]


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-21T14:05:00Z",
        "2026-03-21T09:05:00-05:00",
        "2026-03-21 15:05",
        "2026-03-21 14:05:00 UTC",
        "2026/3/21 15:05",
        "21/03/2026 15:05",
        "21.3.2026, 15:05:00",
        "3/21/2026 3:05 PM",
        "Mar 21st, 2026 at 3:05 p.m.",
        "Sat, 21 Mar 2026 16:05:00 +0200",
        "sábado, 21 de marzo de 2026, 15:05",
        1774101900,
        1774101900000,
        "1774101900.0",
    ],
)
def test_any_unambiguous_time_is_read_and_one_without_a_zone_is_local(disk, written):
    disk.ingest(disk.write("talk.jsonl", plain("Hola.", timestamp=written)), zone="Europe/Madrid")
    assert [message.time for message in disk.archive.messages()] == ["2026-03-21T14:05:00.000Z"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"timestamp": "01/02/2026 10:00"}, "'01/02/2026 10:00', in which either number could be the month: write"),
        ({"timestamp": "2026-03-21 10:00 CST"}, "'2026-03-21 10:00 CST', which cannot be read"),
        ({"timestamp": 46100.5}, "'46100.5', which cannot be read"),
        ({"timestamp": None}, 'has no "timestamp": add it'),
        ({"role": "baker"}, """the role 'baker': write "user" or "assistant\""""),
        ({"id": 1}, "the id '1', which its conversation has for other words"),
    ],
)
def test_a_line_that_cannot_be_trusted_is_named_until_it_is_mended(disk, fault, words):
    path = disk.write("talk.jsonl", plain("One.", id=1), plain("Two.", **fault), plain("Three."))
    for _ in range(2):
        (warning,) = disk.ingest(path).warnings
        assert "~/talk.jsonl" in warning and "line 2 " in warning and words in warning
    disk.write("talk.jsonl", plain("One.", id=1), plain("Two."), plain("Three."))
    mended = disk.ingest(path)
    assert (mended.messages, mended.warnings) == (1, [])


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"", "~/talk.json is empty"), (b"{'role': 'user'}\n", "line 1 is not valid JSON (expecting")],
)
def test_a_file_that_gives_nothing_says_why(disk, content, words):
    (warning,) = disk.ingest(disk.write("talk.json", content)).warnings
    assert words in warning


def test_ids_are_unique_only_within_their_conversation(disk):
    found = disk.ingest(disk.write("talk.jsonl", plain("yes", id=1), plain("yes", id=1, conversation="friday")))
    assert (found.conversations, found.messages) == (2, 2)


def test_messages_without_ids_count_once_and_a_repeated_yes_is_kept(disk):
    disk.ingest(disk.write("talk.jsonl", plain("yes"), plain("yes")))
    disk.ingest(disk.write("copy.jsonl", plain("Well."), plain("yes"), plain("yes"), plain("yes")))
    assert sorted(disk.said()) == ["Well.", "yes", "yes", "yes"]


def test_an_archived_text_never_changes(disk):
    disk.ingest(disk.write("talk.jsonl", plain("Rye.", id=1)))
    assert disk.ingest(disk.write("talk.jsonl", plain("Oats.", id=1))).warnings
    assert disk.said() == ["Rye."]


def test_system_prompts_and_tool_output_are_not_messages(disk):
    blocks = [{"type": "text", "text": "See this."}, {"type": "tool_result", "content": "Output"}]
    path = disk.write("talk.jsonl", plain("Be brief.", role="system"), plain("9", role="tool"), plain(blocks))
    assert disk.ingest(path).warnings == []
    assert disk.said() == ["See this."]


def test_a_name_is_one_conversation_however_its_accents_are_saved(disk):
    path = disk.write(
        "talk.jsonl", plain("Uno.", conversation="s\u00e1bado"), plain("Dos.", conversation="sa\u0301bado")
    )
    assert disk.ingest(path).conversations == 1
