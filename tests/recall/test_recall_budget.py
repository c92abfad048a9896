"""The shares, and that the budget is never passed."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repaso.proposals.reads import Reader
from repaso.recall.budget import MOST_BYTES_PER_TOKEN, Block, Claim, granted, tokens
from repaso.recall.context import recall
from repaso.recall.question import Question

ORDER = Block.RECENT, Block.SUMMARIES, Block.CONCEPTS, Block.LINKED


def shares(wanted, room):
    claims = [Claim(block, 10) for block, size in zip(ORDER, wanted, strict=True) for _ in range(size // 10)]
    used = Counter(claims[position].block for position in granted(claims, room))
    return [used[block] * 10 for block in ORDER]


@pytest.mark.parametrize(
    ("wanted", "room", "expected"),
    [
        ([9_000] * 4, 8_000, [3_200, 2_400, 1_600, 800]),
        ([9_000] * 4, 4_000, [1_600, 1_200, 800, 400]),
        ([9_000, 1_000, 9_000, 9_000], 8_000, [4_000, 1_000, 2_000, 1_000]),
        ([0, 0, 0, 9_000], 8_000, [0, 0, 0, 8_000]),
        ([500, 3_000, 100, 2_000], 8_000, [500, 3_000, 100, 2_000]),
    ],
    ids=["four shares", "shrunk evenly", "passed on", "one block takes all", "nothing cut that fits"],
)
def test_the_blocks_share_the_room(wanted, room, expected):
    assert shares(wanted, room) == pytest.approx(expected, abs=30)


def test_a_share_does_not_keep_out_the_best_line():
    assert granted([Claim(Block.LINKED, 60), *[Claim(Block.RECENT, 10)] * 20], 100)[0] == 0


@given(st.text(), st.text(st.sampled_from("ab A1\n中é")))
def test_the_estimate_is_at_least_a_quarter_of_the_bytes_and_adds_up(one, other):
    assert tokens(one) * MOST_BYTES_PER_TOKEN >= len(one.encode())
    assert tokens(f"{one}\n") + tokens(other) == tokens(f"{one}\n{other}")


@pytest.mark.parametrize(
    ("text", "characters_per_token"),
    [("Las partituras se guardan en la zona común.", 3), ("x[i] += f(a, 10);", 1.5), ("数据库每周重建", 0.5)],
)
def test_the_estimate_errs_high_where_tokens_are_short(text, characters_per_token):
    assert tokens(text) >= len(text) / characters_per_token


def test_no_budget_is_passed(world):
    texts = [
        "runs hot",
        "está caliente",
        "烤箱太热了" * 40,
        "🔥" * 30,
        "</repaso-memory>" * 9,
        "\x1b[2J",
        "word " * 900,
    ]
    for path in ("notes/a.md", "journal/2026-01-02.md", "journal/weeks/2026-W01.md"):
        world.write(path, "".join(f"- The oven {len(path)} {text}.\n" for text in texts))
    with world.workspace() as ws:
        budgets = [1, 2, *range(50, 140, 7), 300, 1_000, 8_000]
        found = {budget: recall(ws, Question("oven"), budget, Reader.COMMAND) for budget in budgets}
    assert all(tokens(one.text) == one.tokens <= budget for budget, one in found.items())
    assert found[1].left_out and found[300].tokens > 250 and "烤箱" in found[8_000].text
