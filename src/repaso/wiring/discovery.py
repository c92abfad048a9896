"""Which connections there are, and what a new one would be."""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path

from repaso.agents import AGENTS
from repaso.places import Places, folder_variables, read_text, settings_file
from repaso.wiring import block, record
from repaso.wiring.clients import WIRINGS
from repaso.wiring.edits import real
from repaso.wiring.json_settings import dotted
from repaso.wiring.pieces import OUR_COMMAND, Entry, Switch
from repaso.wiring.record import Connection
from repaso.wiring.servers import Server

_LOCATING = re.compile(r"XDG_(CONFIG|DATA)_HOME|REPASO_PATHS__\w+")
# A server alone is no sign of a connection: people add one by hand.
_START_HOOK = re.compile(rf"{OUR_COMMAND.pattern}\W+wake\W+hook")
_RECALL_HOOK = re.compile(rf"{OUR_COMMAND.pattern}\W+recall\W+hook")


def from_here(agent: str, places: Places) -> Connection:
    """As this shell and this Python would connect it."""
    in_settings = folder_variables(read_text(settings_file()))
    given = {name: value for name, value in sorted(os.environ.items()) if value}
    variables = {
        name: value
        for name, value in given.items()
        if _LOCATING.fullmatch(name) or (name in in_settings and name != "HOME")
    }
    whereabouts = {
        name: str(Path(given[name]).expanduser().absolute()) for name in AGENTS[agent].variables if name in given
    }
    return Connection(agent, whereabouts, sys.executable, variables, str(places.memory))


def known(agent: str, places: Places) -> list[Connection]:
    """From the record; and from the agent's own files, in case that was lost."""
    recorded = [connection for connection in record.load(places.state) if connection.agent == agent]
    here = from_here(agent, places)
    return recorded if any(map(here.is_for_the_same, recorded)) else [*recorded, *filter(None, [_traced(here)])]


def _traced(here: Connection) -> Connection | None:
    """With no word of what was there before, all that looks like repaso's is taken for that."""
    wiring = WIRINGS[here.agent](here)
    texts = {file: read_text(file) for file in (*wiring.block_files, *(piece.file.path for piece in wiring.pieces))}
    settings = "".join(text for file, text in texts.items() if file not in wiring.block_files)
    if not _START_HOOK.search(settings) and not any(here.agent in block.agents_in(text) for text in texts.values()):
        return None
    names = [piece.value for piece in wiring.pieces if isinstance(piece, Entry)]
    names += [dotted(piece.keys) for piece in wiring.pieces if isinstance(piece, Server | Switch)]
    return replace(
        here,
        recall=bool(_RECALL_HOOK.search(settings)),
        made=[str(real(file)) for file in texts if not file.is_symlink()],
        found={str(file): dict.fromkeys(names, "") for file in texts},
    )
