"""How many lines a picture has, and how high they are.

A picture that is taken from close by has a few high lines, and one from far away has many low ones. Over all pictures,
the number of lines is even within `layout.lines`, and those that fit have the heights of `layout.height`.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from random import Random
from statistics import NormalDist

from ...geometry import Size
from ...layout import sampling
from ...layout.settings import LayoutSettings

FROM_DISTANCE = 0.55  # share of the variance between lines that comes from the camera's distance
HALF_FIT_CROWDING = 0.25  # about half of a picture's lines find a place at this `crowding`
GOLDEN_RATIO = (math.sqrt(5) - 1) / 2
CLOSENESS_JITTER = 0.2
_EDGE = 1e-9  # quantiles stay so far from 0 and 1
_NORMAL = NormalDist()


def sample_closeness(rng: Random, turn: int) -> float:
    """From 0 to 1. It steps by the golden ratio, so that any dozen pictures in a row have near and far ones."""
    return (turn * GOLDEN_RATIO + CLOSENESS_JITTER * rng.random()) % 1


def line_heights(rng: Random, layout: LayoutSettings, size: Size, closeness: float) -> list[float]:
    """In px, the highest first. `closeness` is the share of all pictures that are taken from further away."""
    fewest, most = layout.lines
    step, rest = divmod(closeness * (most - fewest + 1), 1)
    if not (count := most - int(step)):
        return []
    start, end = _shares_of_fitting_lines(layout.lines, layout.height, size)[int(step) : int(step) + 2]
    return _heights(layout.height, start + rest * (end - start), [rng.random() for _ in range(count)])


def crowding(heights: Sequence[float], size: Size) -> float:
    """The share of the picture that one character from each line would cover."""
    return sum(height**2 for height in heights) / math.prod(size)


def _heights(percentiles: tuple[float, ...], further: float, chances: list[float]) -> list[float]:
    """For a picture with the share `further` of all lines in pictures from further away.

    Each of `chances` chooses within one of as many equal bands, so that no picture has only headings.
    """
    of_picture, heights = math.sqrt(FROM_DISTANCE) * _normal(further), []
    for band, chance in enumerate(chances):
        of_line = math.sqrt(1 - FROM_DISTANCE) * _normal((band + chance) / len(chances))
        heights.append(sampling.height_at(percentiles, _NORMAL.cdf(of_picture + of_line)))
    return heights[::-1]


@cache
def _shares_of_fitting_lines(lines: tuple[int, int], percentiles: tuple[float, ...], size: Size) -> list[float]:
    """For each number of lines, from the most: the share of all lines that are in pictures with more; and then 1.

    Near pictures are crowded, and lose more of their lines. They count for less, or too few high lines would come out.
    """
    counts = range(lines[1], lines[0] - 1, -1)
    tried, fitting = _running_shares(counts), []
    for count, start, end in zip(counts, tried, tried[1:], strict=False):
        usual = _heights(percentiles, (start + end) / 2, [0.5] * count)
        fitting.append(count / (1 + (crowding(usual, size) / HALF_FIT_CROWDING) ** 2))
    return _running_shares(fitting)


def _running_shares(amounts: Sequence[float]) -> list[float]:
    total = sum(amounts)
    return [amount / total for amount in accumulate(amounts, initial=0)]


def _normal(quantile: float) -> float:
    return _NORMAL.inv_cdf(min(max(quantile, _EDGE), 1 - _EDGE))
