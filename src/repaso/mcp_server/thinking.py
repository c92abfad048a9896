"""Lets an agent be the model: it fetches the requests of the `handoff` backend, and answers them."""

import json
from collections import Counter
from typing import Annotated, Any

from jsonschema import Draft202012Validator  # type: ignore[import-untyped]
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from repaso import runner
from repaso.conversations.ingest import ingest
from repaso.errors import TryLater
from repaso.files import write_atomically
from repaso.mcp_server.changes import told
from repaso.mcp_server.paging import page_of
from repaso.models.backend import Awaited
from repaso.models.handoff import read_request, unanswered
from repaso.models.replies import InvalidReply, redact_reply
from repaso.proposals.workspace import Workspace
from repaso.runner.actions import resume_proposals
from repaso.schedule import due, paused_until
from repaso.words import clip, count

REPLY_CHARACTERS = 1_000_000
LISTED = 8


def fetch_request(
    ws: Workspace,
    request: Annotated[str, Field(description="Its name. Leave it out to get the next that waits.")] = "",
    page: int = 1,
) -> str:
    """Get a request that waits for a model, when the person asks you to do repaso's thinking.

    With none waiting, it starts the cycles that are due. Read every page, then call `answer_request`.
    """
    if not request and not _waiting(ws):
        report = _go_on(ws)
        if not _waiting(ws):
            return report
    name = request or next(iter(_waiting(ws)))
    task, schema = read_request(_named(name, ws))
    opening = f"Request {name}, one of {len(_waiting(ws))} waiting. Answer it from this text alone."
    closing = f'Call `answer_request` with request="{name}" and, as `reply`, one JSON object that fits this schema:'
    text = page_of(f"{task}\n## Your reply\n\n{closing}\n\n{json.dumps(schema, ensure_ascii=False)}", page)
    return f"{opening}\n\n{text}"


def answer_request(
    ws: Workspace,
    request: Annotated[str, Field(description="The name that `fetch_request` gave.")],
    reply: Annotated[dict[str, Any], Field(description="An object that fits the request's schema.")],
) -> str:
    """Answer a request from `fetch_request`. After the last answer, the paused cycle goes on."""
    files = _named(request, ws)
    # Checked here first: the cycle would count a bad reply as a failed run, and give up on its batch after three.
    errors = Draft202012Validator(read_request(files)[1]).iter_errors(reply)
    if faults := [f"- {clip(error.json_path, 200)}: {_tail(error.message)}" for error in errors]:
        raise ToolError("\n".join(["The reply does not fit the schema. Correct it and call again.", *faults[:LISTED]]))
    if len(text := json.dumps(reply)) > REPLY_CHARACTERS:
        raise ToolError(f"The reply is longer than {REPLY_CHARACTERS:,} characters. Shorten it and call again.")
    try:
        write_atomically(files.reply, redact_reply(text).encode(), 0o600)
    except InvalidReply as error:
        raise ToolError(f"{error} Correct it and call again.") from None
    try:
        return "The reply is kept. " + (_what_next(ws) if _waiting(ws) else _go_on(ws))
    except TryLater:
        return "The reply is kept. Another repaso run is active; call `fetch_request` in a moment to go on."


def _tail(fault: str) -> str:
    """A fault opens with the value, which may be long, and ends with what is wrong with it."""
    return fault if len(fault) <= 300 else f"…{fault[-300:]}"


def _waiting(ws: Workspace) -> dict[str, Awaited]:
    if not ws.settings.traits.hands_off:
        raise ToolError(
            f"Nothing is handed off: the backend is {ws.settings.model.backend}. "
            'The person can choose this with backend = "handoff" under [model] in the settings.'
        )
    return unanswered(ws.settings.paths.state)


def _named(name: str, ws: Workspace) -> Awaited:
    if files := _waiting(ws).get(name.strip()):
        return files
    raise ToolError(f"No request called “{clip(name, 100)}” waits; it may have been answered. {_what_next(ws)}")


def _what_next(ws: Workspace) -> str:
    if waiting := len(_waiting(ws)):
        return f"Waiting: {count(waiting, 'request')}. Call `fetch_request` for the next."
    return "No request waits."


def _go_on(ws: Workspace) -> str:
    """Does what the daemon would: resumes what was paused, and runs what is due."""
    ingest(ws.db, ws.settings)
    now = ws.clock.now()
    wanted = {cycle.kind for cycle in ws.log.select("phase = 'asking'")}
    wanted |= set(() if paused_until(ws.db, now) else due(ws.db, ws.settings, now))
    with runner.open_session(ws) as session:
        resume_proposals(session)
        outcome = session.outcome
        proposed = [told(record) for record in outcome.records.values()]
        if wanted - {"apply"} and not outcome.postponed:
            deepest = max(wanted & set(runner.CYCLES), key=list(runner.CYCLES).index, default="reflect")
            runner.run(session, deepest, scheduled=True)
    statuses = Counter(record.status for record in outcome.records.values() if not record.item.bookkeeping)
    tally = ", ".join(f"{number} {status}" for status, number in statuses.items())
    troubles = [*outcome.problems, outcome.postponed * (not outcome.waiting)]
    lines = [*proposed[:LISTED], tally and f"Items: {tally}.", *(clip(text, 500) for text in troubles[:LISTED])]
    return "\n".join(filter(None, [*lines, _what_next(ws)]))
