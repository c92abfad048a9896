"""What a model is shown of memory. It has a fixed size, however many notes there are."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct

from repaso.memory import markdown
from repaso.memory.draft import Draft
from repaso.memory.layout import PROFILE, RELATED, STORY, TOPICS, WORKING, Role, card_file, role_of
from repaso.memory.pointers import live_path, pointer_lines
from repaso.memory.store import Unusable
from repaso.models.backend import Tier
from repaso.models.prompts import build_request, size_of
from repaso.proposals.edits import shown_body
from repaso.proposals.questions import Batch, pack
from repaso.proposals.workspace import Workspace
from repaso.search.index import NoteIndex
from repaso.words import content_words, stems

Json = dict[str, Any]

NOTES_SHOWN = 12
NOTE_CHARACTERS = 2_500
NAME_CHARACTERS = 1_000
# Shares of a request: for memory files, and for lists beside them, such as observations and reminders.
FILES_SHARE, LISTS_SHARE = 0.3, 0.1
_SEARCHES = 40


class Task:
    """A prompt with the shape of its reply, and the room that they leave for material."""

    def __init__(self, ws: Workspace, name: str, reply: type[Struct], tier: Tier = "strong") -> None:
        self._settings, self._name, self._reply, self._tier = ws.settings, name, reply, tier
        # The margin is for the names of the material's own fields, and for a project's name.
        self.room = ws.settings.model.request_characters - self.batch({}, ()).request.size - 400
        self.files_room, self.lists_room = int(self.room * FILES_SHARE), int(self.room * LISTS_SHARE)
        self.input_room = max(self.room - self.files_room - self.lists_room, 2_000)

    def batch(self, material: Json, subjects: Iterable[str], about: str = "") -> Batch:
        return Batch(
            build_request(self._settings, self._name, self._reply, material, self._tier), tuple(subjects), about
        )


def within(values: Iterable[Any], room: int) -> list[Any]:
    """The first values, as many as fit."""
    return next(pack((value for value in values if size_of(value) <= room), size_of, room), [])


class View:
    def __init__(self, ws: Workspace) -> None:
        self.draft = Draft(ws.store)
        self.index = NoteIndex(ws.db, self.draft)

    def around(self, subjects: Sequence[str], project: str, room: int) -> Json:
        """The profile, working memory, this project's card, and the notes that bear most on these texts."""

        def in_scope(path: str) -> bool:
            return role_of(path) is not Role.CARD

        # Each subject gets its best match before any gets its second, so that one long topic cannot crowd out the rest.
        searches = [" ".join(subjects), *sorted(subjects, key=len)[-_SEARCHES:]]
        ranks = zip_longest(*(self.index.relevant(text, NOTES_SHOWN * 2) for text in searches))
        relevant = [path for path in dict.fromkeys(path for rank in ranks for path in rank) if path and in_scope(path)]
        fixed = [*PROFILE, WORKING, *[card_file(project)] * bool(project)]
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

    def namesake(self, path: str) -> str:
        """The note that a new one would be the twin of by its name, in any folder or the archive; else the path."""
        return path if self.draft.exists(path) else self._by_name.get(_name(path), path)

    @cached_property
    def _by_name(self) -> dict[tuple[Role, frozenset[str]], str]:
        paths = [*map(live_path, self.draft.paths({Role.ARCHIVE})), *self.draft.paths(TOPICS)]
        return {name: path for path in paths if (name := _name(path))[1]}

    def names(self, paths: Iterable[str], shown: Sequence[Json] = ()) -> list[str]:
        taken = {file["path"] for file in shown}
        return within((path for path in dict.fromkeys(paths) if path not in taken), NAME_CHARACTERS)

    def files(self, paths: Iterable[str], subject: str, room: int, each: int = NOTE_CHARACTERS) -> list[Json]:
        """Those that say something, as many as fit. A long one is cut down to its lines on the subject."""
        shown, whole = [], room
        for path in dict.fromkeys(paths):
            if markdown.statements(text := self.text(path)):
                limit = min(whole // 4 if role_of(path) is Role.PROFILE else each, room - size_of(path) - 100)
                file = {"path": path, "text": _cut(text, subject, limit)}
                if limit > 200 and size_of(file) <= room:
                    shown.append(file)
                    room -= size_of(file)
        return shown

    def text(self, path: str) -> str:
        """Without frontmatter, pointers and stories, which code looks after."""
        text = shown_body(self.draft.text(path)) + "\n"
        for title in (STORY, RELATED) if role_of(path) in TOPICS else ():
            if found := markdown.find_section(text, title):
                text = text[: found[0].start] + text[found[1] :]
        for line in pointer_lines(path, text).values() if path == WORKING else ():
            text = text.replace(line, "")
        return text.strip()


def _name(path: str) -> tuple[Role, frozenset[str]]:
    file = PurePosixPath(path)
    # Whole words: stems would take notes/production.md for notes/products.md.
    words = content_words(file.parent.name if file.stem.lower() == "skill" else file.stem)
    return role_of(path), frozenset(word.removesuffix("s") for word in words)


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
