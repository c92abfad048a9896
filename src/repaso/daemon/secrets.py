"""Variables that the service needs and that must not stand in a unit, such as a proxy with a password."""

import json
import os
from pathlib import Path

from repaso.errors import UsageError
from repaso.files import tidy_path

SECRETS_VARIABLE = "REPASO_SECRETS_FILE"


def load_secrets() -> None:
    """The daemon reads them itself, because launchd has nothing like systemd's EnvironmentFile."""
    if not (path := os.environ.get(SECRETS_VARIABLE)):
        return
    try:
        secrets = dict(json.loads(Path(path).read_bytes()))
    except (OSError, ValueError, TypeError):
        raise UsageError(f"{tidy_path(path)} cannot be read. Write it anew with: repaso service install") from None
    os.environ.update(secrets | dict(os.environ))
