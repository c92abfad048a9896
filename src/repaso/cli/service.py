"""`service install`, `uninstall`, `status` and `print`."""

import typer

app = typer.Typer(help="Keep the daemon running in the background, from login on.", no_args_is_help=True)
