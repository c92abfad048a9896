"""Finds where a text tells of someone's health, grades or money, and whose: the speaker's, or another person's."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from repaso.memory.affair_words import ANOTHER, MATTERS, ONESELF, THING
from repaso.memory.wiki.people import names_in
from repaso.words import STOP_WORDS, fold

# "named" is a name, or a he or she, which in a note may well stand for the person themselves.
Owner = Literal["own", "another", "named", "nobody"]

_NAME = "somebodynamed"
_NAMED = rf"(?:{_NAME}|he|she|his|her|ella)"
_WHO = rf"\b(?:(?P<named>{_NAMED})|(?P<another>(?:(?:my|mis?) (?:\w+ )?)?{ANOTHER})|(?P<own>{ONESELF}))\b"
# A name that no list has is known by the verb after it.
_SUBJECT = (
    r"\b[A-ZÁÉÍÓÚÑ][a-zà-ÿ]+(?=['’]s\b| (?:has|had|is|was|got|earns|makes|failed|suffers|takes|starts|scored"
    r"|tiene|está|gana|cobra|sacó|suspendió|padece|sufre|toma)\b)"
)
# "Kevin says the pod is sick", "Ben reviews the income statement".
_SOMETHING_ELSE = r"\b(?:the|el|la|los|las) (?:\w+ )?$"
_CODE = r"(?s)```.*?```|`[^`\n]+`|\S+://\S+|\w+(?:[_/]\w*[a-z]\w*)+"


class Affair(NamedTuple):
    matter: str
    owner: Owner
    sentence: int


def sentences_of(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+|\n+", re.sub(_CODE, "code", text))


def affairs_in(text: str) -> Iterator[Affair]:
    for number, sentence in enumerate(sentences_of(text)):
        if not any(re.search(rf"\b{pattern}\b", fold(sentence)) for pattern in MATTERS.values()):
            continue
        plain = _with_names_marked(sentence)
        for matter, pattern in MATTERS.items():
            for found in re.finditer(rf"\b{pattern}\b", plain):
                before, after = plain[: found.start()], plain[found.end() :]
                if not (
                    re.match(rf"[ -](?:\w+ )?{THING}\b", after) or re.search(rf"\b{THING} (?:\w+ ){{0,2}}$", before)
                ):
                    yield Affair(matter, _owner(before, found[0], after), number)


def _with_names_marked(sentence: str) -> str:
    subjects = (word for word in re.findall(_SUBJECT, sentence) if fold(word) not in STOP_WORDS)
    for name in {*names_in(sentence), *subjects}:
        if not re.fullmatch(rf"{ANOTHER}|{THING}|{'|'.join(MATTERS.values())}", fold(name)):
            sentence = re.sub(rf"\b{re.escape(name)}\b", _NAME, sentence)
    return fold(sentence)


def _owner(before: str, matter: str, after: str) -> Owner:
    """Who follows an "of", or else who was last spoken of."""
    behind = re.match(rf" (?:of|de|del) (?:the |la )?{_WHO}", after)
    *_, last = None, *(who for who in re.finditer(_WHO, before + matter) if who.start() <= len(before))
    who = behind or last
    if who is None or (not behind and re.search(_SOMETHING_ELSE, before[who.end() :])):
        return "nobody"
    # "My colleague Marta" is not the person under their own name.
    is_introduced = re.search(rf"\b(?!{_NAMED}){ANOTHER},? {_NAME}\b", before)
    return "own" if who["own"] else "another" if who["another"] or is_introduced else "named"
