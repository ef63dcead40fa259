"""Line polygons, in `geometry`'s convention, from what the detector predicts."""

import math
from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

import cv2
import numpy as np

from .maps import CORE_STRIDE, LINE_INSET, STRIDE, Maps
from .polygons import SAME_PLACE, overlaps, suppress

UPRIGHT = np.eye(2, dtype=np.float32)  # rows: the text's own right, and down

_MAX_MASK_SIDE = 512  # px, when a mask is enlarged to its box
_CORE_LEVEL = 0.4  # the probability from which a cell belongs to a core
_MIN_CORE_SCORE = 0.55  # the mean probability of a core's cells
_MIN_CORE_CELLS = 4
_MIN_CORE_AREA = 0.06  # in squares of the thickness; the smallest true core, a lone character's, has 0.16
_MIN_DIRECTION_LENGTH = 0.2  # a shorter predicted direction means that the network is not sure
_LONG_CORE = 3  # times as long as thick
_MIN_AXES_SINE = 0.7  # of the angle between right and down; less is more shear than any sign shows
_TALL_CORE = 1.3  # times as high as wide
_MIN_VERTICAL_CORE = 0.6  # thicknesses; a lone character's core is shorter
_MIN_BENT_LENGTH = 2  # thicknesses; a shorter line is taken to be straight
_MIN_BEND = 0.25  # thicknesses between a curved line's middle and its chord
_CURVE_POINTS = 8
_MIN_TAPERED_PX = 20
_MAX_TAPER = 0.6
_BEST_THICKNESS_PX = 30  # the network outlines such lines best
_THICKNESS_PENALTY = 0.15  # for each squared doubling away from it
_SAME_OUTLINE = 0.75  # intersection over union


class Outline(NamedTuple):
    polygon: np.ndarray
    score: float
    thickness: float  # px, as the network saw it


def turned_rectangle(points: np.ndarray, right: np.ndarray, pad: float) -> np.ndarray:
    """The least rectangle around `points`, widened by `pad` all round, its top edge as near `right` as can be."""
    centre, (width, height), degrees = cv2.minAreaRect(points.astype(np.float32))
    x, y = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    choices = [(x, y, width, height), (-y, x, height, width), (-x, -y, width, height), (y, -x, height, width)]
    x, y, width, height = max(choices, key=lambda choice: choice[0] * right[0] + choice[1] * right[1])
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [width / 2 + pad, height / 2 + pad]
    return (centre + corners @ [[x, y], [-y, x]]).astype(np.float32)


def mask_points(mask: np.ndarray, box: np.ndarray, level: float) -> np.ndarray:
    """Pixel centres (n, 2) on the border of the largest part of `mask` above `level`, when it is laid over `box`."""
    size = np.ceil(box[2:] - box[:2]).clip(1, _MAX_MASK_SIDE).astype(int)
    above = (cv2.resize(mask, tuple(size)) >= level).astype(np.uint8)
    contours, _ = cv2.findContours(above, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return np.zeros((0, 2), np.float32)
    return box[:2] + (max(contours, key=cv2.contourArea)[:, 0] + 0.5) * (box[2:] - box[:2]) / size


def mask_outline(mask: np.ndarray, box: np.ndarray, score: float) -> Outline | None:
    """The rotated rectangle of a line mask."""
    points = mask_points(mask, box, 0.5)
    if not len(points):
        return None
    polygon = turned_rectangle(points, UPRIGHT[0], 0.5)
    return Outline(polygon, score, float(np.linalg.norm(polygon[[1, 3]] - polygon[0], axis=1).min()))


def core_outlines(maps: Maps) -> list[Outline]:
    """Each core, grown back by the thickness that the network gives it."""
    inside = (maps.cores > _CORE_LEVEL).astype(np.uint8)
    if not inside.any():
        return []
    _, labels = cv2.connectedComponents(inside, connectivity=4)
    columns, rows = cv2.findNonZero(inside).reshape(-1, 2).T
    by_core = np.argsort(labels[rows, columns], kind="stable")
    rows, columns = rows[by_core], columns[by_core]
    areas = np.bincount(labels[rows, columns])[1:]
    starts = np.cumsum(areas) - areas

    def mean(values: np.ndarray) -> np.ndarray:
        """Over each core, along the last axis."""
        return np.add.reduceat(values, starts, axis=-1, dtype=float) / areas

    cells = rows * CORE_STRIDE // STRIDE, columns * CORE_STRIDE // STRIDE
    scores, thickness = mean(maps.cores[rows, columns]), mean(maps.thickness[cells])
    points = (np.stack([columns, rows]) + 0.5) * CORE_STRIDE
    centres = mean(points)
    covariances = mean(points[:, None] * points) - centres[:, None] * centres
    axes = _axes(covariances.transpose(2, 0, 1), mean(maps.directions[:, *cells]).T.reshape(-1, 2, 2))
    large = (areas >= _MIN_CORE_CELLS) & (areas * CORE_STRIDE**2 > _MIN_CORE_AREA * thickness**2)
    outlines, to_local = [], np.linalg.inv(axes)
    for core in np.flatnonzero(large & (scores > _MIN_CORE_SCORE)):
        local = to_local[core].T @ points[:, starts[core] : starts[core] + areas[core]]
        polygon = (_grown(local, thickness[core]) @ axes[core]).astype(np.float32)
        outlines.append(Outline(polygon, float(scores[core]), float(thickness[core])))
    return outlines


def _axes(covariances: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """For each core two unit rows, right and down. A long core shows its direction better than the network does."""
    lengths = np.linalg.norm(predicted, axis=2, keepdims=True)
    sure = lengths.min(axis=1, keepdims=True) > _MIN_DIRECTION_LENGTH
    axes = np.where(sure, predicted / lengths.clip(_MIN_DIRECTION_LENGTH), UPRIGHT)
    variances, vectors = np.linalg.eigh(covariances)
    longest, is_long = vectors[:, :, 1], variances[:, 1] > _LONG_CORE**2 * variances[:, 0]
    agreement, cores = (axes @ longest[:, :, None])[:, :, 0], np.arange(len(axes))
    along = np.where(is_long, np.abs(agreement).argmax(axis=1), 0)
    axes[is_long, along[is_long]] = np.copysign(1, agreement[cores, along])[is_long, None] * longest[is_long]
    square = axes[cores, along, ::-1] * np.where(along[:, None], (1, -1), (-1, 1))
    sheared = np.linalg.det(axes) < _MIN_AXES_SINE
    axes[sheared, 1 - along[sheared]] = square[sheared]
    return axes


def _grown(points: np.ndarray, thickness: float) -> np.ndarray:
    """The polygon of the line whose core has these points (2, n), both in the line's own right and down."""
    lows, highs, centre = points.min(1).tolist(), points.max(1).tolist(), (points.sum(1) / points.shape[1]).tolist()
    width, height = highs[0] - lows[0], highs[1] - lows[1]
    vertical = height > max(_TALL_CORE * width, _MIN_VERTICAL_CORE * thickness)
    along, across, length = (1, 0, height) if vertical else (0, 1, width)
    reach, half, taper = LINE_INSET * thickness + CORE_STRIDE / 2, thickness / 2, 0.0
    start, end, middle = lows[along] - reach, highs[along] + reach, centre[across]
    if length > _MIN_BENT_LENGTH * thickness:
        if not vertical:
            powers = np.vander((points[0] - centre[0]) / length, 3)
            parabola = np.linalg.lstsq(powers.T @ powers, powers.T @ points[1])[0]
            if abs(parabola[0]) / 4 > _MIN_BEND * thickness:
                return _ribbon(np.linspace(start, end, _CURVE_POINTS), parabola, centre[0], length, thickness)
        if thickness > _MIN_TAPERED_PX:
            # In perspective the core is a trapezium, whose centre of mass lies a twelfth of its taper off its middle.
            taper = min(max(12 * (centre[along] - (start + end) / 2) / length, -_MAX_TAPER), _MAX_TAPER)
            taper *= (end - start) / 2 / length
    first, last = half * (1 - taper), half * (1 + taper)
    if vertical:
        return np.array([(middle - first, start), (middle + first, start), (middle + last, end), (middle - last, end)])
    return np.array([(start, middle - first), (end, middle - last), (end, middle + last), (start, middle + first)])


def _ribbon(places: np.ndarray, parabola: np.ndarray, centre: float, length: float, thickness: float) -> np.ndarray:
    share = (places - centre) / length
    middle = np.stack([places, np.polyval(parabola, share)], 1)
    slope = np.polyval(np.polyder(parabola), share) / length
    down = np.stack([-slope, np.ones_like(slope)], 1) * (thickness / 2 / np.hypot(slope, 1))[:, None]
    return np.vstack([middle - down, (middle + down)[::-1]])


def merged(scales: Iterable[list[Outline]]) -> tuple[list[Outline], list[Outline]]:
    """The lines of several scales, each from the scale that should show it best, and other outlines of their places.

    One scale may see a line where another sees two, or a paragraph. Both lists have the best first.
    """
    candidates = [(scale, outline) for scale, outlines in enumerate(scales) for outline in outlines]
    candidates.sort(key=lambda candidate: -_quality(candidate[1]))
    scale_of, outlines = np.array([scale for scale, _ in candidates]), [outline for _, outline in candidates]
    shares, ious = overlaps([outline.polygon for outline in outlines])
    kept = suppress((shares > SAME_PLACE) & (scale_of != scale_of[:, None]))
    different = ~kept & ~(ious[:, kept] > _SAME_OUTLINE).any(1)
    lines = sorted(compress(outlines, kept), key=lambda outline: -outline.score)
    return lines, list(compress(outlines, different))


def _quality(outline: Outline) -> float:
    doublings = math.log2(outline.thickness / _BEST_THICKNESS_PX)
    return outline.score * math.exp(-_THICKNESS_PENALTY * doublings**2)
