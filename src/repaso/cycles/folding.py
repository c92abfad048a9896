"""Old days fold into their month's summary and move to the archive.

No model is asked: reflect has already weighed each entry, and an entry that is copied cannot be misquoted.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import filterfalse

from repaso.cycles.activity import Activity
from repaso.memory.draft import Draft
from repaso.memory.labels import is_inferred, without_labels
from repaso.memory.layout import Role, day_of, is_filler, month_file
from repaso.memory.links import without_links
from repaso.memory.markdown import statements
from repaso.proposals.edits import is_stated
from repaso.proposals.form import check_text
from repaso.proposals.item import Item, Refusal
from repaso.proposals.verify import Aftermath
from repaso.words import readable

KEPT = "Kept from the days"
SHARE = 1 / 5
_SALIENCE = re.compile(r"\bsalience (\d)\)")


def fold_old_days(after: Aftermath) -> Iterator[Item]:
    # Not the calendar's today, or months would go on folding while the person is away.
    months, today = after.ws.settings.memory.fold_months, Activity(after.ws).last_day + timedelta(1)
    by_month = defaultdict(list)
    for path in after.draft.paths({Role.DAY}):
        day = day_of(path)
        # A month folds whole, once its last day is old enough.
        if (
            day
            and after.ws.store.layout(path).is_home
            and (today.year - day.year) * 12 + today.month - day.month > months
        ):
            by_month[f"{day:%Y-%m}"].append(path)
    for month, paths in by_month.items():
        summary, reason = (
            after.ws.store.place(month_file(month)),
            f"The days of {month} are more than {months} months old.",
        )
        kept = _worth_keeping(paths, summary, after.draft) or [f"- The days of {month} are in the archive."]
        for line in kept:
            yield Item(
                "add", summary, proposed=line, section=KEPT, group=month, reason=reason, kind="fold", bookkeeping=True
            )
        for path in paths:
            yield Item("archive", path, group=month, reason=reason, kind="fold", bookkeeping=True)


def _worth_keeping(paths: list[str], summary: str, draft: Draft) -> list[str]:
    """The weightiest lines that, with the month's story, stay within their share of the days' size."""
    text = draft.text(summary)
    room = SHARE * sum(len(draft.text(path)) for path in paths) - len(f"{text}\n## {KEPT}\n\n")
    weights: dict[str, tuple[int, bool, int]] = {}
    for path in paths:
        for place, line in enumerate(filterfalse(is_filler, statements(readable(draft.text(path))))):
            inferred, salience, said = is_inferred(line), _SALIENCE.search(line), without_links(without_labels(line))
            with suppress(Refusal):
                check_text(said)
                if not is_stated(text, said):
                    # Among equals, each day gets a line before any gets its second.
                    weight = (int(salience[1]) if salience else 2, not inferred, -place)
                    weights[f"- {day_of(path)}: {said}" + " (inferred)" * inferred] = weight
    kept: list[str] = []
    for line in sorted(weights, key=lambda line: weights[line], reverse=True):
        if len(line) < room and not is_stated("\n".join([text, *kept]), line):
            kept.append(line)
            room -= len(line) + 1
    return [line for line in weights if line in kept]
