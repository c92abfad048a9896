"""The commands that are typed most, reached without the whole command line.

Typer imports pydantic to parse any parameter, which alone takes half of the time that these commands may have. So
arguments that are plainly right are read here, by the command's own signature. Typer gets all others.
"""

import inspect
from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import typer
from typer.models import OptionInfo

MODULES = {
    **dict.fromkeys(("approve", "reject", "undo"), "decisions"),
    **dict.fromkeys(("ingest", "messages"), "conversations"),
    **{name: name for name in ("log", "recall", "review", "search", "stats", "status", "why")},
    "run": "cycles",
}


class _NotPlain(Exception):
    pass


def quick_app(arguments: list[str]) -> Callable[[], None] | None:
    name, *rest = arguments or [""]
    if name not in MODULES:
        return None
    command = getattr(import_module(f"repaso.cli.{MODULES[name]}"), name)
    if (values := plain_values(command, rest)) is None:
        return None
    # Still through Typer, for what it makes of Ctrl-C, a closed pipe and an exit status.
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command(name, add_help_option=False)(lambda: command(**values))
    return partial(app, [], prog_name="repaso")


def plain_values(command: Callable[..., None], arguments: list[str]) -> dict[str, Any] | None:
    """By parameter, for those that are given. None if there is any doubt about them."""
    signature = inspect.signature(command)
    parameters = list(map(_Parameter, signature.parameters.values()))
    options = {flag: parameter for parameter in parameters for flag in parameter.flags}
    positional = [parameter for parameter in parameters if not parameter.flags]
    values: dict[str, Any] = {}
    words = iter(arguments)
    try:
        for word in words:
            if option := options.get(word):
                values[option.name] = True if option.type is bool else option.read(next(words, "-"))
            elif not positional:
                return None
            elif positional[0].is_list:
                values.setdefault(positional[0].name, []).append(positional[0].read(word))
            else:
                argument = positional.pop(0)
                values[argument.name] = argument.read(word)
        signature.bind(**values)
    except (_NotPlain, TypeError):
        return None
    return values


class _Parameter:
    def __init__(self, parameter: inspect.Parameter) -> None:
        self.name = parameter.name
        self.type, self._declared = get_args(parameter.annotation)
        if get_origin(self.type) in (Union, UnionType):
            self.type = get_args(self.type)[0]
        self.is_list = get_origin(self.type) is list
        self.flags: list[str] = []
        if isinstance(self._declared, OptionInfo):
            # Within Annotated, Typer keeps an option's first name in the place of its default.
            named = [self._declared.default, *(self._declared.param_decls or ())]
            self.flags = [flag for flag in named if isinstance(flag, str)] or [f"--{self.name.replace('_', '-')}"]

    def read(self, word: str) -> str | int:
        wanted = get_args(self.type)[0] if self.is_list and not self.flags else self.type
        if word.startswith("-") or not word.isprintable():
            raise _NotPlain
        if wanted is str or (get_origin(wanted) is Literal and word in get_args(wanted)):
            return word
        if wanted is int and word.isascii() and word.isdigit() and len(word) < 10 and self._allows(int(word)):
            return int(word)
        raise _NotPlain

    def _allows(self, number: int) -> bool:
        least, most = self._declared.min, self._declared.max
        return (least is None or least <= number) and (most is None or number <= most)
