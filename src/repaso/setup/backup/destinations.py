"""Where each part of a backup goes. The backup has a say only within the home folder, as anyone can make one."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

import tomlkit

from repaso.files import tidy_path
from repaso.places import Places, expanded, find_places, settings_file
from repaso.settings import PathSettings
from repaso.setup.backup.manifest import Manifest, Part
from repaso.setup.backup.relocation import Relocation

_OURS_OR_AN_AGENTS = re.compile(r"repaso|claude|codex|gemini|opencode|openclaw|clawdbot|moltbot|cursor|^\.pi/")


class Destinations:
    def __init__(self, manifest: Manifest, moves: Mapping[str, str], areas: Collection[str]) -> None:
        self._named = [Path(new) for new in moves.values()]
        homes = {manifest.real_home: str(Path.home().resolve()), manifest.home: str(Path.home()), **moves}
        self._homes = Relocation(homes)
        self._has_own_settings = settings_file().exists() or "settings" not in areas
        self.warnings: list[str] = []
        roots = {part: self._root(part) for part in manifest.parts}
        own = {part.kind_name: root for part, root in roots.items()}
        self.places = Places(own.get("memory") or find_places().memory, own.get("state") or find_places().state)
        self._prompts = own.get("prompts")
        for part, root in roots.items():
            homes |= {part.real_root: str(root.resolve()), part.root: str(root)} if root else {}
        self.given, self.real = Relocation(homes), Relocation(homes).resolved()
        projects = (root for part, root in roots.items() if part.kind_name == "project" and root)
        self._uncloned = sorted(root for root in projects if not root.is_dir())
        self.roots = {part: root for part, root in roots.items() if self._is_wanted(part, root, areas) and root}
        self.folders = [(at, part.kind) for part, root in roots.items() if root for at in (root, root.resolve())]
        self._old_home = manifest.home

    def name(self, part: Part, name: PurePosixPath) -> PurePosixPath:
        return PurePosixPath(self.real.renamed(f"/{name}")[1:]) if part.kind_name == "claude-code" else name

    def own_settings(self, text: str) -> str:
        """config.toml, made to name the places that the parts have gone to."""
        before, document = tomlkit.parse(text), tomlkit.parse(self.given.text(text))
        for name, place in {**self.places._asdict(), "prompts": self._prompts}.items():
            written = document.get("paths", {}).get(name)
            if place and (expanded(written) if written else getattr(PathSettings(), name)) != place:
                document.setdefault("paths", tomlkit.table())[name] = tidy_path(place)
        # The agents' transcripts still name the old folders, and would slip past the new ones.
        for folder in before.get("conversations", {}).get("exclude_projects", []):
            old = re.sub(r"^(~|\$HOME|\$\{HOME\})(?=/|$)", lambda _: self._old_home, folder)
            if self.given.path(old) != old:
                document["conversations"]["exclude_projects"].append(old)
        return tomlkit.dumps(document)

    def _root(self, part: Part) -> Path | None:
        setting = {"memory": "memory", "state": "state", "database": "state"}.get(part.kind_name)
        if setting and (self._has_own_settings or os.environ.get(f"REPASO_PATHS__{setting.upper()}")):
            return Path(getattr(find_places(), setting))
        usual, moved = part.kind.usual_folder, self._moved(part)
        if usual and (part.usual or part.kind_name == "settings"):
            return usual()
        if self._is_acceptable(moved):
            return moved
        return usual() if usual and part.kind.area != "agents" else None

    def _moved(self, part: Part) -> Path:
        """A store is known by its real path."""
        return Path((self._homes.resolved() if part.kind.area == "stores" else self._homes).path(part.root))

    def _is_acceptable(self, folder: Path) -> bool:
        if any(map(folder.is_relative_to, self._named)):
            return True
        for home in (Path.home(), Path.home().resolve()):
            if home in folder.parents:
                hidden = [name for name in folder.relative_to(home).parts if name.startswith(".")]
                return not hidden or bool(_OURS_OR_AN_AGENTS.search(str(folder.relative_to(home))))
        return False

    def _is_wanted(self, part: Part, root: Path | None, areas: Collection[str]) -> bool:
        if part.kind.area not in areas:
            return False
        again = f"restore again with --only {part.kind.area}"
        if root is None:
            move = f"--move {part.root}={part.root}"
            self.warnings.append(f"{part.root} is no place that a backup may choose. To allow it, {again} {move}")
        elif part.kind.area == "stores" and (project := next(filter(root.is_relative_to, self._uncloned), None)):
            # Git would refuse to clone into a folder that holds these files.
            if root == project:
                self.warnings.append(f"The project {tidy_path(root)} is not here. Clone it, then {again}")
        else:
            return True
        return False
