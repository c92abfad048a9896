"""The commands that start and hold the daemon."""


def daemon() -> None:
    """Run the cycles on their schedule, in the foreground."""
    from repaso.daemon import serve

    serve()
