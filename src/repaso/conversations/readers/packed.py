"""Opens what is compressed, and refuses what would unpack to too much."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from repaso.conversations.readers.records import BadFile, PastLimit
from repaso.limits import room_to_unpack

ZSTANDARD = b"\x28\xb5\x2f\xfd"
CONVERSATIONS = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")
ENCRYPTED = 1


def first_bytes(path: Path) -> bytes:
    with path.open("rb", buffering=0) as file:
        return file.read(32)


def is_zip(path: Path) -> bool:
    return first_bytes(path).startswith((b"PK\x03\x04", b"PK\x05\x06"))


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    with path.open("rb", buffering=1 << 16) as file, unpacked(file, path.stat().st_size) as content:
        yield content


@contextmanager
def unpacked(file: IO[bytes], size: int) -> Iterator[io.BufferedReader]:
    assert isinstance(file, io.BufferedReader)
    if not file.peek().startswith(ZSTANDARD):
        yield file
        return
    import zstandard

    def stream() -> Any:
        file.seek(0)
        return zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True, closefd=False)

    try:
        # A frame need not state its size. Measuring costs far less than parsing up to the limit would.
        (room, refusal), measured = room_to_unpack(size), stream()
        while piece := measured.read(1 << 20):
            if (room := room - len(piece)) < 0:
                raise BadFile(f"{refusal}. If it is genuine, unpack it and name the result.")
        yield io.BufferedReader(stream(), 1 << 16)
    except zstandard.ZstdError as error:
        raise BadFile(f"is damaged ({error}). Restore it from a backup, or remove it.") from None


def members(path: Path) -> Iterator[tuple[str, io.BufferedReader | PastLimit]]:
    """The files of an export that hold conversations. Nothing is unpacked to the disk."""
    room, refusal = room_to_unpack(path.stat().st_size)
    with unzipping(), zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not CONVERSATIONS.fullmatch(member.filename):
                continue
            # Only these two methods are unpacked a piece at a time, and cut off at the size that was stated.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & ENCRYPTED:
                raise BadFile("has a password or an unusual compression. Unpack it, and name the folder.")
            if member.file_size > room:
                yield member.filename, PastLimit(refusal)
                continue
            room -= member.file_size
            content: Any = archive.open(member)
            with io.BufferedReader(content, 1 << 16) as file:
                yield member.filename, file


@contextmanager
def unzipping() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError) as error:
        raise BadFile(f"is a damaged or unfinished zip ({error or 'cut short'}). Download it again.") from None
