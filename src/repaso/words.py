"""Comparing English and Spanish text by the words that carry its meaning."""

import re
import unicodedata
from functools import lru_cache

_STOP_WORDS = """
a about after again all also am an and any are as at be because been before being both but by can could did do does
doing don done each for from get got had has have he her here him his how i if in into is it its just let like ll m may
me more most much my no nor not now of off on once one only or other our out over own please re s same shall she should
so some such t than that the their them then there these they this those through to too under up us ve very was we were
what when where which while who whom why will with would yes you your
al algo ante antes aqui asi aun cada como con cual cuando de del desde donde e el ella ellos en entre era es esa ese eso
esta estan estas este esto estos fue ha han hay la las le les lo los mas mi mis muy ni nos nuestra nuestro o para pero
por porque que se ser si sin sobre son su sus tambien te tu tus un una unas uno unos va van y ya yo
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

# Chinese and Japanese put no spaces between words, so each character counts as one.
# Compiled on first use: that takes milliseconds, which wake does not have.
_WORD = r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W_\u3040-\u30ff\u4e00-\u9fff]+"
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ies|[aeo]?s|[aeoy])$")
_STEM_LENGTH = 6
_TYPOGRAPHY = tuple(zip("‘’“”–—", "''\"\"--", strict=True))


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()


def squash(text: str) -> str:
    """The same words on one line, with plain quotes and dashes: what two copies of a sentence have in common."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        for fancy, plain in _TYPOGRAPHY:  # Many times faster than translate.
            text = text.replace(fancy, plain)
    return " ".join(text.split())


def all_words(text: str) -> list[str]:
    return re.findall(_WORD, fold(text))


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each of `all_words` stands in the text, which folding may have made longer or shorter."""
    if text.isascii():
        return [word.span() for word in re.finditer(_WORD, text)]
    origin = [at for at, character in enumerate(text) for _ in fold(character)] + [len(text)]
    words = re.finditer(_WORD, fold(text))
    return [(origin[word.start()], max(origin[word.end() - 1] + 1, origin[word.end()])) for word in words]


def content_words(text: str) -> list[str]:
    return [word for word in all_words(text) if word not in STOP_WORDS]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Crude on purpose: one rule has to serve both languages, and it only ever compares like with like."""
    return _ENDING.sub("", word)[:_STEM_LENGTH] if word.isalpha() else word


def stems(text: str) -> set[str]:
    return {stem(word) for word in content_words(text)}


def covered(text: str, by: str) -> float:
    """The share of the text's content words that the other text has too."""
    wanted = stems(text)
    return len(wanted & stems(by)) / len(wanted) if wanted else 1.0


def is_negated(text: str) -> bool:
    """The words of negation are stop words, so "use npm" and "don't use npm" have the same stems."""
    return bool({"no", "not", "t", "never", "nunca", "ni", "sin", "without"} & set(all_words(text)))


def alike(one: str, other: str, share: float = 0.8) -> bool:
    """Whether two texts say the same thing in nearly the same words."""
    return min(covered(one, other), covered(other, one)) >= share and is_negated(one) == is_negated(other)


def readable(text: str) -> str:
    """With � for what cannot be written as UTF-8: a file's stray bytes, or the half of an emoji that an agent cut."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text


def visible(text: str) -> str:
    """Without the control characters that would steer a terminal or hide text."""
    if text.isprintable():
        return text
    # After a letter of Persian or of a script of India, the non-joiner is part of the spelling.
    text = re.sub("(?<![\u0620-\u06ff\u0900-\u0dff])\u200c", "�", text.replace("\r\n", "\n"))
    return "".join(
        "�" if unicodedata.category(c) in ("Cc", "Cf", "Cs", "Zl", "Zp") and c not in "\n\t\u200c\u200d" else c
        for c in text
    )


def slug(text: str) -> str:
    return "-".join(all_words(text))[:60].strip("-")


def clip(text: str, limit: int) -> str:
    """At most `limit` characters, cut at a word."""
    return text if len(text) <= limit else text[: limit - 1].rsplit(" ", 1)[0].rstrip() + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def excerpt(text: str, subject: str, limit: int) -> str:
    """About `limit` characters of the text: around the subject if it is quoted there, else where its words gather."""
    text = squash(text)
    if len(text) <= limit:
        return text
    quote = squash(subject)
    if (found := text.lower().find(quote.lower())) >= 0:
        limit = max(limit, len(quote))
        start = max(0, min(found - (limit - len(quote)) // 2, len(text) - limit))
    else:
        wanted = stems(subject)
        start = max(range(0, len(text), limit // 2), key=lambda at: len(wanted & stems(text[at : at + limit])))
    return "…" * (start > 0) + text[start : start + limit] + "…" * (start + limit < len(text))
