"""The part of an agent's instruction file that repaso keeps: a few lines on using the memory, and the profile.

Several agents may read one file. It then has one block, whose first line names them all.
"""

import re
from pathlib import Path

from repaso.agents import AGENTS
from repaso.files import tidy_path
from repaso.injection import BLOCK_BEGIN, BLOCK_END, marked, without_injected
from repaso.memory.header import body_of
from repaso.memory.layout import PROFILE, SHARED, TITLES, TOOLS
from repaso.memory.layouts import home_layout
from repaso.redaction import MARKER, redact
from repaso.wiring import splices
from repaso.wiring.edits import real

_START = rf"(?m)(?:^|(?<=\A\ufeff)){BLOCK_BEGIN}"
_BLOCK = re.compile(rf"{_START}(?s:(?!\n{BLOCK_BEGIN}).)*?^{BLOCK_END}")
# OpenClaw cuts a longer file. Its hook then brings what fits of the profile.
_OPENCLAW_CHARACTERS = 20_000

TEACHING = """\
## Memory

repaso keeps the person's memory in `{memory}`, for all of their agents.

- The profile (USER.md, AGENTS.md, SOUL.md, IDENTITY.md) has what is general about the person and how to work with \
them. MEMORY.md has what is going on now, TOOLS.md and notes/ facts and machines, skills/ procedures, projects/ a card \
a project, and journal/ what happened. What a project's team should know belongs in that project's own files.
- When earlier work, a decision or a preference may matter, call repaso's `recall` tool before you ask or guess. \
`search` finds exact words, and `read` opens a note.
- When the person corrects you or asks you to remember something, call `propose` with their own words. Do not edit \
these files yourself, and never put a secret in them. Only the person decides on changes to the profile."""


def _teaching(memory: Path) -> str:
    home = home_layout(memory)
    return re.sub(r"\b\w+(?:\.md|/)", lambda name: home.place(name[0]), TEACHING).format(memory=tidy_path(memory))


def is_in_memory(path: Path, memory: Path) -> bool:
    """Whichever way the link between them runs."""
    own = {real(memory / home_layout(memory).place(name)) for name in (*PROFILE, TOOLS)}
    return real(path).is_relative_to(real(memory)) or real(path) in own


def whole_files(memory: Path) -> list[Path]:
    """For an agent that can load them by name. Of a file that holds more than the profile, the hook brings that."""
    home = home_layout(memory)
    return [memory / home.place(name) for name in SHARED if home.place(name) != home.working]


def agents_in(text: str) -> set[str]:
    return AGENTS.keys() & {
        name for names in re.findall(rf"{_START}([\w ,-]*)", text) for name in re.split("[ ,]+", names)
    }


def rewritten(text: str, agents: set[str], memory: Path) -> str:
    """With a block for just these agents, where the block was."""
    blocks = list(_BLOCK.finditer(text))
    if len(blocks) != len(re.findall(_START, text)):
        raise ValueError(f"repaso's block in it has lost its last line, {BLOCK_END}")
    for block in reversed(blocks[bool(agents) :]):
        text = splices.cut(text, *block.span())
    if not agents:
        return text

    def having(profile: str) -> str:
        block = _block(agents, memory, profile)
        if not blocks:
            return splices.append(text, block)
        return text[: blocks[0].start()] + splices.with_line_ends(block, text) + text[blocks[0].end() :]

    whole = having(_profile(agents, memory))
    return having("") if "openclaw" in agents and len(whole) > _OPENCLAW_CHARACTERS else whole


def outline(agent: str, memory: Path, instead_of_copy: str) -> str:
    profile = _profile({agent}, memory) if AGENTS[agent].profile_by != "copy" else instead_of_copy
    return f"{_teaching(memory)}\n\n{profile}".strip()


def _block(agents: set[str], memory: Path, profile: str) -> str:
    opening = f"{BLOCK_BEGIN} {', '.join(sorted(agents))}. Edits in here are overwritten: make them in the memory. -->"
    parts = [f"{opening}\n{_teaching(memory)}", profile, BLOCK_END]
    return "\n\n".join(filter(None, parts))


def _profile(agents: set[str], memory: Path) -> str:
    ways = {AGENTS[agent].profile_by for agent in agents}
    if ways == {"settings"}:
        return ""
    if ways == {"import"}:
        # An @path in an imported file is imported too. Nobody approves what goes into TOOLS.md, so the hook brings it.
        imported = (file for file in whole_files(memory) if file.name.lower() != TOOLS.lower())
        return "\n".join("@" + tidy_path(file).replace(" ", "\\ ") for file in imported)
    copy = marked("\n\n".join(filter(None, (_section(memory, name) for name in SHARED))))
    if re.search(r"\s@", copy) and any(AGENTS[agent].follows_imports for agent in agents):
        fence = "`" * max([3, *map(len, re.findall("`+", copy))]) + "`"
        return f"{fence}\n{copy}\n{fence}"  # In here, a name such as @types/node is no import.
    return copy


def _section(memory: Path, name: str) -> str:
    # The copy may lie in a dotfiles repository. A line with a secret that was written by hand is left to the hook.
    lines = redact(body_of(without_injected(home_layout(memory).read(name)))).split("\n")
    text = "\n".join(line for line in lines if MARKER not in line).strip()
    if not re.sub(r"(?m)^#+ .*", "", text).strip():
        return ""
    return text if text.startswith("# ") else f"# {TITLES[name]}\n\n{text}"
