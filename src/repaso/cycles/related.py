"""Links the notes that a cycle wrote to the notes they have to do with, both ways."""

from collections.abc import Iterator

from repaso.files import tidy_path
from repaso.memory.draft import Draft
from repaso.memory.layout import RELATED, TOPICS, Role
from repaso.memory.markdown import section_text, statements
from repaso.memory.pointers import links_to, listed
from repaso.proposals.item import Item, Record, Status
from repaso.proposals.verify import Aftermath
from repaso.search.shortlists import NoteIndex
from repaso.words import stems

LINKS_PER_NOTE = 6
# With no model to name them, notes are related when they share this many words, and this much of the new text.
SHARED_WORDS, SHARED_PART = 3, 0.3


def link_related(after: Aftermath) -> Iterator[Item]:
    draft, store = after.draft, after.ws.store
    written = [
        record
        for record in after.records
        if record.status is Status.DEFERRED and record.role in TOPICS and record.text and record.item.kind != "story"
    ]
    index = NoteIndex(after.ws.db, draft) if written and not after.questions.judged else None
    pairs = [
        pair
        for record in written
        for other in (_by_words(record, index, draft) if index else record.item.related)
        if other != record.path and store.role(other) in TOPICS and not (store.role(other) is record.role is Role.CARD)
        if store.layout(other) is store.layout(record.path)
        for pair in ((record.path, other), (other, record.path))
    ]
    links = {source: len(statements(section_text(draft.text(source), RELATED))) for source, _ in pairs}
    for source, target in dict.fromkeys(pairs):
        both_there = draft.text(source) and draft.text(target)
        if both_there and links[source] < LINKS_PER_NOTE and not links_to(draft, source, target):
            links[source] += 1
            line = f"- {store.layout(source).link(listed(draft, source, target))}"
            reason = f"It has to do with {tidy_path(target)}."
            yield Item("add", source, proposed=line, section=RELATED, reason=reason, kind="link", bookkeeping=True)


def _by_words(record: Record, index: NoteIndex, draft: Draft) -> list[str]:
    words = stems(record.item.proposed)
    enough = max(SHARED_WORDS, SHARED_PART * len(words))
    candidates = index.relevant(record.item.proposed, 3)
    return [path for path in candidates if len(words & stems(" ".join(statements(draft.text(path))))) >= enough]
