"""Finds secrets in text and blanks them."""

MARKER = "[redacted]"


def find_secrets(text: str) -> list[str]:
    raise NotImplementedError


def redact(text: str) -> str:
    raise NotImplementedError
