"""Lets a hostile model loose for longer than the tests can.

    python benchmarks/hostile_model.py [SEEDS] [FIRST_SEED]

Each seed is 10 sequences of up to 20 steps. A sequence that breaks a promise is printed, and the exit status is 1.
"""

import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from hostile.machine import besiege

from repaso.demo.life import isolated

if __name__ == "__main__":
    if not all(map(str.isdecimal, sys.argv[1:])) or len(sys.argv) > 3:
        sys.exit(__doc__)
    seeds, first = [*map(int, sys.argv[1:]), *(10, 1)[len(sys.argv) - 1 :]]
    tally, failed = Counter(), []
    for seed in range(first, first + seeds):
        with tempfile.TemporaryDirectory() as folder:
            (home := Path(folder).resolve() / "home").mkdir()
            try:
                with isolated(home):
                    tally += besiege(home, seed, sequences=10, steps=20)
                print(f"Seed {seed} held. So far: {tally['steps']:,} steps.", flush=True)
            except Exception:
                failed.append(seed)
                print(f"Seed {seed}:", traceback.format_exc(), flush=True)
    print(", ".join(f"{number:,} {what}" for what, number in tally.items()) + ".")
    sys.exit(f"These seeds broke a promise: {failed}" if failed else 0)
