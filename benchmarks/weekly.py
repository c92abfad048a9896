"""Times whole weekly cycles over a memory of many made-up notes, and one proposal of many new notes.

    python benchmarks/weekly.py [NOTES]

The memory is the demo's three months and 5,000 notes more. Each week has 35 new conversations to learn from. The
scripted model answers at once: with the facts that were stated, and with no objection to them.
"""

import json
import random
import statistics
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from itertools import accumulate, count
from pathlib import Path

from timing import REPASO, environment, machine, measure

CONVERSATIONS, WEEKS, PROPOSED, TOPICS = 35, 3, 500, 25
SCRIPTED = [sys.executable, str(Path(__file__).with_name("scripted.py").resolve())]

chance = random.Random(1)
WORDS = ["".join(chance.choice("bcdfglmnprstv") + chance.choice("aeiou") for _ in range(3)) for _ in range(8_000)]
# By Zipf's law, past the hundred commonest words of a language, which are stop words.
USE = list(accumulate(1 / rank for rank in range(100, 100 + len(WORDS))))


def fact() -> str:
    return "the {} {} is {} with its {} in the {} of {}".format(*chance.choices(WORDS, cum_weights=USE, k=6))


def write_notes(memory: Path, number: int) -> None:
    """Half in one folder and half by topic, each with eight facts and a link."""
    names = [f"note-{n}.md" if n % 2 else f"{WORDS[n % TOPICS]}/note-{n}.md" for n in range(number)]
    for name in names:
        day = (datetime.now(UTC) - timedelta(chance.randrange(30))).date()
        facts = "".join(f"- {fact().capitalize()}.\n" for _ in range(8))
        (path := memory / "notes" / name).parent.mkdir(exist_ok=True)
        path.write_text(
            f"---\ncreated: {day}\nlast_accessed: {day}\naccess_count: {chance.randrange(50)}\nid: {path.stem}\n---\n"
            f"# {' '.join(chance.sample(WORDS, 3))}\n\n{facts}\n"
            f"## Related\n\n- [Another]({'../' * name.count('/')}{chance.choice(names)})\n"
        )


def talk(home: Path, name: str, statements: list[str], until: datetime) -> None:
    """A conversation for each, spread over a week, where the next ingest finds it."""
    with (home / "chats" / f"{name}.jsonl").open("w") as file:
        for number, statement in enumerate(statements):
            time = until - timedelta(weeks=1) * (number + 1) / (len(statements) + 1)
            line = {"conversation": f"{name}-{number}", "timestamp": time.isoformat()}
            print(json.dumps(line | {"role": "user", "content": statement}), file=file)
            print(json.dumps(line | {"role": "assistant", "content": "Noted."}), file=file)


def applied(command: list[str], variables: dict[str, str]) -> tuple[float, float, float, int]:
    cost, printed = measure([*command, "--json"], variables)
    return *cost, sum(item["status"] == "applied" for item in json.loads(printed)["items"])


def show(name: str, runs: list[tuple[float, float, float, int]]) -> None:
    seconds, processor, megabytes, items = map(statistics.median, zip(*runs, strict=True))
    print(f"{name:44} {seconds:5.1f} s  processor {processor:5.1f} s  {megabytes:4.0f} MB  {items:.0f} items applied")


def main(home: Path, notes: int) -> None:
    variables = environment(home) | {"REPASO_CONVERSATIONS__FOLDERS": '["~/chats"]'}
    measure([*REPASO, "demo", str(home)], environment(home))
    (home / "chats").mkdir()
    write_notes(home / "agent-memory", notes)
    weekends = (datetime.now(UTC) + timedelta(weeks=number) for number in count(1))

    def week(name: str, command: list[str]) -> tuple[float, float, float, int]:
        talk(home, name, [f"Remember that {fact()}." for _ in range(CONVERSATIONS)], now := next(weekends))
        return applied([*command, "run", "weekly", "--as-of", now.isoformat()], variables)

    show(f"weekly, the first to see {notes:,} notes", [week("first", REPASO)])
    show(f"weekly, rules backend, median of {WEEKS}", [week(f"rules-{n}", REPASO) for n in range(WEEKS)])
    week("chosen", SCRIPTED)  # A model that has just been chosen reads the past again.
    show(f"weekly, scripted model, median of {WEEKS}", [week(f"model-{n}", SCRIPTED) for n in range(WEEKS)])

    talk(home, "many", statements := [f"{fact().capitalize()}." for _ in range(PROPOSED)], datetime.now(UTC))
    measure([*REPASO, "ingest"], variables)
    ids = {m["text"]: m["id"] for m in json.loads(measure([*REPASO, "messages", "--json"], variables)[1])["messages"]}
    items = [
        {"action": "add", "path": f"notes/new-{n}.md", "proposed": f"- {said}", "reason": "As said."}
        | {"evidence": [{"message": ids[said], "quote": said}]}
        for n, said in enumerate(statements)
    ]
    (home / "proposal.json").write_text(json.dumps({"items": items}))
    show(f"apply, {PROPOSED} new notes in one proposal", [applied([*REPASO, "apply", "proposal.json"], variables)])
    print(machine())


if __name__ == "__main__":
    if sys.argv[2:] or not all(map(str.isdigit, sys.argv[1:])):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch).resolve(), int(sys.argv[1]) if sys.argv[1:] else 5_000)
