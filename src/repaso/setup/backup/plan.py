"""The first of a restore's two readings: it checks the whole backup against this computer, and writes nothing."""

import os
import shutil
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from repaso.errors import RepasoError
from repaso.files import tidy_path
from repaso.setup.backup import cleaning
from repaso.setup.backup.destinations import Destinations
from repaso.setup.backup.entries import Entry
from repaso.setup.backup.manifest import Part, link_stays_within
from repaso.setup.backup.sealing import BLOCK, Unsound
from repaso.state.damage import Damaged, check_wholly, read_only

# Blocked: something of this computer's lies on the way to it, such as a link to another folder.
Standing = Literal["new", "same", "differs", "replaces", "blocked"]

_WHOLE = ("memory", "database")


@dataclass
class Step:
    part: Part
    target: Path
    standing: Standing
    is_folder: bool
    link: str
    blanked: list[str]


def plan_steps(entries: Iterable[Entry], destinations: Destinations) -> dict[str, Step]:
    """By the entries' names."""
    steps: dict[str, Step] = {}
    room: dict[int, int] = {}
    for entry in entries:
        if not (root := destinations.roots.get(entry.part)):
            continue
        member, target = entry.member, root.resolve() / destinations.name(entry.part, entry.name)
        link = destinations.given.path(member.linkname) if member.issym() else ""
        if link and not link_stays_within(root / entry.name, link, destinations.folders):
            destinations.warnings.append(f"{tidy_path(target)} was not made: it is a link that leads out, to {link}.")
            continue
        if member.name in steps:
            raise Unsound(f"it holds {member.name[:200]!r} twice")
        _reserve(room, root, member.size, is_needed=not os.path.lexists(target))
        blanked = member.pax_headers.get("comment", "").splitlines()
        step = steps[member.name] = Step(entry.part, target, "new", member.isdir(), link, blanked)
        with entry.content(destinations) as content:
            step.standing = _standing(entry, step, content)
    files = {step.target for step in steps.values() if not step.is_folder}
    for name, step in steps.items():
        if not files.isdisjoint(step.target.parents):
            raise Unsound(f"it holds {name[:200]!r} below a file or a link")
    return steps


def occupied(steps: Collection[Step], destinations: Destinations) -> dict[Part, Path]:
    """The database describes the memory, so neither is ever mixed with another that is here."""
    taken, targets = {step.part for step in steps if step.standing in ("differs", "blocked")}, {s.target for s in steps}
    others = [root.resolve() for root in destinations.roots.values()]
    for part in {step.part for step in steps if step.part.kind_name == "memory"}:
        root = destinations.roots[part].resolve()
        for path in set(root.iterdir() if root.is_dir() else ()) - targets:
            is_ours = path.is_symlink() or path.name == ".DS_Store" or any(o.is_relative_to(path) for o in others)
            if not is_ours and part.kind.takes(PurePosixPath(path.name), path.is_dir()):
                taken.add(part)
    return {part: root for part, root in destinations.roots.items() if part in taken and part.kind_name in _WHOLE}


def is_reachable(target: Path) -> bool:
    nearest = next(folder for folder in target.parents if os.path.lexists(folder))
    return nearest.is_dir() and nearest.resolve() == nearest


def _reserve(room: dict[int, int], root: Path, size: int, is_needed: bool) -> None:
    nearest = next(folder for folder in (root, *root.parents) if folder.exists())
    if (disk := nearest.stat().st_dev) not in room:
        room[disk] = shutil.disk_usage(nearest).free
    room[disk] -= size * is_needed
    if room[disk] < 0:
        raise RepasoError(f"The disk of {tidy_path(root)} has no room for this backup. Nothing was changed.")


def _standing(entry: Entry, step: Step, content: IO[bytes]) -> Standing:
    if not is_reachable(target := step.target):
        return "blocked"
    if not os.path.lexists(target):
        return "new"
    if step.link:
        is_same = target.is_symlink() and target.readlink() == Path(step.link)
    elif step.is_folder:
        is_same = target.is_dir() and not target.is_symlink()
    else:
        is_same = target.is_file() and _holds_the_same(entry, target, content)
    if not is_same and entry.part.kind_name == "database" and _has_never_been_used(target):
        return "new"
    return "same" if is_same else "differs"


def _holds_the_same(entry: Entry, target: Path, content: IO[bytes]) -> bool:
    """Credentials aside, or restoring on the computer that made the backup would take them out."""
    with suppress(ValueError, RecursionError), target.open("rb") as present:
        if entry.part.kind.cleans(entry.name):
            return cleaning.cleaned(entry.name.name, present.read(cleaning.LARGEST))[0] == content.read()
        while (block := content.read(BLOCK)) == present.read(BLOCK):
            if not block:
                return True
    return False


def _has_never_been_used(database: Path) -> bool:
    """Any command makes one, even `status`."""
    with suppress(Damaged, sqlite3.Error):
        check_wholly(database.parent)
        with closing(read_only(database)) as db:
            return not db.execute("SELECT 1 FROM messages UNION ALL SELECT 1 FROM cycles").fetchone()
    return False
