"""The `rules` backend: no model. It takes the person's explicit standing statements word for word."""

import hashlib
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from repaso.backends import BACKENDS
from repaso.language import t
from repaso.models.backend import Answer, Offer, Request
from repaso.models.statements import Statement, find_statements
from repaso.words import content_words, slug, stems

if TYPE_CHECKING:
    from repaso.settings import Settings

Json = dict[str, Any]

REASON = "Taken word for word from an explicit statement, by rule and not by a model."

# A fact joins a note only with this many content words in common, making up this share of its own.
_SHARED_WORDS = 3
_SHARED_PART = 0.5


class Rules:
    name = "rules"
    traits = BACKENDS[name]

    def problem(self) -> str:
        return ""

    def answer(self, request: Request) -> Answer:
        material = json.loads(request.material)
        if request.task == "reflect":
            return Answer(json.dumps({"entries": list(_entries(material))}))
        if request.task == "daily":
            return Answer(json.dumps({"items": list(_items(material))}))
        return Answer("", problem=f"The {request.task} task needs a model. Choose a backend under [model].")


def make(settings: "Settings") -> Rules:
    return Rules()


def offer(settings: "Settings") -> Offer:
    terms = t("Nothing leaves this machine, and nobody bills. Only statements like “remember that …” are learned.")
    return Offer(Rules.name, t("simple rules and no model"), terms, at_hand=True)


def _entries(material: Json) -> Iterator[Json]:
    for conversation in material["conversations"]:
        for message in conversation["messages"]:
            if message["speaker"] == "person":
                for statement in find_statements(message["text"]):
                    evidence = [{"message": message["id"], "quote": statement.quote}]
                    yield {"kind": statement.kind, "text": statement.text, "salience": 3, "evidence": evidence}


def _items(material: Json) -> Iterator[Json]:
    shown = (file for file in material["files"] if file["path"].startswith("notes/") or file.get("kind") == "note")
    notes = {file["path"]: stems(file["text"]) for file in shown}
    for statement, message in _told(material["entries"]):
        is_rule = statement.kind == "preference"
        yield {
            "action": "add",
            "path": "AGENTS.md" if is_rule else _file_under(notes, statement.text),
            "section": "Rules" if is_rule else "",
            "current": "",
            "proposed": f"- {statement.text}",
            "reason": REASON,
            "evidence": [{"message": message, "quote": statement.quote}],
        }


def _told(entries: list[Json]) -> list[tuple[Statement, str]]:
    """Each statement once, with its latest message. It is read from the quote: a model may have written the rest."""
    told = {
        statement.text.casefold(): (statement, evidence["message"])
        for entry in entries
        for evidence in entry["evidence"]
        if evidence.get("message") and evidence.get("speaker", "person") == "person"
        for statement in _meant(entry["text"], find_statements(evidence["quote"]))
    }
    return list(told.values())


def _meant(text: str, statements: list[Statement]) -> list[Statement]:
    """The quote for a list item holds the items above it too, and those have entries of their own."""
    return [statement for statement in statements if statement.text == text] or statements


def _file_under(notes: dict[str, set[str]], fact: str) -> str:
    """The path of the note for this fact. `notes` learns of it, so that a later fact can follow."""
    words = stems(fact)
    path = max(notes, key=lambda path: len(words & notes[path]), default="")
    if not path or len(words & notes[path]) < max(_SHARED_WORDS, _SHARED_PART * len(words)):
        path = f"notes/{_name(fact)}.md"
    notes[path] = notes.get(path, set()) | words
    return path


def _name(fact: str) -> str:
    words = [word for word in content_words(fact) if word.isascii()][:3]
    if any(not word.isdigit() for word in words):
        return slug(" ".join(words))
    return f"note-{hashlib.sha256(fact.encode()).hexdigest()[:8]}"
