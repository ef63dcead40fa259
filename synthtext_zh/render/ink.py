"""A typeset line as coverage masks in its window of the image."""

import math
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from ..geometry import Size, scale_shift, warp
from ..layout import Lettering, TypesetLine
from ..layout.arc import Arc
from ..layout.lettering import EM
from .wobble import wobbled

STRIP_MARGIN = 0.05  # em beyond the line's box, for rounding and for the warp to read
STRIP_MULTIPLE = 8  # its sides can be halved three times
# A warp reads only the four nearest pixels, so a strip is first halved to less than twice its final size.
HALVE_BELOW = 0.55
MIN_SCALE = 1 / EM  # at which a whole character is one pixel
MIN_HALVED_RADIUS = 6  # px: ink is grown on the smallest strip that leaves half of this, as the time goes by its square

ROUNDING_RADIUS = 2  # in 1/EM
ROUNDING_SHARPNESS = 3.5  # how steep the blurred edge is made again


def masks(
    line: TypesetLine, grows: Sequence[float], to_window: np.ndarray, size: Size, em: tuple[float, float]
) -> list[np.ndarray]:
    """uint8 coverage of the glyphs, grown all round by each of `grows` (in em), as images of `size`.

    `to_window` maps the line's frame to the window, where an em is about `em` pixels wide and high.
    """
    strip, (left, top) = _strip(line, max(grows))
    strip = _reweighted(strip, line.lettering, line.raster_px)
    scale = em[0] * line.lettering.width / line.raster_px, em[1] / line.raster_px
    strips = [_reduced(strip, grow * line.raster_px, *scale) for grow in grows]
    if line.lettering.elastic:
        strips = wobbled(strips, line, (left, top), strip.shape[::-1], scale)
    step = strip.shape[1] / strips[0].shape[1], len(strip) / len(strips[0])
    # A kernel of even width has moved the ink by half a pixel.
    dx, dy = _added_px(line.lettering, line.raster_px)
    to_line = line.from_stamps.dot(scale_shift(*step, left - dx % 2 / 2, top - dy % 2 / 2))
    if line.arc:
        strips, to_line = _bent(strips, to_line, line.arc, line.raster_px / step[1])
    to_strip = cv2.invert(to_window.dot(to_line))[1]
    return [warp(each, to_strip, size) for each in strips]


def _strip(line: TypesetLine, grow: float) -> tuple[np.ndarray, tuple[int, int]]:
    """All the glyphs in one mask with a margin, and its top left among the stamps."""
    left, top, right, bottom = _bounds(line, STRIP_MARGIN + grow)
    rows, columns = bottom - top, right - left
    strip = np.zeros((rows + -rows % STRIP_MULTIPLE, columns + -columns % STRIP_MULTIPLE), np.uint8)
    stamp(strip, line, left, top)
    return strip, (left, top)


def stamp(mask: np.ndarray, line: TypesetLine, left: int, top: int) -> None:
    """Put the line's glyphs in an empty uint8 mask, which holds them all. Its top left is given among the stamps."""
    vertical, reached = line.vertical, 0  # along the line
    for ink, x, y in line.stamps:
        rows, columns = ink.shape
        x -= left
        y -= top
        start, end = (y, y + rows) if vertical else (x, x + columns)
        if start >= reached:  # copying is quicker than merging
            mask[y : y + rows, x : x + columns] = ink
        else:
            spot = mask[y : y + rows, x : x + columns]
            cv2.max(spot, ink, spot)
        if end > reached:
            reached = end


def _bounds(line: TypesetLine, margin: float) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of the straight line's box with `margin` em all round, in pixels of the stamps."""
    (em_x, shear, origin_x), (_, em_y, origin_y), _ = line.from_stamps.tolist()
    width, height = (line.thickness, line.length) if line.vertical else (line.length, line.thickness)
    top, bottom = -origin_y / em_y, (height - origin_y) / em_y
    least_shift, most_shift = sorted((shear * top, shear * bottom))
    left, right = (-origin_x - most_shift) / em_x, (width - origin_x - least_shift) / em_x
    margin_px = math.ceil(margin * line.raster_px) + 1
    return int(left) - margin_px, int(top) - margin_px, int(right) + margin_px, int(bottom) + margin_px


def _added_px(lettering: Lettering, raster_px: int) -> tuple[int, int]:
    """What the strokes gain across and down."""
    return lettering.weight[0] * raster_px // EM, lettering.weight[1] * raster_px // EM


def _reweighted(strip: np.ndarray, lettering: Lettering, raster_px: int) -> np.ndarray:
    dx, dy = _added_px(lettering, raster_px)
    if dx > 0 or dy > 0:
        strip = cv2.dilate(strip, _box(max(dx, 0), max(dy, 0)))
    if dx < 0 or dy < 0:
        strip = cv2.erode(strip, _box(max(-dx, 0), max(-dy, 0)))
    if lettering.rounded:
        side = 2 * ROUNDING_RADIUS * raster_px // EM + 1
        blurred = cv2.blur(strip, (side, side))
        strip = cv2.addWeighted(blurred, ROUNDING_SHARPNESS, blurred, 0, 128 * (1 - ROUNDING_SHARPNESS))
    return strip


def _reduced(strip: np.ndarray, radius: float, sx: float, sy: float) -> np.ndarray:
    """The strip with its ink grown by `radius` pixels, and halved on each axis that is to shrink by more than that."""
    radius_x = radius_y = radius
    sx, sy = max(sx, MIN_SCALE), max(sy, MIN_SCALE)
    while sx < HALVE_BELOW or sy < HALVE_BELOW:
        if 0 < min(radius_x, radius_y) < MIN_HALVED_RADIUS:
            strip, radius_x, radius_y = _grown(strip, radius_x, radius_y), 0, 0
        rows, columns = strip.shape
        if sx < HALVE_BELOW:
            columns, sx, radius_x = (columns + 1) // 2, 2 * sx, radius_x / 2
        if sy < HALVE_BELOW:
            rows, sy, radius_y = (rows + 1) // 2, 2 * sy, radius_y / 2
        strip = cv2.resize(strip, (columns, rows))
    return _grown(strip, radius_x, radius_y) if radius_x else strip


def _grown(strip: np.ndarray, radius_x: float, radius_y: float) -> np.ndarray:
    return cv2.dilate(strip, _ellipse(int(radius_x), int(radius_y)))


@cache
def _box(dx: int, dy: int) -> np.ndarray:
    return np.ones((dy + 1, dx + 1), np.uint8)


@cache
def _ellipse(radius_x: int, radius_y: int) -> np.ndarray:
    y, x = np.ogrid[-radius_y : radius_y + 1, -radius_x : radius_x + 1]
    return (np.hypot(x / (radius_x + 0.4), y / (radius_y + 0.4)) < 1).astype(np.uint8)


def _bent(
    strips: list[np.ndarray], to_line: np.ndarray, arc: Arc, px_per_em: float
) -> tuple[list[np.ndarray], np.ndarray]:
    """The strips along the arc, and the matrix from them to the curved line's frame."""
    upwards = math.copysign(1, arc.bend)
    width, height = (math.ceil(side * px_per_em) for side in arc.extent)
    x = (np.arange(width, dtype=np.float32) + 0.5) / px_per_em - arc.centre[0]
    y = (arc.centre[1] - (np.arange(height, dtype=np.float32)[:, None] + 0.5) / px_per_em) * upwards
    along = np.arctan2(x, y) * arc.radius + arc.length / 2
    across = (arc.radius - np.sqrt(x * x + y * y)) * upwards + arc.thickness / 2
    to_strip = scale_shift(1, 1, -0.5, -0.5).dot(cv2.invert(to_line)[1])[:2]
    sources = cv2.transform(cv2.merge([along, across]), to_strip)
    bent = [cv2.remap(strip, sources, None, cv2.INTER_LINEAR) for strip in strips]
    return bent, scale_shift(1 / px_per_em, 1 / px_per_em)
