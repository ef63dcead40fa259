"""Where an advert has its products and its column of copy."""

from random import Random
from typing import NamedTuple

from ...geometry import Size
from ...layout.box import Box

WIDE = 1.25  # a picture that is wider than this has its copy beside the products; a high one has it above or below


class Composition(NamedTuple):
    stage: Box  # the products stand at its bottom
    column: Box  # the copy runs down it
    alignment: float  # of the copy: 0 is left, 1 is right


# In shares of the picture.
_BESIDE = (
    Composition(Box(0.47, 0.1, 0.98, 0.9), Box(0, 0.1, 0.5, 1), 0),
    Composition(Box(0.5, 0.06, 0.97, 0.88), Box(0, 0.16, 0.52, 1), 0.5),
    Composition(Box(0.42, 0.2, 0.98, 0.94), Box(0, 0, 0.8, 1), 0),
    Composition(Box(0.02, 0.1, 0.53, 0.9), Box(0.52, 0.1, 1, 1), 1),
    Composition(Box(0.02, 0.08, 0.5, 0.92), Box(0.52, 0.14, 1, 1), 0),
)
_STACKED = (
    Composition(Box(0.06, 0.3, 0.94, 0.93), Box(0, 0, 1, 0.4), 0.5),
    Composition(Box(0.12, 0.27, 0.96, 0.95), Box(0, 0, 1, 0.4), 0),
    Composition(Box(0.08, 0.06, 0.92, 0.72), Box(0, 0.72, 1, 1), 0.5),
    Composition(Box(0.14, 0.14, 0.86, 0.88), Box(0, 0, 1, 0.3), 0.5),
)
_CLOSE_UP = (
    Composition(Box(0.06, 0.1, 0.94, 0.93), Box(0, 0, 1, 0.2), 0),
    Composition(Box(0.1, 0.14, 0.9, 0.9), Box(0, 0.8, 1, 1), 0.5),
)


def compose(rng: Random, size: Size, snapshot: bool) -> Composition:
    width, height = size
    choices = _BESIDE if width > WIDE * height else _STACKED if height > WIDE * width else _BESIDE + _STACKED
    *boxes, alignment = rng.choice(_CLOSE_UP if snapshot else choices)
    stage, column = (Box(a * width, b * height, c * width, d * height) for a, b, c, d in boxes)
    return Composition(stage, column, alignment)
