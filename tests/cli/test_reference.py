"""docs/commands.md keeps up with the commands."""

import re
from pathlib import Path

from typer.main import get_command

from repaso.cli.commands import app

REFERENCE = (Path(__file__).parents[2] / "docs/commands.md").read_text()


def commands(group, opening=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        if not command.hidden and getattr(command, "invoke_without_command", True):
            yield opening + name, command


def test_it_has_exactly_the_commands_and_their_options():
    rows = re.findall(r"(?m)^\| `([a-z]+(?: [a-z]+)?)([^`]*)`", REFERENCE.split("\n## Options")[0])
    assert {name: set(re.findall(r"--[\w-]+", usage)) for name, usage in rows} == {
        name: {option for parameter in command.params for option in parameter.opts if option.startswith("--")}
        for name, command in commands(get_command(app))
    }


def test_it_names_the_fields_of_the_json(repaso, week):
    outcome, (cycle,) = repaso.json("approve", week[1].id), repaso.json("log", week[0].cycle)["cycles"]
    objects = outcome, outcome["items"][0], cycle, repaso.json("status"), repaso.json("stats")["weeks"][0]
    assert [field for shown in objects for field in shown if f"`{field}`" not in REFERENCE] == []
