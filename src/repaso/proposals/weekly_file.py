"""Keeps the week's proposal file, and latest.md, a true view of the queue and the log."""

from pathlib import PurePosixPath

from repaso.language import LANGUAGES, language, speaking
from repaso.proposals import page
from repaso.proposals.home import stamp_home
from repaso.proposals.item import Record, units
from repaso.proposals.project_map import worth_adopting
from repaso.proposals.set_aside import set_aside_notices
from repaso.proposals.ticks import BETWEEN_WORDINGS, LATEST, digest, read_page, read_ticks, stored_ticks, week_path
from repaso.proposals.workspace import Workspace
from repaso.state.database import transaction
from repaso.state.forgotten import VERDICT


def publish(ws: Workspace, week: str) -> None:
    read_ticks(ws)
    stamp_home(ws)
    with_boxes = [
        row[0] for row in ws.db.execute("SELECT week FROM proposal_files WHERE has_boxes AND week != ?", (week,))
    ]
    _write(ws, _gather(ws, week))
    for other in with_boxes:
        _write(ws, _gather(ws, other, carried_to=week))
    latest, name = ws.store.root / LATEST, PurePosixPath(week_path(week)).name
    if not latest.is_symlink() or latest.readlink().name != name:
        ws.store.link(LATEST, name)


def rewrite_all(ws: Workspace) -> None:
    """Every week's file that is still there, from the log as it now stands. The ticks must have been read."""
    weeks = [row[0] for row in ws.db.execute("SELECT week FROM proposal_files ORDER BY week")]
    for week in weeks:
        if ws.store.exists(week_path(week)):
            _write(ws, _gather(ws, week, carried_to=weeks[-1] * (week != weeks[-1])))


def _gather(ws: Workspace, week: str, carried_to: str = "") -> page.Week:
    records = ws.ledger.select(
        "id IN (SELECT item FROM events JOIN cycles ON events.cycle = cycles.id WHERE week = ?)", [week]
    )
    last_of_kind = {cycle.kind: cycle for cycle in ws.log.select("week = ?", [week])}.values()
    failures = [f"{cycle.id} failed: {cycle.problem}" for cycle in last_of_kind if cycle.status == "failed"]
    (earlier,) = ws.db.execute("SELECT max(week) FROM proposal_files WHERE week < ?", (week,)).fetchone()
    queue = ws.ledger.queue()
    return page.Week(
        name=week,
        queue=[] if carried_to else queue,
        records=[record for record in records if record.verdict != VERDICT],
        problems=failures + set_aside_notices(ws),
        ticks=stored_ticks(ws),
        earlier=earlier or "",
        carried_to=carried_to if queue else "",
        unadopted=[] if carried_to else worth_adopting(ws),
    )


def _write(ws: Workspace, week: page.Week) -> None:
    with speaking(language()):  # Or each of its many texts would look up the locale.
        path, text = week_path(week.name), page.render(week, ws.clock)
    # Recorded ahead, so that a tick counts even if the run is killed as soon as the file is there.
    with transaction(ws.db):
        ws.db.execute("INSERT OR IGNORE INTO proposal_versions VALUES (?)", (digest(text),))
        ws.db.execute("INSERT OR REPLACE INTO proposal_files VALUES (?, 1)", (week.name,))
        ws.db.executemany(
            "UPDATE items SET shown = ? WHERE id = ?",
            [(_in_every_language(unit, ws), unit[0].id) for unit in units(week.queue)],
        )
    for place in [path] + [LATEST] * (not (ws.store.root / LATEST).is_symlink()):
        _keep_edits(ws, place)
    ws.store.write(path, text)
    ws.db.execute("UPDATE proposal_files SET has_boxes = ? WHERE week = ?", (bool(week.queue), week.name))


def _in_every_language(unit: list[Record], ws: Workspace) -> str:
    """The version that is open in the person's editor may have been written in another language than this one."""
    wordings = []
    for each in LANGUAGES:
        with speaking(each):
            wordings.append(page.describe_unit(unit, ws.clock))
    return BETWEEN_WORDINGS.join(wordings)


def _keep_edits(ws: Workspace, path: str) -> None:
    """Edits other than ticks are never applied, and never thrown away either."""
    version = digest(text := read_page(ws, path))
    if text and not ws.db.execute("SELECT 1 FROM proposal_versions WHERE digest = ?", (version,)).fetchone():
        copy = f"{path.removesuffix('.md')}.edited-{version[:6]}.md"
        ws.store.write(copy, text)
        ws.warn(f"{path} was edited. Only ticks count there, so your version is kept as {copy}.")
