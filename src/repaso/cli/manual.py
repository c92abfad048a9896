"""`repaso help`, and how `--help` looks. The manual is installed with the program, as few have the checkout."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from repaso.cli.terminal import field, say
from repaso.errors import UsageError
from repaso.files import bundled


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        """Typer would print a Python type, such as <bool> or <list[str]>, beside each flag and argument."""
        parameters: list[Any] = super().get_params(ctx)
        for parameter in parameters:
            if parameter.param_type_name == "argument" or parameter.is_flag:
                parameter.display_type_rich = lambda ctx: None
        return parameters

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [re.sub("[{}]", "", piece) for piece in super().collect_usage_pieces(ctx)]


class Group(TyperGroup, Command):
    pass


def pages() -> dict[str, Path]:
    found = {page.stem: page for page in bundled("docs").glob("*.md")} | {"settings": bundled("config.example.toml")}
    return dict(sorted(found.items()))


def help(
    context: typer.Context,
    page: Annotated[
        str,
        typer.Argument(metavar="PAGE", help="Such as setup, privacy or settings; or a command.", show_default=False),
    ] = "",
) -> None:
    """List the manual's pages, or print one."""
    root, name = context.find_root(), Path(page).stem.lower()
    assert isinstance(root.command, Group)
    if not name:
        for name, file in pages().items():
            title = file.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
            field((name, "bold"), title, indent=0, width=15)
        say("\nTo read one: repaso help PAGE. For the commands: repaso --help")
    elif name in pages():
        say(pages()[name].read_text(encoding="utf-8").rstrip())
    elif command := root.command.get_command(root, name):
        command.make_context(name, ["--help"], parent=root)
    else:
        raise UsageError(f"The manual has no page {page}. It has: {', '.join(pages())}.")
