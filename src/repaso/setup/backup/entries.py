"""Reads a backup's entries, and refuses any that repaso would not have written."""

import io
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from repaso.setup.backup import cleaning, manifest
from repaso.setup.backup.databases import Scratch, scratch_database
from repaso.setup.backup.destinations import Destinations
from repaso.setup.backup.kinds import is_git_config, is_in_git, matches
from repaso.setup.backup.manifest import Manifest, Part
from repaso.setup.backup.sealing import Unsound
from repaso.state.damage import flaw_in
from repaso.state.database import schema_steps

LONGEST_NAME = 255


class Entry(NamedTuple):
    part: Part
    name: PurePosixPath
    member: tarfile.TarInfo
    tar: tarfile.TarFile

    @property
    def is_database(self) -> bool:
        return matches(self.name, self.part.kind.databases)

    @contextmanager
    def content(self, destinations: Destinations) -> Iterator[IO[bytes]]:
        """As it is to stand on this computer."""
        kind = self.part.kind
        if not (self.member.isreg() and (stored := self.tar.extractfile(self.member))):
            yield io.BytesIO()
        elif self.is_database:
            with scratch_database(destinations.places.state) as scratch:
                scratch.load(stored)
                self._fit_database(scratch, destinations)
                scratch.file.seek(0)
                yield scratch.file
        elif kind.cleans(self.name) or matches(self.name, kind.with_paths):
            yield io.BytesIO(self._fit_text(_whole(self.member, self.tar), destinations))
        else:
            yield stored

    def _fit_text(self, content: bytes, destinations: Destinations) -> bytes:
        try:
            if is_git_config(self.name):
                content, _ = cleaning.cleaned(self.name.name, content)
            if self.part.kind_name == "settings":
                return destinations.own_settings(content.decode()).encode()
        except (ValueError, TypeError, AttributeError):
            raise Unsound(f"{self.member.name!r} in it cannot be read") from None
        relocation = destinations.given if self.part.kind.cleans(self.name) else destinations.real
        return relocation.text(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def _fit_database(self, scratch: Scratch, destinations: Destinations) -> None:
        if is_ours := self.part.kind_name == "database":
            if flaw := flaw_in(scratch.db):
                raise Unsound(f"its database is damaged: {flaw}")
            (version,) = scratch.db.execute("PRAGMA user_version").fetchone()
            if not 0 < version <= len(schema_steps()):
                raise Unsound("its database is not of a version that this repaso knows. Upgrade repaso")
        destinations.real.database(scratch.db, is_ours)


def first_entry(tar: tarfile.TarFile) -> Manifest:
    if not (first := tar.next()) or first.name != manifest.NAME or not first.isreg():
        raise Unsound("what it holds is no backup of repaso's")
    return manifest.read_manifest(_whole(first, tar))


def other_entries(tar: tarfile.TarFile, contents: Manifest) -> Iterator[Entry]:
    parts = {part.name: part for part in contents.parts}
    while member := tar.next():
        top, *names = member.name.split("/")
        part, name = parts.get(top), PurePosixPath(*names)
        if not (part and names and all(map(_is_a_name, names)) and _belongs(member, part, name)):
            raise Unsound(f"it holds {member.name[:200]!r}, which has no place in a backup")
        yield Entry(part, name, member, tar)


def _is_a_name(name: str) -> bool:
    fits = len(name.encode(errors="surrogateescape")) <= LONGEST_NAME
    return fits and name not in ("", ".", "..") and "\0" not in name


def _belongs(member: tarfile.TarInfo, part: Part, name: PurePosixPath) -> bool:
    if member.issym():
        may_be_link = part.kind_name != "database" and not is_in_git(name) and "\0" not in member.linkname
        return may_be_link and bool(member.linkname) and (part.kind.takes(name) or part.kind.takes(name, folder=True))
    is_plain = member.type in (tarfile.REGTYPE, tarfile.DIRTYPE) and not member.issparse()
    return is_plain and abs(member.mtime) < 2**40 and part.kind.takes(name, member.isdir())


def _whole(member: tarfile.TarInfo, tar: tarfile.TarFile) -> bytes:
    if member.size > cleaning.LARGEST:
        raise Unsound(f"{member.name!r} in it is too large to be what its name says")
    return (tar.extractfile(member) or io.BytesIO()).read()
