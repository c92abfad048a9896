"""`backup` and `restore`."""

import os
import sqlite3
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from repaso.cli.ciphers import decryption, encryption
from repaso.cli.common import AsJson, current_settings, workspace
from repaso.cli.terminal import print_json, say, working
from repaso.errors import RepasoError, UsageError
from repaso.files import tidy_path

if TYPE_CHECKING:
    pass


class Area(StrEnum):
    MEMORY = "memory"
    DATABASE = "database"
    STATE = "state"
    SETTINGS = "settings"
    STORES = "stores"
    AGENTS = "agents"


def backup(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Without it, a dated file in the folder under \\[backup].")
    ] = None,
    recipients: Annotated[
        list[str] | None,
        typer.Option("--recipient", metavar="KEY", help="Encrypt to this age or SSH public key. May be repeated."),
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Write over FILE if it is there.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write your memory, state, settings and agents' files to one encrypted file."""
    from repaso.cli.backup_reports import show_backup
    from repaso.clock import Clock
    from repaso.setup.backup.packing import back_up
    from repaso.setup.backup.rotation import dated_file, rotate, scheduled_folder

    settings = current_settings()
    clock = Clock(settings.zone)
    target = Path(os.path.realpath(file or scheduled_folder(settings)))
    if target.is_dir():
        target = dated_file(target, clock)
    elif not target.parent.is_dir():
        raise UsageError(f"There is no folder {tidy_path(target.parent)}. Make it, or attach its disk.")
    elif target.exists() and not (replace and target.is_file()):
        raise UsageError(f"{tidy_path(target)} is there already. Name another file, or add --replace.")
    if target.is_relative_to(settings.paths.memory.resolve()):
        raise UsageError("A backup in the memory home would be lost with it. Name a place outside.")
    encrypt = encryption(settings.backup, recipients or [])
    with working("Backing up"):
        packed = back_up(settings, clock, target, encrypt)
    deleted = [] if file else rotate(settings, target)
    if as_json:
        print_json(vars(packed) | {"deleted": deleted})
    else:
        show_backup(packed, deleted, settings.places)


def restore(
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="One that `repaso backup` wrote.")] = None,
    identity: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The private key, for a backup that was made for a recipient.")
    ] = None,
    only: Annotated[
        list[Area] | None, typer.Option(metavar="PART", help=f"{', '.join(Area)}. May be repeated.")
    ] = None,
    move: Annotated[
        list[str] | None, typer.Option(metavar="OLD=NEW", help="A folder that has another path here. May be repeated.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Set aside what differs, and put the backup's there.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the backup, and show what would happen.")] = False,
    afresh: Annotated[bool, typer.Option("--afresh", help="Without a backup: set a damaged database aside.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check a backup and put its files in place, on this computer or a new one."""
    from repaso.cli.backup_reports import show_restore
    from repaso.setup.backup import restoring
    from repaso.setup.backup.sealing import Unsound, needs_passphrase

    if afresh and not (file or identity or only or move or dry_run):
        return _start_afresh(replace, as_json)
    if afresh or not file:
        raise UsageError(
            "Name a backup, as in: repaso restore ~/memory.age. Or give --afresh alone, to do without one."
        )
    if not file.is_file():
        raise UsageError(f"{tidy_path(file)} is no file. Name one that repaso backup wrote.")
    wishes = restoring.Wishes(only or list(Area), dict(map(_move, move or ())), replace, dry_run)
    try:
        with file.open("rb") as sealed:
            decrypt = decryption(needs_passphrase(sealed), identity)
            with working("Checking" if dry_run else "Restoring"):
                restored = restoring.restore(sealed, decrypt, wishes)
    except Unsound as flaw:
        raise RepasoError(f"{tidy_path(file)} cannot be restored: {flaw}. Nothing was changed.") from None
    if restored.forgets_again:
        restored.warnings += _forget_again()
    return print_json(restored) if as_json else show_restore(restored)


def _forget_again() -> list[str]:
    """A session opens with that, as every run does. The restore has worked, whatever becomes of it."""
    from repaso.cli.sessions import watched
    from repaso.forgetting.due import is_due

    try:
        with workspace() as ws, watched(ws):
            if is_due(ws):
                return ws.warnings
    except (RepasoError, OSError, sqlite3.Error) as error:
        return [f"What you had forgotten since that backup is back, until the next run takes it out. {error}"]
    return [
        *ws.warnings,
        "What you had forgotten since that backup has been taken out again. Git's history and the agents' "
        "transcripts, if you restored them, are as they were then.",
    ]


def _start_afresh(even_if_sound: bool, as_json: bool) -> None:
    from repaso.places import find_places
    from repaso.setup.backup.afresh import start_afresh

    folder = start_afresh(find_places(), even_if_sound)
    if as_json:
        print_json({"set_aside": folder})
        return
    say("repaso has a new database" + (f", and the former one is in {tidy_path(folder)}." if folder else "."))
    say("Your memory is as it was. If the service ran, start it again with: repaso service install")


def _move(given: str) -> tuple[str, str]:
    old, _, new = given.partition("=")
    if not old.startswith("/") or not new:
        raise UsageError(
            f"--move cannot read “{given}”. Write it like /home/ana/code=~/dev, with the old path in full."
        )
    return os.path.normpath(old), os.path.normpath(Path(new).expanduser().absolute())
