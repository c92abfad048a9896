"""Finds secrets in text and blanks them: tokens by their shape, anything else by the words that lead up to it."""

import re
from collections.abc import Callable, Iterator
from functools import cache

MARKER = "[redacted]"

Span = tuple[int, int]

TOKENS = {
    "1Password service account": r"ops_eyJ[\w+/=-]{30,}",
    "age": r"AGE-SECRET-KEY-1[A-Z0-9]{40,}",
    "Anthropic, OpenAI and the like": r"sk-(?=[\w-]{0,80}?[A-Za-z0-9]{16}|ant-api|proj-[A-Z0-9])[\w-]{20,}",
    "Atlassian": r"ATATT3[\w=-]{30,}",
    "AWS": r"A[KS]IA[A-Z0-9]{16}\b",
    "Databricks": r"dapi[0-9a-f]{32}",
    "DigitalOcean": r"do[opr]_v1_[0-9a-f]{40,}",
    "Discord bot": r"[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",
    "Discord webhook": r"(?<=/api/webhooks/)\d{10,20}/[\w-]{30,}",
    "Docker Hub": r"dckr_pat_[\w-]{20,}",
    "Doppler": r"dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}",
    "GitHub": r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,}",
    "GitLab": r"gl(?:pat|dt|rt|ptt|cbt)-[\w-]{20,}(?:\.[\w-]+)*",
    "Google": r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{20,}(?:\.[\w-]+)*",
    "Grafana": r"gl(?:sa|c)_[\w+/=]{30,}",
    "Groq, Hugging Face, npm, Replicate": r"(?:gsk|hf|npm|r8)_[A-Za-z0-9]{30,}",
    "JSON Web Token": r"eyJ[\w-]{8,2000}+\.[\w-]{8,}+\.[\w-]*",
    "Linear": r"lin_api_[A-Za-z0-9]{30,}",
    "Mailgun": r"key-[0-9a-f]{32}\b",
    "Notion": r"(?:ntn|secret)_[A-Za-z0-9]{40,}",
    "Perplexity, xAI": r"(?:pplx|xai)-[A-Za-z0-9]{40,}",
    "PyPI": r"pypi-Ag[\w-]{30,}",
    "SendGrid": r"SG\.[\w-]{16,40}\.[\w-]{30,}",
    "Shopify": r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}",
    "Slack": r"(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{14,}",
    "Slack webhook": r"(?<=hooks\.slack\.com/services/)[\w/]{20,}",
    "Stripe": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/=]{24,}",
    "Supabase": r"sbp_[0-9a-f]{40}|sb_secret_[\w-]{20,}",
    "Tailscale": r"tskey-[a-z]+-[\w-]{20,}",
    "Telegram bot": r"(?:bot)?\d{8,10}:AA[\w-]{30,}",
    "Twilio": r"SK[0-9a-f]{32}\b",
    "Vault": r"hv[sb]\.[\w-]{24,}",
}
# Each of them has an unbroken run of this many letters, digits, dashes and underscores.
_RUN = b"x" * 20

_QUOTED = r"""(?P<quote>["'`])(?P<quoted>(?:(?!(?P=quote))[^\n]){1,500}+)(?P=quote)|[“«](?P<curly>[^\n”»]{1,200}+)"""
_BARE = r"""(?:(?!&\w{1,30}=)[^\s"'`])"""
# A value is judged by its start, so that a long run of cues cannot take quadratic time.
_JUDGED = 120
_VALUE = rf"""(?:\\?(?:{_QUOTED})|["'`]?(?P<bare>{_BARE}{{1,{_JUDGED}}}+))"""
_SUFFIX = r"(?:[_-](?:key|base|value|prod|dev|\d{1,2})){0,2}"
_ASSIGNED = _SUFFIX + r"""\\?["'\]*`]{0,2}[ \t]{0,20}(?::=|=>|=(?!=)|:(?!:))(?:\*\*)?[ \t]{0,20}""" + _VALUE
_IS = (
    r"(?: (?:for|of|to|on|de|del|para|wifi)(?: [^\s,;]{1,40}){0,5}?)?"
    r" (?:is|was|(?:has |was |is )?(?:changed|set|reset) to|es|era|será|ahora es)(?: now| still| ahora)?:?\s{1,3}"
)
_STATED = _IS + _VALUE
_BESIDE = r"(?: to| a| por)? (?![a-z_-]{1,30}=)" + _VALUE
_KEY_BODY = r"(?:(?:\s|\\[nr])++(?:[A-Za-z0-9+/=]{16,}+|[\w-]{4,20}: [^\n\\]*+))*+"
_KEY_END = r"(?:[\sA-Za-z0-9+/=\\]{0,4000}+-----END [A-Z ]{0,40}-----)?"

_NOT_A_VALUE = (
    r"\$\{|\$\(|\$[A-Z_][A-Z_0-9]*$|\$[a-z_]+$|\$env:|%\w+%$|%s$|\{\{|\{[\w.]*\}$|<.*>$|<[a-z-]+$"  # a reference
    r"|[A-Z]+(?:_[A-Z]+\d?)+$|[A-Za-z_]+(?:\??\.[A-Za-z_]+)+$|[A-Za-z_][\w.:]*[(\[<]"  # a name in code
    r"|[~.]{0,2}/[\w.@-]+(?:/[\w.@-]*)*$|[a-z.][a-z_.-]*(?:/[a-z_.-]+)+$|[A-Z]:\\|\w+://"  # where it is kept
    r"|(?i:(?:your|my|tu)[_-]|[*x.…•_-]+$|.*(?:\.\.\.|…)$|redacted$"  # a placeholder
    r"|(?:1password|base64|sha-?\d+|oauth2?|argon2\w*|utf-?8|ed25519|[hre]s256|\d+-[a-z]+)$"  # what it is like
    r"|(?:true|false|none|null|nil|undefined|str|string|bytes|int|bool|boolean|secretstr|optional|required"
    r"|password|passwd|pass|secret|token)$)"
)
_A_REMARK = (
    r"[\w-]+(?:ed|ing|ble|ive|ly|ous|less|here|[ai]d[ao]s?|[ae]nte?)|(?:in|un)?(?:correct[ao]?|valid|secure|segura|safe)"
    r"|(?:un)?known|hidden|forgotten|stolen|broken|strong|simple|random|different|secreta?|private|public|temporary"
    r"|mandatory|necessary|default|plaintext|obligatoria|necesaria|opcional|temporal|débil|fuerte|nueva|distinta"
)


def _is_value(text: str) -> bool:
    return len(text) >= 4 and not text.startswith(MARKER[:-1]) and not re.match(_NOT_A_VALUE, text)


def _is_unlike_a_word(text: str) -> bool:
    """Tells "the password is hunter2" from "the password is wrong"."""
    return _is_value(text) and bool(re.search(r"\d|[!@#$%^&*+=?~]\w|\w[@#$%^&+=~]|[a-z][A-Z]+[a-z]+[A-Z]", text))


def _is_stated_password(text: str) -> bool:
    """For a plain word that ends the sentence: anything but what is said about a password."""
    return len(text) >= 6 and _is_value(text) and not re.fullmatch(_A_REMARK, text.lower())


def _is_password_like(text: str) -> bool:
    return len(text) >= 6 and _is_unlike_a_word(text) and not re.fullmatch(r"[\d.:/#-]+|v?\d[\d.]*\w", text)


def _is_random(text: str) -> bool:
    """Keys and tokens are also names in code, so their value must look made by a machine."""
    chunks = re.findall(r"[A-Za-z0-9+/]{8,}", text)
    mixed = any(re.search(r"\d[A-Za-z]|[A-Za-z]\d{3}|(?:[a-z][A-Z]{2}.{0,9}){2}", chunk) for chunk in chunks)
    return mixed and " " not in text and _is_value(text)


def _is_long_and_random(text: str) -> bool:
    """A bare "key" is as often a cache's or a table's, and those are hashes and UUIDs."""
    return len(text) >= 20 and _is_random(text) and text != text.lower() and bool(re.fullmatch(r"[\w+/=-]+", text))


Rule = tuple[str, Callable[[str], bool]]
_PASSWORD: list[Rule] = [
    (_ASSIGNED, _is_value),
    (_STATED, _is_unlike_a_word),
    (_IS + f"(?:{_QUOTED})", _is_value),
    (_IS + r"(?P<bare>[\w-]{1,100}+)(?=[.,!]?(?:\n|$)|[.,!] )", _is_stated_password),
    (_BESIDE, _is_password_like),
]
_CREDENTIAL: list[Rule] = [(_ASSIGNED, _is_random), (_STATED, _is_random)]


def _after(lead: str, rules: list[Rule]) -> list[Rule]:
    return [(lead + pattern, accepts) for pattern, accepts in rules]


_NAMED_KEY = "(?:" + "|".join(f"(?<={kind}[ _-])|(?<={kind})" for kind in ("api", "access", "account", "private")) + ")"

# A rule is tried only where its cue stands, which is many times faster than one pattern over the whole text.
CUES: dict[bytes, list[Rule]] = {
    b"pass": [
        *_after("pass(?:word|wd|phrase|code)", _PASSWORD),
        (r"(?<=_)pass" + _ASSIGNED, _is_value),
        (r"(?<![a-z])(?-i:[Pp]ass)" + _ASSIGNED, _is_password_like),
    ],
    b"pwd": [("pwd" + _ASSIGNED, _is_password_like)],
    b"contrase": _after("contrase[ñn]a", _PASSWORD),
    b"clave": _after("clave(?: secreta| api)?", [(_ASSIGNED, _is_password_like), (_STATED, _is_password_like)]),
    b"secret": _after("secreto?", [(_ASSIGNED, _is_password_like), (_STATED, _is_password_like)]),
    b"token": [*_after("token", _CREDENTIAL), (r"(?<=--)token " + _VALUE, _is_random)],
    b"key": [
        *_after(_NAMED_KEY + "key", [*_CREDENTIAL, (_BESIDE, _is_random)]),
        *_after("key", [(_ASSIGNED, _is_long_and_random), (_STATED, _is_long_and_random)]),
    ],
    b"authorization": [
        (r"""authorization["']?[:=] ?["']?(?:basic|bearer|token|bot) (?P<bare>[\w+/=.~-]{8,}+)""", _is_value),
        ("authorization" + _ASSIGNED, _is_random),
    ],
    b"bearer ": [(r"bearer (?P<bare>[\w+/=.~-]{16,}+)", _is_random)],
    b"://": [(r"://[^\s:/]{0,100}+:(?!\d{1,5}[/?])(?P<bare>[^\s/]{1,200})@[\w\[]", _is_value)],
    b"curl ": [(r"""curl [^\n]{0,200}?(?<= )(?:-u|--user) ["']?[^\s:]{1,100}+:(?P<bare>[^\s"']++)""", _is_value)],
    b"mysql": [(r"""mysql\w{0,9} [^\n]{0,200}?(?<= )-p["']?(?P<bare>[^\s"']++)""", _is_value)],
    b"-----begin ": [(rf"(?P<bare>-----BEGIN [A-Z ]{{0,20}}PRIVATE KEY[A-Z ]{{0,9}}-----{_KEY_BODY}{_KEY_END})", bool)],
}

_RUNS = re.sub(rb"[\w+=-]", b"x", bytes(range(256)))


def find_secrets(text: str) -> list[str]:
    return [text[start:end] for start, end in _spans(text)]


def redact(text: str) -> str:
    """The text with MARKER for each secret. What comes out holds none, so redacting again changes nothing."""
    while spans := _spans(text):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        text = MARKER.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return text


def _spans(text: str) -> list[Span]:
    # One byte for each character, so that places in the copy are places in the text.
    folded = text.encode("ascii", "replace").lower()
    merged: list[Span] = []
    for start, end in sorted([*_by_shape(text, folded), *_by_cue(text, folded)]):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _by_shape(text: str, folded: bytes) -> Iterator[Span]:
    """Looks only at the words that have a long run."""
    runs, end = folded.translate(_RUNS) + b" ", 0
    while (at := runs.find(_RUN, end)) >= 0:
        start, end = max(end, runs.rfind(b" ", end, at)), runs.find(b" ", at)
        yield from (match.span() for match in _any_token().finditer(text, start, end))


def _by_cue(text: str, folded: bytes) -> Iterator[Span]:
    for cue in CUES:
        at = folded.find(cue)
        while at >= 0:
            span = _value_at(text, at, cue)
            if span:
                yield span
            at = folded.find(cue, span[1] if span else at + len(cue))


def _value_at(text: str, at: int, cue: bytes) -> Span | None:
    for pattern, accepts in _rules(cue):
        if (match := pattern.match(text, at)) and (group := match.lastgroup):
            (start, end), closers = match.span(group), ".,;:)]}\\" if group == "bare" else "\\"
            if accepts(text[start:end].rstrip(closers)):
                if group == "bare" and end - start == _JUDGED and (rest := re.compile(_BARE + "++").match(text, end)):
                    end = rest.end()
                return start, start + len(text[start:end].rstrip(closers))
    return None


@cache
def _any_token() -> re.Pattern[str]:
    # In pasted JSON a token can follow the two characters of an escaped line end.
    return re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=\\n))(?:{'|'.join(TOKENS.values())})", re.ASCII)


@cache
def _rules(cue: bytes) -> list[tuple[re.Pattern[str], Callable[[str], bool]]]:
    return [(re.compile(pattern, re.IGNORECASE), accepts) for pattern, accepts in CUES[cue]]
