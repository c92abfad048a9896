"""The doctor's checks on the memory, and on whether it grows."""

import shutil
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from repaso.agents import AGENTS
from repaso.clock import stamp
from repaso.conversations.archive import is_excluded
from repaso.files import tidy_path
from repaso.memory.draft import Draft
from repaso.memory.header import split_header
from repaso.memory.layout import CLOSED, REMINDERS, RULES, Role
from repaso.memory.layouts.base import Layout
from repaso.memory.layouts.claude_code import ClaudeCode
from repaso.memory.links import links_in
from repaso.memory.reminders import misread_lines
from repaso.memory.store import Unusable
from repaso.memory.yaml_limits import excess_of_yaml
from repaso.places import read_text
from repaso.proposals.fit import profile_size
from repaso.proposals.workspace import Workspace
from repaso.reports.fruitless import fruitless_notices
from repaso.setup.findings import Finding, advice, explained, problem
from repaso.state.database import recall_fact
from repaso.wake.hook import HOOK_BYTES
from repaso.words import count

WEEK = timedelta(days=7)
# Fewer may well hold nothing worth keeping.
MESSAGES_WORTH_A_LESSON = 10
LINKS_SHOWN = 10
LOADED = (Role.WORKING, Role.PROFILE, Role.TOOLS, Role.DIGEST)


def git(ws: Workspace) -> Iterator[Finding]:
    root = ws.store.root
    if not shutil.which("git"):
        yield problem("Git is not on PATH.", "Install Git: apt install git, or on a Mac xcode-select --install")
    elif not root.exists() and recall_fact(ws.db, "memory-home") == str(root):
        yield problem(f"{tidy_path(root)} is gone.", "Put it back, or name its new place as memory under [paths].")
    elif not (root / ".git").exists():
        yield advice(f"{tidy_path(root)} has not been set up yet.", "Run: repaso init")
    elif obstacle := ws.store.repository.obstacle():
        yield explained(obstacle.removesuffix(" They are made by the next run."))
    else:
        ws.store.repository.changed()  # Raises if Git cannot read the repository.


def load_limits(ws: Workspace) -> Iterator[Finding]:
    draft = Draft(ws.store)
    # Claude Code's indexes are looked at whether or not they have been adopted.
    folders = ClaudeCode.folders_of_agent(AGENTS["claude-code"].folder())
    layouts: list[Layout] = [*map(ClaudeCode, folders)]
    files = {layout.working: (layout, read_text(Path(layout.working))) for layout in layouts}
    files |= {path: (ws.store.layout(path), draft.text(path)) for path in draft.paths(LOADED)}
    for file, (layout, text) in files.items():
        lines, characters = layout.overflow(file, text)
        if lines or characters:
            excess = count(lines, "line") if lines else count(characters, "character")
            yield problem(
                f"{tidy_path(ws.store.root / file)} is {excess} longer than some agents load, so they miss its end.",
                "Move details to notes, and keep one line that links to each.",
            )
    if len(draft.standard(RULES).encode(errors="replace")) > HOOK_BYTES:
        yield advice(f"{RULES} alone is more than an agent takes from a start hook.", "Merge or drop some rules.")
    elif (size := profile_size(draft)) > (budget := ws.settings.memory.profile_characters):
        yield advice(
            f"The profile has {size:,} characters, and its budget is {budget:,}.",
            "Shorten it, or raise profile_characters under [memory].",
        )


def notes(ws: Workspace) -> Iterator[Finding]:
    """A cycle passes over these, and says so only when it has a change for one."""
    draft = Draft(ws.store)
    for path in draft.paths(set(Role) - CLOSED):
        try:
            if excess := excess_of_yaml(split_header(draft.read(path) or "")[0]):
                yield problem(f"The frontmatter of {path} {excess}, so it is read line by line.", "Simplify it.")
        except Unusable as error:
            yield explained(str(error), "Check its permissions.")


def links(ws: Workspace) -> Iterator[Finding]:
    draft, broken = Draft(ws.store), []
    for path in draft.paths(set(Role) - CLOSED):
        is_home = ws.store.layout(path).is_home
        # Another program may name a note that is yet to be written. Only its index must lead to real files.
        if not (is_home or ws.store.role(path) in (Role.INDEX, Role.DIGEST)):
            continue
        text = draft.text(path)
        lost = (link for link in links_in(path, text) if (is_home or not link.by_name) and draft.dangles(link))
        broken += [
            f"{tidy_path(path)}:{text.count(chr(10), 0, link.start) + 1} → {tidy_path(link.target)}" for link in lost
        ]
    broken += [f"{path} → {target}" for path, target in draft.symlinks.items() if not draft.exists(path)]
    if broken:
        listed = "\n".join(broken[:LINKS_SHOWN] + ["…"] * (len(broken) > LINKS_SHOWN))
        yield problem(
            f"{count(len(broken), 'link leads', 'links lead')} nowhere:\n{listed}",
            "Correct or remove each. A deleted note can be had back from Git's history.",
        )


def reminders(ws: Workspace) -> Iterator[Finding]:
    yield from map(explained, misread_lines(ws.store.home.read(REMINDERS)))


def learning(ws: Workspace) -> Iterator[Finding]:
    """Other tools have reported success for weeks while they kept nothing."""
    if notices := fruitless_notices(ws):
        yield from map(explained, notices)
        return
    now, since = ws.clock.now(), stamp(ws.clock.now() - WEEK)
    # Today's words may simply not have had their turn.
    said = ws.archive.select("speaker = 'human' AND time BETWEEN ? AND ?", [since, stamp(now - timedelta(days=1))])
    typed = sum(not is_excluded(message, ws.exclusions) for message in said)
    cycles = "cycle IN (SELECT id FROM cycles WHERE time >= ?)"
    claims = [record for record in ws.ledger.select(cycles, [since]) if not record.item.bookkeeping]
    if typed < MESSAGES_WORTH_A_LESSON or any(record.known or record.status != "rejected" for record in claims):
        return
    text = f"You typed {count(typed, 'message')} in the past week, and nothing was learned."
    if not ws.log.select("time >= ? AND kind = 'reflect' AND status = 'done'", [since]):
        report = problem if ws.log.select("kind = 'reflect'") else advice
        yield report(f"{text} No cycle has read them.", "Run repaso run weekly, and see what it says.")
    elif claims:
        yield problem(
            f"{text} The checks rejected all {count(len(claims), 'proposal')}.",
            "Read why in proposals/latest.md. A stronger model may do better: repaso init",
        )
    elif not ws.settings.traits.judges:
        yield advice(f"{text} Without a model, only “remember that …” and the like count.", "Choose one: repaso init")
    else:
        yield problem(
            f"{text} The model proposed nothing.",
            f"Check your own prompts in {tidy_path(ws.settings.paths.prompts)}, or try another model: repaso init",
        )
