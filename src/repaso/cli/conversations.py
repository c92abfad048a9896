"""`ingest` and `messages`."""

from datetime import UTC
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from repaso.cli.common import AsJson, as_id, workspace
from repaso.cli.terminal import field, note, print_json, say, working
from repaso.errors import UsageError
from repaso.words import count

if TYPE_CHECKING:
    from repaso.state.database import Database


def ingest(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH", help="Files or folders, in place of the agents' own.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Copy new conversations into the private archive."""
    from repaso.clock import Clock
    from repaso.conversations.ingest import ingest
    from repaso.quick_settings import quick_settings
    from repaso.state.database import using_database

    settings = quick_settings()
    with using_database(settings.paths.state) as db:

        def index() -> None:
            from repaso.search.finder import Finder

            Finder(db, settings, Clock(UTC)).index_conversations()

        with working("Reading conversations"):
            if (read := ingest(db, settings, paths or (), meanwhile=index)).messages:
                index()
        if not (as_json or paths) and (hint := where_to_find_conversations(db)):
            read.warnings.append(hint)
    if as_json:
        print_json(read)
    elif read.messages:
        say(f"Archived {count(read.messages, 'new message')}; {count(read.conversations, 'new conversation')}.")
    else:
        say("Nothing new in what could be read." if read.warnings else "Nothing new.")
    for warning in read.warnings:
        note(warning)


def where_to_find_conversations(db: "Database") -> str:
    """Advice for as long as the archive is empty, when "nothing new" alone would mislead."""
    if db.execute("SELECT 1 FROM messages").fetchone():
        return ""
    from repaso.conversations.readers import agents_that_save

    return (
        f"No conversations have been found yet. repaso looks in the folders of {', '.join(agents_that_save())}. "
        "For an export or another agent, run repaso ingest PATH, or set folders under [conversations]."
    )


def messages(
    conversation: Annotated[str | None, typer.Option(metavar="ID", help="Only this conversation.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the archive of conversations."""
    from repaso.conversations.archive import is_excluded

    with workspace() as ws:
        found = list(ws.archive.messages(conversation and as_id(conversation)))
        if conversation is not None and not found:
            raise UsageError(f"No conversation has the id {conversation}. The ids are shown by: repaso messages")
        if hidden := sum(is_excluded(message, ws.exclusions) for message in found):
            found = [message for message in found if not is_excluded(message, ws.exclusions)]
            note(f"Not shown: {count(hidden, 'message')} that the archive took in before an exclusion was set.")
        if as_json:
            print_json({"messages": found})
            return
        shown = ""
        for message in found:
            if message.conversation != shown:
                say("\n" * bool(shown), (message.conversation, "cyan"), f"  {message.agent}  {message.project or ''}")
                shown = message.conversation
            when = f"{ws.clock.local(message.time):%Y-%m-%d %H:%M}"
            field(message.speaker, (f"{when}  {message.id}\n", "dim"), message.text)
        if not (found or hidden):
            say("The archive is empty. Fill it with: repaso ingest")
