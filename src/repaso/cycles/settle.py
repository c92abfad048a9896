"""A conversation too long for one request is read in parts. This finds what a later part took back."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from repaso.cycles.view import Task
from repaso.models.prompts import size_of
from repaso.proposals.item import Item
from repaso.proposals.questions import Batch, Paused, Questions, pack
from repaso.proposals.workspace import Workspace
from repaso.words import clip


class Overtaken(Struct):
    entry: int
    by: int


class Settlement(Struct):
    overtaken: list[Overtaken]


def overtaken(entries: list[Item], parts: list[Batch], ws: Workspace, questions: Questions) -> set[int]:
    """The positions of the entries that no longer stood when their conversation ended."""
    if not questions.judged or len(parts) < 2:
        return set()
    in_order = _of_split_conversations(entries, parts, ws)

    def prepare() -> Iterator[Batch]:
        task = Task(ws, "settle", Settlement, "cheap")
        for conversation, positions in in_order.items():
            shown = [{"entry": n, "kind": entries[n].kind, "text": clip(entries[n].proposed, 300)} for n in positions]
            halves = list(pack(shown, size_of, task.room // 2))
            # If not even the entries fit, each stretch is held against the next and against the end.
            pairs = {
                (n, later) for n in range(len(halves)) for later in (n + 1, len(halves) - 1) if n < later < len(halves)
            }
            for lot in [halves[n] + halves[later] for n, later in sorted(pairs)] or halves:
                yield task.batch({"entries": lot}, [f"{questions.cycle.id}:{conversation}"], conversation)

    problems = len(questions.problems)
    answers = questions.ask("settle", Settlement, prepare)
    if len(questions.problems) > problems:
        # Going on would write down a decision that was taken back. What fails three times is not asked again.
        raise Paused(f"A long conversation could not be settled. {questions.problems[-1]}", failed=True)
    return {
        found.entry
        for answer in answers
        for found in answer.reply.overtaken
        if found.entry in (order := in_order.get(answer.batch.about, []))
        and found.by in order[order.index(found.entry) + 1 :]
    }


def _of_split_conversations(entries: list[Item], parts: list[Batch], ws: Workspace) -> dict[str, list[int]]:
    messages = {id: message for part in parts for id in part.subjects if (message := ws.archive.get(id))}
    read_in = Counter(
        name for part in parts for name in {messages[id].conversation for id in messages.keys() & part.subjects}
    )
    found = defaultdict(list)
    for position, entry in enumerate(entries):
        cited = [messages[quote.message] for quote in entry.evidence if quote.message in messages]
        if (last := max(cited, key=lambda message: message.time, default=None)) and read_in[last.conversation] > 1:
            found[last.conversation].append((last.time, position))
    return {name: [position for _, position in sorted(timed)] for name, timed in found.items() if len(timed) > 1}
