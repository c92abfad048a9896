"""Lets commands over three stores go wrong in every way that the tests only sample. See docs/crashes.md.

    python benchmarks/mishaps.py [steps] [kills] [locks] [disks] [agents] [race] [damage]

With no name it runs all. It exits 1 if the next run failed to make any mishap good.
"""

import random
import re
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count, product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from crashes import mishaps
from crashes.desk import COMMANDS, Desk
from crashes.processes import Child

from repaso.demo.life import isolated
from repaso.files import write_atomically
from repaso.memory.swapping import swap

KILLS, RACED_LINES = 200, 5_000
AT_A_NOTE = r"^swap|^store versions|^git commit|^(open|remove) (vault|\.claude|agent-memory/notes)"
failures: list[str] = []


@contextmanager
def desk_for(command: str) -> Iterator[Desk]:
    with tempfile.TemporaryDirectory() as scratch, isolated(home := Path(scratch).resolve() / "home"):
        home.mkdir()
        yield Desk(home, home.parent, command)


def tried(what: str, trial: Callable[[], object]) -> object:
    try:
        return trial()
    except AssertionError as failure:
        failures.append(what)
        print(f"FAILED {what}: {str(failure)[-600:]}", flush=True)
        return "failed"


def report(what: str, results: Iterable[object]) -> None:
    found = Counter(results)
    kinds = ", ".join(f"{number} {result}" for result, number in found.most_common() if result)
    print(f"{what}: {found.total()} trials, {found.total() - found['failed']} passed. {kinds}", flush=True)


def at_each_step(desk: Desk, what: str, trial: Callable[[int], object], like: str = "") -> None:
    names = [(step, name) for step, name in enumerate(desk.steps) if re.search(like, name)]
    report(what, (tried(f"{what}, step {step} ({name})", partial(trial, step)) for step, name in names))


def steps() -> None:
    for command in COMMANDS:
        with desk_for(command) as desk:
            if command == "first run":  # Once the memory home is there, it is a run like any other.
                del desk.steps[desk.steps.index("store cycles") :]
            at_each_step(desk, f"Killed at each step of {command}", partial(mishaps.kill_at, desk))


def kills() -> None:
    dice = random.Random(0)

    def killed(desk: Desk, number: int) -> object:
        """Three in four take Git along. In the rest it lives on."""
        while True:
            kill = partial(mishaps.kill_after, desk, dice.uniform(0, desk.seconds), with_git=bool(number % 4))
            if (locks := tried(f"random kill {number} of {desk.command}", kill)) is not None:
                return locks if locks == "failed" else "left a Git lock" * bool(locks)

    for command in ("first run", "daily"):
        with desk_for(command) as desk:
            report(f"Killed at random in {command}", (killed(desk, number) for number in range(KILLS // 2)))


def locks() -> None:
    """Few kills at random meet Git, which takes only moments."""
    dice = random.Random(0)

    def killed(desk: Desk, step: int) -> object:
        kill = partial(mishaps.kill_inside_git, desk, step, dice.uniform(0, 0.004))
        left = tried(f"kill inside {desk.steps[step]}", kill)
        return "missed" if left is None else left if left == "failed" else "left a Git lock" * bool(left)

    with desk_for("first run") as desk:
        of_git = [step for step, name in enumerate(desk.steps) if name.startswith("git")]
        report("Killed inside each Git command", (killed(desk, step) for step in of_git * 4))


def disks() -> None:
    def fill(desk: Desk, disk: Path) -> None:
        what = f"The disk of {disk.name} fills at each step"
        like = "" if disk == desk.home else disk.name
        at_each_step(desk, what, lambda step: f"exit {mishaps.fill_at(desk, step, disk).status}", like)

    with desk_for("daily") as desk:
        for disk in (desk.home, desk.vault.root):
            printed = mishaps.on_own_disk(disk, partial(fill, desk, disk)) or "FAILED: no disk can be mounted here.\n"
            failures.extend(line for line in printed.splitlines() if line.startswith("FAILED"))
            print(printed, end="", flush=True)


def agents() -> None:
    with desk_for("daily") as desk:
        for way in mishaps.WAYS:
            trial = partial(mishaps.write_at, desk, way=way)
            at_each_step(desk, f"An agent {way.__name__} at each step of a write", trial, AT_A_NOTE)


def race() -> None:
    """Two real processes at one note: repaso's write in a tight loop, and an agent's about every millisecond."""

    def agent(note: Path, way: Callable[[Path, str], None]) -> None:
        for number in range(RACED_LINES):
            way(note, f"{number}\n")
            time.sleep(random.uniform(0, 0.002))

    def writer(note: Path, write: Callable[[Path, bytes, bytes], object]) -> None:
        for number in count():
            text = note.read_bytes()
            with suppress(OSError):
                write(note, text, b"%d\n" % -number + text.partition(b"\n")[2])

    def look_then_rename(note: Path, text: bytes, new: bytes) -> None:
        if note.read_bytes() == text:
            write_atomically(note, new)

    for way, write in product((mishaps.appending, mishaps.renaming), (swap, look_then_rename)):
        with tempfile.TemporaryDirectory() as scratch:
            (note := Path(scratch, "note.md")).write_text("Title\n")
            ours = Child(partial(writer, note, write))
            Child(partial(agent, note, way)).wait()
            ours.send(signal.SIGKILL).wait()
            title, *lines = note.read_text().splitlines()
            missing = set(map(str, range(RACED_LINES))) - set(lines)
            lost = missing - {line for copy in note.parent.glob("*.conflict-*") for line in copy.read_text().split()}
            print(
                f"An agent {way.__name__} {RACED_LINES} lines, against {title[1:]} times {write.__name__}: "
                f"{len(lost)} lost, {len(missing - lost)} kept beside the note"
            )


def damage() -> None:
    with desk_for("daily") as desk:
        cases = product(mishaps.pages(desk), (b"\0", b"\xff"))
        noticed = (tried(f"page {case}", partial(mishaps.damage_at, desk, *case)) for case in cases)
        report("Each page overwritten", ({True: "noticed", False: "still sound"}.get(one, one) for one in noticed))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (steps, kills, locks, disks, agents, race, damage)}
    if not parts.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
    sys.exit(bool(failures))
