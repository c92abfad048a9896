"""Writes a decision record the way a project writes its own, going by its latest one. Nygard's form is the default."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import date

from repaso.memory.header import body_of, newline_of, split_header
from repaso.memory.links import link_to
from repaso.memory.markdown import headings
from repaso.memory.wiki.decision import NUMBERING, Decision, part_named, unnumbered
from repaso.memory.wiki.records import Name, heading_of, name_of, status_of
from repaso.words import all_words, slug

_NYGARD = "# 1. Title\n\nDate: 2000-01-01\n\n## Status\n\nAccepted\n"
_NYGARD_IN_SPANISH = "# 1. Título\n\nFecha: 2000-01-01\n\n## Estado\n\nAceptada\n\n## Contexto\n"
_IN_SPANISH = {
    "Status": "Estado",
    "Context": "Contexto",
    "Decision": "Decisión",
    "Rejected alternatives": "Alternativas descartadas",
    "Consequences": "Consecuencias",
    "Proposed": "Propuesta",
    "Supersedes": "Sustituye a",
    "Superseded by": "Sustituida por",
    "Chosen option": "Opción elegida",
    "Not discussed yet.": "Aún no se ha hablado de esto.",
}
SUPERSEDES = re.compile(r"(?m)^(?:Supersedes|Sustituye a):? .*")
_DATE_LINE = re.compile(r"(?im)^(?:[-*] )?[*_]*(?:date|fecha)[*_]*:[*_]* *")
# Where a site generator puts the page. Other fields, such as who decided, are one record's own.
_PLACING, _ORDERING = (
    ("parent", "grand_parent", "layout", "type"),
    ("nav_order", "sidebar_position", "weight", "number"),
)


def next_name(taken: Iterable[str], title: str, today: date) -> str:
    """The highest number plus one: a gap may be a record that was withdrawn, or that is on another branch."""
    names = [name for name in map(name_of, taken) if name]
    last = max(names, key=lambda name: int(name.number.replace("-", "")), default=Name("", "0000", "-", ""))
    if last.is_dated:
        number = today.isoformat() if "-" in last.number else f"{today:%Y%m%d}"
    else:
        number = str(int(last.number) + 1).zfill(len(last.number))
    words = slug(title) or "decision"
    return f"{last.prefix}{number}{last.gap or '-'}{words.replace('-', '_') if last.gap == '_' else words}.md"


def default_sample(decision: Decision) -> str:
    words = all_words(" ".join((*decision[:3], *decision.alternatives)))
    spanish = sum(map(words.count, ("el", "la", "los", "las", "de", "que", "en", "para", "porque", "se", "y", "con")))
    english = sum(map(words.count, ("the", "of", "to", "and", "is", "for", "because", "we", "in", "it", "as", "with")))
    return _NYGARD_IN_SPANISH if spanish > english else _NYGARD


class Style:
    def __init__(self, sample: str, sample_name: str = "") -> None:
        self._sample, self._name, self._status = sample, name_of(sample_name), status_of(sample)
        sections = reversed([heading for heading in headings(sample) if heading.level in (2, 3)])
        self._headings = {part_named(h.title): h for h in sorted(sections, key=lambda heading: -heading.level)}
        self._is_spanish = any(re.match("(?i)estado|contexto", h.title) for h in self._headings.values())
        self._is_madr = any(re.search("(?i)outcome|resultado", h.title) for h in self._headings.values())

    def record(self, decision: Decision, name: str, today: date, supersedes: tuple[str, str] | None = None) -> str:
        """`supersedes` is the older record's file name and heading."""
        number = int(own.number) if (own := name_of(name)) and not own.is_dated else 0
        title, status = self._numbered(heading_of(self._sample), decision.title, number), self._as_status("Proposed")
        header = list(self._fields(decision.title, number, status, today))
        lines = [self._line_like(self._status.start, status)] if self._status and self._place == "line" else []
        opening = body_of(self._sample).partition("\n## ")[0]
        lines += [f"{dated[0]}{today}"] if (dated := _DATE_LINE.search(opening)) else []
        parts = [f"# {title}", ("\n" if lines[:1] and lines[0][:2] in ("- ", "* ") else "\n\n").join(lines)]
        parts += [self._heading("status", "Status"), status] * (self._place == "section")
        parts += [f"{self._word('Supersedes')} {link_to('', *supersedes)}"] if supersedes else []
        text = "\n\n".join(filter(None, (*parts, *self._sections(decision)))) + "\n"
        if header:
            gap = "\n" * body_of(self._sample).startswith(("\n", "\r"))
            text = "\n".join(("---", *header, "---", gap + text))
        return text.replace("\n", newline_of(self._sample))

    def superseded(self, name: str, heading: str) -> str:
        """The sample itself, with nothing changed but its status. One that has none stays as it is."""
        if self._status is None:
            return self._sample
        by = self._as_status("Superseded by")
        status = json.dumps(f"{by} {name}") if self._place == "header" else f"{by} {link_to('', name, heading)}"
        return self._sample[: self._status.start] + status + self._sample[self._status.end :]

    @property
    def _place(self) -> str:
        if self._status is None:
            return "header" if self._is_madr else "section"
        is_row = self._status.place == "line" and self._line_like(self._status.start, "").startswith("|")
        return "section" if is_row else self._status.place

    def _word(self, english: str) -> str:
        return _IN_SPANISH[english] if self._is_spanish else english

    def _as_status(self, english: str) -> str:
        usual = self._status.value.lstrip("\"'*_{ ") if self._status else "accepted" * (self._place == "header")
        word = self._word(english)
        return word.upper() if usual.isupper() else word.lower() if usual[:1].islower() else word

    def _line_like(self, position: int, value: str) -> str:
        return self._sample[self._sample.rfind("\n", 0, position) + 1 : position] + value

    def _heading(self, part: str, usual: str) -> str:
        own = self._headings.get(part)
        return f"{'#' * own.level} {own.title}" if own else f"## {self._word(usual)}"

    def _numbered(self, like: str, title: str, number: int) -> str:
        if not number or unnumbered(like) == like or not (found := NUMBERING.match(like)):
            return title
        digits = len(found["number"]) if found["number"].startswith("0") else 1
        return f"{found['before']}{number:0{digits}}{found['after']}{title}"

    def _fields(self, title: str, number: int, status: str, today: date) -> Iterator[str]:
        fields = re.findall(r"(?m)^([\w-]+):[ \t]*(.*?)\s*$", split_header(self._sample)[0])
        for name, value in fields:
            if name in _PLACING:
                yield f"{name}: {value}"
            elif name in _ORDERING and value.isdecimal() and self._name and number:
                yield f"{name}: {number * max(int(value) // max(int(self._name.number), 1), 1)}"
            elif name == "title":
                yield "title: " + json.dumps(self._numbered(value.strip("\"'"), title, number), ensure_ascii=False)
            elif name.lower() in ("date", "fecha"):
                yield f"{name}: {today}"
        if self._place == "header":
            yield self._line_like(self._status.start, status) if self._status else f"status: {status}"

    def _outcome(self, decision: Decision) -> str:
        """A decision that opens with its own title goes on from there."""
        repeated = re.match(rf"(?i)(?:we (?:will )?)?{re.escape(decision.title)}(?=[,.;:]?(?:\s|$))", decision.decision)
        rest = decision.decision[repeated.end() :] if repeated else f". {decision.decision}"
        return f'{self._word("Chosen option")}: "{decision.title}"{rest}'

    def _sections(self, decision: Decision) -> Iterator[str]:
        unsaid, bullet = self._word("Not discussed yet."), "*" if re.search(r"(?m)^ ?\* ", self._sample) else "-"
        chosen = [decision.title] * self._is_madr
        listed = "\n".join(f"{bullet} {option}" for option in (*chosen, *decision.alternatives))
        options = [self._heading("alternatives", "Rejected alternatives"), listed] * bool(decision.alternatives)
        yield from (self._heading("context", "Context"), decision.context or unsaid, *options * self._is_madr)
        yield self._heading("decision", "Decision")
        yield self._outcome(decision) if self._is_madr else decision.decision
        yield from options * (not self._is_madr)
        if not self._is_madr:
            yield from (self._heading("consequences", "Consequences"), decision.consequences or unsaid)
        elif decision.consequences:
            yield from (f"### {self._word('Consequences')}", decision.consequences)
