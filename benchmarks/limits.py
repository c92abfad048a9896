"""Gives the real command what lies past each limit, under a cap on its memory, and sees whether the rest is still read.

    python benchmarks/limits.py [WORD…]

Each case has a scratch home. With words, only the cases whose names hold one are run.
"""

import io
import json
import os
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import zstandard

CAP = 512 * 2**20
CPU_SECONDS = 60
MB = 10**6
GOOD = "Deploys go out on Fridays."
NOTE = "agent-memory/notes/odd.md"
# A new process, as one that is forked from this would count this one's memory as its own.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss // 1024)
"""
Pieces = Iterable[bytes]


def line(content: str) -> bytes:
    said = {"conversation": "one", "role": "user", "timestamp": "2026-03-02T10:00:00Z", "content": content}
    return json.dumps(said, ensure_ascii=False).encode() + b"\n"


def prompt(content: str) -> bytes:
    """Of Claude Code."""
    said = {"type": "user", "uuid": content[:9], "timestamp": "2026-03-02T10:00:00Z", "message": {"content": content}}
    return json.dumps(said, ensure_ascii=False).encode() + b"\n"


def conversation(text: str) -> bytes:
    message = {"uuid": text[:9], "sender": "human", "created_at": "2026-03-02T10:00:00Z", "text": text}
    return json.dumps({"uuid": text[:9], "chat_messages": [message]}).encode()


def filler(megabytes: int, unit: bytes = b"x") -> Pieces:
    return repeat(unit * (MB // len(unit)), megabytes)


def zipped(*members: Pieces) -> Iterator[bytes]:
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, pieces in enumerate(members):
            with archive.open(f"conversations-{number:03}.json", "w", force_zip64=True) as member:
                member.writelines(pieces)
    yield content.getvalue()


def packed(pieces: Pieces) -> Iterator[bytes]:
    compressor = zstandard.ZstdCompressor().compressobj()
    yield from map(compressor.compress, pieces)
    yield compressor.flush()


def proposal(*odd: str) -> Pieces:
    evidence = [{"file": "notes/source.md", "quote": GOOD}]
    good = {"action": "add", "path": "notes/deploys.md", "proposed": GOOD, "evidence": evidence}
    return [f'{{"items": [{", ".join([*odd, json.dumps(good)])}]}}'.encode()]


def item(**fields: str) -> str:
    evidence = [{"file": "notes/source.md", "quote": GOOD}]
    return json.dumps({"action": "add", "path": "notes/odd.md", "proposed": GOOD, "evidence": evidence} | fields)


def laughs() -> Pieces:
    doubled = (f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    return [f"---\na0: &a0 ha\n{''.join(doubled)}name: *a40\n---\nHa.\n".encode()]


class Case(NamedTuple):
    file: str
    content: Callable[[], Pieces]
    named: str  # in what the command prints
    is_rest_read: bool = True


def in_lines(odd: Callable[[], Pieces], named: str) -> Case:
    return Case("in/odd.jsonl", lambda: [line("Hello."), *odd(), b"\n", line(GOOD)], named)


CASES = {
    "a line of 1 GB": in_lines(lambda: filler(1000), "32 MB"),
    # One emoji makes Python keep the whole text at four bytes a character.
    "two messages of 31 MB": in_lines(lambda: [line("😀" + "x" * 31 * MB)] * 2, "4,000,000 characters"),
    "two messages of 31 MB to Claude Code": Case(
        "in/odd.jsonl", lambda: [prompt("Hello."), *[prompt("😀" + "x" * 31 * MB)] * 2, prompt(GOOD)], "4,000,000"
    ),
    "a message of 31 MB in an export": Case(
        "in/odd.json", lambda: [b"[", conversation("😀" + "x" * 31 * MB), b",", conversation(GOOD), b"]"], "4,000,000"
    ),
    "a message of 444,000 times “password”": in_lines(lambda: [line("password " * 444_000)], "Archived 3"),
    "a cycle over a message just within the limit": Case(
        ".claude/projects/p/odd.jsonl",
        lambda: [prompt("The oven was hot. " * 222_000), prompt(f"Remember that {GOOD}")],
        "applied",
    ),
    "a line of 10 million values": in_lines(lambda: [b"[", *filler(30, b"[],"), b"1]"], "1,000,000"),
    "a line nested 10 million deep": in_lines(lambda: filler(10, b"["), "200 levels"),
    "a conversation of 1 GB in an export": Case(
        "in/odd.json", lambda: [b'[{"text": "', *filler(1000), b'"},', conversation(GOOD), b"]"], "32 MB"
    ),
    "a zip that unpacks to 1 GB": Case("in/odd.zip", lambda: zipped(filler(1000), [conversation(GOOD)]), "200 times"),
    "a zip of 10 million empty conversations": Case(
        "in/odd.zip", lambda: zipped([b"[", conversation(GOOD), b",", *filler(30, b"{},"), b"]"]), "100,000"
    ),
    "a zstd file that unpacks to 10 GB": Case("in/odd.jsonl.zst", lambda: packed(filler(10_000)), "200 times"),
    "a zstd file of 15 million broken lines": Case(
        "in/odd.jsonl.zst", lambda: packed([line(GOOD), *filler(30, b"x\n")]), "100,000"
    ),
    "a note of 1 GB": Case(NOTE, lambda: filler(1000), "2 MB"),
    "a note just within the limit": Case(
        NOTE, lambda: [b"- Loaf %07d needs a long rise.\n" % n for n in range(58_000)], "2 applied"
    ),
    "a note with quotations nested 1 million deep": Case(NOTE, lambda: filler(1, b">"), "2 applied"),
    "a note with frontmatter nested 30,000 deep": Case(
        NOTE, lambda: [b"---\nname: ", b"[" * 30_000, b"]" * 30_000, b"\n---\nDeep.\n"], "2 applied"
    ),
    "a note whose frontmatter doubles itself 40 times": Case(NOTE, laughs, "2 applied"),
    "a proposal of 1 GB": Case("proposal.json", lambda: filler(1000), "20 MB", False),
    "a proposal of 6 million values": Case(
        "proposal.json", lambda: proposal("[" + "[]," * 6 * MB + "1]"), "1,000,000", False
    ),
    "a proposal nested 1 million deep": Case("proposal.json", lambda: proposal("[" * MB), "200 levels", False),
    "a proposal of 100,000 items": Case("proposal.json", lambda: proposal(*["{}"] * 100_000), "2,000", False),
    "a proposal of 500 new notes": Case(
        "proposal.json", lambda: proposal(*[item(path=f"notes/n{n}.md") for n in range(499)]), "500 applied"
    ),
    "an item with a reason of 19 MB": Case(
        "proposal.json", lambda: proposal(item(reason="why " * 4_750_000)), "500,000"
    ),
}


def write(path: Path, pieces: Pieces) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(pieces)


def capped(home: Path, *arguments: str) -> tuple[str, float, int]:
    """What the command printed, its seconds of CPU and its peak in MB."""

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    done = subprocess.run(
        [sys.executable, "-c", MEASURE, sys.executable, "-m", "repaso", *arguments],
        env={"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"},
        cwd=home,
        preexec_fn=cap,
        capture_output=True,
        text=True,
        check=True,
    )
    *printed, used = done.stdout.splitlines()
    return " ".join([*printed, *done.stderr.split()]), float(used.split()[0]), int(used.split()[1])


def measure(case: Case, home: Path) -> tuple[bool, str, float, int]:
    if case.file.startswith("in/"):
        write(home / case.file, case.content())
        # A compressed file is refused whole, so its rest is the next file.
        write(home / "in/other.jsonl", [line(GOOD)] * case.file.endswith(".zst"))
        printed, seconds, peak = capped(home, "ingest", "in")
        is_rest_read = GOOD in capped(home, "messages")[0]
    elif case.file.startswith(".claude/"):
        write(home / case.file, case.content())
        printed, seconds, peak = capped(home, "run", "daily", "--as-of", "2026-03-03T10:00:00Z")
        is_rest_read = any(GOOD in note.read_text() for note in home.glob("agent-memory/notes/*.md"))
    else:
        write(home / "agent-memory/notes/source.md", [GOOD.encode()])
        write(home / "proposal.json", proposal(item()))
        write(home / case.file, case.content())
        printed, seconds, peak = capped(home, "apply", "proposal.json")
        is_rest_read = (home / "agent-memory/notes/deploys.md").exists()
    return case.named in printed and is_rest_read == case.is_rest_read, printed, seconds, peak


def main(words: list[str]) -> int:
    failed = 0
    for name, case in CASES.items():
        if not words or any(word in name for word in words):
            with tempfile.TemporaryDirectory() as home:
                holds, printed, seconds, peak = measure(case, Path(home))
            result = "ok" if holds else f"FAILED: {printed[-400:]}"
            print(f"{name:50} {seconds:5.1f} s {peak:4} MB  {result}", flush=True)
            failed += not holds
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
