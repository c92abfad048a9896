"""Times the everyday commands from start to exit, beside a bare start of the same Python.

    python benchmarks/commands.py [HOME]

They run on the demo's three months. With HOME, which is only read, its Claude Code and Codex transcripts are added.
"""

import sys
import tempfile
from pathlib import Path

from timing import BARE, REPASO, agents_in, environment, machine, measure, median

ROUNDS = 20
COMMANDS = ("status", "review", "log", "search staging database", "search staging database --limit 5")


def main(transcripts: Path | None) -> None:
    with tempfile.TemporaryDirectory() as home:
        variables = environment(home)
        measure([*REPASO, "demo", home], variables)
        if transcripts:
            measure([*REPASO, "run", "weekly"], variables | agents_in(transcripts))
        commands = {"bare Python": BARE} | {name: [*REPASO, *name.split()] for name in COMMANDS}
        rounds = [[measure(command, variables)[0] for command in commands.values()] for _ in range(ROUNDS)]
    costs = [median(column) for column in zip(*rounds, strict=True)]
    for name, cost in zip(commands, costs, strict=True):
        times, processor = cost.seconds / costs[0].seconds, cost.processor / costs[0].processor
        print(f"{name:34} {cost.seconds * 1000:5.0f} ms {times:5.1f}x  by processor time {processor:4.1f}x")
    print(f"Medians of {ROUNDS} alternating runs. {machine()}")


if __name__ == "__main__":
    if sys.argv[2:] or not all(Path(given).is_dir() for given in sys.argv[1:]):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else None)
