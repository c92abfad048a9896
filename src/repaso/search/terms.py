"""Text as the index holds it: stems without case or accents, and pairs of characters where words have no spaces."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby, pairwise

from Stemmer import Stemmer

from repaso.words import STOP_WORDS, fold

# The terms by which one word may stand in the index: its English stem, and its Spanish one.
Word = tuple[str, ...]

_UNSPACED = "\u0e00-\u0e7f\u3005\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
# Compiled on first use: that takes milliseconds, and most searches have no use for them.
_RUN = f"[{_UNSPACED}]+|[^\\W_{_UNSPACED}]+"
_UNSPACED_CHARACTER = f"[{_UNSPACED}]"
_IS_SOUND = re.compile("[\u0e00-\u0e7f\u3040-\u30ff]").fullmatch
_BETWEEN_WORDS = re.sub(rb"[^a-z0-9\x80-\xff]", b" ", bytes(range(256)).lower())
_LONGEST_WORD = 64
# Keeps the two languages' stems apart: Spanish would cut "care" down to the English "car".
_SPANISH_MARK = "_"

_ENGLISH = frozenset(re.split(" ", "the and of to is are was it that this with for you i my we in on not be have"))
_SPANISH = frozenset(re.split(" ", "el la los las de del que y en es un una por para con se su al lo mi pero como"))
_ONLY_STOP_IN_SPANISH = frozenset({"al", "ante", "con", "era", "han", "hay", "sin", "son", "van"})
_ASKING = re.compile(r"(?i)\b(?:(?:kind|type|sort)s? of|how (?:many|long|often)|(?:tipo|clase)s? de|cu[aá]nt[oa]s?)\b")

# Questions are asked in the plain form and answered in the past, and no stemmer gets from "bought" to "buy".
_IRREGULAR = """
become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught child:children
choose:chose,chosen come:came draw:drew,drawn drive:drove,driven eat:ate,eaten fall:fell,fallen feel:felt fight:fought
find:found fly:flew,flown forget:forgot,forgotten freeze:froze,frozen give:gave,given go:went,gone,goes grow:grew,grown
hear:heard hide:hid,hidden hold:held keep:kept know:knew,known lead:led lose:lost make:made mean:meant meet:met pay:paid
ride:rode,ridden run:ran say:said see:saw,seen sell:sold send:sent sing:sang,sung sleep:slept speak:spoke,spoken
spend:spent swim:swam take:took,taken teach:taught tell:told think:thought throw:threw,thrown understand:understood
wear:wore,worn win:won write:wrote,written
"""
_PLAIN_FORM = {form: verb for verb, forms in re.findall(r"(\w+):(\S+)", _IRREGULAR) for form in forms.split(",")}


def words_of(text: str) -> list[str]:
    # Most text that is not ASCII has only a dash or an accent here and there, and only those pieces need more care.
    pieces = text.encode(errors="replace").translate(_BETWEEN_WORDS).decode().split()
    if text.isascii():
        return pieces
    words: list[str] = []
    for is_plain, group in groupby(pieces, str.isascii):
        some = list(group)
        words += some if is_plain else _folded_words(" ".join(some))
    return words


def _folded_words(text: str) -> list[str]:
    words = []
    # Folding takes Hangul and voiced kana apart.
    for run in re.findall(_RUN, unicodedata.normalize("NFC", fold(text))):
        is_unspaced = not run.isascii() and re.match(_UNSPACED_CHARACTER, run)
        words += [*run, *map("".join, pairwise(run))] if is_unspaced else [run]
    return words


def index_terms(text: str) -> tuple[str, int]:
    """The terms between spaces, and the number of words. Spanish gets both stems, as it borrows English words."""
    words = words_of(text)
    terms = list(map(_english, words))
    distinct = set(words)
    if len(distinct & _ENGLISH) <= 2 * len(distinct & _SPANISH):
        terms += filter(None, map(_spanish, words))
    return f" {' '.join(terms)} ", len(words)


def query_words(text: str, or_stop_words: bool = True) -> list[Word]:
    """Each word once. Stop words count only when there is nothing else."""
    words = list(dict.fromkeys(words_of(_ASKING.sub(" ", text)) or words_of(text)))
    stop = STOP_WORDS if len(_SPANISH.intersection(words)) > len(_ENGLISH.intersection(words)) else _ENGLISH_STOP
    telling = [word for word in words if word not in stop and not _IS_SOUND(word)]
    return list({_english(word): as_word(word) for word in telling or words * or_stop_words}.values())


@lru_cache(maxsize=10_000)
def stems_of(text: str) -> frozenset[str]:
    """Unlike the crude stems of `words`, these take "deploy goes" and "deploys go" for the same."""
    return frozenset(word[0] for word in query_words(text))


def as_word(word: str) -> Word:
    return tuple(filter(None, (_english(word), _spanish(word))))


_ENGLISH_STOP = STOP_WORDS - _ONLY_STOP_IN_SPANISH


# A stemmer must not be shared between threads, and making one costs less than stemming a word.
@lru_cache(maxsize=200_000)
def _english(word: str) -> str:
    return str(Stemmer("english", 0).stemWord(_PLAIN_FORM.get(word, word[:_LONGEST_WORD])))


@lru_cache(maxsize=200_000)
def _spanish(word: str) -> str:
    if word in STOP_WORDS or not (word.isascii() and word.isalpha()):
        return ""
    return _SPANISH_MARK + str(Stemmer("spanish", 0).stemWord(word[:_LONGEST_WORD]))
