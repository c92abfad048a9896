"""The real server on a free port of this machine, over the world's files and clock."""

import html
import re
import threading
from functools import partial
from urllib.parse import urlsplit

import httpx2
import pytest
from jinja2 import FileSystemBytecodeCache
from snapshots import once
from world import add, replace

from repaso.web import rendering
from repaso.web.server import Server


class Site:
    """Reads pages and sends their forms, as a browser without scripts would."""

    def __init__(self, address):
        parts = urlsplit(address)
        self.address, self.origin, self.token = address, f"http://{parts.netloc}", parts.query.removeprefix("token=")
        self.client = httpx2.Client(base_url=self.origin, follow_redirects=True, timeout=60, verify=False)

    def get(self, path, status=200, /, **query):
        response = self.client.get(path, params=query | {"token": self.token})
        assert response.status_code == status, response.text
        return response.text

    def follow(self, page, label):
        link = re.search(rf'<a [^>]*href="([^"]*)"[^>]*>\s*{re.escape(label)}', page)
        return self.client.get(html.unescape(link[1])).raise_for_status().text

    def fields(self, page, action):
        form = re.search(rf'(?s)<form method="post" action="{action}\?.*?</form>', page)[0]
        return {name: html.unescape(value) for name, value in re.findall(r'name="(\w+)" value="([^"]*)"', form)}

    def press(self, page, action, **more):
        """Sends the first such form on the page, and returns the page that it leads to."""
        form = self.fields(page, action) | more
        return self.client.post(action, params={"token": self.token}, data=form).raise_for_status().text


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture
def site(world, compiled_templates, monkeypatch):
    monkeypatch.setattr(rendering, "Environment", partial(rendering.Environment, bytecode_cache=compiled_templates))
    server = Server(world.workspace)
    thread = threading.Thread(target=server.run)
    thread.start()
    site = Site(server.guard.address)
    site.guard = server.guard
    with site.client:
        yield site
    server.stop()
    thread.join()


@pytest.fixture
@once
def waiting(world):
    """Three changes to the profile."""
    world.write("USER.md", "# About me\n\n- Lives in Lugo.\n")
    world.say("Where shall I send it?", role="assistant", conversation="moving")
    moved = world.say("Not there. I live in Vigo now, by the port.", conversation="moving")
    return world.apply(
        replace("USER.md", "Lives in Lugo.", "Lives in Vigo.", moved | {"quote": "I live in Vigo now"}),
        add("USER.md", "- Prefers metric units.", world.say("I prefer metric units.")),
        add("AGENTS.md", "Answer briefly.", world.say("Always answer briefly.")),
    )
