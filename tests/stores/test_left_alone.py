"""What is not changed in another program's folder, or not without a yes."""

import pytest
from world import add, replace


def test_the_index_line_of_a_note_on_the_person_waits_for_their_yes(world, claude):
    said = world.say("She is a manager now, and releases go out weekly.")
    hers, other = world.apply(
        replace(claude / "MEMORY.md", "who she is", "a manager", said),
        replace(claude / "MEMORY.md", "when releases go out", "releases go out weekly", said),
    )
    assert (hers.status, other.status) == ("queued", "applied")


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("user_hours.md", "She starts at nine.\n", "queued"),
        ("user_login.md", "---\ntype: project\n---\nIt takes a token.\n", "applied"),
        ("hours.md", "---\rtype: user\r---\rShe starts at nine.\r", "rejected"),
    ],
)
def test_a_note_on_the_person_is_not_changed_for_want_of_readable_frontmatter(world, claude, name, text, status):
    claude.write(name, text)
    (record,) = world.apply(add(claude / name, "- Nights are busy.", world.say("Nights are busy.")))
    assert record.status == status


@pytest.mark.parametrize("name", ["Forms/work/Meeting.md", "Map.excalidraw.md", "Board.md"])
def test_nothing_is_added_to_a_template_a_drawing_or_the_settings_of_a_board(world, folder, name):
    vault = folder("plain").adopted()
    vault.write(".obsidian/templates.json", '{"folder": "Forms"}')
    vault.write(name, "# Text\n" + "\n%% kanban:settings\n{}\n%%" * (name == "Board.md"))
    (record,) = world.apply(add(vault / name, "- Nights are busy.", world.say("Nights are busy.")))
    assert record.status == "rejected"
