"""Whether all that was forgotten has been purged. Apart from the purge, which `status` has no time to import."""

from hashlib import blake2b

from repaso.proposals.workspace import Workspace
from repaso.state.database import keep_fact, recall_fact
from repaso.state.forgotten import BROUGHT_BACK, Forgotten, load_forgotten

UNFINISHED = "Forgetting is not finished, so the text may still be found. The next run finishes it: repaso run daily"

_DONE = "forgotten-purged"


def is_due(ws: Workspace) -> bool:
    known = load_forgotten(state := ws.settings.paths.state)
    return bool(known) and (recall_fact(ws.db, _DONE) != _fingerprint(known) or (state / BROUGHT_BACK).exists())


def mark_purged(ws: Workspace, known: Forgotten | None) -> None:
    keep_fact(ws.db, _DONE, None if known is None else _fingerprint(known))


def _fingerprint(known: Forgotten) -> str:
    return blake2b(known.export().encode(), digest_size=12).hexdigest()
