"""What the checks of a glyph's shape have in common."""

from typing import NamedTuple

import numpy as np

from .findings import Flaw

BLOT = Flaw("blot", "filled in with a blot")
SMALLEST_BLOT = np.log(1 + 3.5)  # a radius of 3.5 px in an em of 40


class Verdict(NamedTuple):
    flaws: dict[str, Flaw]
    likeness: dict[str, float]  # of a glyph to its own character's reference, -1 to 1, where there is one


def drawn_as(other: str) -> Flaw:
    return Flaw("wrong", f"looks like {other}", other)


def spread(values: np.ndarray) -> tuple[float, float]:
    """The median and a standard deviation. That comes from the lower half, which flawed glyphs do not reach."""
    low, middle = np.quantile(values, [0.16, 0.5])
    return float(middle), float(middle - low)


def preference(own: np.ndarray, rival: np.ndarray) -> np.ndarray:
    """How much nearer each glyph is to its rival than to its own character: the log ratio of squared distances."""
    return np.log((1.005 - own) / (1.005 - rival))


def blots(thickness: np.ndarray, excess: np.ndarray, margin: float) -> np.ndarray:
    """bool (n,): the glyphs whose thickest place (see `measures`) exceeds the expected by far more than is usual."""
    middle, deviation = spread(excess)
    return (excess - middle > max(margin, 8 * deviation)) & (thickness > SMALLEST_BLOT)
