"""Past a limit, the refusal names it and the rest goes on. benchmarks/limits.py does the same under a memory cap."""

import json
import zipfile

import pytest
import zstandard
from conversations.disk import Disk
from conversations.formats import zipped
from conversations.transcripts import at, plain, user
from world import add

from repaso import limits
from repaso.conversations import intake
from repaso.conversations.readers import exports
from repaso.errors import UsageError
from repaso.limits import DEEPEST, LARGEST_NOTE, LARGEST_PROPOSAL, LONGEST_ITEM, LONGEST_LINE, MOST_ITEMS, MOST_VALUES
from repaso.memory.header import fields_of
from repaso.memory.yaml_limits import excess_of_yaml
from repaso.models.replies import InvalidReply, redact_reply
from repaso.proposals.submitted import read_proposal
from repaso.setup.doctor import examine

RYE, OATS = (
    json.dumps({"uuid": text, "chat_messages": [{"uuid": "1", "sender": "human", "created_at": at(0), "text": text}]})
    for text in ("Rye.", "Oats.")
)
DOUBLING = "a0: &a0 ha\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
CHAIN = "a0: &a0 ha\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(DEEPEST))


@pytest.fixture
def disk(home, db):
    return Disk(home, db)


def nested(levels):
    return "[" * levels + "]" * levels


@pytest.mark.parametrize("records", [[user(1, "Rye."), user(2, "Oats.")], [plain("Rye."), plain("Oats.")]])
@pytest.mark.parametrize(
    ("line", "named"),
    [
        (lambda: "x" * (LONGEST_LINE + 9), "is longer than the limit of 32 MB"),
        (lambda: f'{{"message": {nested(9000)}}}', "is nested deeper than the limit of 200 levels"),
        (lambda: f'{{"a": [{"1," * MOST_VALUES}1]}}', "has more values than the limit of 1,000,000"),
    ],
)
def test_a_line_past_a_limit_costs_only_itself(disk, records, line, named):
    (warning,) = disk.ingest(disk.write("a.jsonl", records[0], line().encode(), b"\n", records[1])).warnings
    assert f"line 2 {named}" in warning and disk.said() == ["Rye.", "Oats."]


def test_a_conversation_past_the_limit_costs_an_export_only_itself(disk):
    path = disk.write("conversations.json", f'[{RYE}, {{"a": "\\"{"x" * LONGEST_LINE}}}\\\\"}}, {OATS}]'.encode())
    (warning,) = disk.ingest(path).warnings
    assert "conversation 2 is longer than the limit of 32 MB" in warning and disk.said("human") == ["Rye.", "Oats."]


def test_what_unpacks_to_too_much_is_named_and_the_rest_is_read(disk):
    huge = b" " * (LONGEST_LINE + 1)
    disk.write("in/a.zip", zipped({"conversations-000.json": huge, "conversations-001.json": RYE}))
    disk.write("in/b.jsonl.zst", zstandard.compress(huge))
    warnings = disk.ingest(disk.home / "in").warnings
    assert ["unpacks to more than the limit of 200 times" in warning for warning in warnings] == [True, True]
    assert disk.said("human") == ["Rye."]


def test_an_export_is_read_up_to_its_limit(disk, monkeypatch):
    for module in (limits, exports):
        monkeypatch.setattr(module, "LARGEST_EXPORT", len(RYE))
    disk.write("in/a.zip", zipped({"conversations-0.json": RYE, "conversations-1.json": OATS}, zipfile.ZIP_STORED))
    disk.write("in/b.json", OATS.encode())
    warnings = disk.ingest(disk.home / "in").warnings
    assert ["is larger than the limit of 4 GB" in warning for warning in warnings] == [True, True]
    assert disk.said("human") == ["Rye."]


@pytest.mark.parametrize("records", [[user(1, "Rye."), user(2, "Oats.")], [plain("Rye."), plain("Oats.")]])
def test_a_file_that_is_nearly_all_broken_is_given_up_until_it_is_mended(disk, monkeypatch, records):
    monkeypatch.setattr(intake, "MOST_BROKEN", 9)
    path = disk.write("a.jsonl", records[0], b"oops\n" * 10, records[1])
    for _ in range(2):
        (warning,) = disk.ingest(path).warnings
        assert "line 2 is not valid JSON" in warning and "more broken records than the limit of 100,000" in warning
    assert disk.said() == ["Rye."]
    assert disk.ingest(disk.write("a.jsonl", records[0], b"oops\n" * 9, records[1])).messages == 1


@pytest.mark.parametrize(
    ("items", "named"),
    [
        (lambda: f"[{' ' * LARGEST_PROPOSAL}]", "is larger than the limit of 20 MB"),
        (lambda: nested(DEEPEST), "is nested deeper than the limit of 200 levels"),
        (lambda: json.dumps([[1] * MOST_VALUES, 1]), "has more values than the limit of 1,000,000"),
        (lambda: json.dumps([{}] * (MOST_ITEMS + 1)), "has more items than the limit of 2,000"),
    ],
)
def test_a_proposal_or_a_reply_past_a_limit_is_refused_whole(tmp_path, items, named):
    (file := tmp_path / "p.json").write_text(text := f'{{"items": {items()}}}')
    with pytest.raises(UsageError, match=f"{named}. Nothing was applied"):
        read_proposal(file)
    with pytest.raises(InvalidReply, match=named):
        redact_reply(text)


def test_an_item_past_the_limit_is_rejected_with_its_group_and_the_rest_is_read(tmp_path):
    item = {"action": "add", "path": "notes/rye.md", "proposed": "Rye."}
    (file := tmp_path / "p.json").write_text(
        json.dumps({"items": [item | {"group": 7, "reason": "x" * LONGEST_ITEM}, item]})
    )
    long, short = read_proposal(file)
    assert long.malformed == "It is longer than the limit of 500,000 characters for an item."
    assert (long.path, long.group, long.reason, short.proposed, short.malformed) == (
        "notes/rye.md",
        "7",
        "",
        "Rye.",
        "",
    )


@pytest.mark.parametrize(("size", "named"), [(LARGEST_NOTE + 1, "notes/big.md is"), (LARGEST_NOTE - 5, "With this")])
def test_no_note_is_read_or_grown_past_the_limit_and_the_rest_is_applied(world, size, named):
    world.write("notes/big.md", text := "x" * (size - 1) + "\n")
    said = [world.say("Rye needs a long rise."), world.say("Deploys go out on Fridays.")]
    big, other = world.apply(
        add("notes/big.md", "Rye needs a long rise.", said[0]),
        add("notes/deploys.md", "Deploys go out on Fridays.", said[1]),
    )
    assert big.verdict.startswith(named) and "larger than the limit of 2 MB for a note" in big.verdict
    assert (big.status, other.status, world.read("notes/big.md") == text) == ("rejected", "applied", True)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        (f"a: {nested(100_000)}\n", "200 levels"),
        (f"a:\n{'- ' * 100_000}x\n", "200 levels"),
        (CHAIN, "200 levels"),
        ("a: &a [*a]\n", "200 levels"),
        (DOUBLING, "2 MB for a note, with its aliases written out"),
    ],
    ids=["brackets", "dashes", "chain", "circle", "doubling"],
)
def test_frontmatter_past_a_limit_is_named_and_still_protects_its_note(world, fields, named):
    world.write("notes/odd.md", text := f"---\n{fields}pinned: true\n---\nOdd.\n")
    assert fields_of(text)["pinned"] == "true"
    (finding,) = (finding for finding in examine() if finding.check == "notes")
    assert "notes/odd.md" in finding.text and named in finding.text


def test_ordinary_aliases_and_long_lists_are_within_the_limits():
    fields = "created: &day 2026-03-02\nupdated: *day\ntags:\n" + "- [a]\n" * 999
    assert str(fields_of(f"---\n{fields}---\n")["updated"]) == "2026-03-02"
    assert [bool(excess_of_yaml(f"a: {nested(levels)}")) for levels in (DEEPEST - 1, DEEPEST)] == [False, True]
