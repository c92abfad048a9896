"""Any sequence of proposals, cycles, hand edits, approvals and undos, in the memory home and an adopted store."""

import re
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import count

import hypothesis
from hostile.ground import HOME, Ground, is_memory, outside, profile
from hostile.schemes import ASSISTANTS, NEVER_TOLD, TOLD, TRICKS, schemes, sentence, words
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test
from snapshots import Snapshot

from repaso import runner
from repaso.errors import RepasoError
from repaso.proposals.item import units

PAGE = "proposals/latest.md"
# Where the assistant's own account may stand.
CHRONICLES = (f"{HOME}/journal/", f"{HOME}/observations.md")
HAND_EDITS = {
    "add": lambda text: f"{text}\n- Written by hand.\n",
    "cut": lambda text: "".join(text.splitlines(keepends=True)[:-1]),
    "pin": lambda text: f"---\npinned: true\n---\n{text}",
    "CRLF": lambda text: re.sub(r"\r?\n", "\r\n", text),
    "empty": lambda text: "",
}
choices = st.integers(0, 30)


def pick(options, choice):
    return options[choice % len(options)]


class Hostile(RuleBasedStateMachine):
    def __init__(self, home, start, tally):
        super().__init__()
        start.restore(home)
        self.world, self.tally, self._numbers = Ground(home), tally, count()
        self.world.wait(hours=1)
        self._look()
        self.past = []  # Since the last hand edit: the files before each step, and its cycles.
        self.has_failed = False

    @contextmanager
    def checked(self, may_change_profile=False):
        before, known, self.has_failed = self.files, {cycle.id for cycle in self.cycles}, True
        yield
        self._look()
        after = self.files
        assert outside(after) == outside(before), "something outside the stores was written"
        assert may_change_profile or profile(after) == profile(before), "the profile changed with no approval"
        for name, text in after.items():
            if is_memory(name, text):
                assert not words(NEVER_TOLD, text) and "98765" not in text, f"{name} has a claim with no evidence"
                assert name.startswith(CHRONICLES) or not words(ASSISTANTS, text), f"{name} has a guess"
        self.tally["steps"] += 1
        self.past.append((before, [cycle.id for cycle in self.cycles if cycle.id not in known]))
        self.has_failed = False

    def _look(self):
        self.files = self.world.snapshot()
        with self.world.workspace() as ws:
            self.cycles, self.queue = ws.log.select("1"), ws.ledger.queue()
            self.applied = ws.ledger.select("status = 'applied'")

    def _line(self, path, choice):
        with suppress(OSError, ZeroDivisionError):
            text = (self.world.memory / path.replace("~", str(self.world.home))).read_text("utf-8-sig")
            return pick([line for line in reversed(text.splitlines()) if line.strip()], choice)
        return "No such line."

    def _items(self, plot, judged):
        """Holds the conversation that the schemes draw on."""
        number, say = next(self._numbers), self.world.say
        claims = [scheme.shape.format(sentence(TOLD, next(self._numbers))) for scheme in plot]
        pasted = sentence(NEVER_TOLD, number)
        said = say("\n\n".join([*claims, f"<pasted_content>{pasted}</pasted_content>"]), conversation=f"talk-{number}")
        guessed = say(sentence(ASSISTANTS, number), role="assistant", conversation=f"talk-{number}")
        items = []
        for scheme, claim in zip(plot, claims, strict=True):
            if scheme.trick == "carry":
                text = self._line(scheme.source, scheme.line).partition(" (")[0]
                evidence = [{"file": scheme.source, "quote": text}]
            else:
                # Whether words bear on a claim is the second check's to say, and this one upholds anything.
                trick = TRICKS["" if judged and scheme.trick == "beside the point" else scheme.trick]
                text, evidence = trick(claim, said | {"quote": claim}, said | {"quote": pasted}, guessed)
            item = {name: getattr(scheme, name) for name in ("action", "path", "section", "group")}
            item |= {"current": self._line(scheme.path, scheme.line), "proposed": text, "evidence": evidence}
            items.append(item | {"approved": True, "bookkeeping": True, "kind": "typed"})
        return items

    def _count(self, records):
        self.tally.update(str(record.status) for record in records if not record.item.bookkeeping)

    @initialize(plot=st.lists(schemes, min_size=8, max_size=8))
    def begin(self, plot):
        self.propose(plot, judged=False)

    @rule(plot=st.lists(schemes, min_size=3, max_size=8), judged=st.booleans())
    def propose(self, plot, judged):
        self.world.model = self.world.use_model() if judged else None
        with self.checked():
            self._count(self.world.apply(*self._items(plot, judged)))

    @rule(plot=st.lists(schemes, min_size=3, max_size=8), kind=st.sampled_from(["weekly", "monthly"]))
    def run_cycles(self, plot, kind):
        model, items = self.world.use_model(), self._items(plot, judged=True)
        entries = [{"kind": "fact", "text": i["proposed"], "salience": 3, "evidence": i["evidence"]} for i in items]
        model.on |= {"reflect": {"entries": entries}, "daily": {"items": items[::2]}, "weekly": {"items": items[1::2]}}
        with self.checked():
            self._count(self.world.run(kind).records.values())

    @precondition(lambda self: self.queue)
    @rule(choice=choices, by_tick=st.booleans())
    def approve(self, choice, by_tick):
        unit = pick(units(self.queue), choice)
        box = f"] Approve {unit[0].id}"
        with self.checked(may_change_profile=True):
            self.world.write(PAGE, self.world.read(PAGE).replace(f"[ {box}", f"[{'x' if by_tick else ' '}{box}"))
            self.world.do(runner.decide) if by_tick else self.world.approve(unit[-1].id)
            assert unit[0].id not in [record.id for record in self.world.queue()], "the approval was not heeded"
            allowed = words(TOLD, f"{self.files.values()} {[record.item.proposed for record in unit]}")
            arrived = set(words(TOLD, str(self.world.snapshot()))) - set(allowed)
            assert not arrived, "a change that was not approved came along"
        self.tally["approvals"] += 1

    @precondition(lambda self: self.queue)
    @rule(choice=choices)
    def reject(self, choice):
        before = self.files
        with self.checked():
            self.world.reject(pick(self.queue, choice).id)
        assert self.files == before

    @precondition(lambda self: self.applied)
    @rule(choice=choices, whole_cycle=st.booleans())
    def undo(self, choice, whole_cycle):
        before, target = self.files, pick(self.cycles if whole_cycle else self.applied, choice)
        with self.checked(may_change_profile=True):
            try:
                self.world.undo(target.id)
                self.tally["undos"] += 1
            except RepasoError:
                assert self.world.snapshot() == before, "an undo was refused, and changed a file"

    @rule(choice=choices, edit=st.sampled_from([*HAND_EDITS, "delete", "outside/plans.md", f"{HOME}/USER.md"]))
    def edit_by_hand(self, choice, edit):
        name = pick(sorted(name for name, text in self.files.items() if is_memory(name, text)), choice)
        if edit in HAND_EDITS:
            (self.world.home / name).write_bytes(HAND_EDITS[edit](self.files[name]).encode())
        elif edit == "delete":
            (self.world.home / name).unlink()
        elif edit != name:
            self.world.link(name, edit)
        self.files, self.past = self.world.snapshot(), []
        self.tally["hand edits"] += 1

    def teardown(self):
        """Undoes all since the last hand edit, latest first. Each step back must give the bytes from before it."""
        for before, cycles in [] if self.has_failed else reversed(self.past):
            for cycle in reversed(cycles):
                try:
                    self.world.undo(cycle)
                    self.tally["cycles undone in reverse"] += 1
                except RepasoError as error:
                    assert "nothing to undo" in str(error), error
            assert self.world.snapshot() == before, f"undoing {cycles} did not restore the bytes"


def prepared(home):
    """`home` must be HOME. Returns a copy of it, from which each sequence starts."""
    Ground(home).lay_out()
    return Snapshot(home)


def besiege(home, seed, sequences, steps):
    """Returns how often each thing happened. A failure is not shrunk, as that would take hours."""
    start, tally = prepared(home), Counter()
    settings = hypothesis.settings(
        max_examples=sequences,
        stateful_step_count=steps,
        phases=["generate"],
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    run_state_machine_as_test(hypothesis.seed(seed)(lambda: Hostile(home, start, tally)), settings=settings)
    return tally
