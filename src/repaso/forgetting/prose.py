"""Takes forgotten text out of Markdown."""

import re
from collections.abc import Iterator

from repaso.memory.header import split_header
from repaso.memory.markdown import BULLET, lines_of, remove
from repaso.state.forgotten import MARK, Forgotten, Span
from repaso.words import content_words, fold, word_spans

# Brackets would change the meaning of YAML, and break a link.
PLAIN_MARK = MARK.strip("[]")

_HEADING = re.compile(r"#{1,6}\s")
# Lines that are never part of a sentence that began above them.
_APART = re.compile(r"\s*(?:#{1,6}\s|\||```|~~~|>|<!--|$)")
_SENTENCE_END = re.compile(r"[.!?…][\"'”»)*_]*(?:\s+|$)")


def scrubbed(text: str, forgotten: Forgotten) -> str:
    """Without the list items and sentences that hold it: "… has two cats" would still be about it.

    In headings and frontmatter, which give the rest its place, it is only masked.
    """
    if not (spans := forgotten.spans(text)):
        return text
    if "\r" in text and "\n" not in text:  # Or the whole file would pass for one line, and go.
        return scrubbed(text.replace("\r", "\n"), forgotten).replace("\n", "\r")
    words = words_at(spans, text)
    header, body = split_header(text)
    taken = ""
    while spans := forgotten.spans(body):
        start, end = spans[0]
        if _HEADING.match(body, body.rfind("\n", 0, start) + 1) and "\n" not in body[start:end]:
            body = body[:start] + MARK + body[end:]
        else:
            start, end = _statement_around(body, start, end)
            taken, body = f"{taken} {body[start:end]}", remove(body, (start, end))
    header = "".join(_without_echo(line, taken, words, body, PLAIN_MARK) for line in lines_of(header))
    title = re.match(r"\s*# .*", body)
    if title:
        body = _without_echo(title[0], taken, words, body[title.end() :], MARK) + body[title.end() :]
    return forgotten.mask(header, PLAIN_MARK) + body


def words_at(spans: list[Span], text: str) -> set[str]:
    return {word for start, end in spans for word in content_words(text[start:end])}


def echoed(name: str, taken: str, forgotten_words: set[str], rest: str) -> set[str]:
    """The forgotten words in a title or file name that was made from the line that is taken out.

    A note on "my locker code is zanzibar-4471" is called "Locker code zanzibar", which no hash would find.
    """
    own = set(content_words(name))
    is_made_from_it = len(own) > 1 and own <= set(content_words(taken))
    return own & forgotten_words - set(content_words(rest)) if is_made_from_it else set()


def _without_echo(line: str, taken: str, forgotten_words: set[str], rest: str, mark: str) -> str:
    field = re.match(r"\s*[\w-]+:", line)
    opening, value = (line[: field.end()], line[field.end() :]) if field else ("", line)
    words = echoed(value, taken, forgotten_words, rest)
    for start, end in reversed(word_spans(value) if words else []):
        value = value[:start] + mark + value[end:] if fold(value[start:end]) in words else value
    return opening + value


def _statement_around(text: str, start: int, end: int) -> Span:
    lines = list(_lines(text))
    first, last = (next(n for n, line in enumerate(lines) if line[0] <= at <= line[1]) for at in (start, end))
    is_in_code = len(re.findall(r"(?m)^\s*(?:```|~~~)", text[: lines[first][0]])) % 2

    def goes_on(n: int) -> bool:
        """Whether this line continues the one above."""
        above, line = (text[slice(*lines[at])] for at in (n - 1, n))
        return not (is_in_code or _APART.match(above) or _APART.match(line) or BULLET.match(line))

    while first and goes_on(first):
        first -= 1
    if bullet := BULLET.match(text, lines[first][0]):
        # With the items below it, which would otherwise pass for those of the item above.
        depth = _indent(bullet[0])
        while last + 1 < len(lines) and _indent(text[slice(*lines[last + 1])]) > depth:
            last += 1
        return lines[first][0], lines[last][1]
    while last + 1 < len(lines) and goes_on(last + 1):
        last += 1
    block = lines[first][0], lines[last][1]
    if is_in_code or _APART.match(text[slice(*block)]):
        return block
    # A line without a full stop is a statement of its own, unless the next one plainly goes on with it.
    breaks = [at for _, at in lines[first:last] if not text[at:].lstrip()[:1].islower()]
    ends = [*(found.span() for found in _SENTENCE_END.finditer(text, *block)), *((at, at) for at in breaks)]
    opening = max((after for _, after in ends if after <= start), default=block[0])
    closing = min((after for at, after in ends if at >= end), default=block[1])
    sentence = text[opening:closing]
    start, end = opening + len(sentence) - len(sentence.lstrip()), opening + len(sentence.rstrip())
    # The last sentence of a line takes the space before it along.
    is_last = re.match(r"\r?(?:\n|$)", text[end : end + 2])
    return len(text[:start].rstrip(" ")) if is_last else start, end


def _lines(text: str) -> Iterator[Span]:
    """Without their ends."""
    return (line.span(1) for line in re.finditer(r"(?m)^(.*?)\r?$", text))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else 0
