"""What `backup` and `restore` print."""

from pathlib import Path

from rich.filesize import decimal

from repaso.agents import AGENTS, installed_agents
from repaso.cli.terminal import field, note, say
from repaso.files import tidy_path
from repaso.places import Places, find_places
from repaso.setup.backup.packing import Packed
from repaso.setup.backup.restoring import Restored
from repaso.wiring import connections
from repaso.words import count

FILES_SHOWN = 10
WIDTH = 13


def show_backup(packed: Packed, deleted: list[Path], places: Places) -> None:
    _show_parts(packed.parts)
    _show_blanked("Left out", packed.blanked)
    _show_files("Deleted", deleted)
    say((f"Wrote {tidy_path(packed.file)}, {decimal(packed.bytes)}.", "bold"))
    for agent in sorted(set(installed_agents()) - set(connections.connected(places))):
        note(f"{AGENTS[agent].title}'s own files are not in it. To have them: repaso connect {agent}")
    for warning in packed.warnings:
        note(warning)


def show_restore(restored: Restored) -> None:
    say(f"The backup of {restored.made[:10]} is sound.")
    for old, new in restored.moves.items():
        field("Moved", f"{old} → {new}", indent=0, width=WIDTH)
    _show_parts(restored.parts)
    if restored.unchanged:
        field("Here already", count(restored.unchanged, "file"), indent=0, width=WIDTH)
    _show_files("Replaced", restored.replaced)
    _show_files("Kept yours", restored.kept)
    _show_blanked("Fill in", restored.blanked)
    if restored.kept:
        say("Those that were kept differ from the backup's. To have its: restore again with --replace and --only.")
    if restored.set_aside:
        say(f"What was here before is in {tidy_path(restored.set_aside)}.")
    if restored.dry_run:
        say(("Nothing was changed.", "bold"))
    else:
        places = find_places()
        stale = [agent for agent in connections.connected(places) if connections.problems(agent, places)]
        steps = [*(f"repaso connect {agent}" for agent in stale), "repaso service install", "repaso doctor"]
        say(("Restored.", "bold"), " Next:", *(f"\n  {step}" for step in steps))
    for warning in restored.warnings:
        note(warning)


def _show_parts(parts: list[dict[str, str | int]]) -> None:
    for part in parts:
        files = count(int(part["files"]), "file")
        field(str(part["name"]), tidy_path(str(part["folder"])), (f", {files}", "dim"), indent=0, width=WIDTH)


def _show_files(label: str, files: list[Path]) -> None:
    more = [f"and {len(files) - FILES_SHOWN:,} more"] * (len(files) > FILES_SHOWN)
    if files:
        field(label, "\n".join([*map(tidy_path, files[:FILES_SHOWN]), *more]), indent=0, width=WIDTH)


def _show_blanked(label: str, blanked: dict[str, list[str]]) -> None:
    for file, names in blanked.items():
        field(label, f"{', '.join(names)} in {tidy_path(file)}", indent=0, width=WIDTH)
