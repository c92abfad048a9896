"""The index that some projects keep among their decision records."""

import re
from datetime import date

from repaso.memory.header import newline_of
from repaso.memory.links import link_to, links_in
from repaso.memory.markdown import BULLET, lines_of
from repaso.memory.wiki.decision import NUMBERING, unnumbered
from repaso.memory.wiki.generated import generated_parts
from repaso.memory.wiki.records import heading_of, name_of, status_of

INDEXES = ("readme.md", "index.md", "_index.md")


def with_entry(index: str, name: str, record: str, today: date) -> str:
    """One more line or row, like that of the latest record. An index that lists none, or is generated, stays."""
    lines = lines_of(index)
    listed = [
        (int(known.number.replace("-", "")), position)
        for position, line in enumerate(lines)
        if BULLET.match(line) or line.startswith("|")
        for link in links_in("", line)[:1]
        if "/" not in link.target and (known := name_of(link.target))
    ]
    if not listed:
        return index
    latest, newline = max(listed)[1], newline_of(index)
    like = lines[latest].rstrip()
    if like.startswith("|"):
        cells = [_cell(cell.strip(), name, record, today) for cell in like.strip("|").split("|")]
        # The first cell that has the title is for it. What later ones are for, code cannot tell.
        titled = [position for position, cell in enumerate(cells) if _title(record) in cell]
        entry = "| " + " | ".join("" if n in titled[1:] else cell for n, cell in enumerate(cells)) + " |"
    else:
        link = links_in("", like)[0]
        bullet = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), BULLET.findall(like)[0])
        entry = bullet + _cell(like[link.start : link.end], name, record, today)
        entry += f" - {_title(record)}" * _is_number(link.label)
    newest_first = latest < min(listed)[1]
    lines[latest] = lines[latest] if lines[latest].endswith("\n") else lines[latest] + newline
    lines.insert(latest + (not newest_first), entry + newline)
    return "".join(lines) if generated_parts("".join(lines)) == generated_parts(index) else index


def _title(record: str) -> str:
    return unnumbered(heading_of(record)).replace("|", "\\|")


def _is_number(text: str) -> bool:
    return bool(NUMBERING.fullmatch(f"{text}: "))


def _cell(like: str, name: str, record: str, today: date) -> str:
    own, status, title = name_of(name), status_of(record), _title(record)
    if links := links_in("", like):
        return link_to("", name, _cell(links[0].label, name, record, today))
    if re.fullmatch(r"\d{4}-\d\d-\d\d", like):
        return str(today)
    if re.match(r"(?i)\W*(?:accepted|approved|proposed|superseded|deprecated|rejected|draft|aceptad|propuest)", like):
        return status.value if status else ""
    numbering = like if _is_number(like) else like.removesuffix(unnumbered(like))
    number = re.sub(r"\d+", lambda old: (own.number if own else "").lstrip("0").zfill(len(old[0])), numbering)
    return number + title * (numbering != like and len(like) > 1)
