"""The projects that are on this machine, and the wikis of those that are adopted."""

import os
from collections import Counter
from datetime import timedelta
from pathlib import Path

from repaso.clock import stamp
from repaso.memory import adopted
from repaso.memory.layouts import detect
from repaso.memory.layouts.project import Project
from repaso.memory.wiki.instructions import OWN_NAMES, SHARED_NAME
from repaso.proposals.workspace import Workspace

CONVERSATIONS_TO_SUGGEST, MOST_SUGGESTED = 2, 5


def projects_here(ws: Workspace) -> dict[str, Path]:
    """Their folders, by name. An agent that works in a folder of memory is not working on a project."""
    memory = [layout.root for layout in (ws.store.home, *ws.store.others) if not layout.is_wiki]
    return {
        name: root
        for name, root in ws.projects.roots().items()
        if root.is_absolute() and os.path.isdir(root)  # noqa: PTH112 (Path's raises if denied)
        if not any(map(root.is_relative_to, memory)) and not ws.exclusions.cover("", "", str(root))
    }


def wiki_of(project: str, ws: Workspace) -> Project | None:
    """Of several adopted folders of one repository, the outermost."""
    # By type rather than by `is_wiki`: only a Project knows where its guides and records are.
    wikis = [layout for layout in ws.store.others if isinstance(layout, Project)]
    roots = [row[0] for row in ws.db.execute("SELECT DISTINCT root FROM projects WHERE name = ?", [project])]
    its_own = (wiki for wiki in wikis if any(map(wiki.serves, roots)))
    return min(its_own, key=lambda wiki: len(wiki.root.parts), default=None)


def guides_of(project: str, ws: Workspace) -> list[str]:
    """The instruction files that the agents at work there load, that of the most used one first."""
    if not (wiki := wiki_of(project, ws)):
        return []
    agents = ws.db.execute(
        """SELECT agent FROM messages WHERE project IN (SELECT folder FROM projects WHERE name = ?) AND time <= ?
           GROUP BY 1 ORDER BY count(*) DESC, 1""",
        (project, ws.horizon),
    )
    names = [OWN_NAMES.get(agent, SHARED_NAME) for (agent,) in agents] or [SHARED_NAME]
    return list(dict.fromkeys(wiki.guides[name] for name in names if name in wiki.guides))


def worth_adopting(ws: Workspace) -> list[tuple[Path, int]]:
    """The active projects that are neither adopted nor released, each with its recent conversations."""
    rows = ws.db.execute(
        "SELECT DISTINCT project, conversation FROM messages WHERE speaker = 'human' AND time BETWEEN ? AND ?",
        (stamp(ws.clock.now() - timedelta(ws.settings.memory.warm_days)), ws.clock.stamp()),
    ).fetchall()
    talks = {(ws.projects.name(folder), conversation) for folder, conversation in rows}
    here, released = projects_here(ws), adopted.load(ws.settings.paths.state).released
    return [
        (here[name], conversations)
        for name, conversations in Counter(sorted(name for name, _ in talks)).most_common()
        if conversations >= CONVERSATIONS_TO_SUGGEST and name in here and str(here[name]) not in released
        if not wiki_of(name, ws) and detect(here[name]) == Project.name
    ][:MOST_SUGGESTED]
