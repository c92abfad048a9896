"""LoCoMo (Maharana et al., 2024) as conversations and questions, and a large archive made from its words."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate


def lines_of(sample: dict) -> Iterator[dict]:
    """In the plain conversation format."""
    talk = sample["conversation"]
    for session in (name for name in talk if re.fullmatch(r"session_\d+", name)):
        opened = datetime.strptime(talk[f"{session}_date_time"] + " Z", "%I:%M %p on %d %B, %Y %z")
        for position, turn in enumerate(talk[session]):
            caption = turn.get("blip_caption")
            yield {
                "conversation": session,
                "id": turn["dia_id"],
                "role": "user",
                "name": turn["speaker"],
                "timestamp": (opened + timedelta(seconds=position)).isoformat(),
                "content": f"{turn['text']} [photo: {caption}]" if caption else turn["text"],
            }


def questions_of(sample: dict) -> Iterator[tuple[str, set[str]]]:
    """Category 5 is left out: its questions have no answer."""
    ids = {line["id"] for line in lines_of(sample)}
    for item in sample["qa"]:
        evidence = ids.intersection(re.findall(r"D\d+:\d+", " ".join(item["evidence"])))
        if evidence and item["category"] != 5:
            yield item["question"], evidence


def many_lines(samples: list[dict], messages: int) -> Iterator[dict]:
    """Nine words in ten are drawn as often as LoCoMo has them, and the tenth from a Zipf tail of made-up names."""
    counts = Counter(word for sample in samples for line in lines_of(sample) for word in line["content"].split())
    tail = {f"name{rank}x": 1 / rank for rank in range(100, 200_000)}
    scale = counts.total() / 9 / sum(tail.values())
    words = [*counts, *tail]
    weights = list(accumulate([*counts.values(), *(share * scale for share in tail.values())]))
    chance, start = random.Random(0), datetime(2022, 1, 1, tzinfo=UTC)
    for number in range(messages):
        length = 1 + int(chance.lognormvariate(3.2, 1))
        yield {
            "conversation": str(number // 50),
            "id": str(number),
            "role": "assistant" if number % 2 else "user",
            "project": f"/projects/p{number // 50 % 20}",
            "timestamp": (start + timedelta(days=730) * number / messages).isoformat(),
            "content": " ".join(chance.choices(words, cum_weights=weights, k=length)),
        }
