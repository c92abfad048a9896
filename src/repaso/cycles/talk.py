"""Conversations as a model reads them: all that the person typed, and enough of the assistant to follow it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from repaso.conversations.archive import is_excluded
from repaso.conversations.message import Message
from repaso.models.prompts import size_of
from repaso.proposals.evidence import accepts, typed
from repaso.proposals.questions import pack
from repaso.proposals.workspace import Workspace

Json = dict[str, Any]

# A cycle takes whole conversations until it has about this many requests; the next cycle takes the rest.
REQUESTS_PER_CYCLE = 24
ACCOUNT_CHARACTERS = 1_500
CONTEXT_CHARACTERS = 700
# A message this short, or a yes, leans on what the assistant had just said.
LEANING_CHARACTERS = 200
_CONVERSATION_OVERHEAD = 25


@dataclass(frozen=True)
class Exchange:
    """A message of the person's with the assistant's turn before it, which must not be parted from it."""

    conversation: str
    shown: list[Json]
    covers: list[str]


@dataclass(frozen=True)
class Lot:
    """What fits one request. It never mixes projects."""

    project: str
    exchanges: list[Exchange]

    @property
    def messages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(id for exchange in self.exchanges for id in exchange.covers))

    @property
    def conversations(self) -> list[Json]:
        runs = groupby(self.exchanges, key=lambda exchange: exchange.conversation)
        return [{"messages": [shown for exchange in run for shown in exchange.shown]} for _, run in runs]

    @property
    def words(self) -> list[str]:
        return [
            shown["text"] for exchange in self.exchanges for shown in exchange.shown if shown["speaker"] == "person"
        ]


def lots(conversations: list[list[Message]], ws: Workspace, room: int, with_accounts: bool) -> Iterator[Lot]:
    """`with_accounts` keeps the assistant's account of each turn; without it, only what the person's words need."""
    by_project: dict[str, list[list[Exchange]]] = defaultdict(list)
    total = 0
    for messages in conversations:
        if total >= room * REQUESTS_PER_CYCLE:
            break
        exchanges = list(_exchanges(messages, ws, room, with_accounts))
        total += (size := sum(map(_size, exchanges)))
        by_project[ws.projects.name(messages[0].project)] += (
            [exchanges] if size <= room else [[exchange] for exchange in exchanges]
        )
    for project, pieces in by_project.items():
        for lot in pack(pieces, lambda piece: sum(map(_size, piece)), room):
            yield Lot(project, [exchange for piece in lot for exchange in piece])


def _size(exchange: Exchange) -> int:
    return sum(map(size_of, exchange.shown)) + _CONVERSATION_OVERHEAD


def _exchanges(messages: list[Message], ws: Workspace, room: int, with_accounts: bool) -> Iterator[Exchange]:
    conversation, earlier = messages[0].conversation, ws.archive.previous(messages[0])
    opens_with_reply = messages[0].speaker == "human" and earlier is not None and earlier.speaker == "assistant"
    opens_with_reply &= not (earlier and is_excluded(earlier, ws.exclusions))
    turn = [earlier] if earlier and opens_with_reply else []
    limit = min(ACCOUNT_CHARACTERS if with_accounts else CONTEXT_CHARACTERS, room // 8)
    for message in messages:
        if message.speaker == "assistant":
            turn.append(message)
            continue
        words = typed(message, "[pasted text]")
        needed = with_accounts or len(words) < LEANING_CHARACTERS or accepts(words)
        context = [_shown(said, _ends(said.text, limit), ws) for said in _gist(turn) if needed]
        for shown in context if turn == [earlier] else ():
            shown["already_handled"] = True
        covers = [said.id for said in turn if said is not earlier]
        for part in _parts(words, room // 2):
            yield Exchange(conversation, [*context, _shown(message, part, ws)], [*covers, message.id])
            context, covers = [], []
        turn = []
    if turn:
        account = [_shown(said, _ends(said.text, limit), ws) for said in _gist(turn) if with_accounts]
        yield Exchange(conversation, account, [said.id for said in turn])


def _gist(turn: list[Message]) -> list[Message]:
    """A turn's last message sums it up; those before it narrate tool calls. A short sign-off needs the longest too."""
    if not turn or len(turn[-1].text) >= LEANING_CHARACTERS:
        return turn[-1:]
    longest = max(turn, key=lambda message: len(message.text))
    return list(dict.fromkeys([longest, turn[-1]]))


def _ends(text: str, limit: int) -> str:
    """An answer opens with its result and closes with its question."""
    return text if len(text) <= limit else f"{text[: limit // 2]} […] {text[-limit // 2 :]}"


def _parts(text: str, limit: int) -> Iterator[str]:
    """All of the text, cut at lines or sentences, in parts that stay within the limit when written as JSON."""
    start = 0
    while size_of(part := text[start : start + limit]) > limit or start + len(part) < len(text):
        while size_of(part) > limit:
            part = part[: len(part) * 4 // 5]
        breaks = [found.end() for found in re.finditer(r"\n|[.!?] ", part) if found.end() > len(part) // 2]
        yield (part := part[: max(breaks, default=len(part))])
        start += len(part)
    yield part


def _shown(message: Message, text: str, ws: Workspace) -> Json:
    if message.speaker == "assistant":
        return {"id": message.id, "speaker": "assistant", "text": text}
    named = {"name": message.name} if message.name else {}
    time = f"{ws.clock.local(message.time):%a %Y-%m-%d %H:%M}"
    return {"id": message.id, "speaker": "person", **named, "time": time, "text": text}
