"""Works out what connecting or disconnecting an agent would change. Nothing here writes."""

import os
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from repaso.agents import AGENTS
from repaso.files import tidy_path
from repaso.language import t
from repaso.places import Places, read_text
from repaso.wiring import block, record, skills
from repaso.wiring.clients import WIRINGS
from repaso.wiring.clients.common import Wiring
from repaso.wiring.discovery import known
from repaso.wiring.edits import Change, Draft, absent, real
from repaso.wiring.pieces import OwnFile, Piece
from repaso.wiring.record import Connection
from repaso.wiring.retention import Retention


@dataclass
class Plan:
    agent: str
    recall: bool
    changes: list[Change]
    notes: list[str]
    stores: list[str] = field(default_factory=list)  # The agent's own memory folders that would be taken on.


def putting(wanted: Connection, old: Connection | None) -> tuple[Plan, Connection]:
    """Also gives what is to be recorded."""
    new = replace(wanted, found=deepcopy(old.found) if old else {}, made=old.made if old else [])
    draft, wiring, memory = Draft(), WIRINGS[new.agent](new), Path(new.memory)
    file = next((file for file in wiring.block_files if not block.is_in_memory(file, memory)), None)
    if file:
        outline = block.outline(new.agent, memory, t("(a copy of your profile, kept current)"))
        draft.edit(file, partial(_joined, new), t("your profile, and a few lines on using the memory"), outline)
    _leave_blocks(draft, old or new, wiring, but=file)
    for piece in WIRINGS[old.agent](old).pieces if old else ():
        if not any(other.replaces(piece) for other in wiring.pieces):
            _take(draft, piece, new, t("without {what}", what=piece.described()[0]))
    for piece in wiring.pieces:
        found = new.found.setdefault(str(piece.file.path), {})
        draft.edit(piece.file.path, partial(piece.put, found=found), *piece.described())
    if wiring.follow_up:
        wiring.follow_up(draft)
    offers = skills.learned(memory)
    skills.offer(draft, new.folder / "skills", offers, memory, declined=set())
    _drop_emptied(draft, new, wiring)
    made = sorted({*new.made, *absent(change.path for change in draft.changes())})
    notes = [*_block_notes(new.agent, file, wiring), *wiring.obstacles, *wiring.notes]
    plan = Plan(new.agent, new.recall, draft.changes(), notes)
    return plan, replace(new, block=str(file or ""), offered=sorted(offers), made=made)


def taking(agent: str, places: Places) -> Plan:
    draft, notes = Draft(), []
    others = {real(other.folder / "skills") for other in record.load(places.state) if other.agent != agent}
    for connection in known(agent, places):
        wiring = WIRINGS[agent](connection)
        _leave_blocks(draft, connection, wiring)
        for piece in reversed(wiring.pieces):
            _take(draft, piece, connection, piece.described()[0])
        for piece in wiring.pieces:
            if isinstance(piece, Retention):
                notes += piece.parting_notes(AGENTS[agent].title, draft.file(piece.file.path))
        if wiring.follow_up:
            wiring.follow_up(draft)
        if real(folder := connection.folder / "skills") not in others:
            skills.offer(draft, folder, {}, places.memory, declined=set())
        _drop_emptied(draft, connection, wiring)
    return Plan(agent, False, draft.changes(), notes)


def _joined(connection: Connection, text: str) -> str:
    return block.rewritten(text, block.agents_in(text) | {connection.agent}, Path(connection.memory))


def _leave_blocks(draft: Draft, connection: Connection, wiring: Wiring, but: Path | None = None) -> None:
    def left(text: str) -> str:
        return block.rewritten(text, block.agents_in(text) - {connection.agent}, Path(connection.memory))

    for file in [*wiring.block_files, *map(Path, filter(None, [connection.block]))]:
        if real(file) != (but and real(but)) and connection.agent in block.agents_in(read_text(file)):
            draft.edit(file, left, t("repaso's block, which is no longer needed here") if but else t("repaso's block"))


def _take(draft: Draft, piece: Piece, connection: Connection, part: str) -> None:
    draft.edit(piece.file.path, partial(piece.take, found=connection.found.get(str(piece.file.path), {})), part)


def _drop_emptied(draft: Draft, connection: Connection, wiring: Wiring) -> None:
    own = [piece.file.path for piece in wiring.pieces if isinstance(piece, OwnFile)]
    for change in draft.changes():
        was_made = str(real(change.path)) in connection.made
        if (was_made or change.path in own) and (change.after or "").strip() in ("", "{}"):
            change.after = None


def _block_notes(agent: str, file: Path | None, wiring: Wiring) -> list[str]:
    if not file:
        note = t(
            "{file} is part of your memory, so it gets no block. The start hook brings the rest of your profile.",
            file=tidy_path(wiring.block_files[0]),
        )
        return [note]
    repository = next((folder for folder in real(file).parents if os.path.lexists(folder / ".git")), None)
    if not repository or AGENTS[agent].profile_by != "copy":
        return []
    note = t(
        "{file} gets a copy of your profile, and lies in the Git repository {repository}. Mind where you push that.",
        file=tidy_path(file),
        repository=tidy_path(repository),
    )
    return [note]
