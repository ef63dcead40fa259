"""Training lines as watermarks over clutter. Real ones vanish in places, which the renderer allows no labelled line."""

from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from synthtext_zh import Sample

from .clutter import busy_window

_HEIGHT_PX = (15, 56)  # of a watermark's text
_OPACITY = (0.22, 0.85)
_WHITE_SHARE, _BLACK_SHARE = 0.4, 0.2  # the others have any colour
_HOLLOW_SHARE, _EMBOSSED_SHARE = 0.12, 0.2
_MIN_HOLLOW_PX = 24
_INK_PERCENTILE = 92  # of the distances from the background's colour; it counts as full ink
_MAX_UNDER_TEXT = 0.25  # of a window; more of another line would be read instead
_VISIBLE_LEVELS = 14  # a smaller change of a pixel is lost
_MIN_VISIBLE_SHARE = 0.75  # of the ink


def as_watermark(rng: Random, flat: np.ndarray, text_height_px: float, scenes: Sequence[Sample]) -> np.ndarray:
    """The ink of a line on a plain background, translucent over a part of one of `scenes`.

    Where too little of it would show, the line is returned as it is.
    """
    height_px = rng.uniform(*_HEIGHT_PX)
    size = [max(2, round(side * height_px / text_height_px)) for side in flat.shape[1::-1]]
    ink = cv2.resize(_ink(flat), size, interpolation=cv2.INTER_AREA)
    under = busy_window(rng, rng.choice(scenes), size, _MAX_UNDER_TEXT)
    if under is None:
        return flat
    colour, opacity, chance = _colour(rng), rng.uniform(*_OPACITY), rng.random()
    marked = under
    if chance < _EMBOSSED_SHARE:
        marked = _painted(marked, np.roll(ink, (1, 1), (0, 1)) * opacity, 255 - colour)
    elif chance < _EMBOSSED_SHARE + _HOLLOW_SHARE and height_px >= _MIN_HOLLOW_PX:
        ink = cv2.dilate(ink, np.ones((3, 3), np.uint8)) - ink
    marked = _painted(marked, ink * opacity, colour)
    is_visible = cv2.absdiff(marked, under).max(axis=2) >= _VISIBLE_LEVELS
    is_ink = ink > ink.max() / 2
    return marked if is_ink.any() and is_visible[is_ink].mean() >= _MIN_VISIBLE_SHARE else flat


def _ink(flat: np.ndarray) -> np.ndarray:
    """float32 (H, W), 0 to 1: how far each pixel is from the colour of the border."""
    background = np.median(flat[[0, -1]], axis=(0, 1)).astype(np.float32)
    distance = np.abs(flat - background).sum(axis=2)
    return (distance / max(float(np.percentile(distance, _INK_PERCENTILE)), distance.max() / 2, 1)).clip(0, 1)


def _colour(rng: Random) -> np.ndarray:
    chance = rng.random()
    if chance < _WHITE_SHARE + _BLACK_SHARE:
        return np.full(3, 255 * (chance < _WHITE_SHARE), np.uint8)
    return np.array([rng.randrange(256) for _ in range(3)], np.uint8)


def _painted(image: np.ndarray, alpha: np.ndarray, colour: np.ndarray) -> np.ndarray:
    return cv2.blendLinear(np.full_like(image, colour), image, alpha, 1 - alpha)
