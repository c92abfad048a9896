"""Which of the shell's variables the service gets, and which of those may stand in a file that anyone can read."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from repaso.backends import BACKENDS
from repaso.conversations.readers import moving_variables
from repaso.daemon.secrets import SECRETS_VARIABLE
from repaso.places import folder_variables, settings_file
from repaso.redaction import find_secrets
from repaso.settings import settings_text

# Neither a unit nor a plist can hold these.
UNWRITABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")

_PROGRAMS = ("git", *(traits.client for traits in BACKENDS.values() if traits.client), "node")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
# Of XDG_*, only the folders: the others describe one login session.
_HARMLESS = re.compile(
    r"HOME|PATH|PYTHONPATH|USER|LOGNAME|LANG|LC_[A-Z]+|TZ|XDG_\w+_(HOME|DIRS)"
    rf"|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|{'|'.join(moving_variables())}"
)
_NEEDED = re.compile(r"REPASO_\w+|ANTHROPIC_BASE_URL|(HTTPS?|ALL|NO)_PROXY", re.IGNORECASE)
_SECRET_NAME = re.compile(r"KEY|TOKEN(?!S)|PASS|SECRET|AUTH|CREDENTIAL", re.IGNORECASE)


def secrets_file() -> Path:
    return settings_file().with_name("service-secrets.json")


def shell_variables() -> dict[str, str]:
    in_settings = folder_variables(settings_text(settings_file()))
    variables = {
        name: value
        for name, value in sorted(os.environ.items())
        if _HARMLESS.fullmatch(name) or _NEEDED.fullmatch(name) or name in in_settings
    }
    variables.pop(SECRETS_VARIABLE, None)
    return variables | {"HOME": str(Path.home()), "USER": os.environ.get("USER") or _user(), "PATH": _path()}


def default_folders() -> dict[str, str]:
    """For a shell that names none. The manager may name others, which would lead the service to other settings."""
    return {"XDG_CONFIG_HOME": str(Path.home() / ".config"), "XDG_DATA_HOME": str(Path.home() / ".local/share")}


def part_secrets(variables: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """Those for the unit, and those for the secrets file. A doubtful one goes there, where it works just as well."""
    secrets = {name: value for name, value in variables.items() if _is_secret(name, value)}
    public = {name: value for name, value in variables.items() if name not in secrets}
    return public | ({SECRETS_VARIABLE: str(secrets_file())} if secrets else {}), secrets


def _is_secret(name: str, value: str) -> bool:
    if UNWRITABLE.search(value):
        return True
    if _HARMLESS.fullmatch(name):
        return False
    # An address carries a password before an @, and a token after a ?.
    return bool(_SECRET_NAME.search(name) or re.search("[@?]", value) or find_secrets(value))


def _user() -> str:
    import pwd

    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        return Path.home().name


def _path() -> str:
    # Version managers such as fnm put a link on the PATH that lasts only as long as the shell.
    lasting = [str(Path(found).parent.resolve()) for found in map(shutil.which, _PROGRAMS) if found]
    folders = dict.fromkeys([*os.get_exec_path(), *lasting, *_SYSTEM_PATH])
    return os.pathsep.join(folder for folder in folders if folder.startswith("/") and not UNWRITABLE.search(folder))
