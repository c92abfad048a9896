"""The part of `init` that settles the backend: which one, what it needs, and what its first run takes."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import SecretStr

from repaso import runner
from repaso.backends import BACKENDS
from repaso.cli.asking import Dialogue
from repaso.cli.outcomes import cost, daily_limit
from repaso.cli.terminal import complain, working
from repaso.cycles.backlog import choose_relearning, is_relearning
from repaso.errors import TryLater
from repaso.language import t
from repaso.models.anthropic_api import has_key
from repaso.models.backend import Unavailable
from repaso.models.backends import make_backend, offers
from repaso.models.local import find_server, served_models
from repaso.proposals.workspace import Workspace
from repaso.settings import Settings


@dataclass(frozen=True)
class Choice:
    """Empty is unanswered."""

    backend: str = ""
    base_url: str = ""
    name: str = ""
    key: str = ""

    def changes(self, settings: Settings) -> dict[str, str | None]:
        """Under [model]. An address or a model's name is never carried over to another backend."""
        given = {"backend": self.backend, "base_url": self.base_url, "name": self.name}
        moves = self.backend != settings.model.backend
        return {name: value or None for name, value in given.items() if value or moves}

    def applied_to(self, settings: Settings) -> Settings:
        changes: dict[str, Any] = {name: value or "" for name, value in self.changes(settings).items()}
        changes |= {"api_key": SecretStr(self.key)} if self.key else {}
        return settings.model_copy(update={"model": settings.model.model_copy(update=changes)})


def choose_backend(given: Choice, ws: Workspace, dialogue: Dialogue) -> tuple[Choice, str]:
    """The choice, and what keeps it from working. Whoever chose from the list may choose again instead."""
    asks = not (given.backend or dialogue.takes_defaults)
    if asks:
        _show_offers(ws, dialogue)
    while True:
        names = [offer.backend for offer in offers(ws.settings)]
        backend = given.backend or dialogue.choose(t("Which one?"), names, "--backend", ws.settings.model.backend)
        choice = _completed(replace(given, backend=backend), ws.settings, dialogue)
        with working(t("Trying it")):
            problem = make_backend(choice.applied_to(ws.settings)).problem()
        if not (problem and asks):
            return choice, problem
        complain(problem)


def _show_offers(ws: Workspace, dialogue: Dialogue) -> None:
    dialogue.tell("\n", (t("What should read your conversations, and propose what to remember?"), "bold"))
    for number, offer in enumerate(offers(ws.settings), 1):
        remark = t("found here") * (offer.at_hand and BACKENDS[offer.backend].judges)
        title = offer.title[:1].upper() + offer.title[1:]
        dialogue.tell(f"{number}. {title} ", (f"({offer.backend})", "dim"), (f"  {remark}", "green"), indent=2)
        dialogue.tell((offer.terms, "dim"), indent=5)
    if estimate := first_run(Choice("anthropic"), ws, relearn=False):
        dialogue.tell(t("With a model, the first run takes {cost}. Only an API key is billed.", cost=estimate))


def first_run(choice: Choice, ws: Workspace, relearn: bool) -> str:
    """Empty if there is nothing to send, or if a run is already at it."""

    def begin(trial: runner.Session) -> None:
        choose_relearning(trial.ws, relearn or is_relearning(ws))
        runner.draft_profile(trial)

    chosen = replace(ws, settings=choice.applied_to(ws.settings), warnings=[])
    try:
        with working(t("Working out the cost")):
            estimate = runner.rehearse(chosen, "weekly", before=begin)
    except TryLater:
        return ""
    return cost(estimate) if estimate else ""


def state_terms(choice: Choice, ws: Workspace, dialogue: Dialogue, relearn: bool) -> None:
    """For a backend that was named by a flag, so that no list has told them."""
    dialogue.tell(next(offer.terms for offer in offers(ws.settings) if offer.backend == choice.backend))
    if BACKENDS[choice.backend].judges and (estimate := first_run(choice, ws, relearn)):
        limit = daily_limit(make_backend(settings := choice.applied_to(ws.settings)), settings)
        dialogue.tell(t("The first run takes {cost}.", cost=estimate), " ", limit)


def _completed(choice: Choice, settings: Settings, dialogue: Dialogue) -> Choice:
    if BACKENDS[choice.backend].has_key_file and not (choice.key or has_key(settings)):
        return replace(choice, key=dialogue.text(t("Paste your API key (it is not shown):"), secret=True))
    if choice.backend != "local":
        return choice
    model = choice.applied_to(settings).model
    address = model.base_url or find_server() or dialogue.text(t("What is the server's address?"))
    try:
        served = served_models(address) if address and not model.name else []
    except Unavailable:
        served = []  # Trying the backend says why.
    if len(served) < 2 or dialogue.takes_defaults:
        return replace(choice, base_url=address)
    for number, name in enumerate(served, 1):
        dialogue.tell(f"{number}. {name}", indent=2)
    return replace(choice, base_url=address, name=dialogue.choose(t("Which model?"), served, "--model", served[0]))
