"""The guided set-up. Nothing is changed until the questions that matter have their answers."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from repaso import runner
from repaso.agents import AGENTS, installed_agents
from repaso.backends import BACKENDS
from repaso.cli.asking import Dialogue
from repaso.cli.init.agents import choose_connections, make_connections, named_agents
from repaso.cli.init.backend import Choice, choose_backend, first_run, state_terms
from repaso.cli.sessions import watched
from repaso.cli.terminal import complain, field, note, print_json, working
from repaso.conversations.ingest import ingest
from repaso.conversations.message import INTERVIEW, conversation_id
from repaso.cycles.backlog import choose_relearning, learning_since, read_by_rules_alone
from repaso.errors import RepasoError, TryLater, UsageError
from repaso.files import tidy_path
from repaso.language import speak, t, tn
from repaso.models.backends import offers
from repaso.proposals.ticks import LATEST
from repaso.proposals.workspace import Workspace
from repaso.reports.queue import changes_waiting
from repaso.settings import load_settings
from repaso.setup import interview, service
from repaso.setup.config_file import keep_key, save_settings
from repaso.wiring import connections


@dataclass(frozen=True)
class Answers:
    """As far as flags gave them."""

    choice: Choice
    relearn: bool | None
    service: bool | None
    connect: str | None
    language: str | None
    interview: dict[str, str]


@dataclass
class SetUp:
    memory: str
    backend: str
    agents: list[str]
    connected: list[str]
    warnings: list[str]
    problems: list[str]
    service: str | None = None  # The manager that runs it.
    queued: int = 0


def read_key(file: Path) -> str:
    try:
        words = file.read_text(encoding="utf-8-sig", errors="replace").split()
    except OSError as error:
        raise UsageError(
            t("{file} cannot be read: {cause}.", file=f"--key-file {tidy_path(file)}", cause=error.strerror)
        ) from None
    if len(words) != 1 or not words[0].isascii() or not words[0].isprintable() or "=" in words[0].rstrip("="):
        raise UsageError(t("{file} must hold the key and nothing else, as plain UTF-8 text.", file=tidy_path(file)))
    return words[0].strip("\"'")


def guide(given: Answers, ws: Workspace, dialogue: Dialogue, as_json: bool) -> int:
    """Returns the exit status."""
    speak(given.language or ws.settings.interface.language)
    named = None if given.connect is None else named_agents(given.connect)
    agents = _greet(ws, dialogue)
    choice, problem = choose_backend(given.choice, ws, dialogue)
    if given.choice.backend:
        state_terms(choice, ws, dialogue, bool(given.relearn))
    relearn = _wants_relearning(given.relearn, choice, ws, dialogue)
    plans = choose_connections(agents if named is None else named, ws, dialogue, asks=named is None)
    installs = _wants_service(given.service, dialogue)

    ws = _save(choice, given.language, ws)
    if relearn is not None:
        choose_relearning(ws, relearn)
    done = SetUp(
        str(ws.store.root),
        choice.backend,
        agents,
        connected=[],
        warnings=ws.warnings,
        problems=[problem] * bool(problem),
    )
    _draft_profile(given.interview, ws, dialogue, done)
    done.problems += make_connections(plans, ws)
    done.connected = connections.connected(ws.settings.places)
    if installs:
        _install(ws, done)
    done.service = running.manager if (running := service.state()).running else None
    done.queued = changes_waiting(ws)

    for warning in done.warnings:
        note(warning)
    for problem in dict.fromkeys(done.problems):
        complain(problem)
    print_json(done) if as_json else _sum_up(done, ws, dialogue)
    return RepasoError.exit_status if done.problems else 0


def _greet(ws: Workspace, dialogue: Dialogue) -> list[str]:
    dialogue.tell(t("repaso reads the conversations that your AI agents saved, and keeps their memory up to date."))
    with working(t("Reading conversations")):
        ws.warnings += ingest(ws.db, ws.settings).warnings
    found = installed_agents()
    query = "SELECT count(DISTINCT conversation) FROM messages WHERE speaker = 'human' AND time >= ?"
    own = conversation_id("plain", INTERVIEW)
    (recent,) = ws.db.execute(f"{query} AND conversation != ?", (learning_since(ws), own)).fetchone()
    dialogue.tell(
        t("Agents found: {agents}.", agents=", ".join(AGENTS[name].title for name in found) or t("none")),
        " ",
        tn("There is {n} recent conversation.", "There are {n} recent conversations.", recent),
    )
    return found


def _wants_relearning(given: bool | None, choice: Choice, ws: Workspace, dialogue: Dialogue) -> bool | None:
    """None leaves the offer open."""
    if given is not None or dialogue.takes_defaults or not BACKENDS[choice.backend].judges:
        return given
    if not (read_by_rules_alone(ws) and (estimate := first_run(choice, ws, relearn=True))):
        return None
    dialogue.tell(
        "\n", t("So far, only explicit statements were taken. Reading it all again takes {cost}.", cost=estimate)
    )
    return dialogue.confirm(t("Learn from those conversations again?"), "--relearn / --no-relearn", default=False)


def _wants_service(given: bool | None, dialogue: Dialogue) -> bool:
    if given is not None or not service.manager_name():
        return bool(given)
    if service.state().file:
        return True  # Again, so that it takes up this shell's paths and the new backend.
    dialogue.tell()
    question = t("Run repaso in the background, from each time that you log in?")
    return dialogue.confirm(question, "--service / --no-service", default=True)


def _save(choice: Choice, language: str | None, ws: Workspace) -> Workspace:
    changes = choice.changes(ws.settings)
    for name, value in changes.items():
        variable = f"REPASO_MODEL__{name.upper()}"
        if os.environ.get(variable, value or "").strip().lower() != (value or "").lower():
            raise UsageError(
                t("{variable} would override this choice. Unset it, and run init again.", variable=variable)
            )
    if choice.key:
        keep_key(choice.key)
        changes["api_key"] = None
    in_model = {("model", name): value for name, value in changes.items()}
    save_settings(in_model | ({("interface", "language"): language} if language else {}))
    return replace(ws, settings=load_settings())


def _draft_profile(given: dict[str, str], ws: Workspace, dialogue: Dialogue, done: SetUp) -> None:
    interview.archive_answers(given, ws)
    if not _draft(ws, done) or dialogue.takes_defaults or any(given.values()) or not interview.is_stranger(ws):
        return
    dialogue.tell("\n", t("Three short questions, for your first profile. Enter skips one."))
    interview.archive_answers({topic: dialogue.text(question) for topic, question in interview.questions().items()}, ws)
    _draft(ws, done)


def _draft(ws: Workspace, done: SetUp) -> bool:
    """Whether the draft is finished."""
    try:
        with watched(ws) as session:
            runner.draft_profile(session)
    except TryLater as busy:
        ws.warn(t("No profile was drafted, so run repaso init again later.") + f" {busy}")
        return False
    done.problems += session.outcome.problems
    if (reason := session.outcome.postponed) and reason not in done.problems:
        ws.warn(t("The next run finishes your first profile.") + f" {reason}")
    return not session.outcome.exit_status


def _install(ws: Workspace, done: SetUp) -> None:
    try:
        with working(t("Starting the service, and trying the backend from inside it")):
            installed = service.install(ws.settings)
    except RepasoError as error:
        done.problems.append(str(error))
        return
    done.warnings += installed.notes
    done.problems += [installed.problem] * bool(installed.problem)


def _sum_up(done: SetUp, ws: Workspace, dialogue: Dialogue) -> None:
    title = next(offer.title for offer in offers(ws.settings) if offer.backend == done.backend)
    start = "repaso service install" if service.manager_name() else "repaso daemon"
    waiting = tn(
        "{n} change waits for your yes: repaso review", "{n} changes wait for your yes: repaso review", done.queued
    )
    readers = ", ".join(AGENTS[name].title for name in done.connected)
    reading = t("Read by {agents}.", agents=readers) if readers else t("For an agent to read it: repaso connect AGENT")
    lines = {
        t("Memory"): t("{folder}, learning with {backend}.", folder=tidy_path(done.memory), backend=title)
        + f" {t('That starts once the problem above is mended.') if done.problems else reading}",
        t("Service"): t("running in the background ({manager}).", manager=done.service)
        if done.service
        else t("not running. To have it work on its own: {command}", command=start),
        t("Profile"): waiting if done.queued else t("nothing waits. It changes only by your yes."),
        t("Each week"): t(
            "run repaso review or repaso web, or tick the boxes in {file}", file=tidy_path(ws.store.root / LATEST)
        ),
        t("To undo"): t("repaso undo ID for a change; repaso uninstall for all this. Your memory stays."),
    }
    dialogue.tell()
    for label, text in lines.items():
        field((label, "bold"), text, indent=0, width=max(map(len, lines)) + 2)
