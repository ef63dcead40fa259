"""A page that was folded and opened again: each panel slopes its own way, and catches its own light."""

from dataclasses import replace
from itertools import pairwise
from random import Random

import cv2
import numpy as np

from ...geometry import edges, extent
from ...randomness import sign, weighted
from ...settings import Settings, Share
from ..picture import Picture

# Where the upright creases lie, and where the level ones, as shares of the width and of the height.
CREASES = {((0.5,), ()): 2, ((), (0.5,)): 3, ((), (1 / 3, 2 / 3)): 3, ((0.5,), (0.5,)): 2}
OFF_CENTRE = 0.03  # of the picture's side, by which a crease may miss its place
SLOPE = (0.01, 0.035)  # of a panel
MAX_STRAY_PX = 0.4  # how far a crease may carry ink out of a box that cannot bend
MIN_PIECE_PX = 2  # of a ribbon
MAX_LINE_SLOPE = 0.25  # a line that slopes less can bend at an upright crease
DARKEST_GAIN = (0.8, 0.92)  # the share of its brightness that the deepest shade keeps
CREASE_PX = 1.5
PANEL_SHADE = 0.75  # of a crease's shade, at the dark edge of a panel
PANEL_SHADE_POWER = 3  # a higher one keeps the shade nearer to that edge
MARGIN_USED = 0.99  # so that rounding pushes no line out of the picture


class Folds(Settings):
    share: Share = 0.0

    def apply(self, picture: Picture, rng: Random) -> None:
        depth = 1 - picture.take_contrast(rng.uniform(*DARKEST_GAIN))
        directions = [(axis, shares) for axis, shares in enumerate(weighted(rng, CREASES)) if shares]
        for axis, shares in directions:
            length = picture.size[axis]
            creases = [round(length * (share + rng.uniform(-OFF_CENTRE, OFF_CENTRE))) for share in shares]
            knots = np.array([0, *creases, length])
            _shade(picture, axis, knots, depth / len(directions), sign(rng))
            _bend(picture, axis, knots, sign(rng) * rng.uniform(*SLOPE))


def _shade(picture: Picture, axis: int, knots: np.ndarray, depth: float, side: int) -> None:
    """Each panel darkens towards one of its edges, and a crease is a fine dark line."""
    places = np.arange(picture.size[axis])
    along = np.interp(places, knots, np.arange(len(knots))) % 1
    crease = np.exp(-np.abs(places[:, None] - knots[1:-1]).min(axis=1) / CREASE_PX)
    panel = PANEL_SHADE * (along if side > 0 else 1 - along) ** PANEL_SHADE_POWER
    shade = np.maximum(panel, crease)
    levels, (width, height) = (255 * (1 - depth * shade)).astype(np.uint8), picture.size
    left, top, right, bottom = map(round, picture.paper or (0, 0, width, height))
    window = np.s_[top:bottom, left:right]
    if (paper := picture.image[window]).size:
        grey = np.broadcast_to(levels[:, None] if axis else levels, (height, width))[window].copy()
        cv2.multiply(paper, cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), paper, 1 / 255)


def _bend(picture: Picture, axis: int, knots: np.ndarray, slope: float) -> None:
    """Slide the picture along its creases, by an amount that zigzags from one to the next."""
    creases = knots[1:-1].tolist()
    if axis == 0:
        picture.lines = [line.moved(_jointed(line.polygon, creases), line.char_quads) for line in picture.lines]
        picture.keywords = [replace(word, polygon=_jointed(word.polygon, creases)) for word in picture.keywords]
        picture.ignore = [_jointed(polygon, creases) for polygon in picture.ignore]
    zigzag = np.cumsum([0, *(np.diff(knots) * np.resize([1, -1], len(knots) - 1))])
    zigzag = zigzag - (zigzag.max() + zigzag.min()) / 2
    slope_within_margin = _margin(picture, 1 - axis) / np.abs(zigzag).max()
    allowed_slope = min(abs(slope), _max_slope(picture, axis, creases), slope_within_margin)
    shifts = np.copysign(allowed_slope, slope) * zigzag

    def move(points: np.ndarray) -> np.ndarray:
        moved = points.copy()
        moved[..., 1 - axis] += np.interp(points[..., axis], knots, shifts)
        return moved

    picture.image = _slid(picture.image, axis, knots, shifts, cv2.BORDER_REPLICATE)
    if picture.mask is not None:
        picture.mask = _slid(picture.mask, axis, knots, shifts, cv2.BORDER_CONSTANT)
    picture.nearness = None
    picture.move_labels(move)


def _slid(image: np.ndarray, axis: int, knots: np.ndarray, shifts: np.ndarray, border: int) -> np.ndarray:
    """Each panel is sheared by itself, which is exact, and quicker than a map of the whole picture."""
    result = np.empty_like(image)
    for (start, end), (first, last) in zip(pairwise(knots.tolist()), pairwise(shifts.tolist()), strict=True):
        panel = np.s_[start:end] if axis else np.s_[:, start:end]
        slope = (last - first) / (end - start)
        matrix = np.eye(2, 3)
        matrix[1 - axis, axis], matrix[1 - axis, 2] = slope, first + slope / 2
        cv2.warpAffine(image[panel], matrix, image[panel].shape[1::-1], result[panel], borderMode=border)
    return result


def _jointed(polygon: np.ndarray, creases: list[int]) -> np.ndarray:
    """A level quad as a ribbon with a joint at each upright crease that it crosses. Other polygons stay as they are."""
    xs = polygon[:, 0].tolist()
    if len(polygon) != 4 or not any(min(xs) < x < max(xs) for x in creases):
        return polygon
    top, bottom = edges(polygon)
    (left, left_y), (right, right_y) = ((top + bottom) / 2).tolist()
    crossed = [(x - left) / (right - left) for x in creases if left + MIN_PIECE_PX < x < right - MIN_PIECE_PX]
    width, height = extent(polygon)
    if not crossed or abs(right_y - left_y) > MAX_LINE_SLOPE * width or height > width:
        return polygon
    shares = np.array([0, *crossed, 1], np.float32)[:, None]
    return np.concatenate([top[0] + shares * (top[1] - top[0]), (bottom[0] + shares * (bottom[1] - bottom[0]))[::-1]])


def _max_slope(picture: Picture, axis: int, creases: list[int]) -> float:
    """An edge that crosses a crease stays straight while its ink bends. So does the box of a character."""
    longest = 1.0
    for line in picture.lines:
        places = line.polygon[:, axis].tolist()
        for crease in creases:
            if min(places) < crease < max(places):
                longest = max(longest, min(extent(line.polygon)) / 2)
                for start, end in pairwise([*places, places[0]]):
                    if (start - crease) * (end - crease) < 0:
                        longest = max(longest, 2 * abs((start - crease) * (end - crease) / (end - start)))
    return MAX_STRAY_PX / longest


def _margin(picture: Picture, axis: int) -> float:
    """From the lines to the nearest edge of the picture, along this axis."""
    places = picture.line_points()[:, axis]
    return MARGIN_USED * float(min(places.min(), picture.size[axis] - places.max())) if len(places) else np.inf
