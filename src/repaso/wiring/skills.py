"""Offers each learned skill where an agent looks for skills.

An offer only points to the skill. So it cannot go stale, and reading the skill counts as using it.
"""

import json
import re
from pathlib import Path

from repaso.files import tidy_path
from repaso.injection import BLOCK_BEGIN, BLOCK_END
from repaso.language import t
from repaso.memory.header import split_header
from repaso.memory.layout import SKILLS, Role
from repaso.memory.layouts import home_layout
from repaso.places import read_text
from repaso.wiring.block import is_in_memory
from repaso.wiring.edits import Change, Draft, remove_empty
from repaso.words import clip, slug

_PREFIX = "repaso-"
_MARK = f"{BLOCK_BEGIN} of an offer, which goes when the skill is archived. -->"


def learned(memory: Path) -> dict[str, str]:
    """The text of each offer, by its name."""
    offers: dict[str, str] = {}
    folder = (home := home_layout(memory)).place(SKILLS)
    for file in sorted([*memory.glob(f"{folder}*.md"), *memory.glob(f"{folder}*/SKILL.md")]):
        path = file.relative_to(memory).as_posix()
        if home.role(path) is Role.SKILL and (text := read_text(file)).strip() and not home.is_kept(text):
            given = path.removeprefix(folder).split("/")[0].removesuffix(".md")
            name = _PREFIX + (re.sub("[^a-z0-9]+", "-", slug(given))[:50].strip("-") or "skill")
            name += f"-{len(offers)}" * (name in offers)
            description = json.dumps(_description(home.default_title(path), text), ensure_ascii=False)
            offers[name] = (
                f"---\nname: {name}\ndescription: {description}\n---\n"
                f"{_MARK}\nRead `{path}` in `{tidy_path(memory)}`, or with repaso's `read` tool, and follow it.\n"
                f"{BLOCK_END}\n"
            )
    return offers


def _description(default_title: str, text: str) -> str:
    header, body = split_header(text)
    given = re.search(r"(?m)^(?:description|summary):[ \t]*(?:[>|][+-]?)?(.*(?:\n[ \t]+.*)*)", header)
    title = found[1] if (found := re.search(r"(?m)^# +(.+)", body)) else default_title
    opening = re.sub(r"(?ms)^#[^\n]*|<!--.*?-->", "", body)
    return clip(" ".join(((given and given[1].strip().strip("\"'")) or f"{title}: {opening}").split()), 300)


def offer(draft: Draft, folder: Path, offers: dict[str, str], memory: Path, declined: set[str]) -> None:
    """Leaves just these offers in the folder. One that was `declined` is kept current, but not made again."""
    if is_in_memory(folder, memory):
        return
    present = {file.parent.name for file in folder.glob(f"{_PREFIX}*/SKILL.md") if _MARK in read_text(file)}
    new = {name for name in offers.keys() - declined if not (folder / name / "SKILL.md").exists()}
    for name in sorted(present | new):
        change = draft.file(folder / name / "SKILL.md")
        change.after, change.parts = offers.get(name), [t("the offer of a learned skill")]


def remove_emptied(changes: list[Change]) -> None:
    remove_empty(change.path.parent for change in changes if change.path.name == "SKILL.md")
