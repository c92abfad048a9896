"""What it costs to learn from real transcripts: every request of reflect, daily and weekly, against their raw bytes.

    python benchmarks/quality/cost.py FOLDER TRANSCRIPTS… [--backend anthropic]

FOLDER holds the scratch home. With `handoff`, have a model answer the files that are listed, and run it again.
"""

import argparse
import sys
from datetime import UTC, date
from pathlib import Path

from run import scratch
from scoring import bill

from repaso import runner
from repaso.clock import Clock
from repaso.conversations.ingest import ingest
from repaso.proposals.workspace import open_workspace


def main(options: argparse.Namespace) -> int:
    folders = [folder.resolve() for folder in options.transcripts]
    raw = sum(file.stat().st_size for folder in folders for file in folder.rglob("*.jsonl"))
    with (
        scratch(options.folder.resolve(), backend=options.backend) as settings,
        open_workspace(settings, Clock(UTC)) as ws,
    ):
        ingest(ws.db, settings, folders)
        with runner.open_session(ws) as session:
            runner.run(session, "weekly", since=date(2000, 1, 1))
        if status := session.outcome.exit_status:
            print(*session.outcome.problems, *(files.request for files in session.outcome.waiting), sep="\n")
            return status
        rows = bill(ws)
    for task, requests, characters, dollars in [*rows, ("all", *(sum(row[n] for row in rows) for n in (1, 2, 3)))]:
        share = f"{characters / raw:6.1%} of {raw:,} bytes"
        print(f"{task:8}{requests:4} requests {characters:10,} characters {share}  ${dollars:.2f}")
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("transcripts", type=Path, nargs="+")
    parser.add_argument("--backend", choices=("handoff", "anthropic"), default="handoff")
    sys.exit(main(parser.parse_args()))
