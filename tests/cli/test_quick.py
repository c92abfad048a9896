import inspect
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib import import_module
from itertools import product

import pytest
from typer.main import get_command

from repaso.cli.commands import app
from repaso.cli.quick import MODULES, plain_values
from repaso.conversations.sharing import FILES_WORTH_A_PROCESS
from repaso.places import default_state
from repaso.quick_settings import quick_settings
from repaso.search.storage import index_file

COMMANDS = get_command(app).commands
SLOW = {"pydantic", "structlog", "git", "jinja2", "anthropic"}


@pytest.mark.parametrize("command", ["status", "review", "log", "search port --limit 5", "ingest"])
def test_it_prints_what_the_whole_command_line_does_without_the_slow_imports(week, repaso, command):
    quick_settings()
    script = "import sys; from repaso.cli import main\ntry: main()\nfinally: print(*sys.modules, file=sys.stderr)"
    quick = subprocess.run([sys.executable, "-c", script, *command.split()], capture_output=True, text=True, check=True)
    whole = repaso("-c", "from repaso.cli.commands import app; app()", *command.split())
    assert quick.stdout == whole.stdout != ""
    assert SLOW & set(quick.stderr.split()) == set() and "typer" in quick.stderr.split()


@pytest.mark.parametrize("name", MODULES)
def test_arguments_that_are_read_without_typer_are_read_as_typer_reads_them(name):
    command, declared = COMMANDS[name], getattr(import_module(f"repaso.cli.{MODULES[name]}"), name)
    flags = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("-")]
    words = [*flags, "--", "-x", "", "0", "5", "99999", "wiki", "daily", "é"]
    read = 0
    for arguments in (list(given) for size in range(4) for given in product(words, repeat=size)):
        if (values := plain_values(declared, arguments)) is not None:
            bound = inspect.signature(declared).bind(**values)
            bound.apply_defaults()
            parsed = command.make_context(name, arguments).params
            assert {key: value or None for key, value in bound.arguments.items()} == {
                key: (list(value) if isinstance(value, tuple) else value) or None for key, value in parsed.items()
            }
            read += 1
    assert read and not any(parameter.callback or parameter.envvar for parameter in command.params)


def test_ingest_leaves_the_first_search_nothing_to_index(repaso):
    repaso.hear("The staging database listens on port 5433.")
    repaso("ingest")
    with closing(sqlite3.connect(index_file(default_state()))) as index:
        assert index.execute("SELECT count(*) FROM words WHERE words MATCH '5433'").fetchone() == (1,)


def test_so_does_one_that_is_shared_among_processes(repaso):
    for number in range(2 * FILES_WORTH_A_PROCESS):
        repaso.hear(f"Loaf {number}.")
    for number, file in enumerate(list((repaso.home / "chats").iterdir())):
        (folder := file.with_name(str(number % 7))).mkdir(exist_ok=True)
        file.rename(folder / file.name)
    added = repaso.json("ingest")["messages"]
    with closing(sqlite3.connect(index_file(default_state()))) as index:
        assert index.execute("SELECT count(*) FROM words WHERE words MATCH 'loaf'").fetchone() == (added,) == (400,)


def test_forgetting_leaves_no_copy_of_a_setting_that_was_taken_out(repaso, week):
    repaso("status", REPASO_CONVERSATIONS__EXCLUDE_PROJECTS='["~/zebulon"]')
    repaso("forget", "zebulon", "--yes")
    assert [file for file in default_state().rglob("*.json") if b"zebulon" in file.read_bytes()] == []
