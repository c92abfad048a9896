"""Holds sync to its promises at more length than the tests can, and times it.

    python benchmarks/two_machines.py [MONTHS] [KILLS]

Lives MONTHS made-up months on two machines that are both used daily, kills KILLS syncs at random instants, and times
the command on a home of 2,000 notes. All remotes are bare repositories in a scratch folder.
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from machines import Machine, bare, in_step
from sync.month import Month

from repaso.demo.life import isolated

NOTES = 2_000


def command(machine: Machine) -> subprocess.Popen:
    paths = {f"REPASO_PATHS__{name.upper()}": str(path) for name, path in machine.settings["paths"].items()}
    variables = {"HOME": str(machine.home), "PATH": "/usr/local/bin:/usr/bin:/bin", "TZ": "UTC", **paths}
    return subprocess.Popen([sys.executable, "-m", "repaso", "sync"], env=variables, stdout=subprocess.DEVNULL)


def timed(machine: Machine) -> float:
    start = time.perf_counter()
    assert command(machine).wait() == 0
    return time.perf_counter() - start


def pair(home: Path, notes: int) -> tuple[Machine, Machine]:
    home.mkdir()
    laptop, desktop = Machine(home / "laptop"), Machine(home / "desktop")
    for n in range(notes):
        laptop.write(f"notes/{n}.md", f"---\naccess_count: 0\n---\n# Note {n}\n\n- Port {n} opens on Thursdays.\n")
    laptop.join(remote := bare(home / "remote.git"))
    desktop.apply()
    desktop.git("remote", "add", "origin", remote)
    return laptop, desktop


def diverge(laptop: Machine, desktop: Machine, notes: int) -> None:
    """Each reads and adds to the same notes, and the first of those gets a real conflict."""
    for machine in (laptop, desktop):
        for n in range(notes):
            text = machine.read(f"notes/{n}.md").replace("count: 0", "count: 1") + f"- Seen on {machine.name}.\n"
            machine.write(f"notes/{n}.md", text if n else text.replace("Thursdays", f"{machine.name} days"))
    laptop.sync()


def months(scratch: Path, number: int) -> None:
    facts = 0
    for seed in range(number):
        (home := scratch / f"month-{seed}").mkdir()
        month = Month(home, seed, active=1, online=(0.9, 0.5, 0.15)[seed % 3]).live()
        assert month.check() == month.reads, seed
        facts += len(month.facts)
    print(f"{number} months converged, with each of their {facts} facts once and every read counted.")


def kills(scratch: Path, number: int) -> None:
    laptop, desktop = pair(home := scratch / "kills", 20)
    desktop.sync()
    diverge(laptop, desktop, 20)
    shutil.copytree(home, start := scratch / "start", symlinks=True)
    seconds, dice, killed = timed(desktop), random.Random(0), 0
    expected = {path: text for path, text in desktop.files().items() if path.endswith(".md")}
    while killed < number:
        shutil.rmtree(home)
        shutil.copytree(start, home, symlinks=True)
        process = command(desktop)
        time.sleep(dice.uniform(0.4, 1) * seconds)  # Until then, Python is still starting.
        if process.poll() is None:
            killed += 1
        else:
            seconds *= 0.8  # The machine was busier when it was timed.
        process.kill()
        process.wait()
        assert not any(b"<<<<<<<" in text for text in desktop.files().values())
        time.sleep(0.2)  # For a push that was under way.
        in_step(desktop, laptop)
        assert {path: text for path, text in desktop.files().items() if path.endswith(".md")} == expected
        assert len(desktop.queue()) == 1 and not list(home.glob("desktop/agent-memory/.git/**/*.lock"))
    print(f"After each of {killed} kills, the next sync ended with the same files and the one conflict.")


def speed(scratch: Path) -> None:
    laptop, desktop = pair(scratch / "speed", NOTES)
    print(f"With {NOTES:,} notes: joining {timed(desktop):.1f} s", end="")
    in_step(laptop, desktop)
    diverge(laptop, desktop, 20)
    print(f", merging 20 notes {timed(desktop):.1f} s, nothing new {timed(desktop):.1f} s.")


if __name__ == "__main__":
    if not all(map(str.isdecimal, sys.argv[1:])) or len(sys.argv) > 3:
        sys.exit(__doc__)
    given = [*map(int, sys.argv[1:])]
    with tempfile.TemporaryDirectory() as folder, isolated(Path(folder)):
        speed(Path(folder))
        kills(Path(folder), given[1] if given[1:] else 40)
        months(Path(folder), given[0] if given else 3)
