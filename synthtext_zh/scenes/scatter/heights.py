"""How many lines a picture has, and how high they are.

A picture that is taken from close by has a few high lines, and one from far away has many low ones. Over all pictures,
the number of lines is even within `layout.lines`, and the heights of the lines are those of `layout.height`.
"""

import math
from random import Random
from statistics import NormalDist

from ...layout import sampling
from ...layout.settings import LayoutSettings

FROM_DISTANCE = 0.55  # share of the variance between lines that comes from the camera's distance
_EDGE = 1e-9  # quantiles stay so far from 0 and 1
_NORMAL = NormalDist()


def line_heights(rng: Random, layout: LayoutSettings, closeness: float) -> list[float]:
    """In px, the highest first. `closeness` is the share of all pictures that are taken from further away."""
    fewest, most = layout.lines
    if not (count := most - int(closeness * (most - fewest + 1))):
        return []
    of_picture = math.sqrt(FROM_DISTANCE) * _normal(_share_of_lines(closeness, fewest, most))
    heights = []
    for rank in reversed(range(count)):  # one from each of `count` equal bands, so that no picture has only headings
        of_line = math.sqrt(1 - FROM_DISTANCE) * _normal((rank + rng.random()) / count)
        heights.append(sampling.height_at(layout.height, _NORMAL.cdf(of_picture + of_line)))
    return heights


def _share_of_lines(closeness: float, fewest: int, most: int) -> float:
    """The share of all lines that are in pictures from further away. Those pictures have more lines each."""
    counts = most - fewest + 1
    further, rest = divmod(closeness * counts, 1)
    lines = further * (most - (further - 1) / 2) + rest * (most - further)
    return lines / (counts * (fewest + most) / 2)


def _normal(quantile: float) -> float:
    return _NORMAL.inv_cdf(min(max(quantile, _EDGE), 1 - _EDGE))
