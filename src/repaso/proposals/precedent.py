"""Holds an item against earlier ones: what the person turned down stays gone, and newer words outrank older."""

from functools import cached_property
from itertools import permutations

from repaso.files import tidy_path
from repaso.memory.layout import KNOWLEDGE, RETELLINGS, Role
from repaso.proposals.declined import declined_on, keys_of
from repaso.proposals.item import Basis, Record, Refusal, Status
from repaso.proposals.ledger import Dismissal
from repaso.proposals.workspace import Workspace
from repaso.state.machines import Machine, standing
from repaso.words import alike, all_words, covered, stems


def _nested(one: str, other: str) -> bool:
    one, other = (f" {' '.join(all_words(text))} " for text in (one, other))
    return bool(one.strip() and other.strip()) and (one in other or other in one)


def same_words(one: Record, other: Record) -> bool:
    return bool(stems(one.item.proposed)) and alike(one.item.proposed, other.item.proposed, share=1)


def same_quotes(one: Record, other: Record) -> bool:
    return any(mine.overlaps(theirs) for mine in one.sources for theirs in other.sources)


def _different_parts(one: Record, other: Record) -> bool:
    """One quote can hold two things, as a list does. Then each addition takes other words from it."""
    quoted = " ".join(source.quote for source in (*one.sources, *other.sources))
    texts = [record.item.proposed for record in (one, other)]
    mine, theirs = (stems(text) & stems(quoted) for text in texts)
    if not (mine - theirs and theirs - mine):
        return False
    return not mine & theirs or all(_nested(text, quoted) for text in texts)


def same_change(one: Record, other: Record) -> bool:
    """However it is worded: the same target and current text, or for additions, overlapping quotes."""
    actions = {one.item.action, other.item.action}
    if "add" in actions:
        same_source = same_quotes(one, other) and not _different_parts(one, other)
        return actions <= {"add", "replace"} and (same_source or same_words(one, other))
    if one.path != other.path:
        return False
    return _nested(one.item.current, other.item.current) if actions <= {"replace", "remove"} else len(actions) == 1


class Precedent:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    @cached_property
    def _turned_down(self) -> list[Dismissal]:
        return self._ws.ledger.dismissals("dismissed_by = 'person'")

    @cached_property
    def _other_machines(self) -> list[Machine]:
        return standing(self._ws.db).others

    def check(self, record: Record) -> None:
        # Counters, pointers and the summary are kept current: undoing one update is no verdict on the next.
        if record.item.action in ("stamp", "arrange", "recover") or record.role is Role.RELATIONSHIP:
            return
        self._stays_gone(record)
        if record.role is Role.DAY and record.item.kind:
            self._is_new_to_the_journal(record)
        if record.basis not in (Basis.CARRIED, Basis.BOOKKEEPING) and not record.only_carries:
            self._is_not_outdated(record)

    def _stays_gone(self, record: Record) -> None:
        for dismissal in self._turned_down:
            earlier = dismissal.record
            # Rewording a story by hand, or a line before it is merged, says nothing against the fact behind it.
            retold = earlier.role in RETELLINGS or earlier.item.kind == "story"
            same_kind = earlier.only_carries == record.only_carries or earlier.path == record.path
            comparable = same_kind and (not retold or earlier.role is record.role)
            if comparable and same_change(record, earlier) and not said_since(record, dismissal.time):
                how = {Status.REJECTED: "rejected", Status.UNDONE: "undid"}.get(earlier.status)
                how = how if how and not earlier.found else "took out"
                day = self._ws.clock.day(dismissal.time)
                raise Refusal(f"You {how} this on {day} ({earlier.id}), and have not said it since.")
        if (declined := declined_on(self._other_machines, keys_of(record))) and not said_since(record, declined.time):
            raise Refusal(declined.verdict)

    def _is_new_to_the_journal(self, record: Record) -> None:
        """A model reads again what the rules backend has read."""
        for entry in self._ws.ledger.citing(source.key for source in record.sources):
            if entry.path == record.path and entry.status is Status.APPLIED and same_change(record, entry):
                raise Refusal(f"It is already in {tidy_path(record.path)}.", known=True)

    def _is_not_outdated(self, record: Record) -> None:
        if record.role not in KNOWLEDGE or record.item.kind == "story":
            return
        for later in self._ws.ledger.in_effect(record.path) if record.item.action != "add" else ():
            overridden = _nested(later.item.proposed, record.item.current) or record.item.action == "archive"
            if (
                later.asserted > record.asserted
                and overridden
                and covered(later.item.proposed, record.item.proposed) < 1
            ):
                raise Refusal(f"It would override something said later, on {self._ws.clock.day(later.asserted)}.")
        for replaced in self._ws.ledger.dismissals(
            "dismissed_by = 'repaso' AND id IN (SELECT item FROM citations WHERE source = ?)",
            [max(record.sources, key=lambda source: source.time).key],
        ):
            earlier = replaced.record
            if earlier.role in KNOWLEDGE and same_quotes(record, earlier) and same_words(record, earlier):
                raise Refusal(f"This was in memory, and was replaced on {self._ws.clock.day(replaced.time)}.")


def said_since(record: Record, decided: str) -> bool:
    """A later message counts only if it is about this: any other would be a way around the person's no."""
    later = [source for source in record.sources if source.time > decided]
    return any(source.speaker == "human" for source in later) and any(map(record.is_about, later))


def let_newer_words_win(records: list[Record]) -> None:
    """Of two changes to the same text in one proposal, the one that stands first would otherwise be made."""
    rivals = [
        record for record in records if record.alive and record.asserted and record.item.action in ("replace", "remove")
    ]
    for record, newer in permutations(rivals, 2):
        if record.path != newer.path or newer.asserted <= record.asserted:
            continue
        takes_back = _nested(newer.item.proposed, record.item.current) and not _nested(
            record.item.proposed, newer.item.current
        )
        if takes_back or _nested(record.item.current, newer.item.current):
            record.settle(Status.REJECTED, "It would override something said later, in this same proposal.")
