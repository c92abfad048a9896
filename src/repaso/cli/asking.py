"""One plain question at a time. Questions go to stderr, so that stdout holds only the result."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from getpass import getpass

from repaso.cli.terminal import Part, console, note, styled
from repaso.errors import UsageError
from repaso.language import t
from repaso.words import fold


@dataclass(frozen=True)
class Dialogue:
    takes_defaults: bool

    def tell(self, *parts: Part, indent: int = 0) -> None:
        out = console(stderr=True)
        lines = styled(parts).wrap(out, min(out.width, 100) - indent) if sys.stderr.isatty() else [styled(parts)]
        for line in lines:
            line.rstrip()
            out.print(" " * indent, line, sep="")

    def text(self, question: str, flag: str = "", secret: bool = False) -> str:
        """Empty for the default. With a `flag`, the input must not end before there is an answer."""
        if self.takes_defaults:
            return ""
        try:
            if secret and sys.stdin.isatty():
                return getpass(f"{question} ").strip()
            console(stderr=True).print(styled([(question, "bold"), " "]), end="")
            return input().strip()
        except EOFError:
            self.tell()
            if not flag:
                return ""
            advice = t(
                "There was no answer, and nothing was set up. Give {flag}, or --yes for the defaults.", flag=flag
            )
            raise UsageError(advice) from None

    def confirm(self, question: str, flag: str, default: bool) -> bool:
        keys = t("[Y/n]") if default else t("[y/N]")
        while (answer := fold(self.text(f"{question} {keys}", flag))) not in ("", "y", "yes", "s", "si", "n", "no"):
            note(t("Answer yes or no."))
        return answer[0] != "n" if answer else default

    def choose(self, question: str, names: Sequence[str], flag: str, default: str) -> str:
        """By number or by name."""
        choices = {str(number): name for number, name in enumerate(names, 1)} | {fold(name): name for name in names}
        prompt = f"{question} [{names.index(default) + 1}]"
        while (answer := fold(self.text(prompt, flag)).rstrip(".") or fold(default)) not in choices:
            note(t("Type a number from 1 to {last}.", last=len(names)))
        return choices[answer]
