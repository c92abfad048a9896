"""Reads files and messages as pieces."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from repaso.conversations.message import Message
from repaso.files import tidy_path
from repaso.injection import without_injected
from repaso.memory.entries import Entry, entries_of
from repaso.memory.header import as_date, as_number, fields_of
from repaso.memory.labels import is_inferred, journal_line, without_labels
from repaso.memory.layout import KNOWLEDGE, NOTES, STORY, Role, day_of, is_filler
from repaso.memory.links import links_in, rewrite_links, without_links
from repaso.memory.markdown import without_bullet
from repaso.places import read_text
from repaso.proposals.item import Record
from repaso.proposals.workspace import Workspace
from repaso.recall.budget import Block
from repaso.recall.holds import Holds
from repaso.recall.periods import period_of_story
from repaso.recall.pieces import Piece
from repaso.redaction import redact
from repaso.search.cues import Cues
from repaso.search.periods import Period
from repaso.search.wording import sentences
from repaso.state.forgotten import load_forgotten
from repaso.wake.prepared import fingerprint
from repaso.words import readable, squash

_BLOCKS = {
    **dict.fromkeys((*KNOWLEDGE, Role.THEIRS), Block.CONCEPTS),
    **dict.fromkeys((Role.DAY, Role.WORKING, Role.REMINDERS), Block.RECENT),
    Role.STORY: Block.SUMMARIES,
}
_FOLDED = re.compile(r"- (\d{4}-\d\d-\d\d): (.*)", re.DOTALL)


def on(day: date | None) -> Period | None:
    return (day, day) if day else None


class Shelf:
    """Reads each file once, and leaves out what is held."""

    def __init__(self, ws: Workspace) -> None:
        self._ws, self._holds = ws, Holds(ws)
        self._pieces: dict[str, list[Piece]] = {}
        roots = ws.db.execute("SELECT name, root FROM projects")
        self._excluded = {name for name, root in roots if ws.exclusions.cover("", "", root)}

    def said(self, message: Message, project: str) -> Piece | None:
        if message.speaker != "human" or not (words := self._holds.words_left(message)):
            return None
        source = f"said by {message.name or 'the person'}" + f" in {message.agent}" * (message.agent != "plain")
        when = on(self._ws.clock.day(message.time))
        return Piece(words, Block.RECENT, source, when, project=project, messages=frozenset({message.id}))

    def question_before(self, message: Message) -> str:
        """What the assistant had just asked, without which a short answer means nothing."""
        before = self._ws.archive.previous(message)
        last = sentences(before.text)[-1] if before and before.speaker == "assistant" else ""
        return last if last.endswith(("?", "？")) and not self._holds.cover_message(message) else ""

    def pieces(self, path: str) -> list[Piece]:
        if path not in self._pieces:
            cues = Cues(self._ws.db, self._ws.store.live_path(path))
            shown = (piece for piece in self._read(path) if piece.project not in self._excluded)
            self._pieces[path] = [replace(piece, cues=cues.of(piece.text)) for piece in shown]
        return self._pieces[path]

    def linked_from(self, path: str) -> list[str]:
        links = links_in(path, self._text(path))
        store, layout = self._ws.store, self._ws.store.layout(path)
        folder = layout.place(NOTES) if layout.is_home else f"{Path(path).parent}/"
        targets = (f"{folder}{link.target.removesuffix('.md')}.md" if link.by_name else link.target for link in links)
        return [target for target in dict.fromkeys(targets) if store.role(target) in (Role.NOTE, Role.SKILL)]

    def _text(self, path: str) -> str:
        """A symlink could lead anywhere. Only search may name a project's file."""
        file = str(self._ws.store.root / path)
        is_safe = self._is_a_projects(path) or ("\0" not in file and os.path.realpath(file) == file)
        text = readable(redact(without_injected(read_text(Path(file))))) if is_safe else ""
        return load_forgotten(self._ws.settings.paths.state).mask(text)

    def _is_a_projects(self, path: str) -> bool:
        return not self._ws.store.is_known(path) or self._ws.store.layout(path).is_wiki

    def _read(self, path: str) -> Iterator[Piece]:
        role = Role.NOTE if self._is_a_projects(path) else self._ws.store.live_role(path)
        if role not in _BLOCKS or not (text := self._text(path)) or self._was_retired(path):
            return
        entries = [entry for entry in entries_of(text) if _says_something(entry.text)]
        blank = Piece("", _BLOCKS[role], tidy_path(path), path=path, role=role)
        if role is Role.DAY:
            yield from self._episodes(entries, replace(blank, source="journal", when=on(day_of(path))))
        elif role is Role.STORY:
            yield from self._story(entries, blank)
        else:
            yield from self._knowledge(entries, text, blank)

    def _was_retired(self, path: str) -> bool:
        """Put away on purpose, and not for disuse. To hand it over would bring it back."""
        if self._ws.store.role(path) is not Role.ARCHIVE:
            return False
        puttings = [
            record
            for record in self._ws.ledger.in_effect(self._ws.store.live_path(path))
            if record.item.action == "archive"
        ]
        return bool(puttings) and not puttings[-1].item.bookkeeping

    def _episodes(self, entries: list[Entry], blank: Piece) -> Iterator[Piece]:
        written, exclusions = self._ws.ledger.in_effect(self._ws.store.live_path(blank.path)), self._ws.exclusions
        private = (r for r in written if any(exclusions.cover(s.agent, s.conversation, None) for s in r.sources))
        excluded = {fingerprint(record.text) for record in private}
        behind = {fingerprint(record.text): _messages([record]) for record in written}
        for entry in entries:
            if not (
                is_inferred(entry.text) or self._holds.cover_entry(entry.text) or fingerprint(entry.text) in excluded
            ):
                line, text = journal_line(entry.text), _plain(without_labels(entry.text))
                piece = replace(blank, text=text, kind=line.kind, project=line.project, salience=line.salience)
                yield replace(piece, messages=behind.get(fingerprint(entry.text), frozenset()))

    def _story(self, entries: list[Entry], blank: Piece) -> Iterator[Piece]:
        period = period_of_story(blank.path, self._ws.clock.today())
        for entry in entries:
            if folded := _FOLDED.fullmatch(entry.text):
                day = replace(blank, block=Block.RECENT, source="journal", when=on(as_date(folded[1])))
                yield from self._episodes([Entry(folded[2])], day)
            else:
                for sentence in sentences(_plain(entry.text)):
                    if not self._holds.cover_story(sentence):
                        kind = entry.heading.lower() * (entry.heading != STORY)
                        yield replace(blank, text=sentence, source="journal", when=period, kind=kind)

    def _knowledge(self, entries: list[Entry], text: str, blank: Piece) -> Iterator[Piece]:
        fields, clock = fields_of(text), self._ws.clock
        written = [
            record
            for record in self._ws.ledger.in_effect(self._ws.store.live_path(blank.path))
            if record.said and record.text
        ]
        said = [(_plain(record.item.proposed), record) for record in written]
        project = str(fields.get("project") or "") or blank.topic * (blank.role is Role.CARD)
        blank = replace(blank, project=project, salience=as_number(fields.get("salience"), 3))
        for entry in entries:
            is_story = entry.heading == STORY
            for line in sentences(_plain(entry.text)) if is_story else [_plain(entry.text)]:
                if not (is_story and self._holds.cover_story(line)):
                    own = [record for words, record in said if words in line or line in words]
                    days = (clock.day(record.said) for record in own)
                    when = on(max(days, default=as_date(fields.get("created"))))
                    block, behind = (Block.SUMMARIES, []) if is_story else (blank.block, own)
                    yield replace(
                        blank, text=line, block=block, when=when, kind=entry.heading, messages=_messages(behind)
                    )


def _messages(records: list[Record]) -> frozenset[str]:
    return frozenset(source.message for record in records for source in record.sources if source.message)


def _says_something(text: str) -> bool:
    """Unlike a pointer to another file."""
    return not is_filler(text) and bool(re.search(r"\w", rewrite_links("", without_bullet(text), lambda link: "")))


def _plain(text: str) -> str:
    """On one line, unless it is code, whose lines mean something."""
    text = without_links(without_bullet(text))
    return text if "```" in text else squash(text)
