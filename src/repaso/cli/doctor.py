"""`repaso doctor`. It works when the settings do not."""

import typer

from repaso.cli.common import AsJson
from repaso.cli.terminal import Part, field, print_json, say, working
from repaso.errors import RepasoError, UsageError
from repaso.words import count

_MARKS = {"ok": ("✓", "green"), "advice": ("!", "yellow"), "problem": ("✗", "red")}


def doctor(as_json: AsJson = False) -> None:
    """Check the whole set-up, and say how to mend what is wrong."""
    from repaso.setup.doctor import examine

    with working("Checking"):
        findings = examine()
    problems = [finding for finding in findings if finding.level == "problem"]
    if as_json:
        print_json({"ok": not problems, "findings": findings})
    else:
        for finding in findings:
            mark, colour = _MARKS[finding.level]
            fix: list[Part] = [(f"\n→ {finding.fix}", "bold")] if finding.fix else []
            field((f"{mark} {finding.check}", colour), finding.text, *fix, indent=0, width=17)
        suggestions = sum(finding.level == "advice" for finding in findings)
        say("\n", (f"{count(len(problems), 'problem')}, {count(suggestions, 'suggestion')}.", "bold"))
    if problems:
        raise typer.Exit((UsageError if problems[0].check == "settings" else RepasoError).exit_status)
