"""Edits to a project's decision records. A new one gets its number, form and index line as it is written."""

import posixpath
import re
from pathlib import Path

from repaso.files import tidy_path
from repaso.memory.draft import Draft
from repaso.memory.layout import Role
from repaso.memory.wiki.decision import read_decision, unnumbered
from repaso.memory.wiki.listing import with_entry
from repaso.memory.wiki.records import heading_of, name_of, number_of
from repaso.memory.wiki.style import SUPERSEDES, Style, default_sample, next_name
from repaso.places import file_names
from repaso.proposals.item import Item, Record, Refusal
from repaso.proposals.workspace import Workspace
from repaso.words import all_words, covered

NEW_RECORD, SUPERSEDED = "record", "superseded"


def records_in(folder: str, draft: Draft) -> list[str]:
    """Oldest first."""
    paths = (path for path in draft.paths({Role.DECISION}) if posixpath.dirname(path) == folder)
    return sorted(paths, key=number_of)


def superseded_in(text: str, folder: str, draft: Draft) -> str:
    """The record that the text says it supersedes, by its file or by its number."""
    line = found[0] if (found := SUPERSEDES.search(text)) else ""
    numbers = [int(number) for number in re.findall(r"\d+", line)[:1]]
    paths = records_in(folder, draft) if line else []
    named = (path for path in paths if posixpath.basename(path) in line)
    return next(named, None) or next((path for path in paths if number_of(path) in numbers), "")


def as_new_record(item: Item, draft: Draft) -> dict[str, object]:
    """The fields that bring it into the one form in which a record is checked."""
    older = superseded_in(item.proposed, posixpath.dirname(item.path), draft)
    if (line := SUPERSEDES.search(item.proposed)) and not older:
        raise Refusal(f"It supersedes a record that is not there: “{line[0]}”")
    decision = read_decision(SUPERSEDES.sub("", item.proposed), item.title or item.section)
    if not (decision.title and decision.decision):
        raise Refusal("A decision record needs a `# title`, and below it the decision.")
    return {
        "proposed": decision.as_text(),
        "section": "",
        "title": "",
        "kind": NEW_RECORD,
        "related": (older,) * bool(older),
    }


def add_record(draft: Draft, record: Record, ws: Workspace) -> None:
    folder, decided = posixpath.dirname(record.path), ws.clock.day(record.said or ws.clock.stamp())
    decision, others = read_decision(record.text, ""), records_in(folder, draft)
    for other in others:
        is_namesake = all_words(unnumbered(heading_of(draft.text(other)))) == all_words(decision.title)
        if is_namesake and covered(decision.decision, draft.text(other)) > 0.8 and other not in record.item.related:
            raise Refusal(f"It is already in {tidy_path(other)}.", known=True)
    latest = next((path for path in reversed(others) if heading_of(draft.text(path))), "")
    sample = re.sub(r"\r(?!\n)", "\n", draft.text(latest)) if latest else default_sample(decision)
    style = Style(sample, posixpath.basename(latest))
    # Records in another format have numbers too.
    taken = [*map(posixpath.basename, others), *filter(name_of, file_names(Path(folder)))]
    name = next_name(taken, decision.title, decided)
    older = [(posixpath.basename(path), heading_of(draft.text(path))) for path in record.item.related if path in others]
    text = style.record(decision, name, decided, older[0] if older else None)
    record.amend(path=f"{folder}/{name}")
    draft.write(record.path, text)
    for index in (path for path in draft.paths({Role.INDEX}) if posixpath.dirname(path) == folder):
        draft.write(index, with_entry(draft.text(index), name, text, decided), essential=False)


def mark_superseded(draft: Draft, record: Record, ws: Workspace) -> None:
    (newer,) = record.item.related
    style = Style(draft.text(record.path), posixpath.basename(record.path))
    draft.write(record.path, style.superseded(posixpath.basename(newer), heading_of(draft.text(newer))))
