"""What each agent takes, one file each."""

from collections.abc import Callable

from repaso.wiring.clients import claude_code, codex, gemini_cli, openclaw, opencode
from repaso.wiring.clients.common import Wiring
from repaso.wiring.record import Connection

WIRINGS: dict[str, Callable[[Connection], Wiring]] = {
    "claude-code": claude_code.wiring,
    "codex": codex.wiring,
    "gemini-cli": gemini_cli.wiring,
    "opencode": opencode.wiring,
    "openclaw": openclaw.wiring,
}
