"""Secrets that are known by the words that lead up to them."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from repaso.redaction.values import (
    is_long_and_random,
    is_long_cookie,
    is_password_like,
    is_random,
    is_stated_password,
    is_unlike_a_word,
    is_value,
    is_word_list,
)

_QUOTED = r"""(?P<quote>["'`])(?P<quoted>(?:(?!(?P=quote))[^\n]){1,500}+)(?P=quote)|[“«](?P<curly>[^\n”»]{1,200}+)"""
_BARE = r"""(?:(?!&\w{1,30}=)[^\s"'`])"""
# A value is judged by its start, so that a long run of cues cannot take quadratic time.
_JUDGED = 120
_VALUE = rf"""(?:\\?(?:{_QUOTED})|["'`]?(?P<bare>{_BARE}{{1,{_JUDGED}}}+))"""
_SUFFIX = r"(?:[_-](?:key|base|value|prod|dev|\d{1,2})){0,2}"
_ASSIGNED = _SUFFIX + r"""\\?["'\]*`]{0,2}[ \t]{0,20}(?::=|=>|=(?!=)|:(?!:))(?:\*\*)?[ \t]{0,20}""" + _VALUE
_IN_A_TAG = r">(?P<bare>[^\s<]{1,200}+)(?=</)"
_WHICH = r"(?: (?:for|of|to|on|i use|de|del|para|que uso|wifi|totp|2fa|nuev[oa])(?: [^\s,;]{1,40}){0,5}?)?"
_IS = _WHICH + (
    r" (?:is|was|(?:has |was |is )?(?:changed|set|reset) to|es|era|será|ahora es)(?: now| still| ahora)?:?\s{1,3}"
)
_STATED = _IS + _VALUE
_BESIDE = r"(?: to| a| por)? (?![a-z_-]{1,30}=)" + _VALUE
_CHANGED = _WHICH + r" (?:to|a|por) " + _VALUE
_GIVEN = rf"""(?:{_IS}|{_WHICH}["']? ?[:=]\s{{0,3}})["'`«“]?"""
_KEY_BODY = r"(?:(?:\s|\\[nr])++(?:[A-Za-z0-9+/=]{16,}+|[\w-]{4,20}: [^\n\\]*+))*+"
_KEY_END = r"(?:[\sA-Za-z0-9+/=\\]{0,4000}+-----END [A-Z ]{0,40}-----)?"


Rule = tuple[str, Callable[[str], bool]]
_PASSWORD: list[Rule] = [
    (_ASSIGNED, is_value),
    (_IN_A_TAG, is_value),
    (_STATED, is_unlike_a_word),
    (_IS + f"(?:{_QUOTED})", is_value),
    (_IS + r"(?P<bare>[\w-]{1,100}+)(?=[.,!]?(?:\n|$)|[.,!] )", is_stated_password),
    (_BESIDE, is_password_like),
    (_CHANGED, is_password_like),
]
_PHRASE: list[Rule] = [
    (_GIVEN + r"(?P<bare>(?-i:[a-zñáéíóú]{3,12}+(?: [a-zñáéíóú]{3,12}+){3,23}))(?! ?\w)", is_word_list)
]
_DIGIT_CODE: list[Rule] = [(_GIVEN + r"(?P<bare>\d{3,8})(?![\w-]|[.,:]\d)", bool)]
_RECOVERY: list[Rule] = [
    (_GIVEN + r"(?P<bare>(?=[\w-]{0,40}\d)\w{4,40}+(?:(?:-|,? (?=[a-z-]{0,9}\d))\w{4,40}+)*+)", is_value)
]
_SEED: list[Rule] = [(_GIVEN + r"(?P<bare>(?-i:[A-Z2-7]{16,}+))(?!\w)", bool)]
_CREDENTIAL: list[Rule] = [(_ASSIGNED, is_random), (_STATED, is_random), (_IN_A_TAG, is_random)]


def _after(lead: str, rules: list[Rule]) -> list[Rule]:
    return [(lead + pattern, accepts) for pattern, accepts in rules]


def _option(command: str, flag: str) -> list[Rule]:
    return [(rf"""{command} (?:[^\n|;&]{{0,200}}? )?(?-i:{flag}) ?["']?(?P<bare>[^\s"'`-][^\s"'`]*+)""", is_value)]


_NAMED_KEY = "(?:" + "|".join(f"(?<={kind}[ _-])|(?<={kind})" for kind in ("api", "access", "account", "private")) + ")"

# A rule is tried only where its cue stands, which is many times faster than one pattern over the whole text.
CUES: dict[bytes, list[Rule]] = {
    b"pass": [
        *_after("passphrase", _PHRASE),
        *_after("pass(?:word|wd|phrase|code)", _PASSWORD),
        (r"(?<=_)pass" + _ASSIGNED, is_value),
        (r"(?<![a-z])(?-i:[Pp]ass)" + _ASSIGNED, is_password_like),
    ],
    b"pwd": [("pwd" + _ASSIGNED, is_password_like)],
    b"contrase": _after("contrase[ñn]a", _PASSWORD),
    b"frase ": _after("frase (?:de paso|secreta|semilla|de recuperaci[oó]n)", [*_PHRASE, *_PASSWORD]),
    b" phrase": _after(r"(?:(?<=seed)|(?<=recovery)|(?<=secret)) phrase", _PHRASE),
    b"mnemonic": _after("mnemonic", _PHRASE),
    b"seed": _after("seed", _SEED),
    b"semilla": _after("semilla", _SEED),
    # Not the pin of a version, which people write in small letters.
    b"pin": _after(
        r"(?<![a-z])(?:(?-i:PIN)|(?<=\b(?:my|mi) )pin|pin(?= de la tarjeta))(?: code| number)?", _DIGIT_CODE
    ),
    b"cvv": [*_after("cvv", _DIGIT_CODE), (r"cvv (?P<bare>\d{3,4})\b", bool)],
    b" code is": _after(r"(?:(?<=door)|(?<=gate)|(?<=safe)|(?<=alarm)|(?<=lock)|(?<=access)) code", _DIGIT_CODE),
    b"digo de": _after(r"(?<=c[oó])digo de(?:l| la)? (?:alarma|puerta|portal|caja fuerte|acceso)", _DIGIT_CODE),
    b"recovery code": _after("recovery codes?", _RECOVERY),
    b"backup code": _after("backup codes?", _RECOVERY),
    b"de recuperaci": _after(r"(?:(?<=digo )|(?<=digos ))de recuperaci[oó]n", _RECOVERY),
    b"clave": _after(
        "clave(?: secreta| api|(?-i:(?:_[A-Z]{1,20}){1,3}))?",
        [(_ASSIGNED, is_password_like), (_STATED, is_password_like)],
    ),
    b"secret": _after("secreto?", [(_ASSIGNED, is_password_like), (_STATED, is_password_like)]),
    b"token": [*_after("token", _CREDENTIAL), (r"(?<=--)token " + _VALUE, is_random)],
    b"key": [
        *_after(_NAMED_KEY + "key", [*_CREDENTIAL, (_BESIDE, is_random)]),
        *_after("key", [(_ASSIGNED, is_long_and_random), (_STATED, is_long_and_random)]),
    ],
    b"authorization": [
        (r"""authorization["']?[:=] ?["']?(?:basic|bearer|token|bot) (?P<bare>[\w+/=.~-]{8,}+)""", is_value),
        ("authorization" + _ASSIGNED, is_random),
    ],
    b"cookie: ": [(r"""cookie: (?P<bare>[\w.-]{1,80}+=[^\s"';]++(?:; [\w.-]{1,80}+=[^\s"';]++)*+)""", is_long_cookie)],
    b"sig=": [(r"(?<=[?&])sig=" + _VALUE, is_random)],
    b"signature=": [(r"(?<=[?&-])signature=" + _VALUE, is_random)],
    b"bearer ": [(r"bearer (?P<bare>[\w+/=.~-]{16,}+)", is_random)],
    b"://": [(r"://[^\s:/]{0,100}+:(?!\d{1,5}[/?])(?P<bare>[^\s/]{1,200})@[\w\[]", is_value)],
    b"curl ": [(r"""curl [^\n]{0,200}?(?<= )(?:-u|--user) ["']?[^\s:]{1,100}+:(?P<bare>[^\s"']++)""", is_value)],
    b"mysql": [(r"""mysql\w{0,9} [^\n]{0,200}?(?<= )-p["']?(?P<bare>[^\s"']++)""", is_value)],
    b"sshpass ": _option("sshpass", "-p"),
    b" login -": _option(" login", "-p"),
    b"redis-cli ": _option("redis-cli", "-a"),
    b"-----begin ": [(rf"(?P<bare>-----BEGIN [A-Z ]{{0,20}}PRIVATE KEY[A-Z ]{{0,9}}-----{_KEY_BODY}{_KEY_END})", bool)],
}


def by_cue(text: str, folded: bytes) -> Iterator[tuple[int, int]]:
    for cue in CUES:
        at = folded.find(cue)
        while at >= 0:
            span = _value_at(text, at, cue)
            if span:
                yield span
            at = folded.find(cue, span[1] if span else at + len(cue))


def _value_at(text: str, at: int, cue: bytes) -> tuple[int, int] | None:
    for pattern, accepts in _rules(cue):
        if (match := pattern.match(text, at)) and (group := match.lastgroup):
            (start, end), closers = match.span(group), ".,;:)]}\\" if group == "bare" else "\\"
            if accepts(text[start:end].rstrip(closers)):
                if group == "bare" and end - start == _JUDGED and (rest := re.compile(_BARE + "++").match(text, end)):
                    end = rest.end()
                return start, start + len(text[start:end].rstrip(closers))
    return None


@cache
def _rules(cue: bytes) -> list[tuple[re.Pattern[str], Callable[[str], bool]]]:
    return [(re.compile(pattern, re.IGNORECASE), accepts) for pattern, accepts in CUES[cue]]
