"""Shares a large ingest among processes. Each is an ordinary ingest of some of the folders."""

import gc
import os
import pickle
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from repaso.conversations.ingested import Ingested
from repaso.conversations.reading import Reading
from repaso.conversations.sources import SourceList
from repaso.state.database import Database, open_database

if TYPE_CHECKING:
    from repaso.settings import Settings

FILES_WORTH_A_PROCESS = 200
MOST_PROCESSES = 3
HELPER_SECONDS = 900
# Indexing what was read takes about this share of the time of reading it.
SHARE_OF_MEANWHILE = 0.15


def read_in_shares(
    db: Database, settings: "Settings", sources: SourceList, meanwhile: Callable[[], None] | None
) -> Ingested:
    file = db.execute("PRAGMA database_list").fetchone()[2]
    count = min(len(sources) // FILES_WORTH_A_PROCESS, os.cpu_count() or 1, MOST_PROCESSES)
    if count < 2 or not file or db.in_transaction:
        return Reading(db, settings).read(sources)
    own, *others = _shares(sources, count, SHARE_OF_MEANWHILE if meanwhile else 0)
    with ThreadPoolExecutor() as waiting:
        helpers = [(waiting.submit(_hand_over, Path(file).parent, settings, share), share) for share in others if share]
        result = Reading(db, settings).read(own)
        if meanwhile:
            meanwhile()
        for helper, share in helpers:
            # Whatever stopped a helper either passes, or happens again here, where it can be reported.
            result += helper.result() or Reading(db, settings).read(share)
    return result


def _shares(sources: SourceList, count: int, spared: float) -> list[SourceList]:
    """Of about equal size, but for what the first is spared.

    A folder stays whole, so that a session is still read before its forks.
    """
    folders = Counter[str]()
    for source in sources:
        folders[source.folder] += source.size
    sizes, share_of = [spared * folders.total(), *[0] * (count - 1)], {}
    for folder, size in folders.most_common():
        share_of[folder] = sizes.index(min(sizes))
        sizes[share_of[folder]] += size
    return [SourceList(source for source in sources if share_of[source.folder] == share) for share in range(count)]


def _hand_over(state: Path, settings: "Settings", share: SourceList) -> Ingested | None:
    # Not multiprocessing: a fork is unsafe among the daemon's threads, and a pool outlives a parent that is killed.
    command, job = [sys.executable, "-P", "-m", __name__], pickle.dumps((state, settings, share, gc.get_threshold()))
    try:
        done = subprocess.run(command, input=job, capture_output=True, timeout=HELPER_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    result: Ingested = pickle.loads(done.stdout)
    return result


def _help() -> None:
    state, settings, share, thresholds = pickle.load(sys.stdin.buffer)
    gc.set_threshold(*thresholds)
    with closing(open_database(state)) as db:
        pickle.dump(Reading(db, settings).read(share), sys.stdout.buffer)


if __name__ == "__main__":
    _help()
