"""The obvious alternative to repaso: one prompt a week rewrites MEMORY.md from the transcripts."""

from asking import ask, shown
from life import conversations_of
from living import run_days
from msgspec import Struct

from repaso.proposals.workspace import Workspace


class Rewritten(Struct):
    memory: str


def rewrite(name: str, ws: Workspace) -> str:
    """The file on the last day."""
    talk, memory, last = conversations_of(name), "", 0
    for day in run_days(7):
        if week := [shown(one) for one in talk if last <= one.day < day]:
            (reply,) = ask(ws, "rewrite", [{"memory": memory, "conversations": week}], Rewritten)
            memory = reply.memory
        last = day
    return memory
