"""Finds a person's explicit standing statements: "remember that…", "from now on…", and the same in Spanish.

No model checks what is found here, so a doubtful sentence is passed over.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from repaso.models.sentences import Sentence, own_sentences
from repaso.models.triggers import Kind, find_trigger
from repaso.words import STOP_WORDS, all_words, content_words, fold

LONGEST = 500  # characters; more than this is a paste, not a statement

_EMPTY_VERBS = frozenset(["haz", "hazlo", "way", "ok", "okay", "thanks", "favor", "gracias"])
_PLAIN_OPENERS = """
always never use avoid prefer keep write run ask answer reply respond make put add call give show tell stop check send
commit deploy don't let's we're we'll we've i'm i'll i've it's every production staging tests deploys releases backups
siempre nunca usa usamos utiliza evita escribe responde contesta pregunta haz pon ejecuta quiero prefiero tengo tenemos
soy estoy vivo trabajo todo toda todos todas hablame respondeme
"""
_PLAIN_WORDS = (STOP_WORDS | frozenset(_PLAIN_OPENERS.split())) - {"make"}


@dataclass(frozen=True)
class Statement:
    kind: Kind
    text: str  # the person's words without the trigger, on one line
    quote: str  # exactly as in the message


def find_statements(message: str) -> list[Statement]:
    return [statement for sentence in own_sentences(message) for statement in _statements(sentence)]


def _statements(sentence: Sentence) -> Iterator[Statement]:
    # Matching is on the masked text, where a trigger inside quotation marks or code cannot be seen.
    masked = sentence.masked
    if len(masked) > LONGEST or not (found := find_trigger(masked)):
        return
    kind, match = found
    body = sentence.text[match.start("body") : match.end("body")]
    if sentence.items and not all_words(body):
        for item in sentence.items:
            if _says_something(item.text) and len(item.text) <= LONGEST and "?" not in item.masked:
                yield Statement(kind, _tidy(item.text), sentence.through(item))
    elif sentence.items:
        listed = "; ".join(item.text.rstrip(".,;") for item in sentence.items)
        if len(listed) <= LONGEST:
            yield Statement(kind, _tidy(f"{body.rstrip(':')}: {listed}"), sentence.through(sentence.items[-1]))
    elif _says_something(body) and not masked.endswith(":"):
        yield Statement(kind, _tidy(body), sentence.text)


def _says_something(body: str) -> bool:
    return len(all_words(body)) > 1 and bool(set(content_words(body)) - _EMPTY_VERBS)


def _tidy(body: str) -> str:
    text = " ".join(body.split())
    # The closing mark only: the dot of "git add ." and those of "./..." belong to the command.
    text = re.sub(r"(?<=[^\s./])(?:[.!,;]|!+|\.\.\.|…)$", "", text)
    # Only known words get a capital: an unknown one may be a command, where case matters.
    if fold(text.split()[0]).rstrip(",").replace("’", "'") in _PLAIN_WORDS:
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", '."', ".”")) else f"{text}."
