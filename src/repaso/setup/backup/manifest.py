"""A backup's first entry: which folders it holds, and where each was."""

import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from repaso.setup.backup.kinds import KINDS, Kind
from repaso.setup.backup.sealing import Unsound

NAME = "repaso-backup.json"
FORMAT = 1

Absolute = Annotated[str, Meta(pattern=r"\A(/(?!\.\.?(/|\Z))[^/\x00]+)+\Z|\A/\Z", max_length=4096)]


class Part(Struct, frozen=True):
    name: Annotated[str, Meta(pattern=r"\A[a-z0-9-]{1,40}\Z")]  # Of its folder in the archive.
    kind_name: str
    root: Absolute
    real_root: Absolute
    usual: bool  # It lay where that machine keeps such a folder by default.

    @property
    def kind(self) -> Kind:
        return KINDS[self.kind_name]


class Manifest(Struct, frozen=True):
    format: int
    time: Annotated[str, Meta(pattern=r"\A\d{4}-\d\d-\d\dT[\d:.]+Z\Z")]
    home: Absolute
    real_home: Absolute
    parts: list[Part]


def read_manifest(content: bytes) -> Manifest:
    try:
        if (found := re.search(rb'"format": *(\d{1,9})', content)) and int(found[1]) > FORMAT:
            raise Unsound("a newer repaso made it. Upgrade repaso")
        manifest = msgspec.json.decode(content, type=Manifest)
    except msgspec.DecodeError:
        raise Unsound("its list of contents cannot be read") from None
    if unknown := {part.kind_name for part in manifest.parts} - KINDS.keys():
        raise Unsound(
            f"it holds a kind of folder that this repaso does not know, {min(unknown)[:40]!r}. Upgrade repaso"
        )
    return manifest


def link_stays_within(link: Path, target: str, folders: Iterable[tuple[Path, Kind]]) -> bool:
    """Whether it leads to something that a backup of these folders holds."""
    end = PurePosixPath(os.path.normpath(link.parent / target))
    return any(
        kind.takes(inside) or ("**" in "".join(kind.patterns) and kind.takes(inside, folder=True))
        for root, kind in folders
        if end.is_relative_to(root)
        for inside in [end.relative_to(root)]
    )
