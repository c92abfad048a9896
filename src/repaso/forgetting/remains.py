"""What `forget` cannot remove, and how the person can."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from repaso.agents import AGENTS
from repaso.conversations.readers import READERS
from repaso.files import tidy_path
from repaso.forgetting.findings import Findings
from repaso.forgetting.notes import NOT_OURS
from repaso.forgetting.purge import everywhere, widened
from repaso.forgetting.scraps import LARGEST, files_in
from repaso.places import SET_ASIDE, read_text
from repaso.proposals.workspace import Workspace
from repaso.search.documents import project_documents
from repaso.state.forgotten import Forgotten
from repaso.state.machines import COPY, standing

_THEIRS = "it is not repaso's to write, so take it out yourself"
_DATABASE = ("repaso.db", "repaso.db-wal", "repaso.db-shm", COPY)


class Remains(NamedTuple):
    files: dict[str, str]  # Those that still hold it, each with the reason.
    elsewhere: list[str]


def what_remains(sought: Forgotten, found: Findings, ws: Workspace) -> Remains:
    ws = everywhere(ws)
    forgotten, files = widened(sought, ws), dict[str, str]()
    for file, why in _files(ws):
        if forgotten.found_in(f"{file}\n{read_text(file, LARGEST)}"):
            files.setdefault(tidy_path(file), why)
        elif file.suffix == ".md" and forgotten.found_in(_as_windows_text(file)):
            files.setdefault(tidy_path(file), "it is not UTF-8 text, so take it out yourself")
    for layout in (ws.store.home, *ws.store.others):
        if sought.found_in(layout.root.as_posix().replace("/", " ")):
            files[tidy_path(layout.root)] = "it is in this folder's path, which repaso has to keep"
    known = standing(ws.db)
    for machine in filter(None, (known.me, *known.others)):
        if sought.found_in(machine.name):
            files[machine.name] = "it is in this machine's name. To change that, run there: repaso sync --name NAME"
    if sought.found_in(known.address):
        files[known.address] = "it is in the remote's address, which repaso has to keep"
    if (aside := ws.settings.paths.state / SET_ASIDE).exists():
        files[tidy_path(aside)] = "only the notes that a restore put there were purged, so delete it if you can"
    for away in ws.store.away:
        files[tidy_path(away.root)] = "it is not there just now, so forget the text again when it is back"
    return Remains(files, list(_elsewhere(found, ws)))


def _as_windows_text(file: Path) -> str:
    try:
        return file.read_text("cp1252", "replace") if file.stat().st_size <= LARGEST else ""
    except OSError:
        return ""


def _files(ws: Workspace) -> Iterator[tuple[Path, str]]:
    store = ws.store
    for layout in (store.home, *store.others):
        # A project's code is no memory, and can be of any size.
        for file in _wiki_of(layout.root) if layout.is_public else files_in(layout.root):
            if file.parent.match(".repaso/machines"):  # Each is written anew by its machine's next sync.
                continue
            role = store.role(str(file.relative_to(store.root) if layout.is_home else file))
            yield file, _THEIRS if role in NOT_OURS else "it could not be written"
    for agent in AGENTS.values():
        yield from ((file, _THEIRS) for file in agent.instruction_files())
    for file in files_in(ws.settings.paths.state):
        if file.name not in _DATABASE and SET_ASIDE not in file.parts:
            yield file, "repaso cannot edit it, so delete it if you can do without it"


def _wiki_of(project: Path) -> Iterator[Path]:
    yield from project.glob("*.md")
    yield from (Path(document.path) for document in project_documents({str(project): ""}))


def _elsewhere(found: Findings, ws: Workspace) -> Iterator[str]:
    roots = {ws.store.root, *(ws.store.layout(step.path).root for step in found.edits)}
    repositories = {top for root in roots for top in (root, *root.parents) if (top / ".git").exists()}
    yield (
        f"Git's history of {', '.join(sorted(map(tidy_path, repositories)))}, and of any remote, keeps what was "
        "committed. To clear it, delete the memory home's .git folder: undo and the log do not need it. To keep the "
        "rest of a history, or if you sync, use git filter-repo as described in: repaso help privacy"
    )
    agents = {message.agent for message in found.messages} & READERS.keys()
    folders = [folder for name in sorted(agents) for folder in READERS[name].folders() if folder.exists()]
    folders += ws.settings.conversations.folders if agents else []
    where = f" in {', '.join(map(tidy_path, folders))}" * bool(folders)
    yield (
        f"Your agents' own transcripts{where}, and any file that you ingested, keep what was said, as repaso only "
        "reads them. Find them with grep -ril, and delete them."
    )
    if names := sorted(machine.name for machine in standing(ws.db).others):
        yield (
            f"Your other machines ({', '.join(names)}) keep it until this one has synced, and then they have. Each "
            "has a Git history of its own to clear."
        )
    yield (
        "Backups keep it, and so do new ones for as long as Git's history or a transcript does. Clear those, then "
        "make a new backup and delete the old."
    )
    yield "So may your shell's history, and the provider of any model that it was sent to."
    yield "The same thing in other words is not found. Look for it with: repaso search"
