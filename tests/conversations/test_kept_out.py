"""What must never reach the archive: private text, excluded agents and projects, and what was forgotten."""

import pytest
from conversations.transcripts import CLAUDE, CODEX, envelope, meta, plain, sent, turn, user
from world import git

from repaso.conversations.exclusions import Exclusions
from repaso.conversations.reading import Reading
from repaso.conversations.sources import find_sources
from repaso.errors import UsageError
from repaso.settings import ConversationSettings, Settings
from repaso.state.forgotten import Forgotten, Hash, keep_forgotten


def forget(disk, text):
    keep_forgotten(disk.home / ".local/share/repaso", Forgotten([Hash.of(text)]))


@pytest.mark.parametrize(
    ("typed", "archived"),
    [
        ("One <private>zebra</private> two <PRIVATE>\nzebra\n</Private>.", ["One [private] two [private]."]),
        ("One <private>zebra\n\nand zebra, never closed", ["One [private]"]),
        ("One <private>a <private>b</private> zebra</private> two", ["One [private] two"]),
        ('One <private why="family">zebra</ private> two', ["One [private] two"]),
        ("One &lt;private&gt;zebra&lt;/private&gt; two", ["One [private] two"]),
        ("One `<private>`zebra`</private>` two", ["One `[private]` two"]),
        ("One <pri\0vate>zebra", ["One [private]"]),
        (" <private>zebra</private>\n", []),
        ("Is `<private>` like <private-key> or <privateKey>?", ["Is `<private>` like <private-key> or <privateKey>?"]),
    ],
)
def test_private_text_never_reaches_the_database(disk, typed, archived):
    disk.write(CLAUDE, user(1, typed))
    # Codex's reader keeps this one in its bookmark, until an event confirms it.
    disk.write(CODEX, meta(), envelope(1, "response_item", sent("user", typed)))
    disk.ingest()
    assert disk.said() == archived and not disk.holds("zebra")


def test_an_excluded_agent_is_left_out_until_the_exclusion_is_lifted(disk):
    disk.write(CLAUDE, user(1, "Rye on Mondays."))
    disk.write(CODEX, meta(), *turn(1, "Zebra cake on Fridays.", "Noted."))
    disk.ingest(exclude_agents=[" Codex"])
    assert disk.said() == ["Rye on Mondays."] and not disk.holds("Zebra")
    assert disk.ingest().messages == 2


def test_a_misspelt_agent_stops_the_ingest(disk):
    disk.write(CLAUDE, user(1, "Rye on Mondays."))
    with pytest.raises(UsageError, match=r'names "claude".*Choose from: claude-code'):
        disk.ingest(exclude_agents=["claude"])
    assert disk.said() == []


def test_a_project_is_excluded_under_any_name(home):
    project = home / "clients/acme"
    project.mkdir(parents=True)
    for command in (["init"], ["commit", "--allow-empty", "-m", "Start"], ["worktree", "add", home / "fix"]):
        git(project, *command)
    (home / "link").symlink_to(project)
    exclusions = Exclusions(ConversationSettings(exclude_projects=[project]))
    names = ["fix/web", "link", "clients/[forgotten]/web", "clients/other", "work/[forgotten]"]
    assert [exclusions.cover("", "", f"{home}/{name}") for name in names] == [True, True, True, False, False]


def test_forgotten_text_is_not_ingested_again_from_words_names_or_paths(disk):
    forget(disk, "zebra")
    disk.write(".claude/projects/-w-zebra/one.jsonl", user(1, "The zebra's cage is locked.", cwd="/w/zebra"))
    disk.write(CODEX, meta(), envelope(1, "response_item", sent("user", "Feed the zebra.")))
    named = disk.write("chats/a.jsonl", plain("No zebra.", id="1", name="zebra"), plain("Hi", role="zebra"))
    disk.ingest(folders=[named.parent])
    assert disk.said() == ["No [forgotten].", "The [forgotten]'s cage is locked."]
    assert not disk.holds("zebra")

    disk.append("chats/a.jsonl", plain("And more.", id="2"))
    again = disk.ingest(folders=[named.parent])
    assert again.messages == 1 and "other words" not in "".join(again.warnings)


def test_an_ingest_that_began_before_the_forget_leaves_the_text_out_too(disk):
    disk.write(CLAUDE, user(1, "Feed the zebra."))
    reading = Reading(disk.db, Settings())
    forget(disk, "zebra")
    reading.read(find_sources((), (), []))
    assert disk.said() == ["Feed the [forgotten]."]
