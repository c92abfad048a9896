"""The geometry of a bar plot, in per cent, so that it fits any screen and its text keeps its size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

# The share of a week's width that its bars take, and the fewest weeks that a plot makes room for.
FILLED, FEWEST = 0.64, 12


@dataclass(frozen=True)
class Bar:
    week: int
    series: int
    value: float
    x: float
    width: float
    height: float


@dataclass(frozen=True)
class Plot:
    top: float
    bars: list[Bar]
    labels: dict[int, float]  # The weeks that are named, each with its place.


def plot(*series: Sequence[float], whole: bool = True, limit: float = 0) -> Plot:
    """`whole` is for counts, whose scale must have no half in its middle. The scale reaches `limit` at least."""
    weeks = len(series[0])
    top, room = _round_top(max(limit, *map(max, series)), whole), 100 / max(weeks, FEWEST)
    width = room * FILLED / len(series)
    bars = [
        Bar(week, number, value, room * (week + (1 - FILLED) / 2) + number * width, width, 100 * value / top)
        for number, values in enumerate(series)
        for week, value in enumerate(values)
    ]
    named = range(weeks - 1, -1, -math.ceil(max(weeks, FEWEST) / 4))
    return Plot(top, bars, {week: room * (week + 0.5) for week in named})


def _round_top(highest: float, whole: bool) -> float:
    half = max(highest / 2, 1 if whole else 0.01) if highest else 1
    power = 10.0 ** math.floor(math.log10(half))
    return 2 * next(step * power for step in (1, 2, 3, 4, 5, 10) if step * power >= half)
