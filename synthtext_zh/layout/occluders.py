"""What stands in front of a photograph's surfaces, by its depth."""

from functools import cache

import cv2
import numpy as np

from ..backgrounds import CELL, View
from ..geometry import SHIFT, fixed_point, project, window_around
from .foreground import Foreground
from .typeset import TypesetLine

# Shares of a surface's own inverse depth.
IN_FRONT = 0.04  # what is this much nearer hides the surface, or more where that is rough
MAX_ROUGHNESS = 0.03  # the median distance of a flat surface from its plane
ROUGHNESS_TO_IN_FRONT = 6
MIN_IN_FRONT = 4  # levels of `nearness`, which is coarse far away
FIT_STEP = 3  # cells between those that a plane is fitted to
MIN_FIT_CELLS = 12

DOUBT_PX = 7  # a depth map's edges may be so far from those of the photograph
MAX_HIDDEN, MAX_HIDDEN_OF_MARKS = 0.08, 0.02  # of a character's box; a full stop is soon lost
HIDDEN = 128  # of an alpha

_BEHIND, _BEFORE = 1, 2  # seeds of the watershed
_DOUBT = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * DOUBT_PX + 1,) * 2)


class Occluders:
    def __init__(self, view: View) -> None:
        self._view = view
        self.cells = cache(self._cells)

    def _cells(self, surface: int) -> np.ndarray | None:
        """A uint8 map that is 255 in front of this surface; None where that is not known."""
        nearness = self._view.nearness
        if nearness is None:
            return None
        some = np.s_[::FIT_STEP, ::FIT_STEP]
        rows, columns = np.nonzero((self._view.regions[some] == surface) & (nearness[some] > 0))
        if len(rows) < MIN_FIT_CELLS:
            return None
        # On a plane, inverse depth is linear in the pixel's coordinates.
        places, values = (
            np.column_stack([FIT_STEP * columns, FIT_STEP * rows, np.ones(len(rows))]),
            nearness[some][rows, columns],
        )
        errors = np.abs(places @ np.linalg.lstsq(places, values)[0] - values)
        closest = errors <= np.median(errors)
        by_x, by_y, offset = plane = np.linalg.lstsq(places[closest], values[closest])[0]
        if (roughness := np.median(np.abs(places @ plane - values) / values)) > MAX_ROUGHNESS:
            return None
        expected = np.add.outer(by_y * np.arange(len(nearness)) + offset, by_x * np.arange(nearness.shape[1]))
        step = np.maximum(max(IN_FRONT, ROUGHNESS_TO_IN_FRONT * roughness) * expected, MIN_IN_FRONT)
        return np.uint8(255) * ((nearness > expected + step) & (expected > 0))

    def over(self, surface: int, area: np.ndarray) -> Foreground | None:
        """What hides part of a convex polygon that lies on this surface, if anything does."""
        if (cells := self.cells(surface)) is None or not window_around(cells, area / CELL, 0)[0].any():
            return None
        part, (column, row) = window_around(cells, area / CELL, 2 * DOUBT_PX // CELL)
        left, top = column * CELL, row * CELL
        pixels = self._view.image[top : top + len(part) * CELL, left : left + part.shape[1] * CELL]
        rough = cv2.resize(part, None, fx=CELL, fy=CELL)[: len(pixels), : pixels.shape[1]]
        alpha = _snapped(cv2.compare(rough, HIDDEN, cv2.CMP_GE), pixels)
        # Beyond the polygon and its clearance, another sign may lie on the nearer thing itself.
        points, within = fixed_point(area - np.array((left, top), np.float32)), np.zeros_like(alpha)
        cv2.polylines(cv2.fillConvexPoly(within, points, 255, shift=SHIFT), [points], True, 255, CELL, shift=SHIFT)
        alpha = cv2.min(alpha, within)
        return Foreground(left, top, alpha) if alpha.any() else None


def is_readable_behind(thing: Foreground, line: TypesetLine, to_image: np.ndarray) -> bool:
    """Whether so little of each character is hidden that it cannot be taken for another."""
    quads = project(to_image, line.char_quads()) - np.array((thing.left, thing.top), np.float32)
    for char, quad in zip(line.text, quads, strict=True):
        alpha, corner = window_around(thing.alpha, quad, 0)
        if char != " " and alpha.any():
            inside = cv2.fillConvexPoly(np.zeros_like(alpha), fixed_point(quad - corner), 1, shift=SHIFT)
            if cv2.mean(alpha, inside)[0] / 255 > (MAX_HIDDEN if char.isalnum() else MAX_HIDDEN_OF_MARKS):
                return False
    return True


def _snapped(rough: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """A mask whose outline has moved to the photograph's own edges nearby, as a soft alpha."""
    seeds = np.zeros(rough.shape, np.int32)
    seeds[cv2.dilate(rough, _DOUBT) == 0] = _BEHIND
    # Of a thing that is thinner than the doubt, the ridge along its middle is kept.
    depth = cv2.distanceTransform(rough, cv2.DIST_L2, 3)
    seeds[(depth > 0) & ((depth > DOUBT_PX) | (depth >= cv2.dilate(depth, _DOUBT) - 1))] = _BEFORE
    # The watershed takes the outermost pixels for its own border.
    seeds, pixels = (cv2.copyMakeBorder(each, 1, 1, 1, 1, cv2.BORDER_REPLICATE) for each in (seeds, pixels))
    found = cv2.watershed(cv2.blur(pixels, (3, 3)), seeds)[1:-1, 1:-1]
    return cv2.blur(cv2.medianBlur(np.uint8(255) * (found != _BEHIND), 5), (3, 3))
