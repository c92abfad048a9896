"""The demo's first days, for tests that need not wait for all three months."""

import subprocess


def begins_to_learn(*command, **options):
    """Whether it gets as far as the first thing that it learns. There it is stopped."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as demo:
        try:
            return any(line.split()[:1] == ["day"] and "learned" in line for line in demo.stdout)
        finally:
            demo.kill()
