"""Where a text stands: what `forget` shows before it acts."""

import re
from dataclasses import dataclass

from repaso.conversations.message import Message
from repaso.errors import UsageError
from repaso.forgetting import notes, records
from repaso.forgetting.purge import everywhere, widened
from repaso.memory.draft import Draft
from repaso.memory.layout import Role
from repaso.memory.steps import Step
from repaso.proposals.workspace import Workspace
from repaso.state.forgotten import Forgotten, Hash, load_forgotten
from repaso.words import STOP_WORDS, all_words, fold

# Memory is made of these. Without them, repaso could not read its own files.
_OWN_WORDS = """
notes skills projects journal weeks months archive proposals index md memory user agents soul identity tools heartbeat
observations reminders told agreed inferred salience created accessed access count last forgotten redacted private
decision correction preference fact lesson outcome task idea thread habit type name description metadata
"""
_SHORTEST = 3


@dataclass
class Findings:
    edits: list[Step]
    messages: list[Message]
    items: int
    longer_words: list[str]  # Those that have it inside them, and stay.

    def __bool__(self) -> bool:
        return bool(self.edits or self.messages or self.items)

    def counted(self) -> dict[str, object]:
        files = [step.path for step in self.edits]
        return {"files": files, "messages": len(self.messages), "items": self.items, "longer_words": self.longer_words}


def hash_of(text: str) -> Forgotten:
    words = all_words(text)
    is_tiny = len("".join(words)) < _SHORTEST and "".join(words).isascii()
    if is_tiny or set(words) <= STOP_WORDS | set(_OWN_WORDS.split()):
        raise UsageError(
            "That text is too short or too common: it would take much else with it. Nothing was changed. "
            "Give the words that set it apart, such as a name, a number or a phrase."
        )
    return Forgotten([Hash.of(text)])


def find(text: str, sought: Forgotten, ws: Workspace) -> Findings:
    ws = everywhere(ws)
    forgotten, draft = widened(sought, ws), Draft(ws.store)
    inside = re.compile(r"[\W_]+".join(all_words(text)))
    messages, longer = [], set[str]()

    def look_at(text: str) -> bool:
        """Most texts lack it even as part of a word, which is quick to tell."""
        if not (inside.search(plain := fold(text)) or "\\" in text):
            return False
        longer.update(re.findall(rf"(?<![^\W_])[^\W_]{{0,30}}?{inside.pattern}[^\W_]*", fold(forgotten.mask(plain))))
        return forgotten.found_in(text)

    for id, said in ws.db.execute("SELECT id, text FROM messages ORDER BY time, seq"):
        if look_at(said) and (message := ws.archive.get(id)):
            messages.append(message)
    for path in draft.paths(set(Role)):
        look_at(draft.text(path))
    longer = {word for word in longer if not inside.fullmatch(word) and word != "forgotten"}
    # What was forgotten before, and has been written again since, goes with it.
    every = widened(Forgotten(sought.hashes | load_forgotten(ws.settings.paths.state).hashes), ws)
    return Findings(notes.edits(ws.store, every), messages, len(records.holding(ws, forgotten)), sorted(longer))
