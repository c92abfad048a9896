"""Finding one's way with the program alone."""

import re
from pathlib import Path

from typer.main import get_command
from typer.testing import CliRunner

from repaso.cli.commands import app

CHECKOUT = Path(__file__).parents[2]


def test_the_everyday_five_come_first(repaso):
    shown = repaso("--help").stdout
    everyday = shown.split("╭")[2]
    assert re.findall(r"(?m)^│ (\w+)", everyday) == ["review", "web", "status", "log", "undo"]
    assert "repaso init" in shown and "<bool>" not in shown


def test_help_lists_the_pages_and_prints_one(repaso):
    assert re.search(r"(?m)^setup +Setting up$", repaso("help").stdout)
    assert repaso("help", "docs/privacy.md").stdout == (CHECKOUT / "docs/privacy.md").read_text()
    assert repaso("help", "settings").stdout == (CHECKOUT / "config.example.toml").read_text()


def test_help_on_a_command_shows_its_options(repaso):
    shown = repaso("help", "undo").stdout
    assert "Usage: repaso undo" in shown and "--json" in shown and "<bool>" not in shown


def test_no_help_shows_a_python_type():
    groups = [[], ["remind"], ["service"]]
    root = get_command(app)
    for words in [[*group, name] for group in groups for name in (root.commands[group[0]] if group else root).commands]:
        shown = CliRunner().invoke(app, [*words, "--help"]).output
        assert "Usage:" in shown and not re.findall(r"<(?:list|str|int|bool|path)|\[\[|{", shown), words


def test_an_unknown_page_names_those_there_are(repaso):
    assert "privacy" in repaso("help", "privcy", status=2).stderr


def test_status_leads_to_init_until_there_is_a_memory(repaso, home):
    assert "repaso init" in repaso("status").stdout
    (home / "agent-memory").mkdir()
    assert "repaso service install" in repaso("status").stdout
