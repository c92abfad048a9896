"""Codex's memory folder. Codex writes it anew, history and all, and takes corrections as notes in one folder."""

import re
from collections.abc import Sequence
from pathlib import Path

from repaso.memory.layout import Role
from repaso.memory.layouts.base import Layout
from repaso.memory.layouts.signs import has_any, is_built
from repaso.words import content_words

MEMOS = "extensions/ad_hoc/notes"
SUMMARY = "memory_summary.md"


class Codex(Layout):
    name, title = "codex", "Codex's memory"
    commits = heeds_git = is_watched = False

    @classmethod
    def recognises(cls, root: Path) -> bool:
        signs = (SUMMARY, "raw_memories.md", "rollout_summaries", MEMOS)
        is_in_place = (root.parent.name, root.name) == (".codex", "memories")
        return is_in_place or (has_any(root, *signs) and not is_built(root))

    @classmethod
    def folders_of_agent(cls, folder: Path) -> list[Path]:
        return [path for path in (folder / "memories", folder / "memories_v2") if path.is_dir()]

    def role(self, path: str) -> Role:
        return Role.OTHER if (role := super().role(path)) is Role.PROFILE else role

    def _role(self, folders: Sequence[str], file: str) -> Role:
        """Its summaries of single conversations are left out: the archive has the conversations."""
        if "/".join(folders) == MEMOS:
            return Role.MEMO
        is_memory = folders[0] == "skills" if folders else file in ("memory.md", SUMMARY)
        return Role.REWRITTEN if is_memory else Role.OTHER

    def enters(self, folder: str) -> bool:
        return MEMOS.startswith(self.inside(folder)) or super().enters(folder)

    def counts_as_profile(self, path: str) -> bool:
        """Every conversation of Codex starts with the summary, which describes the person."""
        return self.inside(path) == SUMMARY

    def memo(self, path: str, current: str, proposed: str, time: str) -> tuple[str, str]:
        words = [word for word in content_words(current) if re.fullmatch("[a-z0-9]{1,20}", word)][:4]
        name = "-".join([time[:19].replace(":", "-"), "correction", *words])
        advice = f"Replace it with:\n\n{proposed}" if proposed else "Remove it."
        text = f"# Correction\n\nThis text in {self.inside(path)} is no longer true:\n\n{current}\n\n{advice}\n"
        return f"{self.prefix}{MEMOS}/{name}.md", text


LAYOUT = Codex
