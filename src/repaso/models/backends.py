"""The backends, by the name that the settings give them."""

from collections.abc import Callable

from repaso.models.anthropic_api import AnthropicApi
from repaso.models.backend import Backend
from repaso.models.claude_cli import ClaudeCli
from repaso.models.codex_cli import CodexCli
from repaso.models.handoff import Handoff
from repaso.models.local import Local
from repaso.models.rules import Rules
from repaso.settings import Settings

BACKENDS: dict[str, Callable[[Settings], Backend]] = {
    "anthropic": lambda settings: AnthropicApi(settings.model),
    "claude-cli": lambda settings: ClaudeCli(settings.model),
    "codex-cli": lambda settings: CodexCli(settings.model),
    "local": lambda settings: Local(settings.model),
    "handoff": lambda settings: Handoff(settings.paths.state),
    "rules": lambda settings: Rules(),
}


def make_backend(settings: Settings) -> Backend:
    return BACKENDS[settings.model.backend](settings)
