import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from repaso.conversations.sharing import FILES_WORTH_A_PROCESS
from repaso.places import default_state
from repaso.quick_settings import quick_settings
from repaso.search.storage import index_file

SLOW = {"pydantic", "structlog", "git", "jinja2", "anthropic"}


@pytest.mark.parametrize("command", ["status", "review", "log", "search port", "ingest"])
def test_it_prints_what_the_whole_command_line_does_without_the_slow_imports(week, command):
    quick_settings()
    scripts = {
        "quick": "import sys; from repaso.cli import main\ntry: main()\nfinally: print(*sys.modules, file=sys.stderr)",
        "whole": "from repaso.cli.commands import app; app()",
    }
    quick, whole = (
        subprocess.run([sys.executable, "-c", script, *command.split()], capture_output=True, text=True, check=True)
        for script in scripts.values()
    )
    assert quick.stdout == whole.stdout != ""
    assert SLOW & set(quick.stderr.split()) == set() and "typer" in quick.stderr.split()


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
