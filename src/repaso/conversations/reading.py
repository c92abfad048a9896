"""Takes each changed file to its reader, and saves what that finds."""

import os
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from repaso.conversations.batch import Batch, Cursor
from repaso.conversations.exclusions import Exclusions
from repaso.conversations.file_names import is_bystander
from repaso.conversations.ingested import Ingested
from repaso.conversations.intake import BadLine, Intake, TooBroken
from repaso.conversations.readers import READERS, reader_of
from repaso.conversations.readers.databases import is_database
from repaso.conversations.readers.exports import conversations
from repaso.conversations.readers.json_files import is_still_empty, values
from repaso.conversations.readers.packed import is_zip
from repaso.conversations.readers.records import BadFile, PastLimit
from repaso.conversations.sources import Source, unreadable
from repaso.files import tidy_path
from repaso.limits import TOO_BROKEN
from repaso.state.database import Database

if TYPE_CHECKING:
    from repaso.settings import Settings

RECORDS_TO_RECOGNISE = 50


class Reading:
    def __init__(self, db: Database, settings: "Settings") -> None:
        self._batch = Batch(db)
        self._settings = settings
        self._exclusions = Exclusions(settings.conversations)
        self._unknown: Counter[str] = Counter()

    def read(self, sources: Iterable[Source]) -> Ingested:
        warnings = [warning for source in sources if (warning := self._try(source))]
        self._batch.save()
        if self._unknown:
            kinds = ", ".join(f"{kind} ({count})" for kind, count in self._unknown.most_common(5))
            warnings.append(
                f"Passed over records of kinds that this repaso does not know, {self._unknown.total()} in all: "
                f"{kinds}. If messages are missing, upgrade repaso."
            )
        return Ingested(self._batch.new_conversations, self._batch.new_messages, warnings)

    def _try(self, source: Source) -> str:
        """A file that fails gets no finished cursor, so it is tried, and reported, again next time."""
        try:
            return self._read(source, Path(source.path))
        except FileNotFoundError:
            return ""  # The agent has just moved or compressed it; the next ingest finds it there.
        except OSError as error:
            return unreadable(source.path, error)
        except BadFile as error:
            return f"{tidy_path(source.path)} {error}"
        except BadLine as problem:
            return f"{tidy_path(source.path)} cannot be read: its list of sessions {problem}."
        except MemoryError:
            return f"{tidy_path(source.path)} cannot be read in the memory that is free. Try again with more."

    def _read(self, source: Source, path: Path) -> str:
        cursor = Cursor(os.fsencode(path))
        if agent := _agent_of(source, path):
            earlier = self._batch.cursor(cursor.path)
            resumable = earlier.agent == agent and earlier.exclusions in ("", self._exclusions.fingerprint)
            intake = Intake(agent, self._batch, self._exclusions, self._settings)
            intake.withheld = resumable and bool(earlier.exclusions)
            for bookmark, warning in _steps(path, earlier.bookmark if resumable else b"", intake):
                exclusions = self._exclusions.fingerprint if intake.withheld else ""
                cursor = Cursor(cursor.path, "", exclusions, warning, agent, bookmark)
                self._batch.advance(cursor)
            self._unknown += intake.unknown
        self._batch.advance(cursor._replace(signature=source.signature))
        return cursor.warning


def _steps(path: Path, start: bytes, intake: Intake) -> Iterator[tuple[bytes, str]]:
    """Each bookmark, with the warning so far."""
    try:
        for bookmark in reader_of(intake.agent).read(path, start, intake):
            yield bookmark, intake.bad_lines.warning(path)
    except TooBroken:
        yield b"", f"{intake.bad_lines.warning(path)} It {TOO_BROKEN}, so the rest waits until they are mended."


def _agent_of(source: Source, path: Path) -> str | None:
    """None for a file in which nothing has been written yet, and for one that only lies among conversations."""
    past_limit = broken = None
    with closing(_first_records(path)) as records:
        for where, record in islice(records, RECORDS_TO_RECOGNISE):
            if isinstance(record, PastLimit):
                past_limit = past_limit or f"{where} {record}"
            elif isinstance(record, BadLine):
                broken = broken or f"{where} {record}"
            for agent in READERS if isinstance(record, dict) else ():
                if reader_of(agent).recognises(path, record):
                    return agent
    if past_limit:
        raise BadFile(f"cannot be read: {past_limit}.")
    if source.named and source.given and not source.size:
        raise BadFile("is empty. Save or export it again.")
    if (not source.given and is_bystander(source.path)) or is_still_empty(path):
        return None
    if is_zip(path):
        raise BadFile("holds no conversations.json of ChatGPT or Claude.ai. Unpack it, and name what is inside.")
    raise BadFile(
        f"is in no format that repaso knows ({', '.join(READERS)}){f': {broken}' if broken else ''}. "
        'A plain file has one JSON object a line, with "conversation", "role", "timestamp" and "content".'
    )


def _first_records(path: Path) -> Generator[tuple[str, Any], None, None]:
    if (is_tables := is_database(path)) or path.suffix == ".txt":
        yield "", {}
    if is_zip(path):
        yield from conversations(path)
    elif not is_tables:
        yield from ((f"line {line}", value) for line, value in values(path))
