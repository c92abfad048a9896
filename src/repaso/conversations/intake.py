"""What a reader reports to. Ids, times, redaction and exclusions are settled here, once for all readers."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from repaso.clock import stamp
from repaso.conversations.batch import Batch, Read
from repaso.conversations.exclusions import Exclusions
from repaso.conversations.message import Message, Speaker, conversation_id, digest, message_id
from repaso.conversations.private import GAP
from repaso.conversations.text import clean, clean_path
from repaso.files import tidy_path
from repaso.injection import without_injected
from repaso.limits import LONGEST_MESSAGE, MOST_BROKEN, TOO_WORDY

if TYPE_CHECKING:
    from repaso.settings import Settings

LINES_NAMED = 5

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_STAMP = re.compile(r"\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):\d\d:\d\d\.\d{3}Z")
_conversation_id = lru_cache(maxsize=64)(conversation_id)


class BadLine(Exception):
    """Its text completes "line 7 ..."."""


class TooBroken(Exception):
    """The rest of the file is not worth the time."""


class BadLines(Struct):
    count: int = 0
    first: list[str] = []

    def add(self, where: int | str, problem: object) -> None:
        """`where` is the number of a line, or else words that lead to the record."""
        if self.count == MOST_BROKEN:
            raise TooBroken
        self.count += 1
        if len(self.first) < LINES_NAMED:
            self.first.append(clean(f"line {where} {problem}" if isinstance(where, int) else f"{where} {problem}"))

    def warning(self, path: Path) -> str:
        if not self.count:
            return ""
        more = f"; and {self.count - len(self.first)} more" if self.count > len(self.first) else ""
        lines = f"{self.count} {'line' if self.first[0].startswith('line ') else 'record'}{'s' * (self.count > 1)}"
        return clean(f"{tidy_path(path)}: skipped {lines}: {'; '.join(self.first)}{more}.")


class Place(Struct):
    """Where and when something was said, in the agent's own terms."""

    session: str = ""
    project: str | None = None
    time: str = ""


class Intake:
    def __init__(self, agent: str, batch: Batch, exclusions: Exclusions, settings: "Settings") -> None:
        self.agent = agent
        self.batch = batch
        self.settings = settings
        self.bad_lines = BadLines()
        self.unknown: Counter[str] = Counter()
        self.withheld = False
        self._exclusions = exclusions

    def excludes(self, place: Place) -> bool:
        excluded = self._exclusions.cover(self.agent, self._conversation(place), place.project)
        self.withheld |= excluded
        return excluded

    def say(
        self,
        place: Place,
        key: str,
        speaker: Speaker,
        text: str,
        source_id: str | None = None,
        name: str | None = None,
        ordinal: int | None = None,
    ) -> str:
        """Archive a message, unless it is empty or excluded. Returns its id in any case."""
        id, text = message_id(self.agent, key), within_limit(text)
        if not self.excludes(place) and (text := _as_archived(text)):
            conversation, project = self._conversation(place), place.project and clean_path(place.project)
            source_id, name = source_id and _clean_id(source_id), name and clean(name)
            message = Message(id, source_id, self.agent, conversation, project, _stamp(place), speaker, text, name)
            self.batch.add_message(message, ordinal)
        return id

    def differs(self, key: str, text: str) -> bool:
        """Whether the message with this key has been archived with other words."""
        archived = self.batch.text_of(message_id(self.agent, key))
        mask = self.batch.forgotten.mask
        return bool(archived and mask(clean(archived)) != mask(_as_archived(text)))

    def saw(self, place: Place, call: str, paths: Iterable[str]) -> None:
        """The agent read these files, which come from `file_reads` and so are absolute and redacted."""
        if not self.excludes(place):
            conversation, time = self._conversation(place), _stamp(place)
            for path in paths:
                self.batch.add_read(Read(digest(self.agent, call, path), self.agent, conversation, time, path))

    def withdraw(self, place: Place, ids: list[str]) -> None:
        self.batch.withdraw(self._conversation(place), ids)

    def restore(self, place: Place, ids: list[str]) -> None:
        """The person has gone back to a branch that they had left."""
        self.batch.withdraw(self._conversation(place), ids, withdrawn=False)

    def archived_between(self, first: Place, last: Place) -> list[str]:
        """The ids of what earlier passes have archived from that stretch of a conversation."""
        return self.batch.ids_between(self._conversation(first), _stamp(first), _stamp(last))

    def revert(self, place: Place, ordinal: int) -> None:
        """Withdraw what this conversation said earlier from that ordinal on, in whichever file."""
        self.batch.revert(self._conversation(place), ordinal, _stamp(place))

    def pass_over(self, kind: str) -> None:
        self.unknown[f"{self.agent} {shown(kind)}"] += 1

    def _conversation(self, place: Place) -> str:
        return _conversation_id(self.agent, place.session)


def _clean_id(id: str) -> str:
    """A UUID that stands alone is never taken for a secret, and nearly every id is one."""
    return id if _UUID.fullmatch(id) else clean(id)


def _as_archived(text: str) -> str:
    text = clean(without_injected(text)).strip()
    return "" if text == GAP else text


def within_limit(text: str) -> str:
    if len(text) > LONGEST_MESSAGE:
        raise BadLine(TOO_WORDY)
    return text


def shown(value: object) -> str:
    """A value for a warning. Redacted before it is cut, as half a secret would not be recognised."""
    return repr(clean(str(value))[:60])


def unique(id: str, scope: str) -> str:
    """Agents' ids are long and random. A short one was counted up or blanked, and other sessions have it too."""
    return id if len(id) >= 20 else f"{scope} {id}"


def _stamp(place: Place) -> str:
    try:
        moment = datetime.fromisoformat(place.time)
        if _STAMP.fullmatch(place.time):  # As most agents write it. Writing it anew takes ten times as long.
            return place.time
        return stamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        raise BadLine(f"has no valid time ({shown(place.time)})") from None
