"""Times `repaso ingest` against a plain `json.loads` of every line and, if it is named, against agentsview.

    python benchmarks/ingest.py HOME [HOME...] [--rounds N] [--agentsview PROGRAM]

A HOME holds `.claude/projects` or `.codex/sessions`, and is only read: each round has a new scratch home and an emptied
environment. Further ones are compared with the first. agentsview runs in a network namespace that has only loopback,
which needs Linux with `unshare` and `ip`.
"""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from timing import REPASO, Cost, agents_in, environment, machine, measure, median

BASELINE, FIRST = "json.loads pass", "repaso, first"
PARSE = """
import json, pathlib, sys
for name in pathlib.Path(sys.argv[1]).read_text().splitlines():
    for line in pathlib.Path(name).read_bytes().splitlines():
        json.loads(line)
"""
LOOPBACK_UP = 'PATH=/usr/sbin:/sbin:$PATH ip link set lo up && exec "$@"'
CUT_OFF = ["unshare", "--map-root-user", "--net", "sh", "-c", LOOPBACK_UP, "sh"]


def one_round(home: Path, files: list[Path], peer: Path | None) -> dict[str, tuple[Cost, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "files").write_text("\n".join(map(str, files)))
        for file in files:
            file.read_bytes()  # Or whatever runs first would fill the file cache for the others.
        ours = environment(scratch) | agents_in(home)
        runs = {BASELINE: measure([sys.executable, "-c", PARSE, "files"], ours)}
        runs |= {name: measure([*REPASO, "ingest"], ours) for name in (FIRST, "repaso, nothing new")}
        if peer:
            theirs = environment(scratch) | {
                "CLAUDE_PROJECTS_DIR": str(home / ".claude/projects"),
                "CODEX_SESSIONS_DIR": str(home / ".codex/sessions"),
                "AGENTSVIEW_NO_DAEMON": "1",
                "AGENTSVIEW_TELEMETRY_ENABLED": "0",
            }
            sync = [*CUT_OFF, str(peer), "sync"]
            runs |= {name: measure(sync, theirs) for name in ("agentsview, first", "agentsview, nothing new")}
    return runs


def report(home: Path, rounds: int, peer: Path | None) -> tuple[float, Cost]:
    """Returns the megabytes, and the cost of a first ingest."""
    files = [path for folder in (".claude/projects", ".codex/sessions") for path in (home / folder).rglob("*.jsonl")]
    if not files:
        sys.exit(f"{home} holds no transcripts under .claude or .codex.")
    size, costs, last_words = sum(path.stat().st_size for path in files) / 1e6, defaultdict(list), {}
    for _ in range(rounds):
        for name, (cost, printed) in one_round(home, files, peer).items():
            costs[name].append(cost)
            last_words[name] = printed.strip().rpartition("\n")[2]
    print(f"{len(files):,} files, {size:,.0f} MB; medians of {rounds}:")
    for name, its_costs in costs.items():
        ratio = statistics.median(a.seconds / b.seconds for a, b in zip(its_costs, costs[BASELINE], strict=True))
        seconds, processor, megabytes = median(its_costs)
        figures = f"{seconds:6.2f} s {ratio:6.2f}x  processor {processor:6.2f} s {megabytes:5.0f} MB"
        print(f"{name:24} {figures}  {last_words[name]}", flush=True)
    return size, median(costs[FIRST])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("homes", nargs="+", type=Path, metavar="HOME")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--agentsview", type=lambda given: Path(given).absolute(), metavar="PROGRAM")
    given = parser.parse_args()
    (size, cost), *others = (report(home.resolve(), given.rounds, given.agentsview) for home in given.homes)
    for other_size, other in others:
        time, memory = other.seconds / cost.seconds, other.megabytes / cost.megabytes
        print(f"{other_size / size:.1f} times the data: {time:.1f} times the time, {memory:.2f} times the memory")
    print(machine())


if __name__ == "__main__":
    main()
