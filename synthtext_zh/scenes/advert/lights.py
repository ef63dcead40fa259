"""The light on a material, as a small map that is stretched over a part of a product.

A map is uint8 (rows, columns, 3). Its first channel is how much of the material's own colour is seen, and its second
is the white that is mirrored on top.
"""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import Literal

import cv2
import numpy as np

from ...colour import BLACK, WHITE, Colour
from ..gloss import STEPS, Gloss

Material = Literal["gloss", "matt", "metal", "card", "foil", "cloth"]

LIGHTS = 48  # for each material
SIDE = STEPS
MATT_SHINE = 0.45
RIM = (0.1, 0.35)  # by which the sides of a cylinder are darker
FALL = (0.03, 0.18)  # by which the foot of a part is darker than its top
NEUTRAL = 128  # in a map of changes

_Y, _X = (axis.astype(np.float32) for axis in np.ogrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j])


@cache
def light(material: Material, number: int) -> np.ndarray:
    """Round materials with the same number are lit from the same side."""
    rng = Random(number)
    gain, white = _MATERIALS[material](rng)
    gain = gain * (1 - rng.uniform(*FALL) * (1 + _Y) / 2) * (1 - white)
    return np.clip(255 * np.dstack(np.broadcast_arrays(gain, white, 0)), 0, 255).astype(np.uint8)


def lit(light_map: np.ndarray, colour: Colour) -> np.ndarray:
    """The map as a picture of a material of this colour."""
    return cv2.transform(light_map, np.array([(channel / 255, 1, 0) for channel in colour], np.float32))


def changes(light_map: np.ndarray, grey: float) -> np.ndarray:
    """What the light adds to a material of this grey level, plus NEUTRAL."""
    return cv2.transform(light_map, np.array([(grey / 255, 1, 0, NEUTRAL - grey)] * 3, np.float32))


def _cylinder(rng: Random, shine: float) -> tuple[np.ndarray, np.ndarray]:
    gloss = Gloss(rng, shine)
    white = gloss.row(BLACK)[..., 0] / np.float32(255)
    gain = (gloss.row(WHITE)[..., 0] / np.float32(255) - white) / (1 - white)
    fading = np.clip(0.75 + 0.3 * _noise(rng, 2, 4), 0, 1) * (1 - _Y**8)
    return gain * (1 - rng.uniform(*RIM) * _X**8), white * fading


def _metal(rng: Random) -> tuple[np.ndarray, np.ndarray]:
    """It mirrors the room in dark and bright stripes."""
    gain, white = _cylinder(rng, 1.2)
    return gain * np.clip(0.8 + 0.35 * _noise(rng, 11, 1), 0.3, 1), white


def _card(rng: Random) -> tuple[np.ndarray, np.ndarray]:
    sheen = np.exp(-((_X + rng.uniform(-1, 1) * _Y + rng.uniform(-1, 1)) ** 2) / rng.uniform(0.1, 0.8))
    return 0.95 + 0.05 * _noise(rng, 2, 2), rng.uniform(0.03, 0.2) * sheen


def _foil(rng: Random) -> tuple[np.ndarray, np.ndarray]:
    """A filled bag, crumpled most towards its seams."""
    seams = np.maximum(_X**2, _Y**2)
    slope = _folds(rng, 5, 7) * (0.25 + seams) - 0.6 * _X**3 - 0.5 * _Y**3
    return np.minimum(1, 0.93 + 0.16 * slope), np.clip(0.4 * (slope - 0.25), 0, 0.6)


def _cloth(rng: Random) -> tuple[np.ndarray, np.ndarray]:
    slope = _folds(rng, 7, 3) + 0.5 * _folds(rng, 5, 9)
    return np.minimum(1, 0.9 + 0.12 * slope), np.clip(0.07 * (slope + 0.3), 0, 1)


def _folds(rng: Random, columns: int, rows: int) -> np.ndarray:
    """The slope of a creased sheet towards the light, from about -1 to 1."""
    height = np.sqrt(_noise(rng, columns, rows) ** 2 + 0.02)
    slope = cv2.Sobel(height, -1, 1, 0) + cv2.Sobel(height, -1, 0, 1)
    return slope / (2.5 * slope.std())


def _noise(rng: Random, columns: int, rows: int) -> np.ndarray:
    """Smooth, from about -1 to 1."""
    knots = np.frombuffer(rng.randbytes(rows * columns), np.int8).reshape(rows, columns) / np.float32(128)
    return cv2.resize(knots, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


_MATERIALS: dict[Material, Callable[[Random], tuple[np.ndarray, np.ndarray]]] = {
    "gloss": lambda rng: _cylinder(rng, 1),
    "matt": lambda rng: _cylinder(rng, MATT_SHINE),
    "metal": _metal,
    "card": _card,
    "foil": _foil,
    "cloth": _cloth,
}
