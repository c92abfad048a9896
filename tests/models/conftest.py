from datetime import UTC, datetime

import pytest
from anthropic_server import AnthropicServer

from repaso.clock import Clock
from repaso.models.backends import make_backend
from repaso.models.client import Client
from repaso.settings import Settings
from repaso.state.database import open_database

NOON = Clock(UTC, datetime(2026, 12, 20, 12, tzinfo=UTC))


@pytest.fixture
def server():
    with AnthropicServer() as running:
        yield running


@pytest.fixture
def start(server, db):
    """Starts a client as a new process would, on a connection of its own. It only ever talks to `server`."""
    connections = []

    def start(backend="anthropic", clock=NOON, budget=None, **model):
        model = {"base_url": server.url, "api_key": "dummy-key", **model}
        if isinstance(backend, str):
            model["backend"] = backend
        settings = Settings(model=model, budget=budget or {})
        connections.append(open_database(settings.paths.state))
        return Client(connections[-1], settings, make_backend(settings) if "backend" in model else backend, clock)

    yield start
    for connection in connections:
        connection.close()
