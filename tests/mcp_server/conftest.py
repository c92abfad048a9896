"""One real server, driven over stdio by the SDK's own client."""

import json
import sys
from datetime import UTC, datetime, timedelta

import pytest
from anyio.from_thread import start_blocking_portal
from isolation import bare_environment
from mcp import Client, StdioServerParameters
from world import save_chat


class Agent:
    def __init__(self, portal, client, home):
        self.portal, self.client, self.settings_file = portal, client, home / ".config/repaso/config.toml"

    def __call__(self, tool, fails=False, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        (content,) = result.content
        assert result.is_error == fails, content.text
        return content.text

    def move_to(self, world, **sections):
        """The server reads its settings at each call, so each test can give it another memory."""
        self.world = world
        paths = {"memory": str(world.memory), "state": str(world.home / ".local/share/repaso")}
        conversations = {"folders": [str(world.home / "chats")], **sections.pop("conversations", {})}
        self.settings_file.write_text(
            "".join(
                f"{section}.{name} = {json.dumps(value)}\n"
                for section, values in {"paths": paths, "conversations": conversations, **sections}.items()
                for name, value in values.items()
            )
        )

    def hears(self, words, hours_ago=1, **more):
        """Saves a conversation, which nothing has ingested yet."""
        save_chat(self.world.home / "chats", words, timedelta(hours=hours_ago), **more)


@pytest.fixture(scope="session")
def server(tmp_path_factory, no_desktop):
    home = tmp_path_factory.mktemp("server")
    variables = bare_environment(home, no_desktop)
    # It has to start even so.
    (home / ".config/repaso").mkdir(parents=True)
    (home / ".config/repaso/config.toml").write_text("[broken")
    command = StdioServerParameters(command=sys.executable, args=["-m", "repaso", "mcp"], env=variables, cwd=home)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(command)) as client:
        yield Agent(portal, client, home)


@pytest.fixture
def agent(server, world):
    (world.home / "chats").mkdir()
    world.now = datetime.now(UTC) - timedelta(hours=5)
    server.move_to(world)
    return server
