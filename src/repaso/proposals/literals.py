"""The parts of a text that must be copied, never composed: numbers, dates, commands, paths and addresses."""

import re
from collections.abc import Sequence

from repaso.clock import Clock
from repaso.conversations.message import Message
from repaso.memory.links import without_links
from repaso.proposals.dates import dates_in, days_meant, months_in, months_named
from repaso.words import fold, squash

_NUMBER_WORDS = {
    word: str(number)
    for names in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
    )
    for number, word in enumerate(names.split())
} | {"fifteen": "15", "quince": "15", "twenty": "20", "veinte": "20", "thirty": "30", "treinta": "30"}

_PROGRAMS = "npm|npx|pnpm|yarn|pip|pipx|uv|cargo|kubectl|terraform|curl|wget|sudo|rm|chmod|ssh|systemctl"
# Without a verb these are ordinary words: "make sure", "the Docker image", "in Git".
_ALSO_WORDS = "make|docker|git"
_VERBS = "add|apply|build|clean|delete|deploy|destroy|install|publish|pull|push|rebase|reset|run|test|uninstall"
_LITERAL = re.compile(
    rf"""``` [^\n]* \n (?P<block>(?s:.*?)) ``` | `(?P<code>[^`\n]+)`
    | (?P<token> [a-z][\w+]*://[^\s)>\]]+ | [\w.+-]+@[\w.-]+
      | (?<![\w/]) (?:~|\.\.?)? /[\w.@-]+ (?:/[\w.@-]*)* | [\w.-]+ (?:/[\w.@-]+){{2,}} | [a-z]:\\\S+
      | [\w/-]{{2,}} (?:\.[a-z][\w-]+)+ | (?<![\w.]) \.[a-z][\w./-]+ | (?<![\w-]) --?[a-z][\w-]*
      | \b(?:{_PROGRAMS}) (?:\ (?:{_VERBS}))? \b | \b(?:{_ALSO_WORDS})\ (?:{_VERBS})\b )""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
# The digits of `k8s` or of a commit's hash count nothing. Those of `python3` and `1h30m` do.
_NAME_WITH_DIGITS = re.compile(r"\b(?=\w*[a-z]\d+[a-z])(?:[a-z]\w*|\w{7,})")


def literals_missing(text: str, support: str, messages: Sequence[Message], clock: Clock) -> list[str]:
    """Those in the text that neither stand in the support nor, for dates, follow from a message."""
    known = fold(squash(support.replace("`", "")))
    counted = re.sub(r"[a-z]+", lambda word: _NUMBER_WORDS.get(word[0], word[0]), known)
    rest = fold(re.sub(r"(?m)^\s*\d+[.)] ", "", without_links(text)))
    missing = []
    for match in _LITERAL.finditer(rest):
        pieces = match["block"].splitlines() if match["block"] else [match["code"] or match["token"] or ""]
        for piece in (squash(piece).rstrip(".,;:!?/") for piece in pieces):
            if piece and not re.search(_whole(piece), known):
                missing.append(piece)
    rest = _LITERAL.sub(" ", rest)
    said_on = {clock.day(message.time) for message in messages}
    for written, days in list(dates_in(rest, max(said_on, default=clock.today()))):
        rest = rest.replace(written, " ", 1)
        if written not in known and not any(days & days_meant(counted, day) for day in said_on):
            missing.append(written)
    if months := list(months_in(rest)):
        meant = {day.month for on in said_on or {clock.today()} for day in days_meant(counted, on)}
        missing += [written for written, month in months if month not in meant | months_named(known)]
    rest = _NAME_WITH_DIGITS.sub(lambda name: " " if name[0] in known else name[0], rest)
    counted = _NAME_WITH_DIGITS.sub(" ", counted)
    numbers = {form for number in _NUMBER.findall(counted) for form in _forms(number)} | {str(d.year) for d in said_on}
    numbers |= {str(int(hour) % 12 + 12) for hour in re.findall(r"\b(\d\d?) ?(?:pm|p\.m|de la tarde)", counted)}
    return missing + [number for number in _NUMBER.findall(rest) if not _forms(number) & numbers]


def _whole(piece: str) -> str:
    """`npm` does not stand in `pnpm`, nor `10.0.0.1` in `10.0.0.12`."""
    return r"(?<!\w)" * piece[0].isalnum() + re.escape(piece) + r"(?!\w)" * piece[-1].isalnum()


def _forms(number: str) -> set[str]:
    """1,000 is 1000, 2,5 is 2.5, and 09:00 is 9."""
    plain = number.replace(",", ".")
    ungrouped = plain.replace(".", "") if re.fullmatch(r"\d{1,3}(\.\d{3})+", plain) else plain
    return {plain, re.sub(r"^0(?=\d)|:00$", "", ungrouped)}
