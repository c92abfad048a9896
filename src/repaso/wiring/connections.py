"""Connecting an agent to the memory, checking on that, and taking it back."""

import os
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

from repaso.agents import AGENTS
from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.memory import adopted, adoption
from repaso.places import Places
from repaso.wiring import record, skills
from repaso.wiring.clients import WIRINGS
from repaso.wiring.discovery import from_here, known
from repaso.wiring.edits import Change, check_writable, remove_empty, write_all
from repaso.wiring.plans import Plan, putting, taking
from repaso.wiring.record import Connection

__all__ = ["Plan", "connect", "connected", "disconnect", "plan", "problems", "removal", "stores_left_out"]


def plan(agent: str, places: Places, recall: bool | None = None) -> Plan:
    """Changes nothing. With no word on `recall`, it stays as it is, and at first is off."""
    return _planned(agent, places, recall)[0]


def connect(plan: Plan, places: Places) -> list[Change]:
    """All or nothing. The plan is fitted to the files again, as an agent may have written since it was shown."""
    with record.alone(places.state):
        fresh, connection = _planned(plan.agent, places, plan.recall)
        before = record.load(places.state)
        # Recorded first, so that a connection which was cut short can be taken back.
        record.save(places.state, [*(other for other in before if not connection.is_for_the_same(other)), connection])
        try:
            write_all(fresh.changes)
        except BaseException:
            record.save(places.state, before)
            raise
    adoption.follow_agent(plan.agent, connection.folder, places, _today())
    return fresh.changes


def removal(agent: str, places: Places) -> Plan:
    """What `disconnect` would do, with the notes that the person should see."""
    check_writable((plan := taking(agent, places)).changes)
    return plan


def disconnect(agent: str, places: Places) -> list[Path]:
    adoption.leave_agent(agent, places.state)
    if not known(agent, places):
        return []
    with record.alone(places.state):
        changes, connections = removal(agent, places).changes, record.load(places.state)
        write_all(changes)
        skills.remove_emptied(changes)
        remove_empty(change.path.parent for change in changes if change.path.parent.name == "repaso")
        remove_empty(path for connection in connections if connection.agent == agent for path in connection.made)
        record.save(places.state, [connection for connection in connections if connection.agent != agent])
    return [change.path for change in changes]


def connected(places: Places) -> list[str]:
    return [agent for agent in AGENTS if known(agent, places)]


def problems(agent: str, places: Places) -> list[str]:
    """Each names the cause, and in its last sentence the fix."""
    found, recorded = [], record.load(places.state)
    title, again = AGENTS[agent].title, f"Run: repaso connect {agent}"
    for connection in known(agent, places):
        if connection not in recorded:
            found.append(f"The record of {title}'s connection is lost, so nothing is kept current. {again}")
        elif connection.memory != str(places.memory):
            found.append(f"{title} is connected to another memory, {tidy_path(connection.memory)}. {again}")
        elif not os.access(connection.python, os.X_OK):
            found.append(f"{title}'s hooks run {tidy_path(connection.python)}, which is gone. {again}")
        else:
            try:
                # An offer that is missing was declined, or comes with the next run.
                changes = [
                    change for change in putting(connection, connection)[0].changes if change.path.name != "SKILL.md"
                ]
                check_writable(changes)
            except UsageError as error:
                found.append(str(error))
                continue
            found += [
                f"Missing or out of date in {tidy_path(change.path)}: {change.what}. {again}" for change in changes
            ]
            found += [] if changes else WIRINGS[agent](connection).obstacles
    return found


def stores_left_out(agent: str, places: Places) -> list[str]:
    """Of a connection that was made without them. One that follows its agent gets the new ones at the next run."""
    followed = adopted.load(places.state).agents
    folders = [connection.folder for connection in known(agent, places) if str(connection.folder) not in followed]
    return [root for folder in folders for root in _new_stores(agent, folder, places)]


def _new_stores(agent: str, folder: Path, places: Places) -> list[str]:
    stores = adoption.of_agent(agent, folder, places, _today())
    return [store.root for store in adoption.not_taken_on(stores, adopted.load(places.state))]


def _planned(agent: str, places: Places, recall: bool | None) -> tuple[Plan, Connection]:
    if not (found := AGENTS[agent]).is_installed():
        raise UsageError(
            f"{found.title} was not found: there is no {tidy_path(found.folder())}, and no {found.command} on the "
            "PATH. Install it and start it once, then connect it."
        )
    here = from_here(agent, places)
    old = next(filter(here.is_for_the_same, known(agent, places)), None)
    wanted = replace(here, recall=bool(old and old.recall) if recall is None else recall)
    plan, connection = putting(wanted, old)
    check_writable(plan.changes)
    plan.stores = _new_stores(agent, connection.folder, places)
    return plan, connection


def _today() -> date:
    return datetime.now().astimezone().date()
