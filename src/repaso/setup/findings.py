"""What the doctor finds. Whatever is not in order comes with its fix."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "advice", "problem"]
    text: str
    fix: str = ""
    check: str = ""


def advice(text: str, fix: str) -> Finding:
    return Finding("advice", text, fix)


def problem(text: str, fix: str) -> Finding:
    return Finding("problem", text, fix)


def explained(message: str, otherwise: str = "Correct that, and run repaso doctor again.") -> Finding:
    """From one of repaso's own errors, which end with their fix."""
    cause, stop, fix = message.rpartition(". ")
    return problem(f"{cause}.", fix) if stop else problem(message, otherwise)
