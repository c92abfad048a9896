"""`adopt`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from repaso.cli.common import AsJson, workspace
from repaso.cli.terminal import field, note, print_json, say
from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.memory.layouts import LAYOUTS
from repaso.words import count

if TYPE_CHECKING:
    from repaso.memory.adopted import Adopted
    from repaso.proposals.workspace import Workspace

    LayoutName = str
else:
    LayoutName = Literal[*LAYOUTS]


def adopt(
    path: Annotated[Path | None, typer.Argument(metavar="PATH", help="Without one, lists what is adopted.")] = None,
    layout: Annotated[LayoutName | None, typer.Option("--as", help="What it is, if repaso takes it wrongly.")] = None,
    release: Annotated[bool, typer.Option("--release", help="Stop looking after it. Its files stay.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what it is, and do not adopt it.")] = False,
    as_json: AsJson = False,
) -> None:
    """Look after a project's repository or a folder of memory, where it lies."""
    from repaso import runner
    from repaso.memory import adopted, adoption

    if path is None and (layout or release or dry_run):
        raise UsageError("Name the folder, as in: repaso adopt ~/code/shop")
    if release and (layout or dry_run):
        raise UsageError("--release takes only the folder.")
    with workspace() as ws:
        state, closing = ws.settings.paths.state, ""
        if path is None:
            stores = adopted.load(state).stores
            closing = "" if stores else "Nothing is adopted. Name a project or a folder of notes: repaso adopt PATH"
        elif release:
            stores, closing = adoption.release(path, state), "Released. The files stay as they are."
        else:
            stores = adoption.found_in(path, ws.settings.places, ws.clock.today(), layout or "")
            if not layout and adoption.may_be_notes(stores[0]) and not as_json:
                note("Most of its files are Markdown. If they are your notes, and not a project's, add: --as plain")
            if dry_run:
                closing = "This was a dry run: nothing was adopted."
            elif runner.adopt(ws, stores):
                folder = tidy_path(path.expanduser().resolve())
                closing = f"Adopted. No file has changed yet. To stop: repaso adopt --release {folder}"
            else:
                closing = "It is adopted already."
        _show([_described(store, ws) for store in stores], closing, as_json)


def _described(store: "Adopted", ws: "Workspace") -> dict[str, Any]:
    from repaso.memory.adopted import layouts_of
    from repaso.memory.layout import CLOSED
    from repaso.memory.paths import Paths

    layouts = layouts_of([store])
    paths = Paths(ws.store.home, layouts)
    roles = [paths.role(path) for path in paths.survey()[0] if not paths.layout(path).is_home]
    problem = ""
    if not layouts_of([store], ws.settings.conversations.exclude_projects):
        problem = "Its project is excluded in the settings, so it is left alone."
    elif paths.away:
        problem = "It is not there just now."
    return {
        "path": store.root,
        "layout": store.layout,
        "title": layouts[0].title if layouts else store.layout,
        "files": sum(role not in CLOSED for role in roles),
        "problem": problem,
        "writes": [path for one in layouts for path in one.places_to_write],
    }


def _show(stores: list[dict[str, Any]], closing: str, as_json: bool) -> None:
    if as_json:
        print_json({"stores": stores})
        return
    for store in stores:
        files = count(store["files"], "file")
        field(store["layout"], (tidy_path(store["path"]), "bold"), f": {store['title']}, {files}", indent=0, width=13)
        if store["writes"]:
            field("", "It writes only " + ", ".join(map(tidy_path, store["writes"])), indent=0, width=13)
        if store["problem"]:
            note(store["problem"])
    if closing:
        say((closing, "bold"))
