"""Writes a backup."""

import io
import os
import sqlite3
import stat
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import IO

import msgspec

from repaso.clock import Clock
from repaso.errors import RepasoError
from repaso.files import tidy_path
from repaso.memory.store import open_store
from repaso.settings import Settings
from repaso.setup.backup import cleaning, manifest
from repaso.setup.backup.databases import copy_tables, copy_whole, scratch_database
from repaso.setup.backup.gathering import Found, Walk, find_parts
from repaso.setup.backup.kinds import matches
from repaso.setup.backup.manifest import Manifest, Part
from repaso.setup.backup.sealing import Cipher, writing
from repaso.state.backups import keep_backups
from repaso.state.damage import check_wholly
from repaso.state.database import recall_fact, using_database
from repaso.state.lock import hold


@dataclass
class Packed:
    file: Path
    bytes: int = 0
    parts: list[dict[str, str | int]] = field(default_factory=list)
    blanked: dict[str, list[str]] = field(default_factory=dict)  # The settings' names, by file.
    warnings: list[str] = field(default_factory=list)


def back_up(settings: Settings, clock: Clock, file: Path, encrypt: Cipher) -> Packed:
    state, memory, packed = settings.paths.state, settings.paths.memory, Packed(file)
    with hold(state, "backup"), using_database(state) as db:
        if recall_fact(db, "memory-home") and not memory.is_dir():
            raise RepasoError(f"The memory home {tidy_path(memory)} is gone, so no backup was made. Put it back.")
        stores = open_store(settings)
        parts, home = find_parts(settings, stores), Path.home()
        contents = Manifest(manifest.FORMAT, clock.stamp(), os.path.normpath(home), str(home.resolve()), parts)
        walk = Walk(parts, stores, [file, *filter(None, [settings.backup.folder])], packed.warnings)
        for layout in stores.away:
            walk.leave(layout.root, "it is not there just now")
        with _replacing(file, state) as sealed, writing(sealed, encrypt) as tar:
            packer = _Packer(tar, state, walk, packed)
            packer.add(tarfile.TarInfo(manifest.NAME), io.BytesIO(msgspec.json.format(msgspec.json.encode(contents))))
            with hold(state):  # The database and the files that it describes are of one moment.
                packer.add_parts([part for part in parts if part.kind.area != "agents"])
            packer.add_parts([part for part in parts if part.kind.area == "agents"])
        packed.bytes = file.stat().st_size
        keep_backups(state, time=contents.time, file=str(file))
    return packed


@contextmanager
def _replacing(file: Path, state: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all. The next backup clears what a killed one left, which is encrypted too."""
    owner = blake2b(os.fsencode(f"{os.uname().nodename} {state}"), digest_size=4).hexdigest()
    partial = file.with_name(f".repaso-{owner}.partial")
    try:
        partial.unlink(missing_ok=True)
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as sealed:
            yield sealed
            sealed.flush()
            os.fsync(sealed.fileno())
        partial.replace(file)
    except OSError as error:
        if error.filename and error.filename != str(partial):
            raise
        cause = error.strerror or error
        raise RepasoError(f"{tidy_path(file)} cannot be written: {cause}. Check that folder and its disk.") from None
    finally:
        if os.path.lexists(partial):
            partial.unlink()


class _Packer:
    def __init__(self, tar: tarfile.TarFile, state: Path, walk: Walk, packed: Packed) -> None:
        self._tar, self._state, self._walk, self._packed = tar, state, walk, packed

    def add_parts(self, parts: list[Part]) -> None:
        for part in parts:
            if files := sum(self._add_found(part, found) for found in self._walk.of(part)):
                self._packed.parts.append({"name": part.kind.title, "folder": part.root, "files": files})

    def add(self, entry: tarfile.TarInfo, content: IO[bytes]) -> None:
        """Of a file that an agent is appending to, what it holds now."""
        entry.size = content.seek(0, os.SEEK_END)
        content.seek(0)
        self._tar.addfile(entry, _Padded(content))

    def _add_found(self, part: Part, found: Found) -> bool:
        entry = tarfile.TarInfo(f"{part.name}/{found.name}")
        try:
            status = found.path.lstat()
            entry.mode, entry.mtime = stat.S_IMODE(status.st_mode), int(status.st_mtime)
            entry.linkname = str(found.path.readlink()) if found.type == "link" else ""
            is_database = matches(found.name, part.kind.databases)
            # Closing a database's file would drop the locks that SQLite holds on it in this process.
            content = found.path.open("rb") if found.type == "file" and not is_database else None
        except OSError as error:
            self._walk.unreadable(part, found.path, error)
            return False
        if found.type != "file":
            entry.type = tarfile.SYMTYPE if found.type == "link" else tarfile.DIRTYPE
            self._tar.addfile(entry)
            return found.type == "link"
        if not content:
            return self._add_database(entry, part, found.path)
        with content:
            if part.kind.cleans(found.name):
                return self._add_settings(entry, found, content.read(cleaning.LARGEST))
            self.add(entry, content)
        return True

    def _add_settings(self, entry: tarfile.TarInfo, found: Found, content: bytes) -> bool:
        try:
            content, blanked = cleaning.cleaned(found.name.name, content)
        except (ValueError, RecursionError):
            self._walk.leave(found.path, "it does not parse, so its credentials cannot be told from the rest")
            return False
        if blanked:
            self._packed.blanked[str(found.path)] = blanked
            entry.pax_headers = {"comment": "\n".join(blanked)[:4000]}
        self.add(entry, io.BytesIO(content))
        return True

    def _add_database(self, entry: tarfile.TarInfo, part: Part, path: Path) -> bool:
        with scratch_database(self._state) as scratch:
            if part.kind_name == "database":
                check_wholly(self._state)  # Or copies of the damage would come to replace every sound backup.
                copy_whole(path, scratch)
            else:
                try:
                    copy_tables(path, scratch, part.kind.tables)
                except sqlite3.Error as error:
                    self._walk.leave(path, f"it cannot be copied ({error})")
                    return False
            self.add(entry, scratch.file)
        return True


class _Padded:
    """An entry's size is written ahead of it, and its file may be cut while it is read."""

    def __init__(self, content: IO[bytes]) -> None:
        self._content = content

    def read(self, size: int = -1, /) -> bytes:
        return self._content.read(size).ljust(size, b"\n")
