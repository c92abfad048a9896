import gc
import os
import shutil
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from secrets import choice
from string import ascii_lowercase

import pytest
from commands import Repaso
from forks import Forks
from isolation import at_home, bare_environment
from stores.folders import made_up
from world import World

from repaso.cli.entry import OBJECTS_BETWEEN_COLLECTIONS
from repaso.state.database import open_database

SHARED = Path(__file__).resolve().parents[2] / "shared"
IN_MEMORY = "/dev/shm"


def pytest_configure():
    """repaso flushes every write, and on a disk the tests would mostly wait. `--basetemp` puts them on one."""
    with suppress(OSError):
        memory = os.statvfs(IN_MEMORY)
        roomy, runs_programs = memory.f_bavail * memory.f_frsize > 10**9, not memory.f_flag & os.ST_NOEXEC
        if roomy and runs_programs and os.access(IN_MEMORY, os.W_OK):
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", IN_MEMORY)


def pytest_collection_finish():
    """As the command does. Or each full collection would search all modules and all tests."""
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


@pytest.fixture(scope="session")
def no_desktop(tmp_path_factory):
    """Programs that would reach the developer's own services or screen, whatever HOME says. These only fail."""
    folder = tmp_path_factory.mktemp("no-desktop")
    for name in ("systemctl", "loginctl", "launchctl", "notify-send", "osascript"):
        (folder / name).write_text("#!/bin/sh\nexit 1\n")
        (folder / name).chmod(0o755)
    (folder / "git").symlink_to(shutil.which("git"))
    return folder


@pytest.fixture(scope="session")
def forks(tmp_path_factory, no_desktop):
    with closing(Forks(bare_environment(tmp_path_factory.mktemp("forks"), no_desktop))) as forks:
        yield forks


@pytest.fixture(scope="session")
def scratch(tmp_path_factory):
    """A short path, as repaso follows every part of it at each write. No digits, as a project's path is evidence."""
    base = tmp_path_factory.getbasetemp()
    name = "repaso-" + "".join(choice(ascii_lowercase) for _ in range(10))
    return Path(IN_MEMORY if base.is_relative_to(IN_MEMORY) else base, name)


@pytest.fixture
def tmp_path(scratch, tmp_path_factory, request):
    """The same path for each test, which `snapshots.once` needs. What a failed test leaves is kept under its name."""
    failures = request.session.testsfailed
    scratch.mkdir(mode=0o700, exist_ok=True)
    yield scratch
    if request.session.testsfailed == failures:
        shutil.rmtree(scratch, ignore_errors=True)
    if scratch.exists():
        scratch.rename(tmp_path_factory.mktemp(request.function.__name__[:60]))


@pytest.fixture(scope="session", autouse=True)
def beginnings(tmp_path_factory, no_desktop):
    """repaso makes a database and a memory home once, for every world to copy."""
    with at_home(tmp_path_factory.mktemp("beginnings"), no_desktop) as folder:
        World(folder).keep_beginnings()


@pytest.fixture(autouse=True)
def home(tmp_path, no_desktop):
    """Every test gets a scratch HOME and an emptied environment, so none can reach a real agent or key."""
    (folder := tmp_path / "home").mkdir()
    with at_home(folder, no_desktop):
        yield folder


@pytest.fixture
def db(home):
    World.lay_database(state := home / ".local/share/repaso")
    with closing(open_database(state)) as connection:
        yield connection


@pytest.fixture
def world(home):
    return World(home)


@pytest.fixture
def repaso(home, forks):
    yield (repaso := Repaso(home, forks))
    for terminal in repaso.terminals:
        terminal.close()


@pytest.fixture
def model(world):
    """Puts a scripted model behind the world, in place of the rules backend."""
    return world.use_model()


@pytest.fixture
def folder(world):
    return partial(made_up, world)


@pytest.fixture
def shared():
    """Public sample data that is kept beside the checkout, never in it."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the public sample data is not beside this checkout")
    return SHARED / "data"
