"""Coarse random fields, and darkening a picture by one."""

import math
from random import Random

import cv2
import numpy as np

from ...geometry import Size

# Stretching a field takes longer than applying it. So a few rows share their gains, where its cells are high enough.
ROWS_ALIKE = 3
MIN_CELL_PX = 12


def random_field(rng: Random, size: Size) -> np.ndarray:
    """float32 (height, width), evenly from 0 to 1."""
    width, height = size
    return np.frombuffer(rng.randbytes(width * height), np.uint8).reshape(height, width) / np.float32(255)


def smooth_field(rng: Random, knots: Size, size: Size) -> np.ndarray:
    """Like `random_field`, with hills and hollows at so many knots."""
    return cv2.resize(random_field(rng, knots), size, interpolation=cv2.INTER_CUBIC).clip(0, 1)


def darken(image: np.ndarray, gains: np.ndarray) -> None:
    """Multiply the image in place by float (h, w, 3) gains from 0 to 1, which are stretched over it."""
    height, width = image.shape[:2]
    step = ROWS_ALIKE if height >= MIN_CELL_PX * len(gains) else 1
    rows = cv2.resize(cv2.convertScaleAbs(gains, None, 255), (width, math.ceil(height / step)))
    for first in range(step):
        part = image[first::step]
        cv2.multiply(part, rows[: len(part)], part, 1 / 255)
