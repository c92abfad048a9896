"""Secrets in loose wording: what looks like a password or a key, in a sentence that speaks of one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from repaso.redaction.values import is_password_like, is_value

REACH = 70

_PASSWORD_CUES = (b"pass", b"contra", b"clave", b"cred", b"login", b" pw", b"wifi", b"unlock", b"descifr")
_PASSWORD = (
    r"(?i)\b(?:passw(?:or)?ds?|pwd?|creds|credentials|(?:login|pass|wifi)(?= is|:| es)"
    r"|(?:unlock|descifr\w+)(?=.{0,40} (?:with|con)\b)"
    r"|contrase[ñn]as?|(?:la|mi|tu) contra|claves?|credenciales)\b"
)
_KEY_CUES = rb"key|token|secret|lave|cred|aut[he]"
_KEY = (
    r"(?i)(?<!public )(?<!cache )(?<!primary )"
    r"\b(?:keys?|tokens?|secret[os]?|creds|credentials?|[cl]laves?)\b(?! p[uú]blica)"
    r"|\b(?:auth(?:enticate)? with|autent[ií]ca\w* con)\b"
)
_WORD = r"""(?<![^\s"'`«“(:*])[^\s"'`«»“”():,;*]{8,200}+(?![^\s"'`»”),;*])"""
_DIGIT_IN_A_WORD = rb"\d[a-z!#$%&@+^?]|[a-z!#$%&@+^?_-]\d"
_SENTENCE_END = r"[.!?]\s|[^:\n]\n"
# A sentence that goes on about what the one before has named.
_GOES_ON = r"(?i)\s*(?:now |ahora )?(?:it(?:'s| is)|es)(?: now| ahora)? $"
# What follows the word calls it one. Not "is the password hasher".
_CALLED_A_PASSWORD = (
    r"(?i)[\"'`»”]?,? (?:which |that |que )?(?:is|was|es|era) (?:\w+ ){0,2}?(?:the|my|our|la|mi|nuestra) (?:\w+ )?"
    r"(?:password|contrase[ñn]a)(?=[.,;!)]|\s*$|\n| (?:for|of|to|on|and|but|so|de|del|para|y|pero) )"
)
_NAMED_BY_A_NUMBER = (
    r"(?i:issue|pr|bug|ticket|rfc|iso|cve|port|python|node|error|http|utf)[#_-]?\d|.*(?:128|256|384|512)"
)


def near_a_password(text: str, folded: bytes) -> Iterator[tuple[int, int]]:
    for cue in _PASSWORD_CUES:
        at = folded.find(cue)
        while at >= 0:
            start, end = max(0, at - REACH), at + REACH
            if re.search(_DIGIT_IN_A_WORD, folded[start : end + REACH]):
                yield from (span for span in _words(text, start, end) if _is_password(text, *span))
            at = folded.find(cue, at + len(cue))


def near_a_key(text: str, folded: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """For a word with a long run of letters and digits."""
    if not text[start:end].islower() and re.search(_KEY_CUES, folded[max(0, start - REACH) : end + REACH]):
        yield from (span for span in _words(text, start, end) if _is_key(text, *span))


def _words(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Those that begin in this stretch, each whole."""
    for word in re.compile(_WORD).finditer(text, start, end + 201):
        if word.start() < end:
            yield word.start(), word.start() + len(word[0].rstrip(".?"))


def _is_password(text: str, start: int, end: int) -> bool:
    word = text[start:end]
    if not (re.search(r"\d", word) and re.search("[a-z]{3}", word)) or re.search(r"[/\\=<\[{]|\.\w", word):
        return False
    strong = re.search(r"\w[!#$%&@+^?]|^[A-Z][a-z]+[_-]?\d{3}|^[a-z]+[_-]\d{4}\w{0,3}$", word)
    if re.match(_NAMED_BY_A_NUMBER, word) or not is_value(word):
        return False
    if strong and _speaks(_PASSWORD, text, start, end):
        return True
    return is_password_like(word) and bool(re.match(_CALLED_A_PASSWORD, text[end : end + REACH]))


def _is_key(text: str, start: int, end: int) -> bool:
    """Not a hash, an id such as cus_…, a public key or a name in code."""
    word = text[start:end]
    if not re.fullmatch(r"(?![a-z]{2,8}_|AAAA|sha\d)(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[\w+/=-]{20,}", word):
        return False
    changes = sum((a.islower(), a.isupper()) != (b.islower(), b.isupper()) for a, b in pairwise(word))
    is_name = len("".join(re.findall("[A-Z][a-z]{2,}", word))) > len(word) * 0.75
    if is_name or text[max(0, start - 7) : start].upper() == "SHA256:":
        return False
    return changes > len(word) * 0.42 and is_value(word) and _speaks(_KEY, text, start, end)


def _speaks(subject: str, text: str, start: int, end: int) -> bool:
    sentences = re.split(_SENTENCE_END, text[max(0, start - REACH) : start])
    before = " ".join(sentences[-2:]) if re.match(_GOES_ON, sentences[-1]) else sentences[-1]
    after = re.split(_SENTENCE_END + r"|^\n", text[end : end + REACH // 2])[0]
    return bool(re.search(subject, f"{before} {after}"))
