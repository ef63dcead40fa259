"""The shapes that are painted under a sign's text."""

import math
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from ..geometry import project, rectangle, scale_shift


class Shape(NamedTuple):
    outline: np.ndarray  # float32 (n, 2), with its bounding box starting at (0, 0)
    width: float
    height: float
    inset: tuple[float, float]  # where the block's top left lies


def signboard(rng: Random, width: float, height: float, unit: float) -> Shape:
    """A panel with margins in proportion to `unit`, the height of the text."""
    unit = min(unit, 20 + 0.4 * unit)
    dx, dy = unit * rng.uniform(0.3, 1.1), unit * rng.uniform(0.18, 0.45)
    dx, dy = (dy, dx) if height > width else (dx, dy)
    return _rounded(width, height, dx, dy, min(dx, dy) * rng.uniform(0.5, 1.2) if rng.random() < 0.2 else 0)


def seams(rng: Random, outline: np.ndarray, unit: float) -> np.ndarray | None:
    """Now and then, the joints of a large four-cornered board: many slats, or a few panels."""
    draw = rng.random()
    if len(outline) != 4 or unit < 40 or draw > 0.5:
        return None
    count = rng.randint(6, 14) if draw < 0.25 else rng.randint(2, 5)
    places = np.arange(1, count, dtype=np.float32) / count
    grid = np.broadcast_arrays(np.arange(2, dtype=np.float32), places[:, None])
    ends = np.stack(grid[:: 1 if draw < 0.25 else -1], axis=2)
    return project(cv2.getPerspectiveTransform(rectangle(0, 0, 1, 1), outline), ends)


def sticker(rng: Random, width: float, height: float, unit: float) -> Shape:
    """A label, pill, price tag, badge or starburst."""
    draw, dy = rng.random(), unit * rng.uniform(0.1, 0.3)
    if draw < 0.6 and 0.45 < width / height < 2.4:
        return _badge(width, height, spikes=rng.randint(12, 22) if draw < 0.2 else 0)
    if draw < 0.3 and height < 1.5 * unit:
        return _rounded(width, height, height * 0.55, dy, height / 2 + dy)
    if draw < 0.5 and width > height:
        tall = height + 2 * dy
        point, end = 0.4 * tall, width + 0.4 * tall + 3 * dy
        outline = [(0, tall / 2), (point, 0), (end, 0), (end, tall), (point, tall)]
        return Shape(np.array(outline, np.float32), end, tall, (point + dy, dy))
    return _rounded(width, height, dy * rng.uniform(1, 3), dy, 1.5 * dy if draw < 0.7 else 0)


def _rounded(width: float, height: float, dx: float, dy: float, radius: float) -> Shape:
    width, height = width + 2 * dx, height + 2 * dy
    if not radius:
        return Shape(rectangle(0, 0, width, height), width, height, (dx, dy))
    centres = rectangle(radius, radius, width - radius, height - radius)
    return Shape((centres[:, None] + radius * _CORNERS).reshape(-1, 2), width, height, (dx, dy))


def _badge(width: float, height: float, spikes: int) -> Shape:
    inner = math.hypot(width, height) * 0.53
    radius = inner * (1.18 if spikes else 1)
    rays = _rays(np.arange(2 * spikes) * np.pi / spikes if spikes else np.arange(40) * np.pi / 20)
    rays[::2] *= inner / radius
    return Shape((rays + 1) * radius, 2 * radius, 2 * radius, (radius - width / 2, radius - height / 2))


def _rays(angles: np.ndarray) -> np.ndarray:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1).astype(np.float32)


_CORNERS = _rays((np.arange(2, 6)[:, None] + np.linspace(0, 1, 6)) * np.pi / 2)  # (4, 6, 2), from the top left


class Band(NamedTuple):
    outline: np.ndarray  # in the image
    to_image: np.ndarray  # 3x3, from the block
    scale: float


def edge_band(rng: Random, width: float, height: float, size: tuple[int, int], vertical: bool) -> Band | None:
    """Now and then, a banner along an edge of the image or a ribbon across a top corner, with the block on it."""
    draw, (right, bottom) = rng.random(), size
    if draw < 0.2 and not vertical and width > 2 * height:
        # The block's top edge is a chord of the corner: as far from it as half its own length.
        scale = min(1.0, 0.33 * min(size) / (width / 2 + 1.5 * height))
        near, far = scale * (width / 2 + 0.1 * height), scale * (width / 2 + 1.5 * height)
        side, root = rng.choice((-1, 1)), math.sqrt(0.5)
        turn = np.array([[root, -side * root, right if side > 0 else 0], [side * root, root, 0], [0, 0, 1]])
        outline = project(turn, np.array([(-near, near), (near, near), (far, far), (-far, far)], np.float32))
        to_image = turn @ scale_shift(scale, scale, -scale * width / 2, near + 0.2 * scale * height)
        return Band(np.clip(outline, 0, size).astype(np.float32), to_image, scale)
    length, thickness, along, across = (height, width, bottom, right) if vertical else (width, height, right, bottom)
    if draw > 0.55 or length > 0.96 * along or thickness > 0.2 * across:
        return None
    margin = thickness * rng.uniform(0.1, 0.35)
    start, offset = rng.choice((0, across - thickness - 2 * margin)), (along - length) * rng.choice((0.1, 0.5, 0.5))
    end = min(across, start + thickness + 2 * margin)
    if vertical:
        return Band(rectangle(start, 0, end, along), scale_shift(1, 1, start + margin, offset), 1)
    return Band(rectangle(0, start, along, end), scale_shift(1, 1, offset, start + margin), 1)
