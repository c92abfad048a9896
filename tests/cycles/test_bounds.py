"""However much there is to read, a request has its limit."""

import random

import pytest
from cycles.bulk import say_all
from cycles.life import snapshot, within_three_links
from cycles.reader import messages
from world import World, add

TASKS = {"reflect", "daily", "weekly", "tidy", "story", "monthly", "check"}
WORDS = "cart coupon invoice refund courier parcel ledger search order stock price label queue índice almacén".split()  # noqa: SIM905


def sentence(seed, words=12):
    return " ".join(random.Random(seed).choices(WORDS, k=words)).capitalize() + "."


def note(number, lines):
    return f"# Topic {number:04}\n\n" + "".join(f"- {sentence(f'{number}.{n}')}\n" for n in range(lines))


def talkative(model):
    """Finds something in everything that it is shown."""

    def reflect(shown):
        quotes = [{"message": m["id"], "quote": m["text"]} for m in messages(shown) if m["speaker"] == "person"]
        entries = [{"kind": "fact", "text": cited["quote"], "evidence": [cited]} for cited in quotes]
        return {"entries": [{**entries[0], "rule": {"text": entries[0]["text"]}}, *entries[1:]] if entries else []}

    def daily(shown):
        cited = [quote for entry in shown["entries"][:2] for quote in entry["evidence"]]
        return {"items": [add("notes/new.md", f"- {c['quote']}", c, inferred=bool(n)) for n, c in enumerate(cited)]}

    def story(shown):
        return {"story": [{"entries": [entry["entry"] for entry in shown["entries"][:5]], "text": "Much was done."}]}

    model.on |= {"reflect": reflect, "daily": daily, "story": story}


def largest(model):
    return {task: max(r.size for r in model.requests if r.task == task) for task in {r.task for r in model.requests}}


@pytest.mark.parametrize("limit", [20_000, 60_000])
def test_no_request_is_over_the_limit(world, model, limit):
    world.settings = {"model": {"request_characters": limit}}
    for name in ("USER", "AGENTS", "SOUL", "IDENTITY", "HEARTBEAT", "TOOLS"):
        world.write(f"{name}.md", note(0, 150))
    for number in range(40):
        world.write(f"notes/a-rather-long-name-for-topic-{number}.md", note(number, 400 if number < 2 else 45))
    world.write("reminders.md", "## For me\n\n" + "".join(f"- [ ] 2026-02-01: {sentence(n)}\n" for n in range(300)))
    awkward = ' "quoted"\\ \t'
    turns = range(limit // 3_600)  # Each side alone says more than a request can hold.
    lines = [("c", role, f"{sentence(n, 600)}{awkward * 90}x") for n in turns for role in ("user", "assistant")]
    assert sum(len(text) for _, role, text in lines if role == "user") > limit
    say_all(world, lines)
    talkative(model)
    assert world.run("monthly").problems == []
    assert largest(model).keys() == TASKS | {"settle", "merge"} and max(largest(model).values()) <= limit


def test_requests_are_no_larger_with_5000_notes_than_with_50(home):
    sizes, requests = {}, {}
    for notes in (50, 5_000):
        (folder := home / str(notes)).mkdir()
        world = World(folder)
        world.settings = {"paths": {"memory": world.memory, "state": folder / "state"}}
        talkative(model := world.use_model())
        for number in range(notes):  # More long notes than any request can hold, and the rest short.
            world.write(f"notes/about-topic-{number:04}.md", note(number, 30 if number < 200 else 1))
        say_all(world, [(f"c{n}", "user", sentence(n)) for n in range(6)])
        assert world.run("monthly").problems == []
        sizes[notes], requests[notes] = largest(model), len(model.requests)
    # Other notes are shown, and they are not of exactly the same length.
    assert sizes[50].keys() == TASKS and all(sizes[5_000][task] <= sizes[50][task] * 1.02 for task in TASKS)
    assert requests[5_000] <= requests[50]
    assert sum(path.startswith("notes/about") for path in within_three_links(snapshot(world))) == 5_000
