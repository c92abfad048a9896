"""Finds a backend's code by the name that the settings give it."""

from importlib import import_module
from typing import Protocol, cast

from repaso.backends import BACKENDS, OFFERED
from repaso.models.backend import Backend, Offer
from repaso.settings import Settings


class Adapter(Protocol):
    """A backend's module."""

    def make(self, settings: Settings) -> Backend: ...

    def offer(self, settings: Settings) -> Offer: ...


def make_backend(settings: Settings) -> Backend:
    return _adapter(settings.model.backend).make(settings)


def offers(settings: Settings) -> list[Offer]:
    """What the person already has comes first."""
    return sorted((_adapter(name).offer(settings) for name in OFFERED), key=lambda offer: not offer.at_hand)


def _adapter(name: str) -> Adapter:
    return cast(Adapter, import_module(f"repaso.models.{BACKENDS[name].module}"))
