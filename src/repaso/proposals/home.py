"""Makes the memory home, around whatever is there already."""

from repaso.errors import RepasoError, UsageError
from repaso.files import tidy_path
from repaso.memory.layout import TITLES
from repaso.memory.layouts import STAMP, stamp_of
from repaso.proposals.workspace import Workspace
from repaso.state.database import keep_fact, recall_fact


def stamp_home(ws: Workspace) -> None:
    if ws.store.read(STAMP) is None:
        ws.store.write(STAMP, stamp_of(ws.store.home))


def ensure_home(ws: Workspace) -> None:
    root, repository = ws.store.root, ws.store.repository
    started = recall_fact(ws.db, "memory-home") == str(root)
    if root.exists() and not root.is_dir():
        raise UsageError(f"{tidy_path(root)} is a file. Move it, or name another folder as memory under [paths].")
    if started and not root.exists():
        # It may be on a disk that is not mounted. Going on would count every note as deleted by hand.
        raise RepasoError(
            f"The memory home {tidy_path(root)} is gone. Put it back, name its new place as memory under [paths], "
            "or make an empty folder there to start afresh."
        )
    repository.create()
    if started or repository.obstacle():
        return
    stamp_home(ws)
    blank = {name: f"# {TITLES[name]}\n" for name in ws.store.home.starter_files}
    for name, text in blank.items():
        if not any(name.lower() == present.name.lower() for present in (root.iterdir() if root.exists() else ())):
            ws.store.write(name, text)
    ours = [
        name
        for name in blank.keys() & repository.changed()
        if (root / name).is_file() and (root / name).read_bytes() == blank[name].encode()
    ]
    repository.commit(ours, "Start the memory home", ws.clock.stamp())
    keep_fact(ws.db, "memory-home", str(root))
