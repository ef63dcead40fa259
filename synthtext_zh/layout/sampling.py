"""Random choices about a line that the recipe's `layout` table governs."""

import math
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Literal

import numpy as np

from ..randomness import sign
from .legibility import effective_em, min_em
from .settings import LayoutSettings
from .typeset import TypesetLine

Direction = Literal["horizontal", "vertical", "curved"]

OUTER_QUANTILE = 0.05  # `layout.height` runs from this quantile to 1 less it
TILTED = (10, 45)  # degrees
EXTREME = (45, 180)
EXTREME_VERTICAL = (45, 55)  # a column on its side would be a row of fallen characters, which nobody writes
EXTREME_SKEW = 3  # the higher, the rarer that text is nearly upside down
BEND = (0.5, 2.4)  # radians
MAX_BEND_A_CHARACTER = (0.2, 0.4)
ARCH_SHARE = 0.7  # the others are bowls


def sample_height(rng: Random, heights: tuple[float, ...]) -> float:
    return height_at(heights, rng.random())


def height_at(heights: tuple[float, ...], quantile: float) -> float:
    return math.exp(np.interp(quantile, *_log_quantiles(heights)))


def max_height(heights: tuple[float, ...]) -> float:
    """The highest that `sample_height` gives."""
    return math.exp(_log_quantiles(heights)[1][-1])


def median_height(heights: Sequence[float]) -> float:
    return math.sqrt(heights[len(heights) // 2] * heights[(len(heights) - 1) // 2])


def sample_direction(rng: Random, layout: LayoutSettings) -> Direction:
    # Where the two shares pass 1 together, the larger is met: `curved = 1` needs no `vertical = 0` beside it.
    curved = layout.curved if layout.curved > layout.vertical else min(layout.curved, 1 - layout.vertical)
    chance = rng.random()
    return "curved" if chance < curved else "vertical" if 1 - chance <= layout.vertical else "horizontal"


def sample_tilt(rng: Random, layout: LayoutSettings, vertical: bool, boost: float = 1.0) -> float:
    """Radians. Most are 0. `boost` is a factor on the shares of tilted signs."""
    chance, amount, side = rng.random(), rng.random(), sign(rng)
    if chance < boost * layout.extreme:
        (low, high), amount = EXTREME_VERTICAL if vertical else EXTREME, amount**EXTREME_SKEW
    elif 1 - chance <= boost * layout.tilted:
        low, high = TILTED
    else:
        return 0.0
    return side * math.radians(low + (high - low) * amount)


def rotation(angle: float) -> np.ndarray:
    """The 3x3 matrix that turns clockwise on screen, about the origin."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array(((cos, -sin, 0.0), (sin, cos, 0.0), (0.0, 0.0, 1.0)))


def on_arc(rng: Random, line: TypesetLine) -> TypesetLine:
    bend = min(rng.uniform(*BEND), rng.uniform(*MAX_BEND_A_CHARACTER) * line.length / line.thickness)
    return line.bent(bend if rng.random() < ARCH_SHARE else -bend)


def min_height(line: TypesetLine, layout: LayoutSettings) -> float:
    """The least thickness of this line in pixels: the recipe's, or more where that would not be legible."""
    px_per_em = min_em(line.text, line.lettering.face) / effective_em(line.lettering.width, 1)
    return max(layout.min_height, px_per_em * line.thickness)


@cache
def _log_quantiles(heights: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Five heights are the quantiles 0.05, 0.25, 0.5, 0.75 and 0.95. The tails go on at the same slope."""
    quantiles = np.linspace(0, 1, len(heights))
    outer = min(OUTER_QUANTILE, quantiles[1] / 2)
    quantiles[0], quantiles[-1] = outer, 1 - outer
    logs = np.log(heights)
    slopes = np.diff(logs) / np.diff(quantiles)
    return np.r_[0, quantiles, 1], np.r_[logs[0] - slopes[0] * outer, logs, logs[-1] + slopes[-1] * outer]
