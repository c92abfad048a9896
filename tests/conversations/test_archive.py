import pytest
from conversations.transcripts import at, plain

from repaso.conversations.archive import is_excluded
from repaso.conversations.exclusions import Exclusions
from repaso.settings import ConversationSettings


@pytest.fixture
def archive(disk):
    late, other = plain("Late.", timestamp=at(9)), plain("Other.", conversation="friday", timestamp=at(5))
    disk.ingest(disk.write("talk.jsonl", late, plain("First.", id=1, project="/w/shop/api"), plain("Tied."), other))
    return disk.archive


def test_messages_come_by_time_and_then_by_arrival(archive):
    assert [message.text for message in archive.messages()] == ["First.", "Tied.", "Other.", "Late."]
    assert [message.text for message in archive.select("time > ? OR id = ''", [at(0)])] == ["Other.", "Late."]


def test_previous_stays_within_the_conversation(archive):
    first, tied, other, late = archive.messages()
    assert [archive.previous(message) for message in (first, tied, other, late)] == [None, first, None, tied]
    assert list(archive.messages(first.conversation)) == [first, tied, late]


def test_ids_never_change_as_notes_and_settings_hold_them(archive):
    first = archive.get("m20d42e7a404fe5")
    assert (first.text, first.conversation) == ("First.", "c07de9487d8aa")
    assert archive.get("m00000000000000") is None


def test_a_later_exclusion_covers_what_was_archived(archive):
    first = next(archive.messages())
    for name in ("monday", first.conversation):
        assert is_excluded(first, Exclusions(ConversationSettings(exclude_conversations=[name])))
    assert is_excluded(first, Exclusions(ConversationSettings(exclude_projects=["/w/shop"])))
    assert not is_excluded(
        first, Exclusions(ConversationSettings(exclude_projects=["/w/sho"], exclude_conversations=["friday"]))
    )
