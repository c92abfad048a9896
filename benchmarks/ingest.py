"""Times ingest against a plain `json.loads` of every line.

    python benchmarks/ingest.py HOME [ROUNDS]

HOME is a folder that holds `.claude/projects` or `.codex/sessions`. It is only read: each round ingests into a new
scratch archive, in a process of its own with an emptied environment, so the times include starting Python.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

INGEST = """
from repaso.conversations.ingest import ingest
from repaso.settings import load_settings
from repaso.state.database import open_database

settings = load_settings()
print(ingest(open_database(settings.paths.state), settings).messages)
"""


def parse(files: list[Path]) -> None:
    for path in files:
        for line in path.read_bytes().splitlines():
            json.loads(line)


def ingest(home: Path, scratch: str) -> int:
    environment = {"HOME": scratch, "CLAUDE_CONFIG_DIR": str(home / ".claude"), "CODEX_HOME": str(home / ".codex")}
    return int(
        subprocess.run([sys.executable, "-c", INGEST], env=environment, check=True, stdout=subprocess.PIPE).stdout
    )


def timed(action: Callable[..., object], *arguments: object) -> tuple[float, object]:
    start = time.perf_counter()
    result = action(*arguments)
    return time.perf_counter() - start, result


def main(home: Path, rounds: int) -> None:
    files = [path for agent in (".claude", ".codex") for path in (home / agent).rglob("*.jsonl")]
    if not files:
        sys.exit(f"{home} holds no transcripts under .claude or .codex.")
    times = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as scratch:
            parsing, _ = timed(parse, files)
            first, messages = timed(ingest, home, scratch)
            idle, _ = timed(ingest, home, scratch)
        times.append((parsing, first, idle))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    size = sum(path.stat().st_size for path in files) / 1e6
    print(
        f"{len(files)} files, {size:.0f} MB, {messages} messages, largest process {peak:.0f} MB; medians of {rounds}:"
    )
    for column, name in enumerate(("json.loads pass", "first ingest", "nothing new")):
        seconds = statistics.median(row[column] for row in times)
        ratio = statistics.median(row[column] / row[0] for row in times)
        print(f"{name:16} {seconds:6.2f} s  {ratio:.2f}x")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 3)
