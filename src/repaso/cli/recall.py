"""`recall` and `mcp`."""


def recall() -> None:
    raise NotImplementedError


def mcp() -> None:
    raise NotImplementedError
