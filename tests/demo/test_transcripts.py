from datetime import UTC, datetime, time, timedelta

import pytest
from world import put

from repaso.conversations.archive import Archive
from repaso.conversations.ingest import ingest
from repaso.demo.script import Conversation, Turn, load_script
from repaso.demo.transcripts import write_conversation
from repaso.redaction import MARKER
from repaso.settings import load_settings

MONDAY = datetime(2026, 3, 2, tzinfo=UTC)
AGENTS = ["claude-code", "codex"]
PASSWORD = "Crumb7-rye-Loaf42"


def write(home, conversation):
    day = MONDAY + timedelta(days=conversation.day)
    return write_conversation(home, conversation, datetime.combine(day, conversation.at, UTC))


def write_note(home, name, text):
    return put(home / "agent-memory" / name, text)


def test_the_script_has_enough_active_days_for_notes_to_fade():
    script = load_script()
    assert len({conversation.day for conversation in script}) >= 58
    assert all(time(8) <= conversation.at <= time(21) for conversation in script)


def test_every_recall_finds_one_fact_stated_on_an_earlier_day():
    stated = {}
    for conversation in load_script():
        for turn in conversation.turns:
            for opening in ("Remember that", "Recuerda que"):
                if opening in turn.person:
                    stated.setdefault(turn.person.partition(opening)[2], conversation.day)
            if turn.recall:
                days = [day for fact, day in stated.items() if turn.recall in fact]
                assert len(days) == 1 and days[0] < conversation.day, turn.recall


def test_a_turn_is_one_thing():
    with pytest.raises(ValueError, match="exactly one"):
        Turn(person="Hello", assistant="Hello")


def test_each_conversation_has_its_own_file_and_is_written_the_same_every_time(home):
    def write_all():
        paths = [write(home, conversation) for conversation in load_script()]
        return {path: path.read_bytes() for path in paths}

    first = write_all()
    assert len(first) == len(load_script())
    assert write_all() == first


@pytest.mark.parametrize("agent", AGENTS)
def test_a_recall_reads_the_note_that_holds_the_text_or_nothing(home, agent):
    conversation = Conversation(0, time(9), agent, "shop", (Turn(person="Which port?"), Turn(recall="5433")))
    write_note(home, "notes/index.md", "- Staging is on port 5433.")
    assert "agent-memory" not in write(home, conversation).read_text()

    note = write_note(home, "archive/notes/staging.md", "Staging is on port 5433.")
    assert str(note) in write(home, conversation).read_text()


def test_what_was_typed_and_nothing_else_is_read_back_as_the_persons(home, db):
    script = load_script()
    for conversation in script:
        write(home, conversation)

    assert ingest(db, load_settings()).warnings == []

    said = [(message.agent, message.text) for message in Archive(db).messages() if message.speaker == "human"]
    assert said == [
        (conversation.agent, turn.person.replace(PASSWORD, MARKER))
        for conversation in script
        for turn in conversation.turns
        if turn.person
    ]


@pytest.mark.parametrize("agent", AGENTS)
def test_reads_are_recorded(home, db, agent):
    note = write_note(home, "notes/staging.md", "Staging is on port 5433.")
    turns = (Turn(person="Which port?"), Turn(recall="5433"), Turn(run="make"), Turn(read="work/shop/read me.md"))
    write(home, Conversation(0, time(9), agent, "shop", turns))

    ingest(db, load_settings())

    paths = [path for (path,) in db.execute("SELECT path FROM reads ORDER BY time")]
    assert paths == [str(note), str(home / "work/shop/read me.md")]
