import json

import pytest
from typer.testing import CliRunner

from repaso.cli.commands import app
from repaso.errors import UsageError


def search(*arguments):
    return CliRunner().invoke(app, ["search", *arguments], catch_exceptions=False).stdout


def test_hits_show_their_date_and_source(world, hear):
    hear("The [bold]zebra\x1b[2J is out.", project="/projects/zoo")
    world.write("journal/2026-01-02.md", "- A zebra. <!-- m0123456789abcd -->\n")
    shown = search("the", "zebra")
    assert "2026-01-05  you, plain, zoo" in shown and "The [bold]zebra�[2J is out." in shown
    assert "2026-01-02  ~/agent-memory/journal/2026-01-02.md:1" in shown and "<!--" not in shown


def test_a_hit_in_json_is_a_message_or_a_file(world, hear):
    hear("A zebra.", project="/projects/zoo")
    world.write("notes/zoo.md", "---\ncreated: 2026-01-02\n---\nA zebra.\n")
    file, message = json.loads(search("--json", "--until", "2999-01-01", "--", "-zebra"))["hits"]
    assert file.items() >= {"kind": "file", "path": str(world.memory / "notes/zoo.md"), "text": "A zebra."}.items()
    assert message.items() >= {"kind": "message", "project": "/projects/zoo", "project_name": "zoo"}.items()
    assert message.keys() >= {"id", "source_id", "agent", "conversation", "time", "speaker", "text", "day"}


def test_a_project_is_named_or_pointed_at(monkeypatch, hear, project):
    project("AGENTS.md", "A zebra.\n")
    hear("Another zebra.", project="/projects/zoo")
    monkeypatch.chdir(project.root)
    assert search("zebra", "--project", ".") == search("zebra", "--project", "Shop") != search("zebra")
    assert "The projects are: shop, zoo." in search("zebra", "--project", "shpo")
    assert "The agents are: plain." in search("zebra", "--agent", "claude")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "what to search for"),
        (["x", "--since", "last week"], "like 2026-12-20"),
        (["x", "--since", "2025-02-01", "--until", "2025-01-01"], "Swap them"),
    ],
)
def test_a_mistake_is_explained(arguments, advice):
    with pytest.raises(UsageError, match=advice):
        search(*arguments)
