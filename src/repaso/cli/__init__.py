"""The command line, which is repaso's public interface. Each command imports what it needs, so that all start fast."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["wake"]:
        from repaso.cli.wake import try_quickly

        if try_quickly(sys.argv[2:]):
            return
    from repaso.cli.entry import run_command

    run_command()
