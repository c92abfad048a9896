import json
import subprocess
import sys

import pytest
import structlog

from repaso import logs
from repaso.logs import configure_logging, log_file

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def state(home):
    yield home / "state"
    structlog.reset_defaults()


def events(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("to_stderr", [True, False])
def test_an_event_goes_to_a_private_file_and_never_to_stdout(state, capsys, to_stderr):
    configure_logging(state, to_stderr=to_stderr)
    structlog.get_logger().info("cycle", applied=2)
    out, err = capsys.readouterr()
    assert out == ""
    assert ("cycle applied=2" in err) is to_stderr
    [event] = events(log_file(state))
    assert (event["event"], event["level"], event["applied"]) == ("cycle", "info", 2)
    assert [path.stat().st_mode & 0o777 for path in (state, state / "logs", log_file(state))] == [0o700, 0o700, 0o600]


def test_secrets_local_variables_and_terminal_codes_stay_out(state, capsys):
    configure_logging(state, to_stderr=True)
    try:
        private = "ekans"[::-1]
        raise ValueError(f"{len(private)} {TOKEN}")
    except ValueError:
        structlog.get_logger().exception(f"\x1b[2Jused {TOKEN}", nested={"list": [TOKEN]}, path=state / TOKEN)
    for text in (capsys.readouterr().err, log_file(state).read_text()):
        assert "ValueError: 5 [redacted]" in text
        assert not any(leak in text for leak in (TOKEN, "snake", "\x1b", "\\u001b"))


def test_only_the_newest_files_are_kept(state, monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 1)
    configure_logging(state, to_stderr=False)
    for number in range(6):
        structlog.get_logger().info("cycle", number=number)
    assert [events(path)[0]["number"] for path in sorted((state / "logs").iterdir())] == [5, 4, 3, 2]


def test_processes_that_share_the_file_lose_no_line_as_it_rotates(state):
    script = (
        "import pathlib, sys, structlog; from repaso import logs; logs.FILE_BYTES = 20_000\n"
        "logs.configure_logging(pathlib.Path(sys.argv[1]), to_stderr=False)\n"
        "for number in range(300): structlog.get_logger().info('cycle', number=number)"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, state]) for _ in range(2)]
    assert [writer.wait(60) for writer in writers] == [0, 0]
    files = list((state / "logs").iterdir())
    assert len(files) > 1
    assert len({(event["pid"], event["number"]) for path in files for event in events(path)}) == 600


def test_a_log_that_cannot_be_written_stops_nothing(state, capsys):
    log_file(state).mkdir(parents=True)
    configure_logging(state, to_stderr=True)
    structlog.get_logger().info("cycle")
    assert "cycle" in capsys.readouterr().err
