"""The phrases that make a sentence a standing statement, and the look-alikes that do not."""

import re
from typing import Literal

from repaso.words import fold

Kind = Literal["fact", "preference"]


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.DOTALL)


_FILLER = (
    r"ok|okay|oh|and|also|so|but|now|just|please|btw|by the way|thanks|yes|no(?=,)"
    r"|y|ah|vale|bueno|pero|por favor|por cierto|adem[aá]s|tambi[eé]n|gracias|s[ií](?=,)"
)
_LEAD = rf"¡?(?:(?:{_FILLER})\b[,!:]?\s+)*"
_REMEMBER = r"(?:remember|keep in mind|bear in mind)(?:,?\s+that\b[:,]?|(?:\s+this)?\s*:)"
_RECUERDA = r"(?:recuerda|record[aá]|acu[eé]rdate(?:\s+de)?)(?:\s+que\b[:,]?|(?:\s+esto)?\s*:)"
_FROM_NOW = r"(?:from now on|going forward|a partir de ahora|de ahora en adelante|de aqu[ií] en adelante)"
_PLEASE = r"(?:please|por favor)"

_FACT = _pattern(rf"{_LEAD}(?P<trigger>{_REMEMBER}|{_RECUERDA})(?:\s+|$)(?P<body>.*)")
_RULE_FIRST = _pattern(rf"{_LEAD}{_FROM_NOW}\b\s*(?:[,:—–]|-\s)?\s*(?:{_PLEASE},?\s+)?(?P<body>.*)")
_RULE_LAST = _pattern(rf"{_LEAD}(?P<body>.*?),?\s{_FROM_NOW}(?:,?\s{_PLEASE})?[.!:]*")

# "Remember that time we…", "remember that bug we had", "remember that for later".
_POINTS_BACK = _pattern(
    r"(?:time|day|night|one time|thing)\b(?! (?:zones?|is|are|must|should)\b)"
    r"|\w+ (?:where|when|from (?:yesterday|last|earlier)|(?:we|i|you) (?:had|saw|fixed|found|did|made|discussed))\b"
    r"|for (?:later|next time|the future|me)\b|(?:next time|please|too|as well)\W*$"
)
# "Going forward with plan B", "the cursor keeps going forward".
_MOVEMENT = _pattern(
    r"going forward (?:with|in|to|by|through|and|or|is|was|from|on|(?!always)\w+s)\b"
    r"|(?:\b(?:keeps?|kept|is|are|am|was|were|not|stops?|be|when|while|of|from)|['’](?:re|m|s)) going forward"
)
# A doubt, a forecast, or something for this conversation only. These two are matched on folded text.
_NOT_STANDING = _pattern(
    r"^(?:maybe|perhaps|quizas?|tal vez|a lo mejor)\b|^(?:it|that|this) (?:should|will)\b|^deberia funcionar"
    r"|\b(?:in|for|of) this (?:conversation|chat|session|task)\b|\besta (?:conversacion|sesion|tarea)\b"
)
# Ahead of a closing "from now on", these make the sentence a question, a supposition or someone else's words.
_NOT_ASSERTED = _pattern(
    r"^(?:if|suppose|imagine|what|how|why|should|shall|can|could|would|whether|si|imagina|supongamos)\b"
    r"|\b(?:maybe|perhaps|might|would|wonder\w*|hope\w*|not sure|(?:don.?t|do not) (?:think|know|mean)|not saying"
    r"|said|says|told|tells|asked|wrote|wants|suggest(?:s|ed)|according to|(?:i|you|we|they) (?:say|type)"
    r"|quizas?|tal vez|a lo mejor|ojala|no (?:se si|creo|digo)|dij\w+|dicen?|pidio|quieren?|segun)\b"
)


def find_trigger(sentence: str) -> tuple[Kind, re.Match[str]] | None:
    """The kind of statement, and a match whose group `body` is the sentence without its trigger."""
    if "?" in sentence or "¿" in sentence:
        return None
    fact = _FACT.fullmatch(sentence)
    # "Remember that from now on we use pnpm" is a rule.
    if rule := _rule(sentence, fact.start("body") if fact else 0):
        return "preference", rule
    if fact is None or _NOT_STANDING.search(fold(fact["body"])):
        return None
    return None if fact["trigger"].lower().endswith("that") and _POINTS_BACK.match(fact["body"]) else ("fact", fact)


def _rule(sentence: str, start: int) -> re.Match[str] | None:
    rule = _RULE_FIRST.fullmatch(sentence, start) or _RULE_LAST.fullmatch(sentence, start)
    if rule is None or _MOVEMENT.search(sentence) or _NOT_STANDING.search(body := fold(rule["body"])):
        return None
    return None if rule.re is _RULE_LAST and _NOT_ASSERTED.search(body) else rule
