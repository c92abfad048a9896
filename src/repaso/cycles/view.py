"""What a model is shown of memory. It has a fixed size, however many notes there are."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

from msgspec import Struct

from repaso.files import tidy_path
from repaso.memory import markdown
from repaso.memory.draft import Draft
from repaso.memory.header import fields_of
from repaso.memory.layout import MAP, PROFILE, RELATED, STORY, TOPICS, Role, card_file
from repaso.memory.pointers import pointer_lines
from repaso.memory.store import Unusable
from repaso.memory.wiki.records import status_of
from repaso.models.backend import Request, Tier
from repaso.models.prompts import build_request, size_of
from repaso.models.schema import without_fields
from repaso.proposals.edits import shown_body
from repaso.proposals.project_map import guides_of
from repaso.proposals.questions import Batch, pack
from repaso.proposals.workspace import Workspace
from repaso.redaction import redact
from repaso.search.shortlists import NoteIndex
from repaso.words import content_words, fold, readable, stems

Json = dict[str, Any]

NOTES_SHOWN = 12
NOTE_CHARACTERS = 2_500
NAME_CHARACTERS = 1_000
# Shares of a request: for memory files, and for lists beside them, such as observations and reminders.
FILES_SHARE, LISTS_SHARE = 0.3, 0.1
_SEARCHES = 40
# The field of a reply that has no use without this one in the material.
_ANSWERED_IN = {"wiki": "decisions", "open_reminders": "done"}


class Task:
    """A prompt with the shape of its reply, and the room that they leave for material."""

    def __init__(
        self, ws: Workspace, name: str, reply: type[Struct], tier: Tier = "strong", optional: Collection[str] = ()
    ) -> None:
        """Where one of the `optional` fields of the material is empty, the request says nothing about it."""
        self._settings, self._name, self._reply, self._tier = ws.settings, name, reply, tier
        self._optional = optional
        # The person's own prompt may be written for one project or story a request, named in a field of its own.
        self.is_overridden = (ws.settings.paths.prompts / f"{name}.md").exists()
        # The margin is for the names of the material's own fields, and for a project's name.
        self.room = ws.settings.model.request_characters - self._request({}, ()).size - 400
        self.files_room, self.lists_room = int(self.room * FILES_SHARE), int(self.room * LISTS_SHARE)
        self.input_room = max(self.room - self.files_room - self.lists_room, 2_000)

    def batch(self, material: Json, subjects: Iterable[str], about: str = "") -> Batch:
        absent = [name for name in self._optional if not material.get(name)]
        return Batch(self._request(material, absent), tuple(subjects), about)

    def _request(self, material: Json, absent: Collection[str]) -> Request:
        request = build_request(self._settings, self._name, self._reply, material, self._tier, absent=absent)
        return replace(request, schema=without_fields(request.schema, {_ANSWERED_IN[name] for name in absent}))


def within(values: Iterable[Any], room: int) -> list[Any]:
    """The first values, as many as fit."""
    return next(pack((value for value in values if size_of(value) <= room), size_of, room), [])


class View:
    def __init__(self, ws: Workspace) -> None:
        self._ws, self._store = ws, ws.store
        self.draft = Draft(ws.store)
        self.profile = [ws.store.place(name) for name in PROFILE]
        self.working = ws.store.home.working
        self._projects = {layout: ws.project_of(layout.working) for layout in ws.store.others}

    @cached_property
    def index(self) -> NoteIndex:
        """Bringing it up to date reads every note, which a cycle with nothing to ask is spared."""
        return NoteIndex(self._ws.db, self.draft)

    def is_for(self, project: str, path: str) -> bool:
        """Whether words that were said in this project may go there."""
        return self._projects.get(self._store.layout(path), "") in ("", project)

    def has_files_elsewhere(self, project: str) -> bool:
        """Such as its wiki, which is public: a request that shows them shows no other project's words."""
        return bool(project) and project in self._projects.values()

    def card(self, project: str) -> str:
        return project and self._store.place(card_file(project))

    def around(self, subjects: Sequence[str], project: str, room: int) -> Json:
        """The profile, working memory, this project's card, and the notes that bear most on these texts."""

        def in_scope(path: str) -> bool:
            is_a_card = self._store.role(path) is Role.CARD and not self._store.layout(path).is_shared
            return not is_a_card and self.is_for(project, path)

        # Each subject gets its best match before any gets its second, so that one long topic cannot crowd out the rest.
        searches = [" ".join(subjects), *sorted(subjects, key=len)[-_SEARCHES:]]
        depth = NOTES_SHOWN * (2 + len(set(self._projects.values()) - {""}))
        ranks = zip_longest(*(filter(in_scope, self.index.relevant(text, depth)) for text in searches))
        relevant = [path for path in dict.fromkeys(path for rank in ranks for path in rank) if path]
        fixed = [*self.profile, self.working, *[self.card(project)] * bool(project)]
        fixed += guides_of(project, self._ws)
        files = self.files([*fixed, *relevant[:NOTES_SHOWN]], " ".join(subjects), room - NAME_CHARACTERS)
        return {
            "files": files,
            "other_notes": self.names([*relevant, *filter(in_scope, self.draft.paths(TOPICS))], files),
        }

    def path(self, given: str) -> str:
        """The real path behind one that a model gave; empty if there is none."""
        with suppress(Unusable):
            return self.draft.store.locate(given)
        return ""

    def namesake(self, path: str, project: str) -> str:
        """The note that a new one would be the twin of by its name, in any store or the archive; else the path."""
        name = self._name(path)
        if self.draft.exists(path) or not name[1]:
            return path
        word = max(name[1], key=len)  # Few of thousands of notes have it in their path, and only those can be twins.
        twins = [other for other, folded in self._notes if word in folded and self._name(other) == name]
        return next((twin for twin in reversed(twins) if self.is_for(project, twin)), path)

    @cached_property
    def _notes(self) -> list[tuple[str, str]]:
        """Each path as it is and folded; for an archived note, the one that it had."""
        archived = map(self._store.live_path, self.draft.paths({Role.ARCHIVE}))
        return [(path, fold(path)) for path in (*archived, *self.draft.paths(TOPICS))]

    def _name(self, path: str) -> tuple[Role, frozenset[str]]:
        # Whole words: stems would take notes/production.md for notes/products.md.
        words = content_words(self._store.layout(path).default_title(path))
        return self._store.role(path), frozenset(word.removesuffix("s") for word in words)

    def names(self, paths: Iterable[str], shown: Sequence[Json] = ()) -> list[str]:
        taken = {file["path"] for file in shown}
        return within((name for name in map(tidy_path, dict.fromkeys(paths)) if name not in taken), NAME_CHARACTERS)

    def files(self, paths: Iterable[str], subject: str, room: int, each: int = NOTE_CHARACTERS) -> list[Json]:
        """Those that say something, as many as fit. A long one is cut down to its lines on the subject."""
        shown, whole = [], room
        for path in dict.fromkeys(paths):
            if markdown.statements(text := self.text(path)):
                file = {"path": tidy_path(path), **self._about(path)}
                limit = min(whole // 4 if path in self.profile else each, room - size_of(file) - 90)
                if limit <= 200:
                    continue
                file["text"] = _cut(text, subject, limit)
                if size_of(file) <= room:
                    shown.append(file)
                    room -= size_of(file)
        return shown

    def _about(self, path: str) -> Json:
        """What the path does not tell, in a layout that the prompts do not describe."""
        if not (layout := self._store.layout(path)).is_shared:
            return {}
        role, text = self._store.role(path), self.draft.text(path)
        about = {
            "kind": str(role),
            "store": "" if layout.is_home else layout.title,
            "project": self._projects.get(layout, ""),
            "description": redact(readable(str(fields_of(text).get("description") or ""))),
            "status": self.status(text) if role is Role.DECISION else "",
        }
        return {name: value for name, value in about.items() if value}

    @staticmethod
    def status(record: str) -> str:
        return redact(readable(status.value)) if (status := status_of(record)) else "accepted"

    def text(self, path: str) -> str:
        """Without frontmatter, pointers and stories, which code looks after."""
        text = shown_body(self.draft.own_words(path)) + "\n"
        for title in (MAP, STORY, RELATED) if self._store.role(path) in TOPICS else ():
            if found := markdown.find_section(text, title):
                text = text[: found[0].start] + text[found[1] :]
        for line in pointer_lines(path, text).values() if path == self.working else ():
            text = text.replace(line, "")
        return text.strip()


def _cut(text: str, subject: str, limit: int) -> str:
    if size_of(text) <= limit:
        return text
    lines, wanted = text.splitlines(), stems(subject)
    best_first = sorted(range(len(lines)), key=lambda n: (not lines[n].startswith("#"), -len(wanted & stems(lines[n]))))
    kept: set[int] = set()
    for n in best_first:
        if lines[n].strip() and (size := size_of(lines[n]) + len("[…]")) <= limit:
            kept.add(n)
            limit -= size
    gaps = {n + 1 for n in {-1, *kept}} - kept
    return "\n".join(
        line if n in kept else "[…]" * bool(line.strip()) for n, line in enumerate(lines) if n in kept | gaps
    )
