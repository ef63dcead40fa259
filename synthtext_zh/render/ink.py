"""A set line as coverage masks in its window of the image."""

import math
from functools import cache
from random import Random

import cv2
import numpy as np

from ..geometry import scale_shift, warp
from .lettering import EM, Lettering
from .typeset import SetLine

WOBBLE = 0.1  # the furthest that the elastic change moves the middle of a glyph, as a share of its size


def masks(line: SetLine, to_window: np.ndarray, size: tuple[int, int], em: tuple[float, float]) -> list[np.ndarray]:
    """uint8 coverage of the glyphs, then of the glyphs with their outline if there is one, each of `size`.

    `to_window` maps the line's frame to the window, where an em is about `em` pixels wide and high.
    """
    strip, to_line, corner = _strip(line)
    strips = [_shaped(strip, line.lettering, line.size)]
    if line.lettering.rim:
        strips.append(cv2.dilate(strips[0], _disc(int(line.lettering.rim * line.size))))

    # A warp reads only the four nearest pixels, so strips are first averaged down to about their final size.
    rows, columns = strip.shape
    sx, sy = em[0] * line.lettering.width / line.size, em[1] / line.size
    while max(sx, sy) < 0.6 and not (len(strips[0]) % 2 or strips[0].shape[1] % 2):
        strips = [cv2.resize(strip, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for strip in strips]
        sx, sy = 2 * sx, 2 * sy
    if min(sx, sy) < 0.8:
        target = math.ceil(strips[0].shape[1] * min(1, 1.1 * sx)), math.ceil(len(strips[0]) * min(1, 1.1 * sy))
        how = cv2.INTER_AREA if min(sx, sy) < 0.55 else cv2.INTER_LINEAR
        strips = [cv2.resize(strip, target, interpolation=how) for strip in strips]
    sx, sy = columns / strips[0].shape[1], rows / len(strips[0])
    to_line = to_line @ scale_shift(sx, sy)

    if line.lettering.elastic:
        strips = _wobbled(strips, line, corner, (sx, sy))
    if line.bend:
        strips, to_line = _bent(strips, to_line, line, line.size / sy)
    to_strip = cv2.invert(to_window @ to_line)[1]
    return [warp(strip, to_strip, size) for strip in strips]


def _strip(line: SetLine) -> tuple[np.ndarray, np.ndarray, tuple[int, int]]:
    """All the glyphs in one mask with a margin, the matrix from it to the line's frame, and its top left."""
    stamps, margin = line.stamps, round((0.08 + line.lettering.rim) * line.size)
    left, top = min(s.x for s in stamps) - margin, min(s.y for s in stamps) - margin
    right, bottom = max(s.x + s.ink.shape[1] for s in stamps) + margin, max(s.y + len(s.ink) for s in stamps) + margin
    strip = np.zeros((-((top - bottom) // 8) * 8, -((left - right) // 8) * 8), np.uint8)
    reached = left
    for ink, x, y in stamps:
        rows, columns = ink.shape
        spot = strip[y - top : y - top + rows, x - left : x - left + columns]
        if x >= reached:
            spot[:] = ink
        else:
            cv2.max(spot, ink, spot)
        reached = max(reached, x + columns)
    # A kernel of even width moves the ink by half a pixel.
    dx, dy = (amount * line.size // EM % 2 / 2 for amount in line.lettering.weight)
    return strip, line.from_stamps @ scale_shift(1, 1, left - dx, top - dy), (left, top)


def _shaped(strip: np.ndarray, lettering: Lettering, size: int) -> np.ndarray:
    dx, dy = (amount * size // EM for amount in lettering.weight)
    if dx > 0 or dy > 0:
        strip = cv2.dilate(strip, _box(max(dx, 0), max(dy, 0)))
    if dx < 0 or dy < 0:
        strip = cv2.erode(strip, _box(max(-dx, 0), max(-dy, 0)))
    if lettering.rounded:
        side = 4 * size // EM + 1
        blurred = cv2.blur(strip, (side, side))
        strip = cv2.addWeighted(blurred, 3.5, blurred, 0, -320)
    return strip


@cache
def _box(dx: int, dy: int) -> np.ndarray:
    return np.ones((dy + 1, dx + 1), np.uint8)


@cache
def _disc(radius: int) -> np.ndarray:
    x, y = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return (x * x + y * y <= radius * (radius + 0.8)).astype(np.uint8)


def _wobbled(
    strips: list[np.ndarray], line: SetLine, corner: tuple[int, int], step: tuple[float, float]
) -> list[np.ndarray]:
    """Strokes moved by a smooth random field, so that no two drawings of a glyph have the same proportions.

    The field is zero at the edges of each glyph, so ink stays in its box. A pixel here is `step` stamp pixels.
    """
    size = strips[0].shape[::-1]
    shape = (2, round(2.2 * size[1] * step[1] / line.size) + 1, round(2.2 * size[0] * step[0] / line.size) + 1)
    fields = np.frombuffer(Random(line.lettering.elastic).randbytes(math.prod(shape)), np.int8).reshape(shape)
    sources = []
    for axis in (0, 1):
        starts: list[float] = [stamp.y if axis else stamp.x for stamp in line.stamps]
        spans = [(start, start + stamp.ink.shape[1 - axis]) for start, stamp in zip(starts, line.stamps, strict=True)]
        if axis != line.vertical:
            spans = [(min(spans)[0], max(end for _, end in spans))]
        knots, reach = [], []
        for start, end in spans:
            start, end = (start - corner[axis]) / step[axis], (end - corner[axis]) / step[axis]
            knots += [start, 0.7 * start + 0.3 * end, 0.3 * start + 0.7 * end, end]
            reach += [0, most := (end - start) * WOBBLE / 128, most, 0]
        places = np.arange(size[axis], dtype=np.float32)
        envelope = np.interp(places + 0.5, np.maximum.accumulate(knots), reach).astype(np.float32)
        source = cv2.resize(fields[axis].astype(np.float32), size)
        source *= envelope[:, None] if axis else envelope
        source += places[:, None] if axis else places
        sources.append(source)
    return [cv2.remap(strip, *sources, cv2.INTER_LINEAR) for strip in strips]


def _bent(
    strips: list[np.ndarray], to_line: np.ndarray, line: SetLine, em: float
) -> tuple[list[np.ndarray], np.ndarray]:
    """The strips along the line's arc at `em` pixels an em, and the matrix from them to its frame."""
    arc, sign = line.arc(), math.copysign(1, line.bend)
    width, height = (math.ceil(side * em) for side in arc.extent)
    x = (np.arange(width, dtype=np.float32) + 0.5) / em - arc.centre[0]
    y = (arc.centre[1] - (np.arange(height, dtype=np.float32)[:, None] + 0.5) / em) * sign
    along = np.arctan2(x, y) * arc.radius + line.length / 2
    across = (arc.radius - np.sqrt(x * x + y * y)) * sign + line.thickness / 2
    to_strip = (scale_shift(1, 1, -0.5, -0.5) @ cv2.invert(to_line)[1])[:2]
    sources = cv2.transform(cv2.merge([along, across]), to_strip)
    return [cv2.remap(strip, sources, None, cv2.INTER_LINEAR) for strip in strips], scale_shift(1 / em, 1 / em)
