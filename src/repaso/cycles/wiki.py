"""An adopted project's wiki, as a model sees it and proposes to it."""

import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from repaso.cycles.changes import Quote, completed, evidence_of
from repaso.cycles.journal import one_line
from repaso.cycles.view import Json, View, within
from repaso.files import tidy_path
from repaso.memory.layout import NOTES, Role
from repaso.memory.wiki.decision import Decision
from repaso.memory.wiki.generated import has_room
from repaso.memory.wiki.records import heading_of, is_accepted, is_unsettled, status_of
from repaso.proposals.evidence import weigh
from repaso.proposals.item import Evidence, Item, Refusal
from repaso.proposals.project_map import guides_of, wiki_of
from repaso.proposals.public import why_not_public
from repaso.proposals.records import SUPERSEDED, records_in, superseded_in
from repaso.proposals.verify import Aftermath
from repaso.proposals.workspace import Workspace
from repaso.redaction import redact
from repaso.words import readable, slug

TITLES_CHARACTERS = 1_500
# Without one, a line would land in whichever section comes last.
SECTION = "Conventions"


class Drafted(Struct, kw_only=True):
    reason: str = ""
    title: Annotated[str, Meta(description="The decision in a few words, with no number.")]
    context: str = ""
    decision: Annotated[str, Meta(description="With its reasons.")]
    alternatives: Annotated[list[str], Meta(description="Each one that was turned down, as `Name: why not`.")] = []
    consequences: str = ""
    supersedes: Annotated[str, Meta(description="The `file` of the record that it overturns, if any.")] = ""


class Decided(Drafted, kw_only=True):
    evidence: list[Quote] = []


def shown_wiki(project: str, view: View, ws: Workspace) -> Json:
    """Nothing for a project that is not adopted."""
    if not (wiki := wiki_of(project, ws)):
        return {}
    texts = {posixpath.basename(path): view.draft.text(path) for path in reversed(records_in(wiki.records, view.draft))}
    records = (
        {"file": name, "title": redact(readable(heading_of(text))), "status": view.status(text)}
        for name, text in texts.items()
    )
    instructions = "".join(map(tidy_path, guides_of(project, ws)[:1]))
    return {"wiki": {"instructions": instructions, "records": within(records, TITLES_CHARACTERS)}}


def room_for(project: str, ws: Workspace) -> int:
    return (TITLES_CHARACTERS + 300) * bool(wiki_of(project, ws))


def record_item(found: Drafted, evidence: tuple[Evidence, ...], path: str) -> Item:
    decision = Decision(found.title, found.context, found.decision, tuple(found.alternatives), found.consequences)
    text = decision.as_text() + f"\n\nSupersedes {one_line(found.supersedes)}" * bool(found.supersedes.strip())
    return Item("add", path, proposed=text, reason=found.reason, evidence=evidence)


def decision_items(decisions: Iterable[Decided], project: str, view: View, ws: Workspace) -> Iterator[Item]:
    """A record where the project takes one, and else a line on its card."""
    wiki = wiki_of(project, ws)
    for found in decisions:
        item = record_item(found, evidence_of(found.evidence), wiki.new_record if wiki else "")
        if wiki and not _must_stay_private(item, view, ws):
            yield item
        else:
            path = view.card(project) or ws.store.place(f"{NOTES}{slug(found.title) or 'decisions'}.md")
            line = replace(item, path=path, proposed=f"- {one_line(found.decision)}", section="Decisions")
            yield completed(replace(line, project=project), view, ws)


def placed(items: Iterable[Item], view: View, ws: Workspace) -> Iterator[Item]:
    """A new instruction goes to the file of each agent at work there. One that may not is kept on the card."""
    for item in items:
        if item.action != "add" or item.malformed or ws.store.role(item.path) is not Role.GUIDE:
            yield item
        elif item.project and (_must_stay_private(item, view, ws) or not has_room(view.draft.text(item.path))):
            yield completed(replace(item, path=view.card(item.project), section=SECTION), view, ws)
        else:
            guides = dict.fromkeys((item.path, *guides_of(ws.project_of(item.path), ws)))
            yield from (replace(item, path=path, section=item.section or SECTION) for path in guides)


def _must_stay_private(item: Item, view: View, ws: Workspace) -> bool:
    with suppress(Refusal):
        return bool(why_not_public(item, weigh(item, ws, view.draft), ws, view.draft))
    return False


def mark_superseded(after: Aftermath) -> Iterator[Item]:
    """The older record holds until the person has accepted the one that repaso proposed in its place."""
    draft = after.draft
    proposed = after.ws.ledger.select("status = 'applied' AND role = ?", [Role.DECISION])
    for newer in dict.fromkeys(record.path for record in proposed if record.item.related and record.sources):
        older = superseded_in(draft.text(newer), posixpath.dirname(newer), draft)
        status = status_of(draft.text(older)) if older and is_accepted(draft.text(newer)) else None
        if status and (is_accepted(draft.text(older)) or is_unsettled(draft.text(older))):
            name = posixpath.basename(newer)
            reason = f"You accepted {name}, which supersedes it."
            yield Item(
                "replace", older, status.value, name, reason=reason, kind=SUPERSEDED, related=(newer,), bookkeeping=True
            )
