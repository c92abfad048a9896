"""The messages that a stage has yet to deal with."""

from collections import defaultdict
from datetime import date, timedelta

from repaso.clock import stamp
from repaso.conversations.archive import is_excluded
from repaso.conversations.message import Message
from repaso.proposals.workspace import FOREVER, Workspace
from repaso.state.database import keep_fact, recall_fact
from repaso.state.progress import Progress
from repaso.words import count

# A conversation that never goes idle is still learned from, this much later.
PATIENCE = timedelta(days=1)
RELEARN = "relearn"


def learning_since(ws: Workspace) -> str:
    """Messages before this are archived and searchable, and not learned from."""
    first_run = stamp(ws.clock.now() - timedelta(days=ws.settings.conversations.first_run_days))
    return recall_fact(ws.db, "learning-since") or first_run


def fix_learning_since(ws: Workspace, since: date | None) -> int:
    """The first run fixes it, and gets the number of conversations left out. Later it only moves back, on request."""
    is_first = recall_fact(ws.db, "learning-since") is None
    start = min(learning_since(ws), ws.clock.start_of(since) if since else FOREVER)
    keep_fact(ws.db, "learning-since", start)
    older = "SELECT count(DISTINCT conversation) FROM messages WHERE speaker = 'human' AND time < ?"
    return int(ws.db.execute(older, (start,)).fetchone()[0]) if is_first else 0


def read_by_rules_alone(ws: Workspace) -> int:
    """The person's messages that a model could learn from anew, as long as they have not said whether it should."""
    if recall_fact(ws.db, RELEARN):
        return 0
    unread, read = (Progress(ws.db, stage).open_condition("messages.id") for stage in ("reflect", "rules:reflect"))
    query = f"SELECT count(*) FROM messages WHERE speaker = 'human' AND NOT withdrawn AND {unread} AND NOT {read}"
    return int(ws.db.execute(query).fetchone()[0])


def relearning_offer(messages: int) -> str:
    return (
        f"Before you chose a model, {count(messages, 'message')} of yours had been read for explicit statements only. "
        "To see what learning from them again would take, and to say yes or no: repaso run weekly"
    )


def choose_relearning(ws: Workspace, wanted: bool | None) -> None:
    """None leaves the question open."""
    keep_fact(ws.db, RELEARN, {True: "yes", False: "no", None: None}[wanted])


def is_relearning(ws: Workspace) -> bool:
    return recall_fact(ws.db, RELEARN) == "yes"


def is_waiting(progress: Progress, column: str, ws: Workspace) -> str:
    """As SQL. A model may read again what the rules have read. The reverse would only make twins of its notes."""
    stage = progress.stage.removeprefix("rules:")
    # The rules have no weekly review, so there reflect tells which messages belong to the past.
    past = [] if ws.relearns else ["rules:daily" if stage == "daily" else "rules:reflect"]
    stages = dict.fromkeys((progress.stage, stage, *past))
    return " AND ".join(Progress(ws.db, stage).open_condition(column) for stage in stages)


def waiting_conversations(ws: Workspace, progress: Progress) -> list[list[Message]]:
    """Oldest first. A conversation that moved between projects counts as one for each."""
    messages = ws.archive.select(
        f"""time BETWEEN :since AND :horizon AND speaker != 'scripted' AND {is_waiting(progress, "messages.id", ws)}
        AND conversation IN (SELECT conversation FROM messages WHERE speaker = 'human')
        AND (time <= :overdue
             OR conversation NOT IN (SELECT conversation FROM messages WHERE time > :idle AND time <= :now))""",
        {
            "since": learning_since(ws),
            "horizon": ws.horizon,
            "idle": ws.idle_since,
            "now": stamp(ws.clock.now() + PATIENCE),
            "overdue": stamp(ws.clock.now() - PATIENCE),
        },
    )
    conversations = defaultdict(list)
    for message in messages:
        if not is_excluded(message, ws.exclusions):
            conversations[message.conversation, ws.projects.name(message.project)].append(message)
    return list(conversations.values())
