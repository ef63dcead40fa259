"""Lines, cut out of pictures as the network wants them.

A crop is uint8 (height, length, channels) with MID for "nothing here". It always runs from left to right: a
vertical line is stored transposed, and the network turns its characters upright again.
"""

from typing import NamedTuple

import cv2
import numpy as np

from synthtext_zh.geometry import edges, extent, project, rectangle, rectify

from .handwriting import normalise
from .settings import NetworkSettings

MID = 128
Margins = tuple[float, float, float, float]  # before, above, after and below the text, as shares of its height
MARGINS = (0.2, 0.1, 0.2, 0.1)
VERTICAL_FROM = 1.4  # a box that is this many times higher than wide holds a vertical line

_WIDENED = 1.2  # narrow Latin letters need a frame each, and a blank between two that are the same
_SPREAD = 48  # the standard deviation of a scene crop
_LONGEST = 256  # heights
_UNIT = rectangle(0, 0, 1, 1)


class Crop(NamedTuple):
    pixels: np.ndarray
    vertical: bool
    ends: tuple[float, float]  # of the text's polygon, as shares of the crop's length


def cut_scene(
    image: np.ndarray, polygon: np.ndarray, vertical: bool, height: int, margins: Margins = MARGINS, stretch: float = 1
) -> Crop:
    """The polygon's content with even brightness and contrast."""
    before, above, after, below = margins
    flat = rectify(image, polygon, (above, before, below, after) if vertical else margins)
    thickness, length = flat.shape[1::-1] if vertical else flat.shape[:2]
    wanted = length * height / thickness * stretch * (1 if vertical else _WIDENED)
    size = (min(max(round(wanted), height // 2), _LONGEST * height), height)
    method = cv2.INTER_AREA if thickness > 1.5 * height else cv2.INTER_LINEAR
    flat = cv2.resize(flat, size[::-1] if vertical else size, interpolation=method)
    mean, deviation = cv2.meanStdDev(flat)
    gain = _SPREAD / (float(np.sqrt(np.square(deviation).mean())) + 3)
    flat = cv2.transform(flat, np.hstack([gain * np.eye(3), MID - gain * mean]))
    unit = max(min(extent(polygon)), 1.0) / length
    return Crop(cv2.transpose(flat) if vertical else flat, vertical, (before * unit, 1 - after * unit))


def cut_handwriting(image: np.ndarray, polygon: np.ndarray | None, height: int) -> tuple[Crop, np.ndarray]:
    """The normalised line, and the quad of the picture that it shows. With no polygon the picture is the line."""
    flat = image if polygon is None else rectify(image, polygon, MARGINS)
    line = normalise(flat, height)
    quad = project(line.to_source, rectangle(0, 0, line.ink.shape[1], height))
    if polygon is not None:
        width, tall = (max(side, 1.0) for side in extent(polygon))
        corner = np.array(MARGINS[:2]) * min(width, tall)
        quad = project(_from_unit(corners(polygon)), ((quad - corner) / (width, tall)).astype(np.float32))
    return Crop((MID + line.ink * (255 - MID)).round().astype(np.uint8)[..., None], False, (0.0, 1.0)), quad


def channels(settings: NetworkSettings) -> int:
    return 3 if settings.kind == "scene" else 1


def whole(image: np.ndarray) -> np.ndarray:
    """The polygon of the text in a picture of one line: such pictures come with their margins."""
    rows, columns = image.shape[:2]
    inset = min(rows, columns) * MARGINS[1] / (1 + 2 * MARGINS[1])
    return rectangle(inset, inset, columns - inset, rows - inset)


def is_tall(polygon: np.ndarray) -> bool:
    width, height = extent(polygon)
    return height >= VERTICAL_FROM * width


def corners(polygon: np.ndarray) -> np.ndarray:
    top, bottom = edges(polygon)
    return np.array([top[0], top[-1], bottom[-1], bottom[0]], np.float32)


def along(polygon: np.ndarray, vertical: bool, points: np.ndarray) -> np.ndarray:
    """How far along the line each of `points` (n, 2) lies, from 0 to 1, once the polygon is straightened."""
    top, bottom = edges(polygon)
    quads = np.stack([top[:-1], top[1:], bottom[1:], bottom[:-1]], axis=1)
    local = np.stack([project(cv2.getPerspectiveTransform(quad, _UNIT), points) for quad in quads])
    if len(quads) == 1:
        return local[0, :, int(vertical)]
    steps = np.linalg.norm(np.diff(top + bottom, axis=0), axis=1)
    piece = np.abs(local - 0.5).max(axis=2).argmin(axis=0)
    inside = local[piece, np.arange(len(points))]
    return inside[:, 1] if vertical else (np.cumsum(steps)[piece] + (inside[:, 0] - 1) * steps[piece]) / steps.sum()


def part(polygon: np.ndarray, vertical: bool, start: float, end: float) -> np.ndarray:
    """The polygon of a line from `start` to `end` along it: the reverse of `along`."""
    if vertical or len(polygon) == 4:
        flat = rectangle(0, start, 1, end) if vertical else rectangle(start, 0, end, 1)
        return project(_from_unit(corners(polygon)), flat)
    top, bottom = edges(polygon)
    knots = np.cumsum([0, *np.linalg.norm(np.diff(top + bottom, axis=0), axis=1) + 1e-3])
    knots /= knots[-1]
    cuts = [start, *knots[(knots > start) & (knots < end)], end]
    top, bottom = (np.stack([np.interp(cuts, knots, axis) for axis in edge.T], axis=1) for edge in (top, bottom))
    return np.vstack([top, bottom[::-1]]).astype(np.float32)


def _from_unit(quad: np.ndarray) -> np.ndarray:
    return cv2.getPerspectiveTransform(_UNIT, np.ascontiguousarray(quad, np.float32))
