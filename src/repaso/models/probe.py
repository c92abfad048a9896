"""One tiny request that shows whether a backend answers. It holds nothing of the person's."""

import msgspec

from repaso.clock import Clock
from repaso.models.backends import make_backend
from repaso.models.client import Client
from repaso.models.prompts import build_request
from repaso.settings import Settings
from repaso.state.database import Database


class Ready(msgspec.Struct):
    ready: bool


def try_backend(db: Database, settings: Settings) -> str:
    """The cause and the fix, or nothing when the backend answered or has no model to call."""
    backend = make_backend(settings)
    if not backend.traits.calls_a_model:
        return ""
    request = build_request(settings, "probe", Ready, {}, "cheap")
    # A saved reply would prove nothing.
    db.execute("DELETE FROM replies WHERE task = ?", (request.task,))
    (result,) = Client(db, settings, backend, Clock(settings.zone)).ask([request], Ready, request.task)
    return "" if result.reply else result.postponed or result.error
