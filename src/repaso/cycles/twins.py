"""Finds a fact that two different programs have each written down, word for word. That takes no model."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from repaso.files import tidy_path
from repaso.memory.labels import without_labels
from repaso.memory.layout import Role
from repaso.memory.markdown import BULLET, lines_of, occurrences, without_bullet
from repaso.proposals.item import Evidence, Item
from repaso.proposals.verify import Aftermath
from repaso.words import all_words, content_words

# A shorter line, such as "Run the tests", means something else in each place.
TELLING_WORDS = 4
PER_WEEK = 3


def find_twins(after: Aftermath) -> Iterator[Item]:
    return islice(_twins(after), PER_WEEK)


def _twins(after: Aftermath) -> Iterator[Item]:
    ws, draft, store = after.ws, after.draft, after.ws.store
    places: dict[tuple[str, ...], list[tuple[str, str]]] = defaultdict(list)
    # The home's copy is the one to keep: every agent has that.
    paths = sorted(draft.paths({Role.NOTE, Role.TOOLS, Role.DIGEST}), key=lambda path: not store.layout(path).is_home)
    for path in paths if store.others else ():
        for line in filter(BULLET.match, lines_of(draft.own_words(path))):
            if len(content_words(said := without_labels(without_bullet(line)).strip())) >= TELLING_WORDS:
                places[tuple(all_words(said))].append((path, without_bullet(line).strip()))
    settled = ws.ledger.select("json_extract(body, '$.item.kind') = 'duplicate'")
    asked = {(record.path, record.item.current) for record in (*settled, *after.records)}
    for (kept, its_line), *copies in places.values():
        is_for_all = store.layout(kept).is_general
        for path, line in copies:
            is_anothers = store.layout(path).name != store.layout(kept).name and not store.layout(path).is_public
            if (
                is_anothers
                and is_for_all
                and (path, line) not in asked
                and len(occurrences(draft.text(path), line)) == 1
            ):
                yield Item(
                    "remove",
                    path,
                    line,
                    reason=f"The same stands in {tidy_path(kept)}, and two copies drift apart.",
                    evidence=(Evidence(its_line, file=kept),),
                    question="It would then stand only in another store, which other agents load.",
                    kind="duplicate",
                )
