"""Errors meant for the person. Each message names the cause and the fix; the class gives the exit status."""


class RepasoError(Exception):
    exit_status = 1


class UsageError(RepasoError):
    """Wrong usage, settings or input file."""

    exit_status = 2


class TryLater(RepasoError):
    """Nothing is wrong and nothing is lost, but the work cannot go on just now."""

    exit_status = 75
