"""A quote in the conversation that it was taken from."""

import re
from dataclasses import dataclass
from itertools import islice

from repaso.conversations.archive import is_excluded
from repaso.conversations.message import Message
from repaso.proposals.wording import Pieces
from repaso.proposals.workspace import Workspace
from repaso.words import squash


@dataclass(frozen=True)
class Stretch:
    before: list[Message]
    message: Message
    after: list[Message]


def around(ws: Workspace, id: str, reach: int) -> Stretch | None:
    """A message with so many on either side. None if it is purged, taken back or excluded."""

    def can_be_shown(message: Message) -> bool:
        return bool(message.text) and not (message.withdrawn or is_excluded(message, ws.exclusions))

    message = ws.archive.get(id)
    if message is None or not can_be_shown(message):
        return None
    before = [message]
    while len(before) <= reach and (earlier := ws.archive.previous(before[0])):
        before.insert(0, earlier)
    later = "conversation = ? AND (time, seq) > (SELECT time, seq FROM messages WHERE id = ?)"
    after = islice(ws.archive.select(later, (message.conversation, message.id)), reach)
    return Stretch([*filter(can_be_shown, before[:-1])], message, [*filter(can_be_shown, after)])


def with_quote(text: str, quote: str, margin: int) -> Pieces:
    """The quote standing out, with about `margin` characters on either side."""
    text = squash(text)
    found = re.search(re.escape(squash(quote)), text, re.IGNORECASE)
    if not found:
        return [(quote, True)]
    before, after = text[: found.start()], text[found.end() :]
    before = before if len(before) <= margin else "…" + before[-margin:].split(" ", 1)[-1]
    after = after if len(after) <= margin else after[:margin].rsplit(" ", 1)[0] + "…"
    return [(before, False), (found[0], True), (after, False)]
