"""The daemon's backups: dated files in one folder, of which the last few are kept."""

import secrets
from pathlib import Path

from repaso.clock import Clock
from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.settings import Settings
from repaso.state.backups import keep_backups, load_backups


def dated_file(folder: Path, clock: Clock) -> Path:
    """Its name is new, also where several computers share the folder."""
    return folder / f"repaso-{clock.now():%Y-%m-%d-%H%M}-{secrets.token_hex(2)}.tar.gz.age"


def scheduled_folder(settings: Settings) -> Path:
    if not (folder := settings.backup.folder):
        raise UsageError("Name the file to write, as in: repaso backup ~/memory.age. Or set folder under [backup].")
    if not folder.is_dir():
        # Making it could put the backups on the very disk that another one should be mounted on.
        raise UsageError(f"The backup folder {tidy_path(folder)} is not there. Make it, or attach its disk.")
    return folder


def rotate(settings: Settings, newest: Path) -> list[Path]:
    """Returns what it deleted: only files that it has itself recorded, and only in the present folder."""
    state = settings.paths.state
    backups = load_backups(state)
    own = [*(file for file in map(Path, backups.scheduled) if file.parent == newest.parent and file.is_file()), newest]
    keep_backups(state, scheduled=list(map(str, own)), scheduled_time=backups.time, problem="", failed_at="")
    for file in (old := own[: -settings.backup.keep]):
        file.unlink()
    return old
