"""The `elastic` change of a line's glyphs."""

import math
from random import Random

import cv2
import numpy as np

from ..geometry import Size
from ..layout import TypesetLine

WOBBLE = 0.1  # the furthest that the elastic change moves the middle of a glyph, as a share of its size
WOBBLE_KNOTS = 2.2  # in each em
WOBBLE_RAMP = 0.3  # of a glyph, from its edge, over which the wobble grows to its full size
OVERSAMPLING = 1.1  # of the result, which is warped once more


def wobbled(
    strips: list[np.ndarray], line: TypesetLine, corner: tuple[int, int], span: Size, scale: tuple[float, float]
) -> list[np.ndarray]:
    """Strokes moved by a smooth random field, so that no two copies of a glyph have the same proportions.

    The strips cover `span` pixels of the stamps from `corner`. They come back at about `scale` times that size.
    """
    old_size = strips[0].shape[::-1]
    size = [min(old_size[axis], math.ceil(OVERSAMPLING * scale[axis] * span[axis]) or 1) for axis in (0, 1)]
    knots = [round(WOBBLE_KNOTS * side / line.raster_px) + 1 for side in span]
    noise = Random(line.lettering.elastic).randbytes(2 * knots[0] * knots[1])
    fields = np.frombuffer(noise, np.int8).reshape(2, knots[1], knots[0]) * np.float32(1 / 128)
    sources = []
    for axis, field in enumerate(fields):
        # The sums are done while the other axis still has only its few knots.
        shares = (np.arange(size[axis], dtype=np.float32) + 0.5) / size[axis]
        reach = _wobble_reach(line, axis, corner[axis] + shares * span[axis]) * (old_size[axis] / span[axis])
        unmoved = shares * old_size[axis] - 0.5
        if axis:
            coarse = cv2.resize(field, (knots[0], size[1])) * reach[:, None] + unmoved[:, None]
        else:
            coarse = cv2.resize(field, (size[0], knots[1])) * reach + unmoved
        sources.append(cv2.resize(coarse, size))
    return [cv2.remap(strip, sources[0], sources[1], cv2.INTER_LINEAR) for strip in strips]


def _wobble_reach(line: TypesetLine, axis: int, places: np.ndarray) -> np.ndarray:
    """How far ink may move at these places along x (0) or y (1): not at all at a glyph's edges, which stay put."""
    spans = [(y, y + len(ink)) if axis else (x, x + ink.shape[1]) for ink, x, y in line.stamps]
    if axis != line.vertical:  # across the line, all the glyphs share one span
        spans = [(min(spans)[0], max(end for _, end in spans))]
    knots, reach = list[float](), list[float]()
    for start, end in spans:
        ramp, most = WOBBLE_RAMP * (end - start), WOBBLE * (end - start)
        knots += [start, start + ramp, end - ramp, end]
        reach += [0, most, most, 0]
    return np.interp(places, np.maximum.accumulate(knots), reach).astype(np.float32)
