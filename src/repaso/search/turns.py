"""Where each message stands in its conversation. Read from the archive itself, so a rewind counts at once."""

from typing import NamedTuple

from repaso.state.database import Database

_SELECT = "SELECT seq, agent, conversation, project, time, name FROM messages WHERE NOT withdrawn"
_BEFORE = f"{_SELECT} AND conversation = ? AND (time, seq) < (?, ?) ORDER BY time DESC, seq DESC LIMIT 2"
_AFTER = f"{_SELECT} AND conversation = ? AND (time, seq) > (?, ?) ORDER BY time, seq LIMIT 2"


class Turn(NamedTuple):
    seq: int
    agent: str
    conversation: str
    project: str | None
    time: str
    name: str | None


def turn_of(index: Database, seq: int) -> Turn | None:
    """None for a message that was withdrawn or is gone."""
    row = index.execute(f"{_SELECT} AND seq = ?", (seq,)).fetchone()
    return Turn(*row) if row else None


def window(index: Database, turn: Turn) -> dict[int, Turn]:
    """The turn and two on either side, by their distance."""
    turns, place = {0: turn}, (turn.conversation, turn.time, turn.seq)
    for step, query in ((-1, _BEFORE), (1, _AFTER)):
        turns |= {step * distance: Turn(*row) for distance, row in enumerate(index.execute(query, place), 1)}
    return turns
