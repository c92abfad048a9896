"""`repaso init`: its flags. The dialogue itself is imported only when it is held."""

from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from repaso.backends import OFFERED, OfferedName
from repaso.cli.common import AgentName, AsJson, workspace

_AGENTS = ", ".join(get_args(AgentName))


def _answer(help: str, metavar: str = "TEXT") -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar=metavar, help=help, show_default=False)
    return option


def init(
    yes: Annotated[
        bool, typer.Option("--yes", help="Ask nothing. Keeps the backend, connects no agent, and installs the service.")
    ] = False,
    backend: Annotated[
        OfferedName | None,
        typer.Option(case_sensitive=False, metavar="NAME", help=f"What reads the conversations: {', '.join(OFFERED)}."),
    ] = None,
    base_url: Annotated[str, _answer("The address of your own model server.", "URL")] = "",
    model: Annotated[str, _answer("The model, for local or codex-cli.", "NAME")] = "",
    key_file: Annotated[Path | None, _answer("A file with your Anthropic API key.", "FILE")] = None,
    relearn: Annotated[bool | None, typer.Option(help="Have the model read what was read without one.")] = None,
    service: Annotated[bool | None, typer.Option(help="Run in the background, as a user service.")] = None,
    connect: Annotated[
        str | None, _answer(f"Who gets the memory: all, none, or a list with commas of {_AGENTS}.", "AGENTS")
    ] = None,
    language: Annotated[Literal["en", "es"] | None, typer.Option(help="In place of the locale's.")] = None,
    about: Annotated[str, _answer("For the first profile: who you are.")] = "",
    work: Annotated[str, _answer("For the first profile: what you use agents for.")] = "",
    style: Annotated[str, _answer("For the first profile: how you like answers.")] = "",
    as_json: AsJson = False,
) -> None:
    """Set repaso up, by a few plain questions. Running it again is harmless."""
    from repaso.cli.asking import Dialogue
    from repaso.cli.init.backend import Choice
    from repaso.cli.init.guide import Answers, guide, read_key

    choice = Choice(backend or "", base_url.strip(), model.strip(), read_key(key_file) if key_file else "")
    answers = Answers(choice, relearn, service, connect, language, {"about": about, "work": work, "style": style})
    with workspace() as ws:
        raise typer.Exit(guide(answers, ws, Dialogue(takes_defaults=yes), as_json))
