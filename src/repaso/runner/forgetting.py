"""What cannot be undone: `forget`, and the purge of what has grown old."""

import structlog

from repaso.files import tidy_path
from repaso.forgetting import ageing
from repaso.forgetting.purge import Purged
from repaso.places import SET_ASIDE
from repaso.runner.session import Session
from repaso.state.forgotten import Forgotten, keep_forgotten
from repaso.words import count


def forget(session: Session, forgotten: Forgotten) -> Purged:
    """The hashes are kept first. From then on, any run finishes the work."""
    ws = session.ws
    keep_forgotten(ws.settings.paths.state, forgotten)
    purged = session.purge()
    ws.log.update(ws.log.begin("forget", ws.clock), "closed", "done")
    return purged


def forget_as_told(session: Session) -> None:
    """For when another machine's hashes have come."""
    edits = forget(session, Forgotten()).edits
    changed = f", which changed {count(len(edits), 'file')}" * bool(edits)
    session.ws.warn(f"A text that you had forgotten on another machine is forgotten here too{changed}.")
    if (aside := session.ws.settings.paths.state / SET_ASIDE).exists():
        session.ws.warn(f"It may remain in {tidy_path(aside)}. Delete that if you can do without it.")


def purge_old(session: Session) -> None:
    ws = session.ws
    conversations, files = ageing.purge_conversations(ws), ageing.purge_archive(ws)
    ageing.finish(ws)
    if conversations or files:
        structlog.get_logger().info("purged", conversations=conversations, files=files)
        what = f"{count(conversations, 'old conversation')} and {count(files, 'archived file')}"
        ws.warn(f"Purged {what} for good, as [privacy] in the settings asks.")
