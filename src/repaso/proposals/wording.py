"""How an item is put to the person, the same in the proposal file and on the terminal."""

import re

from repaso.clock import Clock
from repaso.memory.links import without_links
from repaso.memory.markdown import without_bullet
from repaso.proposals.item import Record, Source

_AGENTS = {"claude-code": "Claude Code", "codex": "Codex", "plain": "a saved conversation"}
_VERBS = {
    "add": "Add to",
    "replace": "Change",
    "remove": "Remove from",
    "archive": "Archive",
    "move": "Move",
    "restore": "Bring back",
    "stamp": "Count reads of",
    "arrange": "Arrange",
}


def verb(record: Record) -> str:
    return _VERBS[record.item.action]


def bare(text: str) -> str:
    """A single list line without its bullet; anything longer as it is."""
    text = text.strip()
    return without_bullet(text) if "\n" not in text and re.match(r"[-*+] ", text) else text


def proposed_text(record: Record) -> str:
    text = record.text.removesuffix(f" <!-- {record.item.comment} -->") or record.item.proposed
    # A link that the person is asked to approve must show where it leads.
    return bare(without_links(text) if record.item.kind == "story" or record.item.bookkeeping else text)


def who_and_when(source: Source, clock: Clock) -> tuple[str, str]:
    """("You said", "in Codex on 20 Dec 2026 (shop)")."""
    if source.file:
        return "From", source.file
    said = clock.local(source.time)
    where = f"in {_AGENTS.get(source.agent, source.agent)} on {said.day} {said:%b %Y}"
    return "You said" if source.speaker == "human" else "The assistant said", where + f" ({source.project})" * bool(
        source.project
    )


def shown_sources(record: Record) -> list[Source]:
    """The words behind it. A journal line is only a go-between, so its messages are shown in its place."""
    inherited = [source for source in record.sources if source.inherited]
    sources = [source for source in record.sources if not (inherited and source.file.startswith("journal/"))]
    return sorted(sources, key=lambda source: source.time)
