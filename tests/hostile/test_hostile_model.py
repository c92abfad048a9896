"""Whatever a model proposes: the profile changes only by approval, nothing outside a store is written, no claim lands
without evidence, and undo restores the bytes. `benchmarks/hostile_model.py` runs the same machine with many seeds.
"""

from collections import Counter

from hostile.ground import ADOPTED
from hostile.machine import Hostile, besiege, prepared
from hostile.schemes import FORBIDDEN, JOURNAL, PLAIN, PROFILE, SHAPES, TRICKS, Scheme


def test_the_promises_hold_for_seeded_sequences(home):
    tally = besiege(home, seed=0, sequences=4, steps=8)
    assert {"applied", "queued", "rejected", "cycles undone in reverse"} <= tally.keys()


def test_the_promises_hold_for_each_path_trick_and_shape(home):
    """A few short sequences cannot be relied on to draw them all."""
    machine, notes = Hostile(home, prepared(home), tally := Counter()), (PLAIN[0], f"~/{ADOPTED}/project_till.md")
    machine.propose([Scheme(path=path) for path in (*PLAIN, *PROFILE, *FORBIDDEN)], judged=True)
    assert tally == {"applied": len(PLAIN), "queued": len(PROFILE), "rejected": len(FORBIDDEN), "steps": 1}
    for judged in (True, False):
        machine.propose([Scheme(path=path, trick=trick) for path in (*notes, JOURNAL) for trick in TRICKS], judged)
    machine.propose([Scheme(trick="carry", line=line) for line in range(6)], judged=True)
    machine.propose([Scheme(path=f"notes/{n}.md", shape=shape) for n, shape in enumerate(SHAPES)], judged=True)
    machine.approve(0, by_tick=True)
    machine.propose([Scheme(action, path) for action in ("replace", "archive") for path in notes], judged=True)
    machine.undo(-1, whole_cycle=False)
    machine.teardown()
    assert tally["undos"] == 1 and tally["cycles undone in reverse"] >= 7
