"""A restore from end to end: read all and plan, then read again and write."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from repaso.errors import RepasoError
from repaso.files import tidy_path
from repaso.setup.backup.afresh import alone, catch_up
from repaso.setup.backup.destinations import Destinations
from repaso.setup.backup.entries import first_entry, other_entries
from repaso.setup.backup.hashes import Hashes
from repaso.setup.backup.manifest import Part
from repaso.setup.backup.plan import Step, occupied, plan_steps
from repaso.setup.backup.sealing import Cipher, Unsound, reading
from repaso.setup.backup.unpacking import Unpacker


@dataclass(frozen=True)
class Wishes:
    areas: Collection[str]
    moves: Mapping[str, str]
    replace: bool = False
    dry_run: bool = False


@dataclass
class Restored:
    made: str
    dry_run: bool
    moves: dict[str, str]
    parts: list[dict[str, str | int]] = field(default_factory=list)
    unchanged: int = 0
    kept: list[Path] = field(default_factory=list)  # They differ from the backup's, and were left as they are.
    replaced: list[Path] = field(default_factory=list)
    set_aside: Path | None = None
    forgets_again: bool = False  # Something has been forgotten since the backup was made.
    blanked: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def restore(sealed: IO[bytes], decrypt: Cipher, wishes: Wishes) -> Restored:
    with_database, hashes = "database" in wishes.areas, Hashes()
    with ExitStack() as locks:
        with reading(sealed, decrypt) as tar:
            contents = first_entry(tar)
            destinations = Destinations(contents, wishes.moves, wishes.areas)
            # Taking a lock would make the folder.
            if is_locked := (state := destinations.places.state).is_dir() and not wishes.dry_run:
                locks.enter_context(alone(state, with_database))
            try:
                steps = plan_steps(hashes.taken_from(other_entries(tar, contents), destinations), destinations)
            except sqlite3.Error as error:
                raise Unsound(f"a database in it cannot be used ({error})") from None
        moves = {old: new for old, new in {contents.home: str(Path.home()), **wishes.moves}.items() if old != new}
        restored = Restored(contents.time, wishes.dry_run, moves, warnings=destinations.warnings)
        taken = occupied(steps.values(), destinations)
        _settle_conflicts(restored, steps.values(), taken, wishes)
        if not wishes.dry_run:
            if not is_locked:
                locks.enter_context(alone(state, with_database))
            restored.forgets_again = hashes.keep(state, wishes.areas)
            unpacker = Unpacker(destinations, steps, but=Path(sealed.name))
            try:
                with reading(sealed, decrypt) as tar:
                    restored.set_aside = unpacker.unpack(other_entries(tar, first_entry(tar)), taken)
            except Unsound:
                raise RepasoError("The backup changed while it was being restored. Run this again.") from None
            if with_database:
                catch_up(destinations.places, memory_stayed="memory" not in wishes.areas)
    _sum_up(restored, steps.values(), destinations)
    return restored


def _settle_conflicts(restored: Restored, steps: Collection[Step], taken: dict[Part, Path], wishes: Wishes) -> None:
    if taken and not wishes.replace:
        places = " and another ".join(f"{part.kind_name} in {tidy_path(root)}" for part, root in taken.items())
        advice = "Add --replace to set aside what is here, or choose what to restore with --only."
        if not wishes.dry_run:
            raise RepasoError(f"The backup is sound, but there is another {places}. Nothing was changed.\n{advice}")
        restored.warnings.append(f"There is another {places}. {advice}")
    restored.replaced += [root for part, root in taken.items() if part.kind_name == "memory" and wishes.replace]
    for step in steps:
        if wishes.replace and step.part in taken and step.part.kind_name == "memory":
            step.standing = "new"
        elif wishes.replace and step.standing == "differs":
            step.standing = "replaces"


def _sum_up(restored: Restored, steps: Collection[Step], destinations: Destinations) -> None:
    written = Counter[Part]()
    for step in (step for step in steps if not step.is_folder):
        if step.standing == "same":
            restored.unchanged += 1
        elif step.standing in ("differs", "blocked"):
            restored.kept.append(step.target)
            if step.part.kind_name == "settings":
                restored.warnings.append("This computer's settings were kept, so the backup's exclusions do not hold.")
        else:
            written[step.part] += 1
            restored.replaced += [step.target] * (step.standing == "replaces")
            restored.blanked |= {str(step.target): step.blanked} if step.blanked else {}
    restored.parts = [
        {"name": part.kind.title, "folder": str(destinations.roots[part]), "files": files}
        for part, files in written.items()
    ]
