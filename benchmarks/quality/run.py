"""Measures what repaso makes of made-up lives, beside one prompt a week that rewrites MEMORY.md.

With `handoff`, have a model answer the files that are listed, and run the same command again until it exits with 0.
With `anthropic`, the key is ANTHROPIC_API_KEY.
"""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import scoring
from asking import REQUEST_CHARACTERS
from life import LIVES
from living import Unfinished, live, workspace
from rival import rewrite

from repaso.demo.life import isolated
from repaso.logs import configure_logging
from repaso.models.handoff import unanswered
from repaso.settings import Settings

DOLLARS_A_DAY = 20


@contextmanager
def scratch(home: Path, **model: object) -> Iterator[Settings]:
    variables = {"api_key": "ANTHROPIC_API_KEY", "base_url": "ANTHROPIC_BASE_URL"}
    if model["backend"] == "anthropic":
        model |= {name: os.environ[variable] for name, variable in variables.items() if variable in os.environ}
    home.mkdir(parents=True, exist_ok=True)
    with isolated(home):
        settings = Settings(
            model=model, schedule={"timezone": "UTC"}, budget={"daily_dollars": DOLLARS_A_DAY, "daily_tokens": 10**8}
        )
        configure_logging(settings.paths.state, to_stderr=False)
        yield settings


def measure(name: str, method: str, options: argparse.Namespace) -> Iterator[scoring.Figures]:
    """First what code can score, then what takes a judge."""
    home = options.folder.resolve() / f"{name}-{method}"
    with scratch(home / "judge", backend=options.judge or "rules", request_characters=REQUEST_CHARACTERS) as judging:
        pass
    with scratch(home / "home", backend="rules" if method == "rules" else options.backend) as settings:
        if method != "rival":
            live(name, home / "home", settings, 1 if method == "rules" else options.every)
        with workspace(settings) as ws, workspace(judging) as judge:
            if method == "rival":
                yield scoring.of_rival(name, memory := rewrite(name, ws), ws)
                yield scoring.judged_rival(name, memory, judge) if options.judge else {}
            else:
                yield scoring.of_repaso(name, ws)
                yield scoring.judged_repaso(name, ws, judge) if options.judge else {}


def main(options: argparse.Namespace) -> int:
    status = 0
    for name, method in ((name, method) for name in options.lives for method in options.methods):
        print(f"\n{name}, {method}")
        try:
            for figures in measure(name, method, options):
                for what, figure in figures.items():
                    print(f"  {what:40}{figure.value}", *figure.misses * options.misses, sep="\n      ")
        except Unfinished as reason:
            states = options.folder.glob(f"{name}-{method}/*/.local/share/repaso")
            print(f"  {reason}", *(files.request for state in states for files in unanswered(state).values()), sep="\n")
            status = 75
    return status


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the scratch homes from one run to the next")
    parser.add_argument("lives", nargs="+", choices=sorted(life.name for life in LIVES.iterdir()))
    parser.add_argument("--backend", choices=("handoff", "anthropic"), default="handoff")
    parser.add_argument("--judge", choices=("handoff", "anthropic"), help="without it, no edit is judged")
    parser.add_argument(
        "--methods", nargs="+", choices=("repaso", "rival", "rules"), default=("repaso", "rival", "rules")
    )
    parser.add_argument("--every", type=int, default=1, metavar="DAYS", help="how often repaso runs with a model")
    parser.add_argument("--misses", action="store_true", help="list them")
    sys.exit(main(parser.parse_args()))
