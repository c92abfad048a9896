"""The entry for repaso's MCP server in an agent's settings."""

import json
import re
from dataclasses import dataclass
from typing import Any

from repaso.language import t
from repaso.wiring import jsonc, toml_tables
from repaso.wiring.json_settings import Found, dotted
from repaso.wiring.pieces import OUR_COMMAND, THEIRS, Setting
from repaso.wiring.toml_tables import flat

# The tools that an agent may call without asking. `propose` is checked like any proposal, and cannot approve.
FREE_TOOLS = ("search", "recall", "read", "pending", "propose")


@dataclass(frozen=True)
class Server(Setting):
    """One by that name that the person set up stays as it is. In ours, what they added stays."""

    entry: dict[str, Any]

    def described(self) -> tuple[str, str]:
        return t("the MCP server"), f"{dotted(self.keys)}: {json.dumps(self.entry, ensure_ascii=False)}"

    def put(self, text: str, found: Found) -> str:
        document = self.open(text, found)
        if not self.is_ours(present := document.get(self.keys), found):
            return text
        if present is None:
            document.set(self.keys, self.entry)
        elif OUR_COMMAND.search(str(present)):
            for key, value in self.entry.items():
                if (updated := merged(old := jsonc.get(present, [key]), value)) != old:
                    document.set((*self.keys, key), updated)
        return document.text

    def take(self, text: str, found: Found) -> str:
        document = self.open(text, found)
        if self._may_take(document.get(self.keys), found):
            document.remove(self.keys)
        return document.text

    def _may_take(self, present: object, found: Found) -> bool:
        return found.get(dotted(self.keys)) != THEIRS and bool(OUR_COMMAND.search(str(present)))


@dataclass(frozen=True)
class TomlServer(Server):
    def described(self) -> tuple[str, str]:
        return t("the MCP server"), toml_tables.source(self.keys, self.entry)

    def put(self, text: str, found: Found) -> str:
        wanted = merged(present := jsonc.get(toml_tables.loads(text), self.keys), self.entry)
        if not self.is_ours(present, found):
            return text
        if present is None or (OUR_COMMAND.search(str(present)) and flat(wanted) != flat(present)):
            return toml_tables.add(self.take(text, found), self.keys, wanted)
        return text

    def take(self, text: str, found: Found) -> str:
        is_ours = self._may_take(jsonc.get(toml_tables.loads(text), self.keys), found)
        return toml_tables.remove(text, self.keys) if is_ours else text


def merged(present: Any, ours: Any) -> Any:
    """A variable that no longer moves repaso's files goes. A tool's permission is the person's to change."""
    if not (isinstance(present, dict) and isinstance(ours, dict)):
        return ours
    theirs = {key: value for key, value in present.items() if not re.match("XDG_|REPASO_PATHS__", key)}
    return theirs | {
        key: merged(present.get(key), value) for key, value in ours.items() if key not in theirs or key != "tools"
    }
