"""age's passphrase format (c2sp.org/age), as a stream. pyrage has it only for data that is held in memory whole."""

import hmac
import os
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from itertools import count
from typing import IO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

OPENING = b"age-encryption.org/v1\n"
STANZA = OPENING + b"-> scrypt "
WORK = 18  # As the age program sets it: 2^18 rounds, which take 256 MB.
MOST_WORK = 20  # A crafted file could ask for any amount of memory.
CHUNK, TAG = 64 * 1024, 16

_HEADER = re.compile(rb"(%s([\w+/]{22}) ([1-9]\d?)\n([\w+/]{43})\n---) ([\w+/]{43})\n" % re.escape(STANZA))


class WrongPassphrase(Exception):
    pass


def encrypt(plain: IO[bytes], sealed: IO[bytes], passphrase: str) -> None:
    file_key, salt, nonce = os.urandom(16), os.urandom(16), os.urandom(16)
    wrapped = _wrapper(passphrase, salt, WORK).encrypt(bytes(12), file_key, None)
    header = b"%s%s %d\n%s\n---" % (STANZA, _encoded(salt), WORK, _encoded(wrapped))
    sealed.write(b"%s %s\n%s" % (header, _signature(file_key, header), nonce))
    cipher = ChaCha20Poly1305(_derived(file_key, nonce, b"payload"))
    for position, chunk in _chunks(plain, CHUNK):
        sealed.write(cipher.encrypt(position, chunk, None))


def decrypt(sealed: IO[bytes], plain: IO[bytes], passphrase: str) -> None:
    """Raises ValueError for a file that was changed or cut short. No chunk is passed on before it has been checked."""
    found = _HEADER.fullmatch(b"".join(sealed.readline(100) for _ in range(4)))
    if not found or int(found[3]) > MOST_WORK:
        raise ValueError("its header cannot be used")
    header, salt, work, wrapped, signature = found.groups()
    try:
        file_key = _wrapper(passphrase, b64decode(salt + b"=="), int(work)).decrypt(
            bytes(12), b64decode(wrapped + b"="), None
        )
    except InvalidTag:
        raise WrongPassphrase from None
    if not hmac.compare_digest(signature, _signature(file_key, header)):
        raise ValueError("its header has been changed")
    cipher = ChaCha20Poly1305(_derived(file_key, sealed.read(16), b"payload"))
    try:
        for position, chunk in _chunks(sealed, CHUNK + TAG):
            plain.write(cipher.decrypt(position, chunk, None))
    except InvalidTag:
        raise ValueError("it has been changed or cut short") from None


def _chunks(stream: IO[bytes], size: int) -> Iterator[tuple[bytes, bytes]]:
    """Each with its nonce: its number, and whether it is the last."""
    chunk = stream.read(size)
    for number in count():
        following = stream.read(size)
        yield number.to_bytes(11) + bytes([not following]), chunk
        if not (chunk := following):
            return


def _wrapper(passphrase: str, salt: bytes, work: int) -> ChaCha20Poly1305:
    scrypt = Scrypt(b"age-encryption.org/v1/scrypt" + salt, length=32, n=2**work, r=8, p=1)
    return ChaCha20Poly1305(scrypt.derive(passphrase.encode(errors="surrogateescape")))


def _derived(file_key: bytes, salt: bytes, purpose: bytes) -> bytes:
    return HKDF(SHA256(), 32, salt, purpose).derive(file_key)


def _signature(file_key: bytes, header: bytes) -> bytes:
    return _encoded(hmac.digest(_derived(file_key, b"", b"header"), header, "sha256"))


def _encoded(raw: bytes) -> bytes:
    return b64encode(raw).rstrip(b"=")
