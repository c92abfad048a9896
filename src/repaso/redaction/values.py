"""Whether what follows a cue such as "password:" is a secret, or only speaks of one."""

import re

from repaso.words import STOP_WORDS

MARKER = "[redacted]"

_NOT_A_VALUE = (
    r"\$\{|\$\(|\$[A-Z_][A-Z_0-9]*$|\$[a-z_]+$|\$env:|%\w+%$|%s$|\{\{|\{[\w.]*\}$|<.*>$|<[a-z-]+$"  # a reference
    r"|[A-Z]+(?:_[A-Z]+\d?)+$|[A-Za-z_]+(?:\??\.[A-Za-z_]+)+$|[A-Za-z_][\w.:]*[(\[<]"  # a name in code
    r"|[\w.+-]+@[a-z-]+(?:\.[a-z]+)+$"  # whom it goes to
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


def is_value(text: str) -> bool:
    return len(text) >= 4 and not text.startswith(MARKER[:-1]) and not re.match(_NOT_A_VALUE, text)


def is_unlike_a_word(text: str) -> bool:
    """Tells "the password is hunter2" from "the password is wrong"."""
    return is_value(text) and bool(re.search(r"\d|[!@#$%^&*+=?~]\w|\w[@#$%^&+=~]|[a-z][A-Z]+[a-z]+[A-Z]", text))


def is_stated_password(text: str) -> bool:
    """For a plain word that ends the sentence: anything but what is said about a password."""
    return len(text) >= 6 and is_value(text) and not re.fullmatch(_A_REMARK, text.lower())


def is_password_like(text: str) -> bool:
    return len(text) >= 6 and is_unlike_a_word(text) and not re.fullmatch(r"[\d.:/#-]+|v?\d[\d.]*\w", text)


def is_random(text: str) -> bool:
    """Keys and tokens are also names in code, so their value must look made by a machine."""
    chunks = re.findall(r"[A-Za-z0-9+/]{8,}", text)
    mixed = any(re.search(r"\d[A-Za-z]|[A-Za-z]\d{3}|(?:[a-z][A-Z]{2}.{0,9}){2}", chunk) for chunk in chunks)
    return mixed and " " not in text and is_value(text)


def is_long_and_random(text: str) -> bool:
    """A bare "key" is as often a cache's or a table's, and those are hashes and UUIDs."""
    return len(text) >= 20 and is_random(text) and text != text.lower() and bool(re.fullmatch(r"[\w+/=-]+", text))


def is_word_list(text: str) -> bool:
    """Words drawn at random, which no sentence holds together."""
    words = text.split()
    is_remark = len(words) < 12 and re.fullmatch(_A_REMARK + "|kept|long|too", words[0])
    return not is_remark and sum(word in STOP_WORDS for word in words) <= len(words) // 6


def is_long_cookie(text: str) -> bool:
    return any(len(value) >= 16 and is_random(value) for value in re.findall("=([^;]+)", text))
