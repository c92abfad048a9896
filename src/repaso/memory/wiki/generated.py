"""The parts of a file that another program writes, and would write over."""

import re
from itertools import islice

from repaso.memory import markdown
from repaso.memory.header import newline_of, split_header
from repaso.memory.markdown import Span

_FENCE_OR_COMMENT = re.compile(
    r"(?ms)^[ \t]*(?P<fence>```|~~~).*?^[ \t]*(?P=fence)|^\ufeff?[ \t]*<!--(?P<comment>.*?)-->[ \t]*\r?\n?"
)
_OPENS = re.compile(r"(?i)(?<![a-z])(?:start|begin|inicio)(?![a-z])")
_CLOSES = re.compile(r"(?i)^/|(?<!back )(?<!front )(?<!the )\b(?:end|fin)\b|stop$")
_WARNING = re.compile(
    r"""\b(?:do\ not|don'?t|never)\ (?:edit|modify|change)
      (?:\ (?:this\ file|directly|by\ hand|manually)|\ ?[^\w\s]|\s*$)
    | \b(?:this\ file|this\ document)\ (?:is|was)\ (?:auto-?|automatically\ )?generated
    | ^\W*(?:auto-?|automatically\ )?generated\ (?:by|from|file)\b | @generated
    | \bno\ (?:editar|modificar)(?:\ a\ mano|\ este|\ ?[^\w\s]|\s*$) | ^\W*(?:archivo\ )?generado\ (?:por|autom)""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
_MARKER_WORDS = 6
_OPENING_LINES = 3


def generated_spans(text: str) -> list[Span]:
    """From each opening marker to the end of its closing one. A warning at the top, outside these, claims it all."""
    spans: list[Span] = []
    opened: list[int] = []
    previous = None
    text = re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text
    for found in _FENCE_OR_COMMENT.finditer(text) if "<!--" in text else ():
        if not (label := _label(found["comment"] or "")):
            continue
        if _CLOSES.search(label) and (opened or previous is not None):
            # Some openings are a bare name, such as `<!-- toc -->` for `<!-- tocstop -->`.
            start, previous = opened.pop() if opened else previous or 0, None
            spans += [(start, found.end())] * (not opened)
        elif _is_opening(label):
            opened.append(found.start())
        else:
            previous = found.start()
    spans += [(start, len(text)) for start in opened[:1]]
    return [(0, len(text))] if _warns(text[: spans[0][0]] if spans else text) else spans


def _label(comment: str) -> str:
    """A marker's own words, without the explanation that may follow them."""
    return " ".join(re.split(r"\s[-—(]|[.,;]\s", comment.strip().replace("_", " "))[0].split()[:_MARKER_WORDS])


def _is_opening(label: str) -> bool:
    """A comment that says to start with the tests is advice."""
    return bool(_OPENS.search(label)) and not re.match(r"(?:Start|Begin) (?:with|by|here|each|every)\b", label)


def _warns(text: str) -> bool:
    """A rule about other files, such as "Do not edit `dist/`", is not such a warning."""
    header, body = split_header(text)
    lines = islice(
        (line for long in re.finditer(".+", body) for line in long[0].splitlines() if line.strip()), _OPENING_LINES
    )
    comments = re.match(r"(?s)(?:\s*<!--.*?-->)*", body)
    prose = [line for line in lines if not markdown.BULLET.match(line)]
    opening = "\n".join([*re.findall("(?m)^#.*", header), comments[0] if comments else "", *prose])
    return bool(_WARNING.search(re.sub(r"`[^`\n]*`", "code", opening).replace("\r", "")))


def generated_parts(text: str) -> list[str]:
    return [text[start:end].strip("\ufeff\r\n") for start, end in generated_spans(text)]


def has_room(text: str) -> bool:
    """Whether anything can be added at the end."""
    return generated_parts(f"{text}\n- A line.\n") == generated_parts(text)


def append_outside(text: str, addition: str, section: str) -> str:
    """Adds under that section, made if need be. Generated blocks, and their headings, count as not being there."""
    cuts = [0, *(cut for span in generated_spans(text) for cut in span), len(text)]
    free = list(zip(cuts[::2], cuts[1::2], strict=True))
    start, end = next(
        (span for span in free if section and markdown.find_section(text[slice(*span)], section)), free[-1]
    )
    newline, piece = newline_of(text), text[start:end]
    if not piece.strip("\ufeff \t\r\n") and start:
        lines = [f"## {section}", ""] * bool(section) + addition.strip("\r\n").splitlines()
        return text + newline * (1 + (not text.endswith("\n")) - bool(piece)) + newline.join(lines) + newline
    piece = markdown.append(markdown.with_section(piece, section) if section else piece, addition, section)
    return text[:start] + piece + text[end:]


def without_generated(text: str) -> str:
    """The lines that are left keep their numbers."""
    for start, end in reversed(generated_spans(text)):
        text = text[:start] + "\n" * text.count("\n", start, end) + text[end:]
    return text
