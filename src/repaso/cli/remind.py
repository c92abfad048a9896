"""`repaso remind`: dated tasks, the person's and the agent's."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from repaso.cli.common import AsJson, as_id, workspace
from repaso.cli.sessions import watched
from repaso.cli.terminal import note, print_json, say
from repaso.errors import UsageError

if TYPE_CHECKING:
    from repaso.memory.reminders import Reminder
    from repaso.runner import Session

app = typer.Typer(help="List, add, close and snooze dated tasks.")

Id = Annotated[str, typer.Argument(metavar="ID", help="As `repaso remind` shows it.")]
_DAYS = "A date, today, tomorrow, a weekday, or a span such as 3d or 2w."


@app.callback(invoke_without_command=True)
def list_open(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand:
        if as_json:
            raise UsageError(f"Put --json after {context.invoked_subcommand}.")
        return
    from repaso.memory.layout import REMINDERS
    from repaso.memory.reminders import misread_lines
    from repaso.runner.reminding import open_reminders

    with workspace() as ws:
        found, today = open_reminders(ws), ws.clock.today()
    for problem in misread_lines(ws.store.home.read(REMINDERS)):
        note(f"{REMINDERS}: {problem}")
    if as_json:
        print_json({"reminders": [_as_json(reminder) for reminder in found]})
        return
    for reminder in found:
        _show(reminder, "yellow" if reminder.due and reminder.due <= today else "")
    if not found:
        say('No reminder is open. Add one with: repaso remind add "Pay the rent" --on friday')


@app.command()
def add(
    task: Annotated[str, typer.Argument(metavar="TASK", help="What is to be done.")],
    on: Annotated[str | None, typer.Option(metavar="DAY", help=f"{_DAYS} By default, today.")] = None,
    every: Annotated[str, typer.Option(metavar="PERIOD", help='Such as day, monday, "2 weeks" or month.')] = "",
    agent: Annotated[bool, typer.Option("--agent", help="For an agent to do, and not to remind you of.")] = False,
    project: Annotated[str, typer.Option(metavar="NAME", help="The project in which an agent is given it.")] = "",
    as_json: AsJson = False,
) -> None:
    """Add a task."""
    from repaso.runner import reminding

    _change(lambda session: reminding.add(session, task, on, every, agent, project), as_json)


@app.command()
def done(id: Id, as_json: AsJson = False) -> None:
    """Close a task. A recurring one moves on to its next turn."""
    from repaso.runner import reminding

    _change(lambda session: reminding.close(session, as_id(id)), as_json)


@app.command()
def snooze(
    id: Id, until: Annotated[str, typer.Option(metavar="DAY", help=_DAYS)] = "tomorrow", as_json: AsJson = False
) -> None:
    """Put a task off."""
    from repaso.runner import reminding

    _change(lambda session: reminding.snooze(session, as_id(id), until), as_json)


def _change(action: Callable[["Session"], "Reminder"], as_json: bool) -> None:
    from repaso.cli.outcomes import show_trouble

    with workspace() as ws, watched(ws) as session:
        reminder = action(session)
    show_trouble(outcome := session.outcome)
    if as_json:
        print_json({"reminders": [_as_json(reminder)] * (not outcome.problems), "problems": outcome.problems})
    elif not outcome.exit_status:
        _show(reminder, "green")
    raise typer.Exit(outcome.exit_status)


def _show(reminder: "Reminder", colour: str) -> None:
    when = f"{reminder.due:%a %Y-%m-%d}" if reminder.due else "done"
    owner = "  for the agent" * reminder.is_the_agents
    say((reminder.id, "cyan"), "  ", (f"{when:14}", colour), "  ", reminder.task, (owner, "dim"))


def _as_json(reminder: "Reminder") -> dict[str, Any]:
    owner = "agent" if reminder.is_the_agents else "person"
    return {"id": reminder.id, "due": reminder.due, "task": reminder.task, "owner": owner} | {
        "recurs": bool(reminder.recurrence)
    }
