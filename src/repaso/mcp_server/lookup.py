"""The tools that give memory back."""

from contextlib import suppress
from datetime import date
from typing import Annotated

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from repaso.conversations.archive import is_excluded
from repaso.conversations.message import Message
from repaso.files import tidy_path
from repaso.mcp_server.paging import page_of, pages
from repaso.memory.layout import Role
from repaso.memory.store import Unusable
from repaso.places import read_text, root_of
from repaso.proposals.reads import Reader
from repaso.proposals.workspace import Workspace
from repaso.recall import context
from repaso.recall.counting import count_as_used
from repaso.recall.holds import Holds
from repaso.recall.projects import known_projects, project_named, project_of
from repaso.recall.question import Question
from repaso.redaction import redact
from repaso.search.documents import project_documents
from repaso.search.finder import Area, Finder, Hit
from repaso.words import clip, excerpt, slug, visible

MOST_TOKENS = 8_000
MOST_HITS = 25
HIT_CHARACTERS = 400
NEIGHBOURS, NEIGHBOUR_CHARACTERS = 2, 600
_SPEAKERS = {"human": "the person", "assistant": "the assistant", "scripted": "a script"}
_HELD = " [behind a change that the person has not approved: not in effect]"


def recall(
    ws: Workspace,
    query: Annotated[str, Field(description="The question or the subject, in any words.")],
    budget: Annotated[int, Field(ge=1, description=f"The most tokens to return, up to {MOST_TOKENS}.")] = 2_000,
    goal: Annotated[str, Field(description="What you are doing, such as debugging or planning.")] = "",
    project: Annotated[str, Field(description="The project to favour; by default the working folder's.")] = "",
) -> str:
    """What the person's memory holds on a question: the story, the episodes and the notes, with dates and sources."""
    question = Question(query, goal, project_of(ws, project))
    found = context.recall(ws, question, min(budget, MOST_TOKENS), Reader.AGENT)
    return found.text or found.why_empty


def search(
    ws: Workspace,
    query: str,
    limit: Annotated[int, Field(ge=1, description=f"Up to {MOST_HITS}.")] = 10,
    within: Area | None = None,
    project: str = "",
    agent: Annotated[str, Field(description="Such as claude-code or codex.")] = "",
    since: date | None = None,
    until: date | None = None,
) -> str:
    """Find notes, journal lines, project files and past messages, best first. `read` gives the whole of a hit."""
    if since and until and since > until:
        raise ToolError(f"`since` ({since}) is after `until` ({until}). Swap them.")
    project, agent = project and project_named(ws, project), slug(agent)
    hits = Finder(ws.db, ws.settings, ws.clock).search(
        query, min(limit, MOST_HITS), within=within, project=project, agent=agent, since=since, until=until
    )
    holds = Holds(ws)
    return pages("\n".join(_shown_hit(hit, query, holds, ws) for hit in hits))[0] or "Nothing was found."


def _shown_hit(hit: Hit, query: str, holds: Holds, ws: Workspace) -> str:
    path = hit.path.removeprefix(f"{ws.store.root}/")
    if hit.message:
        place = _heading(hit.message, holds, ws)
    else:
        is_held = ws.store.live_role(path) is Role.DAY and holds.is_unapproved(hit.text)
        place = f"{tidy_path(path)} line {hit.line}, {hit.day or 'undated'}" + _HELD * is_held
    labels = f", project {hit.project}" * bool(hit.project) + " [superseded or archived]" * hit.superseded
    return visible(f"- {place}{labels}\n  {excerpt(hit.text, query[:HIT_CHARACTERS], HIT_CHARACTERS)}")


def _heading(message: Message, holds: Holds, ws: Workspace) -> str:
    time = f"{ws.clock.local(message.time):%Y-%m-%d %H:%M}"
    held = _HELD * holds.cover_message(message)
    return f"{message.id}, {time}, {_SPEAKERS[message.speaker]} in {message.agent}{held}"


def read(
    ws: Workspace,
    path: Annotated[str, Field(description="A memory file such as notes/deploys.md, or a hit's path or message id.")],
    page: int = 1,
) -> str:
    """Read a memory file, or a message with those around it. MEMORY.md leads to all the notes."""
    message = ws.archive.get(path.strip().lower())
    if message and not message.withdrawn and not is_excluded(message, ws.exclusions):
        return page_of(_exchange(message, ws), page)
    name = _reachable(path, ws)
    if not (file := ws.store.root / name).is_file():
        raise ToolError(f"There is no {clip(name, 200)}. Find its present name with `search`.")
    lines, holds = read_text(file).split("\n"), Holds(ws)
    if ws.store.live_role(name) is Role.DAY:
        lines = [line + _HELD * holds.is_unapproved(line) for line in lines]
    text = page_of(redact("\n".join(lines)) or "(It is empty, or is no text file under 2 MB.)", page)
    count_as_used(ws, [name], Reader.AGENT)
    return text


def _reachable(given: str, ws: Workspace) -> str:
    """Its path from the memory home, or in full for a project's file."""
    with suppress(Unusable):
        if ws.store.role(name := ws.store.locate(given)) is not Role.OTHER:
            return name
    roots = {str(root_of(folder)) for folder in known_projects(ws)}
    documents = project_documents({root: "" for root in roots if not ws.exclusions.cover("", "", root)})
    if path := next((one.path for one in documents if given in (one.path, tidy_path(one.path))), ""):
        return path
    raise ToolError(
        f"“{clip(given, 200)}” is no memory file, and nothing that `search` returns. "
        "Give a path such as notes/deploys.md, or a hit's path or id as it was shown."
    )


def _exchange(message: Message, ws: Workspace) -> str:
    said = [other for other in ws.archive.messages(message.conversation) if not is_excluded(other, ws.exclusions)]
    at, holds = said.index(message), Holds(ws)
    return "\n\n".join(
        f"{_heading(other, holds, ws)}:\n{other.text if other == message else clip(other.text, NEIGHBOUR_CHARACTERS)}"
        for other in said[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]
    )
