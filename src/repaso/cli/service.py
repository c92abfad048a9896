"""`service install`, `uninstall`, `status` and `print`."""

import sys
from typing import Annotated, Literal

import typer

from repaso.backends import traits_of
from repaso.cli.common import AsJson, workspace
from repaso.cli.terminal import complain, field, note, print_json, say, working
from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.language import speak, t

app = typer.Typer(help="Keep the daemon running in the background, from login on.", no_args_is_help=True)


@app.command()
def install(as_json: AsJson = False) -> None:
    """Install and start the service, and try the backend from inside it. Run it again after moving anything."""
    from repaso.settings import load_settings
    from repaso.setup import service

    settings = load_settings()
    speak(settings.interface.language)
    with working(t("Starting the service")):
        installed = service.install(settings)
    if as_json:
        print_json(installed)
    else:
        say(t("Installed {path}", path=tidy_path(installed.file)))
        if installed.problem:
            complain(t("It does not work yet. {problem}", problem=installed.problem))
        elif not traits_of(backend := settings.model.backend).calls_a_model:
            say((t("The service is running. The {backend} backend has no model to call.", backend=backend), "green"))
        else:
            say((t("The service is running, and {backend} answered from inside it.", backend=backend), "green"))
        for text in installed.notes:
            say(text)
    raise typer.Exit(1 if installed.problem else 0)


@app.command()
def uninstall(as_json: AsJson = False) -> None:
    """Stop and remove the service. The memory and the settings stay."""
    from repaso.setup import service

    removed = service.uninstall()
    if as_json:
        print_json({"removed": removed})
        return
    for path in removed:
        say(f"Removed {tidy_path(path)}")
    say("Your memory and settings stay as they are." if removed else "The service is not installed.")


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show whether the service runs, and what the backend last said from inside it."""
    from repaso.setup import service

    state, probe, when = service.state(), None, ""
    problems = list(state.problems)
    if state.file:
        try:
            with workspace() as ws:
                if probe := service.last_probe(ws.db):
                    when = f"{ws.clock.local(probe.time):%a %d %b %H:%M}"
                    problems += filter(None, [probe.problem, *map(service.denial, probe.denied)])
        except UsageError as error:
            problems.insert(0, str(error))
    if as_json:
        print_json(vars(state) | {"problems": problems, "probe": probe})
    elif not state.file:
        otherwise = "Neither systemd nor launchd answers here, so keep this running instead: repaso daemon"
        say("The service is not installed. ", "Install it with: repaso service install" if state.manager else otherwise)
    else:
        field("Service", (f"running under {state.manager}", "green") if state.running else "not running", indent=0)
        field("File", tidy_path(state.file), indent=0)
        if probe:
            answered = "answered" if traits_of(probe.backend).calls_a_model else "had no model to call"
            field("Backend", f"{probe.backend} {'failed' if probe.problem else answered} on {when}", indent=0)
        if state.manager:
            field("Log", service.MANAGERS[state.manager].log_command, indent=0)
        for problem in problems:
            field("Problem", (problem, "red"), indent=0)


@app.command("print")
def print_file(
    manager: Annotated[Literal["systemd", "launchd"], typer.Argument(metavar="MANAGER", help="systemd or launchd.")],
) -> None:
    """Print the file that install would write. Changes nothing."""
    from repaso.daemon.secrets import SECRETS_VARIABLE
    from repaso.settings import load_settings
    from repaso.setup import service

    text = service.unit_text(service.MANAGERS[manager], load_settings())
    sys.stdout.buffer.write(text.encode())
    if SECRETS_VARIABLE in text:
        note(f"Secret variables are left out. Only `repaso service install` writes the {SECRETS_VARIABLE} it names.")
