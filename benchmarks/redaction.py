"""Counts the made-up secrets that redaction removes, and the harmless texts that it changes, and times it.

    .venv/bin/python benchmarks/redaction.py [FILE...]

It is timed on the files, or else on this project's docs, and prints what it finds in them.
"""

import sys
import time
from pathlib import Path

import redaction_cases as cases

from repaso.redaction import find_secrets, redact

# A secret counts as removed only if no piece this long is left.
PIECE = 6


def leaks(sentence, secret):
    body = "\n".join(line for line in secret.split("\n") if not line.startswith("-----"))
    left, length = redact(sentence), min(PIECE, len(body))
    return any(body[at : at + length] in left for at in range(len(body) - length + 1))


def score(title, secrets, harmless):
    missed = [case for case in secrets if leaks(*case[2:])]
    alarms = [text for text in harmless if find_secrets(text)]
    print(f"{title}: {len(secrets) - len(missed)} of {len(secrets)} removed, {len({c[0] for c in secrets})} kinds")
    for language in ("en", "es"):
        total, lost = (sum(case[1] == language for case in group) for group in (secrets, missed))
        print(f"  {language}: {total - lost} of {total}")
    print(f"  false alarms: {len(alarms)} of {len(harmless)}")
    print(*(f"  missed: {sentence!r}\n" for _, _, sentence, _ in missed), sep="", end="")
    print(*(f"  alarm: {redact(text)!r}\n" for text in alarms), sep="")


def main():
    score("Usual wording", cases.SECRETS, cases.HARMLESS)
    score("Loose wording", cases.LOOSE_SECRETS, cases.LOOSE_HARMLESS)
    score("Unseen wording", cases.UNSEEN_SECRETS, cases.UNSEEN_HARMLESS)
    files = [Path(name) for name in sys.argv[1:]] or list(Path(__file__).parents[1].glob("docs/*.md"))
    texts = [file.read_text(errors="replace") for file in files]
    rounds = []
    for _ in range(7):
        start = time.process_time()
        found = [secret for text in texts for secret in find_secrets(text)]
        rounds.append(time.process_time() - start)
    megabytes = sum(map(len, texts)) / 1e6
    print(f"{megabytes:.2f} MB in {len(files)} files, at best {megabytes / min(rounds):.0f} MB/s; found: {found}")


if __name__ == "__main__":
    main()
