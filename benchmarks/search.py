"""Measures search on LoCoMo (Maharana et al., 2024), beside plain FTS5.

    python benchmarks/search.py recall LOCOMO.json [--embedder MODEL [--reranker MODEL]]
    python benchmarks/search.py held-out LOCOMO.json
    python benchmarks/search.py speed LOCOMO.json [--messages N] [--embedder MODEL [--reranker MODEL]]

Everything is made in a scratch folder. A model that is named and not at hand is downloaded.
"""

import argparse
import json
import re
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from datetime import UTC
from pathlib import Path
from unittest.mock import patch

from search_data import lines_of, many_lines, questions_of

from repaso.clock import Clock
from repaso.conversations.ingest import ingest
from repaso.search import messages, models, query
from repaso.search.finder import Finder
from repaso.search.storage import index_file
from repaso.settings import SearchSettings, Settings
from repaso.state.database import open_database

Search = Callable[[str], list[str]]  # From a question to the source ids of its top ten.

# Each weight, with the values that `held-out` tries beside its own.
WEIGHTS = {
    (query, "SATURATION"): (0.5, 2),
    (query, "LENGTH_WEIGHT"): (0, 0.75),
    (query, "COMPLETE"): (1, 1.5),
    (messages, "AROUND"): ({0: 1}, {-2: 0.25, -1: 0.5, 0: 1, 1: 0.5, 2: 0.25}),
    (messages, "CONVERSATION_SHARE"): (0, 1),
    (messages, "OPENING"): (1, 1.5),
    (messages, "NAMED_SPEAKER"): (1, 2),
    (messages, "NAMED_PERIOD"): (1, 3),
}


class Archive:
    def __init__(self, folder: Path, lines: Iterable[dict]) -> None:
        folder.mkdir()
        self.paths = {"state": folder / "state", "memory": folder / "memory"}
        self.db = open_database(self.paths["state"])
        with (folder / "all.jsonl").open("w") as file:
            file.writelines(json.dumps(line) + "\n" for line in lines)
        ingest(self.db, Settings(paths=self.paths), [folder / "all.jsonl"])

    def plain(self) -> Search:
        """Any of the question's words, stemmed by Porter and ranked by BM25."""
        db = sqlite3.connect(":memory:")
        db.execute("CREATE VIRTUAL TABLE plain USING fts5 (id UNINDEXED, text, tokenize = porter)")
        db.executemany("INSERT INTO plain VALUES (?, ?)", self.db.execute("SELECT source_id, text FROM messages"))

        def search(question: str) -> list[str]:
            words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
            return [id for (id,) in db.execute("SELECT id FROM plain(?) ORDER BY rank LIMIT 10", (words,))]

        return search

    def repaso(self, settings: SearchSettings, **scope: str) -> Search:
        finder = Finder(self.db, Settings(paths=self.paths, search=settings), Clock(UTC))
        finder.refresh(seconds=float("inf"))
        if finder.warnings:
            raise SystemExit(finder.warnings[0])
        return lambda question: [hit.message.source_id for hit in finder.search(question, **scope)]


def ask(search: Search, questions: Iterable[tuple[str, set[str]]]) -> list[tuple[float, float]]:
    """For each question, the share of its evidence that was found, and the milliseconds taken."""
    results = []
    for question, evidence in questions:
        start = time.perf_counter()
        found = search(question)
        results.append((len(evidence.intersection(found)) / len(evidence), 1000 * (time.perf_counter() - start)))
    return results


def latency(results: list[tuple[float, float]]) -> str:
    cuts = statistics.quantiles((taken for _, taken in results), n=20)
    return f"median {cuts[9]:6.1f} ms  p95 {cuts[18]:6.1f} ms  ({len(results)} questions)"


def recall(samples: list[dict], archives: list[Archive], variants: dict[str, SearchSettings]) -> None:
    for name, settings in {"plain FTS5": None, **variants}.items():
        searches = [archive.repaso(settings) if settings else archive.plain() for archive in archives]
        results = [
            row for search, sample in zip(searches, samples, strict=True) for row in ask(search, questions_of(sample))
        ]
        print(
            f"{name:12} recall@10 {statistics.mean(share for share, _ in results):.3f}  {latency(results)}", flush=True
        )


def held_out(samples: list[dict], archives: list[Archive]) -> None:
    """Chooses each weight on all conversations but one, and scores that one."""
    searches = [archive.repaso(SearchSettings()) for archive in archives]

    def found(number: int) -> float:
        return sum(share for share, _ in ask(searches[number], questions_of(samples[number])))

    numbers, trials = range(len(samples)), {}
    shipped = [*map(found, numbers)]
    for weight, values in WEIGHTS.items():
        trials[weight] = [(getattr(*weight), shipped)]
        for value in values:
            with patch.object(*weight, value):
                trials[weight].append((value, [*map(found, numbers)]))
    total = 0.0
    for left_out in numbers:
        for weight, tried in trials.items():
            setattr(*weight, max(tried, key=lambda trial: sum(trial[1]) - trial[1][left_out])[0])
        total += found(left_out)
    print(f"held out: recall@10 {total / sum(len([*questions_of(sample)]) for sample in samples):.3f}")


def speed(samples: list[dict], archive: Archive, variants: dict[str, SearchSettings]) -> None:
    questions = [question for sample in samples for question in questions_of(sample)]
    for name, settings in variants.items():
        start = time.perf_counter()
        search = archive.repaso(settings)
        seconds, size = time.perf_counter() - start, index_file(archive.paths["state"]).stat().st_size
        built = f"indexed in {seconds:.0f} s, {size / 1e6:.0f} MB"
        print(f"{name:12} {latency(ask(search, questions[:: 10 if settings.semantic else 1]))}  {built}", flush=True)
    print(f"{'1 project':12} {latency(ask(archive.repaso(SearchSettings(), project='p0'), questions[::10]))}")
    print(f"{'plain FTS5':12} {latency(ask(archive.plain(), questions[::20]))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figure", choices=("recall", "held-out", "speed"))
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--messages", type=int, default=500_000)
    parser.add_argument("--embedder")
    parser.add_argument("--reranker")
    given = parser.parse_args()
    samples, variants = json.loads(given.locomo.read_text()), {"words": SearchSettings()}
    for model in filter(None, (given.embedder, given.reranker)):
        if not models.is_at_hand(model):
            models.download(model)
    if given.embedder:
        variants["+ embedder"] = SearchSettings(semantic=True, embedder=given.embedder)
        if given.reranker:
            variants["+ reranker"] = SearchSettings(semantic=True, embedder=given.embedder, reranker=given.reranker)
    with tempfile.TemporaryDirectory() as scratch:
        if given.figure == "speed":
            return speed(samples, Archive(Path(scratch, "all"), many_lines(samples, given.messages)), variants)
        archives = [Archive(Path(scratch, str(number)), lines_of(sample)) for number, sample in enumerate(samples)]
        return recall(samples, archives, variants) if given.figure == "recall" else held_out(samples, archives)


if __name__ == "__main__":
    main()
