"""Which key or passphrase `backup` and `restore` use."""

import os
import sys
from contextlib import suppress
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING

from repaso.cli.common import current_settings
from repaso.errors import UsageError

if TYPE_CHECKING:
    from repaso.settings import BackupSettings
    from repaso.setup.backup.sealing import Cipher

PASSPHRASE = "REPASO_BACKUP__PASSPHRASE"


def encryption(settings: "BackupSettings", recipients: list[str]) -> "Cipher":
    """What was given for this one command goes before the settings file."""
    from repaso.setup.backup.sealing import encrypting_to, encrypting_with

    if recipients or (settings.recipient and not os.environ.get(PASSPHRASE)):
        return encrypting_to(recipients or [settings.recipient])
    if phrase := settings.passphrase.get_secret_value():
        return encrypting_with(phrase)
    missing = f"A backup is always encrypted. Set recipient or passphrase under [backup], or {PASSPHRASE}."
    if (phrase := _ask("Passphrase, which nobody can recover for you:", missing)) != _ask("Again:", missing):
        raise UsageError("The two passphrases differ, so no backup was made.")
    return encrypting_with(phrase)


def decryption(by_passphrase: bool, identity: Path | None) -> "Cipher":
    from repaso.setup.backup.sealing import decrypting_by, decrypting_with

    if not by_passphrase:
        if not identity:
            raise UsageError("This backup was made for a public key. Name the private one with: --identity FILE")
        return decrypting_by(identity)
    phrase = os.environ.get(PASSPHRASE, "")
    with suppress(UsageError):  # Broken settings may be the very reason to restore.
        phrase = phrase or current_settings().backup.passphrase.get_secret_value()
    missing = f"This backup needs its passphrase. Run this on a terminal, or set {PASSPHRASE}."
    return decrypting_with(phrase or _ask("Passphrase:", missing))


def _ask(question: str, missing: str) -> str:
    with suppress(EOFError):
        if sys.stdin.isatty() and (answer := getpass(f"{question} ")):
            return answer
    raise UsageError(missing)
