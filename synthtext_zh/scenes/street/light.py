"""Uneven light over a built street. It falls on the boards, and on the colours of their text."""

from random import Random

import cv2
import numpy as np

from ...backgrounds.built import Face, Stage
from ...colour import Colour
from ...geometry import Size
from ...randomness import weighted

GRID = (40, 30)  # the light is worked out on so many cells
PATCHES = (4, 3)
UNEVENNESS = (0.05, 0.2)
EXPOSURE = (0.9, 1.25)
# The strongest colour casts that a camera leaves, and how common they are.
DAYLIGHTS = {(0.9, 1.0, 1.14): 3, (1.1, 1.0, 0.84): 2, (0.72, 0.76, 0.86): 1}  # shade, sun, dull
INDOOR_LIGHTS = {(1.15, 0.92, 0.38): 3, (1.06, 1.0, 0.8): 2, (0.92, 1.04, 0.94): 1}  # tungsten, warm white, tubes
UNIT_GAIN = 128  # in uint8, which leaves space for gains up to 2
VIGNETTE = (0.0, 0.3)
SUNNY_SHARE = 0.4  # of streets with no sky in view: the houses opposite cast a shadow with a clear edge
SHADE, SUN = (0.68, 0.72, 0.8), (1.22, 1.17, 1.06)
EDGE_SHARPNESS = 14
ON_TEXT = 0.6  # letters are glossy or lit, so they take only this power of the light

_X, _Y = np.meshgrid(*(np.linspace(-1, 1, cells, dtype=np.float32) for cells in GRID))
_FROM_MIDDLE = (_X**2 + _Y**2) / 2


class Light:
    def __init__(self, rng: Random, size: Size, indoors: bool, may_be_sunny: bool) -> None:
        unevenness, lamps = rng.uniform(*UNEVENNESS), weighted(rng, INDOOR_LIGHTS if indoors else DAYLIGHTS)
        strength = rng.random()
        patches = np.array([rng.gauss(1, unevenness) for _ in range(PATCHES[0] * PATCHES[1])], np.float32)
        light = cv2.resize(patches.reshape(PATCHES[::-1]), GRID, interpolation=cv2.INTER_CUBIC)
        light *= UNIT_GAIN * rng.uniform(*EXPOSURE) * (1 - rng.uniform(*VIGNETTE) * _FROM_MIDDLE)
        channels = [light * gain**strength for gain in lamps]
        if may_be_sunny and rng.random() < SUNNY_SHARE:
            shaded = (EDGE_SHARPNESS * (_Y + rng.uniform(-1, 1) * _X + rng.uniform(-0.3, 0.8))).clip(0, 1)
            channels = [
                each * (sun + shaded * (shade - sun)) for each, sun, shade in zip(channels, SUN, SHADE, strict=True)
            ]
        self._gains, self._size = cv2.convertScaleAbs(cv2.merge(channels)), size

    def fall_on(self, image: np.ndarray) -> None:
        cv2.multiply(image, cv2.resize(self._gains, image.shape[1::-1]), image, 1 / UNIT_GAIN)

    def colour_on(self, face: Face, colour: Colour, power: float = 1.0) -> Colour:
        """As it looks in the light at the middle of a face."""
        x, y, z = face.at(face.width / 2, face.height / 2)
        column = min(max(int(x / z / self._size[0] * GRID[0]), 0), GRID[0] - 1)
        row = min(max(int(y / z / self._size[1] * GRID[1]), 0), GRID[1] - 1)
        gains = self._gains[row, column].tolist()
        red, green, blue = (
            min(255, value * (gain / UNIT_GAIN) ** power) for value, gain in zip(colour, gains, strict=True)
        )
        return red, green, blue


def nearness(stage: Stage) -> np.ndarray:
    """That of the shops' fronts, as `Plan.nearness` has it."""
    by_x, by_y, offset = cv2.invert(stage.front(0, 0, 1, 1, 0).to_image)[1][2].tolist()
    inverse_depth = (by_x * (_X + 1) * stage.size[0] / 2 + by_y * (_Y + 1) * stage.size[1] / 2 + offset).clip(0)
    return (255 * inverse_depth / inverse_depth.max()).astype(np.uint8)
