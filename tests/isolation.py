"""A scratch HOME and an emptied environment."""

import os
import time
from contextlib import contextmanager


def bare_environment(home, no_desktop):
    return {"HOME": str(home), "PATH": f"{no_desktop}:/usr/bin:/bin", "LANG": "C.UTF-8", "TZ": "UTC"}


@contextmanager
def at_home(folder, no_desktop):
    outside = dict(os.environ)
    os.environ.clear()
    os.environ.update(bare_environment(folder, no_desktop), PYTEST_CURRENT_TEST="")
    time.tzset()
    try:
        yield folder
    finally:
        os.environ.clear()
        os.environ.update(outside)
        time.tzset()
