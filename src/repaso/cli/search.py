"""`repaso search`."""


def search() -> None:
    raise NotImplementedError
