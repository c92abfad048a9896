"""Finds a person's explicit standing statements: "remember that…", "from now on…", and the same in Spanish.

No model checks what is found here, so a doubtful sentence is passed over.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from repaso.models.sentences import Sentence, own_sentences
from repaso.words import STOP_WORDS, all_words, content_words, fold

Kind = Literal["fact", "preference"]

LONGEST = 500  # characters; more than this is a paste, not a statement

_FILLER = r"(?:ok|okay|oh|and|also|so|but|now|just|please|btw|by the way|thanks|yes|no(?=,)"
_FILLER += r"|y|ah|vale|bueno|pero|por favor|por cierto|adem[aá]s|tambi[eé]n|gracias|s[ií](?=,))"
_LEAD = rf"¡?(?:{_FILLER}\b[,!:]?\s+)*"
_REMEMBER = r"(?:remember|keep in mind|bear in mind)(?:,?\s+that\b[:,]?|(?:\s+this)?\s*:)"
_RECUERDA = r"(?:recuerda|record[aá]|acu[eé]rdate(?:\s+de)?)(?:\s+que\b[:,]?|(?:\s+esto)?\s*:)"
_FROM_NOW = r"(?:from now on|going forward|a partir de ahora|de ahora en adelante|de aqu[ií] en adelante)"
_POLITE = r"(?:please|por favor)"

_FACT = re.compile(rf"{_LEAD}(?:{_REMEMBER}|{_RECUERDA})(?:\s+|$)(?P<body>.*)", re.I | re.S)
_RULE_FIRST = re.compile(rf"{_LEAD}{_FROM_NOW}\b\s*(?:[,:—–]|-\s)?\s*(?:{_POLITE},?\s+)?(?P<body>.*)", re.I | re.S)
_RULE_LAST = re.compile(rf"{_LEAD}(?P<body>.*?),?\s{_FROM_NOW}(?:,?\s{_POLITE})?[.!:]*", re.I | re.S)

# In "remember that bug we had", "that" points at something.
_POINTS_BACK = re.compile(
    r"(?:time|day|night|one time|one (?:where|when)|thing|\w+ (?:where|when|from (?:yesterday|last|earlier)))\b"
    r"(?! (?:zones?|is|are|must|should)\b)|\w+ (?:we|i|you) (?:had|saw|fixed|found|did|made|wrote|discussed)\b"
    r"|for (?:later|next time|the future|me)\b|(?:next time|please|too|as well)\W*$",
    re.I,
)
# "Going forward with plan B" and "going forward in time" are movement.
_MOVEMENT = re.compile(r"going forward (?:with|in|to|by|through|and|or|is|was|from|on|\w+s)\b", re.I)
_MOVING = re.compile(r"\b(?:keeps?|kept|is|are|am|was|were|not|stops?|be|when|while|of|from)$|['’](?:re|m|s)$", re.I)
_NOT_MEANT = re.compile(
    r"^(?:if|suppose|imagine|what|how|why|should|shall|can|could|would|whether|si|imagina|supongamos)\b"
    r"|\b(?:maybe|perhaps|might|would|wonder\w*|hope\w*|not sure|(?:don.?t|do not) (?:think|know|mean)|not saying"
    r"|said|says|told|tells|asked|wrote|according to|(?:i|you|we|they) (?:say|type|write)"
    r"|quizas?|tal vez|a lo mejor|ojala|no (?:se|creo|digo)|dij[eo]|dijeron|dijiste|dice|dicen|pidio|segun)\b"
)
_UNSURE = re.compile(r"(?:maybe|perhaps|quizas?|tal vez|a lo mejor)\b")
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
    if len(masked) > LONGEST or "?" in masked or "¿" in masked or not (found := _trigger(masked)):
        return
    kind, match = found
    body = sentence.text[match.start("body") : match.end("body")]
    if sentence.items and not _says_something(body):
        for item in sentence.items:
            if _says_something(item.text) and len(item.text) <= LONGEST and "?" not in item.masked:
                yield Statement(kind, _tidy(item.text), sentence.through(item))
    elif sentence.items:
        listed = "; ".join(item.text.rstrip(".,;") for item in sentence.items)
        if len(listed) <= LONGEST:
            yield Statement(kind, _tidy(f"{body.rstrip(':')}: {listed}"), sentence.through(sentence.items[-1]))
    elif _says_something(body) and not masked.endswith(":"):
        yield Statement(kind, _tidy(body), sentence.text)


def _trigger(sentence: str) -> tuple[Kind, re.Match[str]] | None:
    if fact := _FACT.fullmatch(sentence):
        # "Remember that from now on we use pnpm" is a rule.
        start = fact.start("body")
        if rule := _rule(sentence, start):
            return "preference", rule
        points_back = sentence[:start].lower().rstrip().endswith("that") and _POINTS_BACK.match(fact["body"])
        return None if points_back else ("fact", fact)
    rule = _rule(sentence, 0)
    return ("preference", rule) if rule else None


def _rule(sentence: str, start: int) -> re.Match[str] | None:
    if first := _RULE_FIRST.fullmatch(sentence, start):
        moves = _MOVEMENT.search(sentence) and not re.search(r"going forward always", sentence, re.I)
        return None if moves or _UNSURE.match(fold(first["body"])) else first
    last = _RULE_LAST.fullmatch(sentence, start)
    return last if last and not _NOT_MEANT.search(fold(last["body"])) and not _MOVING.search(last["body"]) else None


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
