"""The reads of memory files that conversations and repaso's own tools have on record."""

import json
from collections import defaultdict
from contextlib import suppress
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from repaso.memory.store import Unusable
from repaso.proposals.workspace import Workspace

# An agent may have gone through a symlink, so a folder is known by its name as well as by its real path.
_OF_A_STORE = """time <= :horizon AND (instr(path, :given) = 1 OR instr(path, '/memory/') OR instr(path, '-memory/')
    OR EXISTS (SELECT 1 FROM json_each(:roots) WHERE instr(reads.path, value) = 1))"""


class Reader(StrEnum):
    """Who read a note through repaso. Any other read goes by the name of the agent."""

    AGENT = "repaso:agent"  # A hook or an MCP client.
    COMMAND = "repaso:command"  # It may be the person, so it is no sign that agents' reads are seen.


class Read(NamedTuple):
    id: str
    reader: str
    day: date


def reads_by_path(ws: Workspace, where: str = "1") -> dict[str, list[Read]]:
    roots = json.dumps([f"{layout.root}/" for layout in (ws.store.home, *ws.store.others)])
    rows = ws.db.execute(
        f"SELECT id, agent, time, path FROM reads WHERE lower(path) LIKE '%.md' AND {_OF_A_STORE} AND {where}",
        {"horizon": ws.horizon, "given": f"{ws.settings.paths.memory}/", "roots": roots},
    )
    as_given, found = defaultdict[str, list[Read]](list), defaultdict[str, list[Read]](list)
    for id, reader, time, path in rows:
        as_given[path].append(Read(id, reader, ws.clock.day(time)))
    for path, reads in as_given.items():
        with suppress(Unusable):
            found[ws.store.locate(path)] += reads
    return found
