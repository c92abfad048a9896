"""`repaso search`."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from repaso.cli.common import AsJson, past_day
from repaso.cli.terminal import Part, field, note, print_json, say, working
from repaso.errors import RepasoError, UsageError
from repaso.files import tidy_path
from repaso.words import slug

if TYPE_CHECKING:
    from repaso.search.finder import Finder, Hit
    from repaso.settings import SearchSettings
    from repaso.state.database import Database

EXCERPT_CHARACTERS = 240

Day = Annotated[str | None, typer.Option(metavar="DATE", help="That day included. Write it like 2026-12-20.")]


def search(
    query: Annotated[list[str] | None, typer.Argument(metavar="QUERY", help="Any text.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="The most hits to show.")] = 10,
    within: Annotated[
        Literal["conversations", "memory", "wiki"] | None,
        typer.Option("--in", help="The wiki is project cards, and projects' AGENTS.md and ADRs."),
    ] = None,
    project: Annotated[
        str, typer.Option(metavar="NAME", help="A project's name or folder, such as . for this one.")
    ] = "",
    agent: Annotated[str, typer.Option(metavar="NAME", help="Only what was said with this agent.")] = "",
    since: Day = None,
    until: Day = None,
    index: Annotated[
        bool, typer.Option("--index", help="Bring the index fully up to date, and download the models that are set.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Search conversations, memory and the projects' wikis."""
    from repaso.clock import Clock
    from repaso.quick_settings import quick_settings
    from repaso.search.finder import Finder
    from repaso.state.database import using_database

    if not query and not index:
        raise UsageError('Say what to search for, as in: repaso search "staging database"')
    settings, text = quick_settings(), " ".join(query or ())
    clock = Clock(settings.zone)
    first = past_day(since, "--since", clock) if since else None
    last = past_day(until, "--until", clock.at("9000-01-01T00:00Z")) if until else None
    if first and last and first > last:
        raise UsageError(f"--since {first} is after --until {last}. Swap them.")
    with using_database(settings.paths.state) as db:
        finder, hits, agent = Finder(db, settings, clock), [], slug(agent) or agent
        if index:
            _index_all(finder, settings.search)
        if query:
            with working("Searching"):
                project = finder.project_of(project)
                hits = finder.search(text, limit, within=within, project=project, agent=agent, since=first, until=last)
        if as_json:
            print_json({"hits": [_as_json(hit) for hit in hits], "warnings": finder.warnings})
        elif hits:
            _show(hits, text)
        else:
            say(_why_nothing(db, finder, project, agent) if query else "The index is up to date.")
    for warning in finder.warnings:
        note(warning)


def _index_all(finder: "Finder", settings: "SearchSettings") -> None:
    from repaso.search import models

    for model in filter(None, (settings.embedder, settings.reranker) if settings.semantic else ()):
        if not models.is_at_hand(model):
            note(f"Downloading {model} from {models.hub_address()}. Nothing of yours is sent.")
            models.download(model)
    with working("Indexing") as show:
        while waiting := finder.refresh(seconds=5):
            show(f"Embedding: {waiting:,} to go. Ctrl-C keeps what is done")
    if finder.warnings:
        raise RepasoError("\n".join(finder.warnings))


def _why_nothing(db: "Database", finder: "Finder", project: str, agent: str) -> str:
    if not db.execute("SELECT 1 FROM messages").fetchone():
        return "Nothing found. No conversations have been read yet; read them with: repaso ingest"
    if project and project not in (names := sorted(set(finder.projects().values()))):
        known = ", ".join(names) or "none"
        return f"Nothing found. No conversation was held in “{project}”. The projects are: {known}."
    if agent and agent not in (names := [row[0] for row in db.execute("SELECT DISTINCT agent FROM messages")]):
        return f"Nothing found. No conversation was held with “{agent}”. The agents are: {', '.join(sorted(names))}."
    return "Nothing found."


def _as_json(hit: "Hit") -> dict[str, Any]:
    from dataclasses import asdict

    passage = {"path": hit.path, "line": hit.line, "section": hit.section, "text": hit.text}
    shared = {"day": hit.day, "project_name": hit.project, "score": round(hit.score, 4), "superseded": hit.superseded}
    return {"kind": hit.kind, **(asdict(hit.message) if hit.message else passage), **shared}


def _show(hits: list["Hit"], query: str) -> None:
    from repaso.search.excerpts import highlighted

    for number, hit in enumerate(hits):
        say(
            "\n" * bool(number),
            (f"{hit.day or 'no date'!s:12}", "dim"),
            *_source(hit),
            ("  superseded" * hit.superseded, "yellow"),
        )
        pieces = highlighted(hit.text, query, EXCERPT_CHARACTERS)
        field("", *((piece, "bold" if matched else "") for piece, matched in pieces))


def _source(hit: "Hit") -> list[Part]:
    if not (message := hit.message):
        return [(f"{tidy_path(hit.path)}:{hit.line}", "cyan"), f"  {hit.section}" * bool(hit.section)]
    who = message.name or {"human": "you", "scripted": "a script"}.get(message.speaker, message.speaker)
    return [
        (who, "cyan"),
        f", {message.agent}",
        f", {hit.project}" * bool(hit.project),
        (f"  {message.conversation}", "dim"),
    ]
