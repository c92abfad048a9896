import json
from datetime import timedelta

import pytest

from repaso.conversations.ingest import ingest
from repaso.search.finder import Finder


@pytest.fixture
def find(world):
    def find(query, limit=10, **scope):
        with world.workspace() as ws:
            finder = Finder(ws.db, ws.settings, ws.clock)
            hits = finder.search(query, limit, **scope)
            find.warnings = finder.warnings
        return hits

    return find


@pytest.fixture
def texts(find):
    return lambda *arguments, **scope: [hit.text for hit in find(*arguments, **scope)]


@pytest.fixture
def hear(world):
    """Archives many messages at once: each a text, or a record of the plain format. Each is its own conversation."""

    def hear(*said, **shared):
        with (file := world.home / "heard.jsonl").open("w") as lines:
            for message in said:
                world.now += timedelta(seconds=1)
                name = world.now.isoformat()
                line = {"conversation": name, "id": name, "role": "user", "timestamp": name, **shared}
                print(json.dumps(line | (message if isinstance(message, dict) else {"content": message})), file=lines)
        with world.workspace() as ws:
            ingest(ws.db, ws.settings, [file])
        file.unlink()

    return hear


@pytest.fixture
def project(world, hear):
    """A repository in which a conversation was held. Calling it writes a file there."""
    root = world.home / "shop"
    (root / ".git").mkdir(parents=True)
    hear("Hello.", project=str(root / "src"))

    def write(path, text):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)

    write.root = root
    return write
