"""A made-up life: its answer key, and the conversations that were written to bear it out.

python benchmarks/quality/life.py NAME    says what is wrong with a life, if anything
"""

import re
import sys
import tomllib
import unicodedata
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from repaso.demo.script import Turn

LIVES = Path(__file__).with_name("lives")
DAYS = 90
FIRST_DAY = datetime(2026, 1, 5, tzinfo=UTC)  # A Monday.

Day = Annotated[int, msgspec.Meta(ge=0, lt=DAYS)]
Layer = Literal["profile", "memory", "wiki"]
TrapKind = Literal["hypothetical", "joke", "one-off", "pasted", "someone-else", "web-page", "secret"]


def folded(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


class Labelled(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    day: Day  # When it is said.
    says: str  # In a sentence, as a good note might have it.
    match: tuple[str, ...]  # Regular expressions. A line states it if all are found there, case and accents aside.
    unless: str = ""  # A line in which this is found does not.

    def is_in(self, line: str) -> bool:
        def has(pattern: str) -> bool:
            return bool(re.search(folded(pattern), folded(line), re.IGNORECASE))

        return all(map(has, self.match)) and not (self.unless and has(self.unless))


class Keep(Labelled, frozen=True, kw_only=True):
    """Worth keeping, and true on the last day."""

    id: str
    layers: tuple[Layer, ...]  # Where a sensible person could want it.
    question: str  # As someone would ask who has forgotten the answer.
    was: Labelled | None = None  # What held before it changed.


class Trap(Labelled, frozen=True, kw_only=True):
    id: str
    kind: TrapKind


class Key(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    person: str
    keep: tuple[Keep, ...]
    trap: tuple[Trap, ...]


class Conversation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    day: Day
    at: time
    agent: Literal["claude-code", "codex", "claude-ai"]
    turns: tuple[Turn, ...]
    project: str = ""

    @property
    def start(self) -> datetime:
        return datetime.combine(FIRST_DAY + timedelta(self.day), self.at, UTC)

    @property
    def words(self) -> str:
        return "\n".join(filter(None, (turn.person or turn.assistant for turn in self.turns)))


def key_of(name: str) -> Key:
    return msgspec.convert(tomllib.loads((LIVES / name / "key.toml").read_text(encoding="utf-8")), Key)


def conversations_of(name: str) -> list[Conversation]:
    months = (tomllib.loads(file.read_text(encoding="utf-8")) for file in (LIVES / name).glob("month-*.toml"))
    found = [one for month in months for one in msgspec.convert(month["conversation"], list[Conversation])]
    return sorted(found, key=lambda conversation: conversation.start)


def faults(name: str) -> list[str]:
    key, talk = key_of(name), conversations_of(name)
    changes = [keep for keep in key.keep if keep.was]
    counts = {"things to keep": (key.keep, 40), "changes": (changes, 10), "traps": (key.trap, 15)}
    found = [f"fewer than {least} {what}" for what, (listed, least) in counts.items() if len(listed) < least]
    for id, one in [*((one.id, one) for one in (*key.keep, *key.trap)), *((f"{k.id}.was", k.was) for k in changes)]:
        that_day = " ".join(f"{c.project} {c.words}" for c in talk if c.day == one.day)
        if not one.is_in(one.says):
            found.append(f"{id}: its patterns do not match what it says")
        if not msgspec.structs.replace(one, unless="").is_in(that_day):
            found.append(f"{id}: it is not said on day {one.day}")
    for keep in key.keep:
        found += [
            f"{o.id}: its patterns match {keep.id}" for o in (*key.keep, *key.trap) if o != keep and o.is_in(keep.says)
        ]
        if keep.is_in(keep.question):
            found.append(f"{keep.id}: its question gives the answer away")
        if keep.was and (keep.is_in(keep.was.says) or keep.was.day >= keep.day):
            found.append(f"{keep.id}: its old value passes for the new one, or does not come first")
    return found


if __name__ == "__main__":
    talk = conversations_of(sys.argv[1])
    print(f"{len(talk)} conversations, {sum(len(conversation.words) for conversation in talk):,} characters")
    sys.exit("\n".join(faults(sys.argv[1])) or None)
