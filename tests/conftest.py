import os
import shutil
import time
from pathlib import Path

import pytest
from world import World

from repaso.state.database import open_database

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def no_desktop(tmp_path_factory):
    """Programs that would reach the developer's own services or screen, whatever HOME says. These only fail."""
    folder = tmp_path_factory.mktemp("no-desktop")
    for name in ("systemctl", "loginctl", "launchctl", "notify-send", "osascript"):
        (folder / name).write_text("#!/bin/sh\nexit 1\n")
        (folder / name).chmod(0o755)
    (folder / "git").symlink_to(shutil.which("git"))
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, no_desktop):
    """Every test gets a scratch HOME and an emptied environment, so none can reach a real agent or key."""
    outside = dict(os.environ)
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    path = f"{no_desktop}:/usr/bin:/bin"
    os.environ.clear()
    os.environ.update(HOME=str(folder), PATH=path, LANG="C.UTF-8", TZ="UTC", PYTEST_CURRENT_TEST="")
    time.tzset()
    yield folder
    os.environ.clear()
    os.environ.update(outside)
    time.tzset()


@pytest.fixture
def db(home):
    connection = open_database(home / ".local/share/repaso")
    yield connection
    connection.close()


@pytest.fixture
def world(home):
    return World(home)


@pytest.fixture
def model(world):
    """Puts a scripted model behind the world, in place of the rules backend."""
    return world.use_model()


@pytest.fixture
def shared():
    """Public sample data that is kept beside the checkout, never in it."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the public sample data is not beside this checkout")
    return SHARED / "data"
