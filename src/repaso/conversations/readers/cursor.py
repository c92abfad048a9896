"""Cursor: the transcript that it keeps of each agent chat. Records have no id, no folder, and a time only lately."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from repaso.conversations.intake import BadLine, Intake, Place
from repaso.conversations.readers.dates import parse_time
from repaso.conversations.readers.file_reads import tool_reads
from repaso.conversations.readers.json_files import as_text, lines, values
from repaso.conversations.readers.records import between, key_by_words, read_whole, shaped, time_at
from repaso.conversations.text import clean_path
from repaso.limits import LONGEST_LINE

# Cursor's own prompts, which it wraps just like the person's.
CANNED = (
    "Briefly inform the user about the task result",
    "Perform any necessary follow-up actions",
    "You are the forked subagent",
    "Execute the selected diff-tab",
)
PLAN = "Implement the plan as specified"
TIMESTAMP = re.compile(r"<timestamp>([^<]{1,80})</timestamp>")
SECTIONS = ("[Thinking]", "[Tool call]", "[Tool result]")


class Block(Struct):
    type: str = ""
    text: str = ""
    name: str = ""
    input: Any = None


class Body(Struct):
    content: str | list[Block] = ""


class Record(Struct):
    role: str = ""
    message: Body | None = None


def recognises(path: Path, record: dict[str, Any]) -> bool:
    if not record and path.suffix == ".txt":
        with as_text(path) as file:
            return file.read(1000).split("\n", 1)[0].strip() == "user:"
    return "role" in record and "content" not in record and isinstance(record.get("message"), dict)


def read(path: Path, bookmark: bytes, intake: Intake) -> Iterator[bytes]:
    """Always from the start, as Cursor may rewrite the file."""
    chat = Chat(path, intake)
    found = _turns(path) if recognises(path, {}) else values(path)
    return read_whole(found, lambda value: chat.take(shaped(value, Record)), intake)


class Chat:
    def __init__(self, path: Path, intake: Intake) -> None:
        self._intake, self._is_subagent = intake, path.parent.name == "subagents"
        session = path.parent.parent.name if self._is_subagent else path.stem
        self._place = Place(session, _project(path, intake), time_at(path.stat().st_mtime))
        self._file = path.stem
        self._repeats: dict[str, int] = {}

    def take(self, record: Record) -> None:
        content = record.message.content if record.message else ""
        blocks = [Block("text", content)] if isinstance(content, str) else content
        texts = [block.text for block in blocks if block.type == "text"]
        if record.role == "user":
            self._set_time("".join(texts).partition("<user_query>")[0])
            words = map(_typed_words, texts if all("<user_query>" not in t for t in texts) else ["\n".join(texts)])
        else:
            words = map(str.strip, (text.replace("[REDACTED]", "") for text in texts if record.role == "assistant"))
        if (text := "\n\n".join(filter(None, words))) and not self._is_subagent:
            self._intake.say(
                self._place, self._key(record.role, text), "human" if record.role == "user" else "assistant", text
            )
        for block in blocks:
            if paths := tool_reads(block.name, block.input, self._place.project):
                self._intake.saw(self._place, self._key("read", " ".join(paths)), paths)

    def _set_time(self, context: str) -> None:
        if found := TIMESTAMP.search(context):
            with suppress(BadLine):
                moment = parse_time(found[1].replace("(", "").replace(")", ""))
                self._place.time = moment.replace(tzinfo=moment.tzinfo or self._intake.settings.zone).isoformat()

    def _key(self, role: str, text: str) -> str:
        return key_by_words(self._repeats, text, self._file, role)


def _typed_words(text: str) -> str:
    is_wrapped = "<user_query>" in text
    words = (between(text, "<user_query>", "</user_query>") if is_wrapped else text).strip()
    return "" if words.startswith(CANNED) or PLAN in words or (not is_wrapped and words.startswith("<")) else words


def _turns(path: Path) -> Iterator[tuple[int, object]]:
    """The older form, as the records of the newer."""
    start, role, kept, size, is_speech = 0, "", [""], 0, False
    with as_text(path) as file:
        for number, line in lines(file):
            if isinstance(line, BadLine):
                yield number, line
            elif line.rstrip() in ("user:", "assistant:"):
                yield start, _turn(role, kept)
                start, role, kept, size, is_speech = number, line.rstrip()[:-1], [], 0, True
            elif role == "assistant" and line.startswith(SECTIONS):
                is_speech = False
            elif is_speech and (size := size + len(line)) <= LONGEST_LINE + len(line):
                kept.append(line)
    # The file does not show whether its last turn is finished. A prompt at least has its closing tag.
    if role == "assistant" or "</user_query>" in "".join(kept):
        yield start, _turn(role, kept)


def _turn(role: str, kept: list[str]) -> object:
    text = "".join(kept)
    # A tool's output can hold a line that says "user:" too.
    return {"role": role, "message": {"content": text}} if role != "user" or "<user_query>" in text else {}


def _project(path: Path, intake: Intake) -> str | None:
    """The folder's name is the project's path with dashes for all else, so the disk is asked which one it was."""
    name = next((folder.parent.name for folder in path.parents if folder.name == "agent-transcripts"), "")
    wanted = _dashed(name) + "-"
    excluded = (
        str(f) for f in intake.settings.conversations.exclude_projects if wanted.startswith(f"{_dashed(str(f))}-")
    )
    found = name and (_find("/", wanted, intake.batch) or next(excluded, None))
    return clean_path(found) if found else None


@lru_cache(maxsize=256)
def _find(folder: str, rest: str, this_ingest: object) -> str | None:
    if not rest:
        return folder
    with suppress(OSError), os.scandir(folder) as entries:
        steps = sorted(
            (entry.path, step)
            for entry in entries
            if rest.startswith(step := _dashed(entry.name) + "-") and entry.is_dir()
        )
        return next(filter(None, (_find(child, rest.removeprefix(step), this_ingest) for child, step in steps)), None)
    return None


def _dashed(path: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", path).strip("-")
