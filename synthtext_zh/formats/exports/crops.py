"""Instances cut out for recognisers: rectified, with the uneven margins that a detector leaves."""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from ...errors import InputError
from ...geometry import extent, rectify
from ...labels import Sample
from .format import Instance

_LOOSEST, _DEEPEST = 2.5, 0.5  # a loose and a cut-in side, against the usual margin
_MOST_OF_AN_END = 0.15  # of the first or last character that may be cut off; an i or a full stop is narrow
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 98, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]


@dataclass(frozen=True)
class Margins:
    usual: float = 0.12  # each side gets up to this share of the text's height
    loose: float = 0.15  # share of crops whose sides get up to 2.5 times as much
    cut: float = 0.1  # share of crops whose sides may lie inside the polygon, by up to half as much

    def __post_init__(self) -> None:
        if not (0 <= self.usual <= 0.5 and self.loose >= 0 and self.cut >= 0 and self.loose + self.cut <= 1):
            raise InputError("give a --margin from 0 to 0.5, and shares for --loose and --cut that add up to 1 or less")

    def draw(self, rng: Random) -> list[float]:
        """Left, top, right and bottom."""
        kind = rng.random()
        low, high = (0, _LOOSEST) if kind < self.loose else (-_DEEPEST, 0.5) if kind < self.loose + self.cut else (0, 1)
        return [self.usual * rng.uniform(low, high) for _ in range(4)]


def crop(sample: Sample, instance: Instance, margins: Margins, rng: Random) -> bytes:
    """A JPEG that reads from left to right: a vertical line is turned counter-clockwise."""
    sides = margins.draw(rng)
    if min(sides) < 0 and instance.char_quads is not None:
        along, unit = int(instance.vertical), max(1.0, min(extent(instance.polygon)))
        for side, quad in ((along, instance.char_quads[0]), (along + 2, instance.char_quads[-1])):
            sides[side] = max(sides[side], -_MOST_OF_AN_END * min(extent(quad)) / unit)
    left, top, right, bottom = sides
    return _encoded(rectify(sample.image, instance.polygon, (left, top, right, bottom)), instance.vertical)


def whole(sample: Sample) -> bytes:
    """A sample that is already the crop of one line."""
    return _encoded(sample.image, True) if sample.lines[0].vertical else sample.jpeg


def _encoded(image: np.ndarray, vertical: bool) -> bytes:
    if vertical:
        image = cv2.rotate(image, cv2.ROTATE_90_COUNTERCLOCKWISE)
    return cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), _JPEG)[1].tobytes()
