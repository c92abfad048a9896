"""Which of repaso's edits to a project's files its last commit lacks. Lines are known by their checksums only."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from repaso.places import read_text

# By path: the lines that repaso put there, and those that it took out.
Edits = dict[str, list[list[int]]]
TIMEOUT_SECONDS = 1


def checksums(text: str) -> set[int]:
    lines = map(str.strip, text.removeprefix("\ufeff").split("\n"))
    return {zlib.crc32(line.encode(errors="replace")) for line in lines if line}


def uncommitted(edits: Edits) -> list[str]:
    """Going by lines, so that the person's own later edit to a committed file is not taken for repaso's."""
    paths = []
    for path, (added, removed) in edits.items():
        if (committed := _committed(Path(path))) is not None and (now := checksums(read_text(Path(path)))):
            paths += [path] * bool((now - committed).intersection(added) or (committed - now).intersection(removed))
    return paths


def _committed(file: Path) -> set[int] | None:
    """None where Git cannot say, and for a file that it ignores, which will never be committed."""
    status, text = _git(file.parent, "cat-file", "blob", f"HEAD:./{file.name}")
    if status == 0:
        return checksums(text)
    return set() if _git(file.parent, "check-ignore", "--quiet", "--", file.name)[0] == 1 else None


def _git(folder: Path, *arguments: str) -> tuple[int | None, str]:
    """Not through `Repository`, which takes longer to import than wake has in all."""
    import subprocess

    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    with suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        return done.returncode, done.stdout.decode(errors="replace")
    return None, ""
