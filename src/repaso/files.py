"""Writing a file so that no reader, and no crash, ever sees half of it."""

import os
import stat
from pathlib import Path


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Replace the file behind `path`, keeping symlinks to it and its mode. `mode` is for a new file."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    # One fixed name, so that the next write clears what a crash left behind.
    temporary = target.with_name(".repaso.tmp")
    temporary.unlink(missing_ok=True)
    try:
        with os.fdopen(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            if target.exists():
                os.fchmod(file.fileno(), stat.S_IMODE(target.stat().st_mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def bundled(name: str) -> Path:
    """A top-level folder of the project: inside the package in a wheel, beside `src/` in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


def tidy_path(path: Path | str) -> str:
    """The path as a person would write it, with `~` for their home."""
    path, home = Path(path), Path.home()
    return str("~" / path.relative_to(home)) if path.is_relative_to(home) else str(path)
