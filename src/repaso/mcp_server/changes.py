"""An agent's proposals, and the changes that wait for the person. Nothing here decides on one."""

import re
from typing import Annotated, Literal

from mcp.server.mcpserver.exceptions import ToolError
from msgspec import structs
from pydantic import Field

from repaso import runner
from repaso.conversations.archive import is_excluded
from repaso.conversations.ingest import ingest
from repaso.files import tidy_path
from repaso.mcp_server.paging import page_of
from repaso.models.statements import find_statements
from repaso.proposals.evidence import typed
from repaso.proposals.item import Evidence, Item, Record, Status, units
from repaso.proposals.ticks import LATEST
from repaso.proposals.wording import bare, proposed_text, shown_sources, verb, who_and_when
from repaso.proposals.workspace import Workspace
from repaso.redaction import redact
from repaso.search.wording import sentences
from repaso.words import all_words, clip, count, readable, squash

TEXT_SHOWN = 2_000
SOURCES_SHOWN = 3


def propose(
    ws: Workspace,
    path: Annotated[str, Field(description="Such as notes/deploys.md, projects/shop.md, USER.md or AGENTS.md.")],
    words: Annotated[str, Field(description="What the person typed that supports it, copied exactly.")],
    proposed: Annotated[str, Field(description="The new text, for add and replace. Usually one list line.")] = "",
    action: Literal["add", "replace", "remove", "archive"] = "add",
    current: Annotated[str, Field(description="The text as it stands in the file, for replace and remove.")] = "",
    section: Annotated[str, Field(description="The heading to add it under.")] = "",
    reason: Annotated[str, Field(description="One sentence, shown to the person.")] = "",
) -> str:
    """Propose one change to memory, when the person says something that should last or corrects a note.

    repaso finds their words in the saved conversations and checks the change against them. A change to a note is
    applied; one to the profile (USER.md, AGENTS.md, SOUL.md and the like) waits for the person.
    """
    ingest(ws.db, ws.settings)
    item = Item(action, path, current, proposed, section, reason=reason, evidence=(_evidence(ws, words),))
    with runner.open_session(ws) as session:
        if not (session.client.backend.traits.judges or _is_word_for_word(item, ws)):
            item = structs.replace(item, question="An agent worded it, and there is no model to check that.")
        runner.apply(session, [item])
    outcome = session.outcome
    if outcome.records:
        return " ".join(filter(None, [*map(told, outcome.records.values()), outcome.postponed]))
    if outcome.waiting:
        return "Not applied yet: its second check waits for a model. Get it with `fetch_request`, and answer it."
    trouble = " ".join(outcome.problems) or outcome.postponed
    raise ToolError(f"Nothing was changed. {trouble} Proposing the same again will go on from here.")


def _is_word_for_word(item: Item, ws: Workspace) -> bool:
    """Whether it adds a whole sentence of the person's. A part of one can be made to say the opposite."""
    said = [typed(message) for cited in item.evidence if (message := ws.archive.get(cited.message))]
    whole = [text for words in said for text in (*sentences(words), *(found.text for found in find_statements(words)))]
    return item.action == "add" and all_words(item.proposed) in [all_words(text) for text in whole if "?" not in text]


def _evidence(ws: Workspace, words: str) -> Evidence:
    """The newest message in which the person typed the words."""
    quote = redact(readable(words))
    wanted = squash(quote).lower()
    if not re.search(r"\w", wanted):
        raise ToolError("`words` is empty. Give what the person typed, exactly.")
    # SQLite folds the case of ASCII only, and knows nothing of spacing: it narrows the search, and no more.
    clue = max(re.findall("[a-z0-9]+", wanted), key=len, default="")
    for message in reversed(list(ws.archive.select("speaker = 'human' AND instr(lower(text), ?)", [clue]))):
        if wanted in squash(typed(message)).lower() and not is_excluded(message, ws.exclusions):
            return Evidence(quote, message.id)
    raise ToolError(
        f"Nothing was proposed: no saved conversation shows the person typing “{clip(squash(quote), 200)}”. "
        "Copy their words exactly, without rewording, translating or joining them; part of a sentence will do. "
        "Your own words and pasted text do not count. If the words are exact, this conversation is excluded or "
        "not saved where repaso reads, and the person can check that with `repaso doctor`."
    )


def told(record: Record) -> str:
    """What became of an item."""
    name, verdict = f"{record.id} ({clip(record.path, 200)})", clip(record.verdict, 500)
    if record.status is Status.QUEUED:
        return f"Queued {name}. It is not in effect. Tell the person: they decide, by `repaso web` or `repaso review`."
    if record.status is Status.DEFERRED:
        return f"Accepted {name}. The next run will write it."
    return f"{record.status.capitalize()} {name}. {verdict}".rstrip()


def pending(ws: Workspace, page: int = 1) -> str:
    """The changes that wait for the person, current text beside proposed. Show them; only the person decides."""
    if not (waiting := units(ws.ledger.queue())):
        return "Nothing waits for the person."
    opening = (
        f"Waiting for the person: {count(len(waiting), 'change')}, not in effect. Show them together. Only the person "
        f"decides: by running `repaso web` or `repaso review` in their own terminal, or by ticking the boxes in "
        f"{tidy_path(ws.store.root / LATEST)}. Do neither for them."
    )
    shown = ["\nTogether with that: ".join(_side_by_side(record, ws) for record in unit) for unit in waiting]
    return page_of("\n\n".join([opening, *shown]), page)


def _side_by_side(record: Record, ws: Workspace) -> str:
    item = record.item
    fields = [
        ("Current", bare(item.current) or "(nothing yet)"),
        ("Proposed", proposed_text(record) or ("(archived)" if item.action == "archive" else "(removed)")),
        ("Reason", item.reason),
        *((" ".join(who_and_when(s, ws.clock)), f"“{s.quote}”") for s in shown_sources(record)[-SOURCES_SHOWN:]),
    ]
    lines = [f"{record.id}: {verb(record)} {item.path}" + f" › {item.section}" * bool(item.section)]
    lines += [f"{name.replace('You said', 'They said')}: {clip(text, TEXT_SHOWN)}" for name, text in fields if text]
    return "\n  ".join(line.replace("\n", "\n    ") for line in lines)
