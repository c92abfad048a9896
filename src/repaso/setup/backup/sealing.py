"""Tar archives that exist in the clear only while they stream past."""

import gzip
import os
import tarfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import pyrage

from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.places import is_utf16
from repaso.setup.backup import passphrase

Cipher = Callable[[IO[bytes], IO[bytes]], None]  # Reads the first to its end, and writes the second.

BLOCK = 1024 * 1024
COMPRESSION = 3
LONGEST_HEADER = 64 * 1024


class Unsound(Exception):
    """Its text completes "The file cannot be restored: ..."."""


def encrypting_with(phrase: str) -> Cipher:
    return partial(passphrase.encrypt, passphrase=phrase)


def decrypting_with(phrase: str) -> Cipher:
    return partial(passphrase.decrypt, passphrase=phrase)


def encrypting_to(recipients: Sequence[str]) -> Cipher:
    try:
        keys = [
            (pyrage.ssh if key.startswith("ssh-") else pyrage.x25519).Recipient.from_str(key)
            for key in map(str.strip, recipients)
        ]
    except pyrage.RecipientError:
        # Not repeated, as it may be the private key.
        raise UsageError(
            "The recipient is no public key. Give one that starts with age1, ssh-ed25519 or ssh-rsa, as text."
        ) from None
    return partial(pyrage.encrypt_io, recipients=keys)


def decrypting_by(identity: Path) -> Cipher:
    content = identity.read_bytes()
    words = content.decode("utf-16" if is_utf16(content) else "utf-8-sig", "replace").split()
    try:
        keys = [pyrage.x25519.Identity.from_str(word) for word in words if word.startswith("AGE-SECRET-KEY-")]
        return partial(pyrage.decrypt_io, identities=keys or [pyrage.ssh.Identity.from_buffer(content)])
    except pyrage.IdentityError:
        raise UsageError(
            f"{tidy_path(identity)} holds no private key that repaso can use. "
            "Name a file that age-keygen made, or an SSH key that has no passphrase."
        ) from None


def needs_passphrase(sealed: IO[bytes]) -> bool:
    sealed.seek(0)
    if not (start := sealed.read(len(passphrase.STANZA))).startswith(passphrase.OPENING):
        raise Unsound("it is no age-encrypted file")
    return start == passphrase.STANZA


@contextmanager
def writing(sealed: IO[bytes], encrypt: Cipher) -> Iterator[tarfile.TarFile]:
    with (
        _piped("wb", lambda plain: encrypt(plain, sealed)) as pipe,
        gzip.GzipFile("", "wb", COMPRESSION, pipe) as packed,
        tarfile.TarFile(fileobj=packed, mode="w", copybufsize=BLOCK) as tar,
    ):
        yield tar


@contextmanager
def reading(sealed: IO[bytes], decrypt: Cipher) -> Iterator[tarfile.TarFile]:
    """The file has proved whole only when the block has ended without an error."""

    def pump(plain: IO[bytes]) -> None:
        try:
            decrypt(sealed, plain)
        except OSError as error:
            # pyrage wraps the pipe's errors, and reports a bad chunk as one without a number.
            if error.errno or "BrokenPipeError" in str(error):
                raise
            raise Unsound("it has been changed or cut short") from None

    sealed.seek(0)
    try:
        with _piped("rb", pump) as pipe, gzip.GzipFile(fileobj=pipe, mode="rb") as packed:
            with tarfile.open(fileobj=packed, mode="r|", bufsize=64 * 1024, tarinfo=_Member) as tar:
                yield tar
            while packed.read(BLOCK):
                pass
    except passphrase.WrongPassphrase:
        raise Unsound("the passphrase is wrong") from None
    except pyrage.DecryptError as error:
        raise Unsound(
            "it was made for another key" if "No matching" in str(error) else "its header is damaged"
        ) from None
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, RecursionError):
        raise Unsound("what it holds is no backup of repaso's") from None
    except ValueError as error:
        raise Unsound(str(error)) from None


class _Member(tarfile.TarInfo):
    def _proc_member(self, tar: tarfile.TarFile) -> Any:
        """tarfile would read an extended header into memory, whatever size it claims."""
        if self.size < 0 or (self.type != tarfile.REGTYPE and self.size > LONGEST_HEADER):
            raise Unsound("it holds an entry of impossible size")
        return super()._proc_member(tar)  # type: ignore[misc]


@contextmanager
def _piped(mode: str, other_end: Callable[[IO[bytes]], None]) -> Iterator[IO[bytes]]:
    """A cipher wants to read and write by itself, and so does tarfile. So the cipher gets a thread."""
    ends: dict[str, Any] = {"rb": os.fdopen((pipe := os.pipe())[0], "rb"), "wb": os.fdopen(pipe[1], "wb")}
    ours, (theirs,) = ends.pop(mode), ends.values()

    def work() -> None:
        with theirs:
            other_end(theirs)

    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(work)
        try:
            with ours:
                yield ours
        except Exception:
            # When one side fails, the other sees only a pipe that has closed.
            if (cause := done.exception()) is None or "BrokenPipeError" in repr(cause):
                raise
        try:
            done.result()
        except pyrage.EncryptError as error:
            raise OSError(str(error).rpartition("] ")[2]) from None
