"""The project map: each project's card says what state it is in, what it is about, and where its wiki is."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from pathlib import Path

from repaso.cycles.activity import Activity
from repaso.cycles.journal import entry_text
from repaso.cycles.stories import tellable
from repaso.files import tidy_path
from repaso.memory.header import fields_of
from repaso.memory.layout import MAP, Role, card_file
from repaso.memory.layouts.project import Project
from repaso.memory.links import whole_address
from repaso.memory.markdown import lines_of, section_text
from repaso.memory.pointers import listed
from repaso.memory.wiki.records import name_of, number_of
from repaso.places import file_names
from repaso.proposals.excluded import can_be_cited
from repaso.proposals.item import Item, Record
from repaso.proposals.project_map import projects_here, wiki_of
from repaso.proposals.verify import Aftermath
from repaso.state.machines import standing
from repaso.words import content_words, readable, stems

TOPICS_SHOWN, RECORDS_SHOWN, ENTRIES_READ = 6, 3, 60
_REASON = "A card says how its project stands."
# What a journal says of any subject.
_NO_TOPICS = stems(
    "chose choose decided wants prefers uses using instead because always never still runs needs must should every "
    "before after first only keep keeps work works file files project found left open now new "
    "decidió eligió quiere prefiere usar usa porque siempre nunca antes después cada proyecto archivo"
)


def keep_cards(after: Aftermath) -> Iterator[Item]:
    ws, activity = after.ws, Activity(after.ws)
    last_days, topics = activity.projects, _Topics(after)
    # Two machines would each write their own folders and topics.
    only_adds = bool(standing(ws.db).main_elsewhere)
    for name, root in projects_here(ws).items():
        if not (last := last_days.get(name)):
            continue
        path, idle = ws.store.place(card_file(name)), activity.since(last)
        section = section_text(after.draft.text(path), MAP)
        is_wanted = after.draft.exists(path) or (idle < ws.settings.memory.fade_days and _is_due(path, last, after))
        if not is_wanted or (section and only_adds) or after.draft.is_profile(path):
            continue
        wiki = wiki_of(name, ws)
        facts = {
            "State": "active" if idle <= ws.settings.memory.warm_days else f"paused since {last}",
            "Folder": f"`{tidy_path(root)}`" + ", adopted" * bool(wiki),
            "Topics": ", ".join(topics.of(name)),
            **_links(wiki or Project(root), after),
        }
        yield from _updates(path, section, facts)


def _is_due(path: str, last: date, after: Aftermath) -> bool:
    """A card that was deleted or put away is not made again until the project has gone on."""
    ws = after.ws
    (made,) = ws.db.execute(
        "SELECT max(time) FROM changes JOIN cycles ON cycle = cycles.id WHERE path = ?", [path]
    ).fetchone()
    return not after.draft.exists(ws.store.archive_of(path)) and (not made or ws.clock.day(made) < last)


def _updates(path: str, section: str, facts: dict[str, str]) -> Iterator[Item]:
    """Line by line, so that what the person writes among them stays."""
    missing = []
    for label, value in facts.items():
        new = f"- {label}: {readable(value)}" * bool(value)
        old = next((line.rstrip() for line in lines_of(section) if line.startswith(f"- {label}: ")), "")
        if new and not old:
            missing.append(new)
        elif new != old:
            yield Item("replace" if new else "remove", path, old, new, reason=_REASON, kind="map", bookkeeping=True)
    if missing:
        yield Item("add", path, proposed="\n".join(missing), section=MAP, reason=_REASON, kind="map", bookkeeping=True)


def _links(project: Project, after: Aftermath) -> dict[str, str]:
    draft = after.draft
    guides = [path for path in dict.fromkeys(project.guides.values()) if draft.exists(path)]
    on_disk = (f"{project.records}/{name}" for name in file_names(Path(project.records)) if name_of(name))
    drafted = (path for path in draft.paths({Role.DECISION}) if posixpath.dirname(path) == project.records)
    records = sorted({*on_disk, *drafted}, key=lambda path: (number_of(path), path))
    latest = ", ".join(_link(f"no. {number_of(path)}", path) for path in reversed(records[-RECORDS_SHOWN:]))
    folder = _link(project.inside(project.records), project.records)
    return {
        "Instructions": ", ".join(_link(project.inside(path), path) for path in guides),
        "Decision records": latest and f"{len(records)} in {folder}; the latest: {latest}",
    }


def _link(label: str, path: str) -> str:
    return f"[{re.sub(r'[][<`]', '', label)}]({whole_address(path)})"


class _Topics:
    def __init__(self, after: Aftermath) -> None:
        self._after = after

    @cached_property
    def _titles(self) -> dict[str, list[str]]:
        draft, found = self._after.draft, defaultdict(list)
        for path in draft.paths({Role.NOTE, Role.SKILL}):
            if project := fields_of(draft.text(path)).get("project"):
                found[str(project)].append(listed(draft, path, path).title)
        return found

    @cached_property
    def _entries(self) -> list[Record]:
        """The latest of each project."""
        ws = self._after.ws
        entries = ws.ledger.select(
            """seq IN (SELECT seq FROM (
                   SELECT seq, row_number() OVER (PARTITION BY json_extract(body, '$.item.project') ORDER BY seq DESC) n
                   FROM items WHERE status = 'applied' AND role = ? AND dismissed IS NULL
               ) WHERE n <= ?)""",
            [Role.DAY, ENTRIES_READ],
        )
        return list(tellable([entry for entry in entries if entry.item.project and can_be_cited(entry, ws)], ws))

    def of(self, project: str) -> list[str]:
        """The titles of its notes, and then the words that keep coming up in its part of the journal."""
        titles = self._titles[project]
        taken, spelling, seen = _NO_TOPICS | stems(" ".join((project, *titles))), dict[str, str](), Counter[str]()
        for entry in (entry for entry in self._entries if entry.item.project == project):
            words = (word for word in re.findall(r"[^\W\d_]{4,}", entry_text(entry)) if content_words(word))
            found = {min(stems(word)): word for word in words if not word.endswith(("ed", "ly", "ó"))}
            spelling = found | spelling
            seen.update(sorted(found.keys() - taken))
        return [*titles, *(spelling[stem] for stem, times in seen.most_common() if times > 1)][:TOPICS_SHOWN]
