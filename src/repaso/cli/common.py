"""What the commands share: options, and the way into the workspace."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, tzinfo
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from repaso.agents import AGENTS
from repaso.errors import UsageError
from repaso.places import SETTINGS_ON_STDIN
from repaso.words import visible

if TYPE_CHECKING:
    from repaso.clock import Clock
    from repaso.proposals.workspace import Workspace
    from repaso.settings import Settings

    AgentName = str
else:
    AgentName = Literal[*AGENTS]

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would happen. Changes no memory, calls no model.")]


def current_settings() -> "Settings":
    from repaso.settings import Settings, load_settings

    return Settings(**json.load(sys.stdin)) if SETTINGS_ON_STDIN in os.environ else load_settings()


@contextmanager
def workspace(as_of: str | None = None, quick: bool = False) -> Iterator["Workspace"]:
    """A quick one has no secrets in its settings, and so cannot call a model."""
    from repaso.clock import Clock
    from repaso.proposals.workspace import open_workspace
    from repaso.quick_settings import quick_settings

    settings = quick_settings() if quick else current_settings()
    fixed = None if as_of is None else _moment(as_of, "--as-of", "2026-12-20T18:00", settings.zone)
    with open_workspace(settings, Clock(settings.zone, fixed)) as ws:
        yield ws


def as_id(given: str) -> str:
    """As it may be pasted: in capitals, or with a stray space or byte."""
    return visible(given).strip().lower()


def past_day(given: str, option: str, clock: "Clock") -> date:
    day = _moment(given, option, "2026-12-20", clock.zone).astimezone(clock.zone).date()
    if day > clock.today():
        raise UsageError(f"{option} {day} is in the future. Name a day up to {clock.today()}.")
    return day


def _moment(given: str, option: str, example: str, zone: tzinfo) -> datetime:
    try:
        moment = datetime.fromisoformat(given.strip())
    except ValueError:
        moment = None
    if moment is None or not 1900 < moment.year < 9000:
        raise UsageError(f"{option} cannot read “{given}”. Write it like {example}.")
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
