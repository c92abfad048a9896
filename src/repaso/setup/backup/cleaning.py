"""The form in which a file that may hold credentials goes into a backup."""

import json
import re

from repaso.places import is_utf16
from repaso.setup.backup.credentials import without_credentials, without_login
from repaso.wiring import jsonc

LARGEST = 50_000_000

# Git's other settings can name programs, which repaso's own Git commands would then run, or hold a token.
_GIT_SETTINGS = {
    "core": "repositoryformatversion|filemode|logallrefupdates|autocrlf|eol|ignorecase|precomposeunicode",
    "extensions": "objectformat|refstorage",
    "remote": "url|pushurl|fetch",
    "branch": "remote|merge|rebase",
    "user": "name|email",
}


def cleaned(name: str, content: bytes) -> tuple[bytes, list[str]]:
    """Also gives the names of the settings that were blanked. Raises ValueError for a file that does not parse."""
    text = content.decode("utf-16" if is_utf16(content) else "utf-8-sig")
    if name == "config":
        return _git_settings(text).encode(), []
    if name == ".claude.json":
        text = _claude_codes_servers(text)
    if name == "wiring.json":
        text, blanked = without_credentials(f'{{"":{text}}}', is_toml=False)  # It is a list.
        return text[4:-1].encode(), blanked
    text, blanked = without_credentials(text, name.endswith(".toml"))
    return text.encode(), blanked


def _claude_codes_servers(text: str) -> str:
    """The rest of that file is the account, and caches."""
    whole = jsonc.loads(text)
    projects = whole["projects"] if isinstance(whole.get("projects"), dict) else {}
    servers = {folder: jsonc.get(project, ["mcpServers"]) for folder, project in projects.items()}
    kept = {
        "mcpServers": whole.get("mcpServers", {}),
        "projects": {folder: {"mcpServers": own} for folder, own in servers.items() if own},
    }
    return json.dumps(kept, indent=2, ensure_ascii=False) + "\n"


def _git_settings(text: str) -> str:
    kept, names = [], ""
    for line in map(str.strip, text.split("\n")):
        if line.startswith("["):
            section = re.fullmatch(r'\[(\w+)(?: "[^"\\]*")?\]', line)
            names = _GIT_SETTINGS.get(section[1].lower(), "") if section else ""
            kept += [f"{line}\n"] * bool(names)
        elif names and re.fullmatch(rf"(?i:{names})\s*=\s*(?!-|\w+::)[^\s\\][^\r\\]*", line):
            kept.append(f"\t{without_login(line)}\n")
    return "".join(kept)
