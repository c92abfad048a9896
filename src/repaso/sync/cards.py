"""Each machine's card: one file in the repository, with what the others need to know of it."""

import re
import secrets
import socket
from itertools import count

import msgspec
from msgspec.structs import replace

from repaso.errors import UsageError
from repaso.proposals.declined import declined_here
from repaso.proposals.workspace import Workspace
from repaso.recall.holds import Holds
from repaso.recall.withheld import withheld_here
from repaso.schedule import last_success
from repaso.state.forgotten import load_forgotten
from repaso.state.machines import NAME, Machine, Standing, keep_standing, standing
from repaso.sync.graph import Graph
from repaso.words import slug

CARD = re.compile(r"\.repaso/machines/[0-9a-f]{16}\.json")
CONFLICT = "conflict"


def card_path(machine: Machine) -> str:
    return f".repaso/machines/{machine.id}.json"


def card_text(machine: Machine) -> str:
    return msgspec.json.format(msgspec.json.encode(machine), indent=1).decode() + "\n"


def cards_in(graph: Graph, commit: str, ws: Workspace) -> dict[str, Machine]:
    """By id."""
    entries = {path: entry for path, entry in graph.tree(commit).items() if CARD.fullmatch(path)}
    graph.load(entries.values())
    cards = {}
    for path, entry in entries.items():
        try:
            machine = msgspec.json.decode((graph.text(entry) or "").encode(errors="replace"), type=Machine)
            for time in (*machine.ran.values(), *machine.declined.values()):
                ws.clock.local(time)
        except (msgspec.DecodeError, ValueError, RecursionError):
            ws.warn(f"{path} is damaged, and was passed over. Its machine writes it anew at its next sync.")
        else:
            cards[machine.id] = machine
    return cards


def this_machine(known: Standing) -> Machine:
    """Its name is kept from the first sync on, since a laptop's host name may change with the network."""
    host = slug(socket.gethostname().partition(".")[0])[:30]
    return known.me or Machine(secrets.token_hex(8), host or "machine")


def with_free_name(me: Machine, others: list[Machine]) -> Machine:
    names = (me.name if number == 1 else f"{me.name[:35]}-{number}" for number in count(1))
    return replace(me, name=next(name for name in names if all(other.name != name for other in others)))


def rename(ws: Workspace, name: str) -> None:
    known = standing(ws.db)
    if not re.match(NAME, name):
        raise UsageError("A machine's name is one word of up to 40 letters, digits, dots and dashes, such as laptop.")
    if any(other.name == name for other in known.others):
        raise UsageError(f"Another machine is called {name}. Choose another name.")
    known.me = replace(this_machine(known), name=name)
    keep_standing(ws.db, known)


def take_over(ws: Workspace) -> None:
    """The claim is the time, so that it also beats an earlier one that this machine has not heard of."""
    known = standing(ws.db)
    claim = max(int(ws.clock.now().timestamp()), known.main.claim + 1 if known.main else 0)
    known.me = replace(this_machine(known), claim=claim)
    keep_standing(ws.db, known)


def up_to_date(ws: Workspace, known: Standing, published: Machine | None) -> Machine:
    me = this_machine(known)
    # What another machine's card has need not be echoed.
    theirs = {line for other in known.others for line in other.forgotten} - set(
        published.forgotten if published else ()
    )
    return replace(
        me,
        layout=ws.store.home.name,
        ran={kind: time for kind in ("weekly", "monthly") if (time := last_success(ws.db, kind))},
        conflicts=sorted({record.path for record in ws.ledger.queue() if record.item.kind == CONFLICT}),
        forgotten=[
            line for line in load_forgotten(ws.settings.paths.state).export().splitlines() if line not in theirs
        ],
        declined=declined_here(ws, me),
        withheld=withheld_here(ws),
        unapproved=sorted(Holds(ws).unapproved_here),
    )
