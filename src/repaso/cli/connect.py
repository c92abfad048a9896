"""`connect` and `disconnect`."""


def connect() -> None:
    raise NotImplementedError


def disconnect() -> None:
    raise NotImplementedError
