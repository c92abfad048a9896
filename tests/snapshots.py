"""Set-up that many tests share is done once in a process. Each later test gets its own copy of the result."""

import os
import shutil
import stat
from copy import deepcopy
from functools import wraps
from pathlib import Path


class Snapshot:
    """A folder's files, links and modes, held in memory."""

    def __init__(self, root):
        self.entries, start = [], len(str(root)) + 1
        for folder, folders, names in os.walk(root):
            for path in sorted(f"{folder}/{name}" for name in folders + names):
                mode = os.lstat(path).st_mode
                read = {stat.S_IFREG: Path.read_bytes, stat.S_IFLNK: Path.readlink}.get(stat.S_IFMT(mode))
                self.entries.append((path[start:], mode, read and read(Path(path))))
        self._mode = root.stat().st_mode

    def __eq__(self, other):
        return sorted(self.entries) == sorted(other.entries)

    def restore(self, root):
        """In place of whatever is there. A folder that is a disk of its own cannot be removed, and stays."""
        shutil.rmtree(root, ignore_errors=True)
        root.mkdir(self._mode, parents=True, exist_ok=True)
        for name, mode, content in self.entries:
            if stat.S_ISDIR(mode):
                os.makedirs(f"{root}/{name}", mode, exist_ok=True)  # noqa: PTH103 (a Path for each would double the time)
            elif stat.S_ISLNK(mode):
                Path(f"{root}/{name}").symlink_to(content)
            else:
                with os.fdopen(os.open(f"{root}/{name}", os.O_WRONLY | os.O_CREAT, mode), "wb") as file:
                    file.write(content)


def once(build):
    """For a fixture that only changes files, variables and the objects that it is given, and leaves nothing open.

    It runs again for a test that starts from other files, variables or settings. No path in the copy needs mending,
    as all tests of a process have the same `tmp_path`.
    """
    builds = []

    @wraps(build)
    def fixture(**given):
        scratch, objects = Path.home().parent, [each for each in given.values() if hasattr(each, "__dict__")]
        if any(scratch.rglob("*.db")):
            return build(**given)  # Another fixture may have it open.
        start = Snapshot(scratch), _variables(), [_plain_attributes(each) for each in objects]
        for its_start, files, variables, its_objects, outcome in builds:
            if its_start == start:
                files.restore(scratch)
                os.environ.update(variables)
                result, states = deepcopy(outcome, dict(zip(map(id, its_objects), objects, strict=True)))
                for each, state in zip(objects, states, strict=True):
                    vars(each).update(state)
                return result
        result = build(**given)
        outcome = deepcopy((result, list(map(vars, objects))), {id(each): each for each in objects})
        builds.append((start, Snapshot(scratch), _variables(), objects, outcome))
        return result

    return fixture


def _variables():
    return {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}


def _plain_attributes(thing):
    """An object that has no text of its own counts by its class."""
    return {name: repr(value).partition(" at 0x")[0] for name, value in vars(thing).items()}
