"""What lies behind the products: a studio's paper, or a photograph."""

import math
from itertools import product
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from ...backgrounds import CELL, Crop
from ...colour import BLACK, WHITE, Colour, gradient, mix, solid, tint
from ...geometry import SHIFT, Size, fixed_point
from ...layout import Plan
from ...layout.box import Box
from ..context import SceneContext
from ..flat import plain_or_gradient
from ..ornaments.stencil import disc, polar
from . import lights
from .theme import ROOM_COLOURS, Theme

ZOOM = (0.3, 1.0)
DETAIL_ZOOM = (0.2, 0.5)  # of a photograph that is out of focus, or is printed on a product
SOFT_SHARE = 0.65  # of bundled photographs behind products: far out of focus
SOFT_SCALE = (8, 20)  # they are this many times smaller before they are enlarged
TINTED_SHARE = 0.15
TINT = (0.25, 0.8)
EXCLUSION_BANDS = 24  # rows of boxes that cover a mask
COLLAGES = ((1, 1), (1, 1), (2, 1), (2, 2), (3, 2))  # columns and rows
FRAME_PX = 6
ARTWORK_SIZE = (192, 112)

DECORATED_SHARE = 0.7  # of pages that are not white
SHADE = (0.08, 0.3)  # by which a shape differs from the page
FLOOR = (0.62, 0.82)  # of the height, where a table begins
RAYS = (10, 18)
SPOTLIGHT_CELLS = 24
SHEET_SHARE = 0.35  # of rooms: the products lie on a cloth, and do not stand on a table


class Backdrop(NamedTuple):
    plan: Plan
    excluded: list[Box]
    subject: Box | None = None  # a photograph on the page, which the copy keeps off
    artwork: np.ndarray | None = None  # a photograph for the products


def photograph(context: SceneContext, size: Size, theme: Theme, behind_products: bool) -> Backdrop:
    rng = context.background_rng
    may_change = context.vary and not context.own_backgrounds
    soft = may_change and behind_products and rng.random() < SOFT_SHARE
    scale = rng.uniform(*SOFT_SCALE) if soft else 1
    crop = context.photograph(
        (math.ceil(size[0] / scale), math.ceil(size[1] / scale)), rng.uniform(*(DETAIL_ZOOM if soft else ZOOM))
    )
    if may_change and (soft or rng.random() < TINTED_SHARE):
        tint(crop.image, theme.page, rng.uniform(*TINT))
    if soft:  # no bundled photograph has exclusions, which would have to be enlarged too
        crop = crop._replace(image=cv2.resize(cv2.GaussianBlur(crop.image, (5, 5), 0), size))
    return Backdrop(context.plan_on(crop), _excluded(crop))


def inset(context: SceneContext, size: Size, theme: Theme, stage: Box) -> Backdrop:
    """A bundled photograph on the page, whole or as a collage of its details."""
    rng, (left, top, right, bottom) = context.background_rng, map(int, stage)
    crop = context.photograph((right - left, bottom - top), rng.uniform(*ZOOM))
    page = _paper(rng, size, theme)
    page[top:bottom, left:right] = crop.image
    columns, rows = rng.choice(COLLAGES)
    for column, row in product(range(columns), range(rows)):
        x, y = np.linspace(left, right, columns + 1, dtype=int), np.linspace(top, bottom, rows + 1, dtype=int)
        cell = page[y[row] : y[row + 1], x[column] : x[column + 1]]
        if (column + row) % 2:
            cell[:] = cv2.flip(cell, 1)
        cv2.rectangle(cell, (0, 0), cell.shape[1::-1], WHITE, FRAME_PX)
    return Backdrop(context.plan_on(crop._replace(image=page)), [], subject=stage)


def studio(context: SceneContext, size: Size, theme: Theme, with_artwork: bool, snapshot: bool) -> Backdrop:
    page = (_room if snapshot else _paper)(context.background_rng, size, theme)
    if not with_artwork:
        return Backdrop(Plan(page), [])
    crop = context.photograph(ARTWORK_SIZE, context.background_rng.uniform(*DETAIL_ZOOM))
    return Backdrop(context.plan_on(crop._replace(image=page)), [], artwork=crop.image)


def _paper(rng: Random, size: Size, theme: Theme) -> np.ndarray:
    if theme.page == WHITE or rng.random() >= DECORATED_SHARE:
        return plain_or_gradient(rng, size, theme.page)
    shade = mix(theme.page, rng.choice((WHITE, WHITE, BLACK, theme.second)), rng.uniform(*SHADE))
    return rng.choice((_table, _table, _spotlight, _spotlight, _shapes, _shapes, _rays))(rng, size, theme.page, shade)


def _room(rng: Random, size: Size, theme: Theme) -> np.ndarray:
    """A creased sheet, or a wall behind a table, out of focus."""
    number = rng.randrange(lights.LIGHTS)
    if rng.random() < SHEET_SHARE:
        return cv2.resize(lights.lit(lights.light("cloth", number), theme.page), size)
    room = lights.lit(lights.light("card", number), theme.page)
    edge = int(len(room) * rng.uniform(*FLOOR))
    table = lights.lit(lights.light("cloth", number), theme.page if theme.from_palette else rng.choice(ROOM_COLOURS))
    room[edge:] = cv2.resize(cv2.transpose(table), room[edge:].shape[1::-1])  # its folds become the grain
    return cv2.resize(room, size)


def _table(rng: Random, size: Size, page: Colour, shade: Colour) -> np.ndarray:
    width, height = size
    edge = int(height * rng.uniform(*FLOOR))
    return np.vstack([gradient((width, edge), shade, page), gradient((width, height - edge), shade, page)])


def _spotlight(rng: Random, size: Size, page: Colour, shade: Colour) -> np.ndarray:
    y, x = np.ogrid[:SPOTLIGHT_CELLS, :SPOTLIGHT_CELLS]
    centre_x, centre_y, radius = (SPOTLIGHT_CELLS * rng.uniform(0.3, 0.7) for _ in range(3))
    light = np.exp(-((x - centre_x) ** 2 + (y - centre_y) ** 2) / radius**2)[..., None]
    return cv2.resize((light * mix(shade, WHITE, SHADE[1]) + (1 - light) * page).astype(np.uint8), size)


def _shapes(rng: Random, size: Size, page: Colour, shade: Colour) -> np.ndarray:
    """Large discs and facets."""
    image = solid(size, page)
    for _ in range(rng.randint(1, 4)):
        unit = disc(1) if rng.random() < 0.5 else polar(1.6, rng.uniform(0, math.tau) + np.arange(3) * math.tau / 3)
        outline = unit * min(size) * rng.uniform(0.15, 0.55) + (rng.random() * size[0], rng.random() * size[1])
        cv2.fillConvexPoly(image, fixed_point(outline), mix(page, shade, rng.uniform(0.5, 1)), cv2.LINE_AA, SHIFT)
    return image


def _rays(rng: Random, size: Size, page: Colour, shade: Colour) -> np.ndarray:
    image, centre = solid(size, page), np.array([rng.uniform(0.3, 0.7) * side for side in size])
    ends = polar(sum(size), np.linspace(0, math.tau, 2 * rng.randint(*RAYS), endpoint=False)) + centre
    for pair in ends.reshape(-1, 2, 2):
        cv2.fillConvexPoly(image, fixed_point(np.vstack([pair, centre])), shade, cv2.LINE_AA, SHIFT)
    return image


def _excluded(crop: Crop) -> list[Box]:
    if crop.excluded is None:
        return []
    step, boxes = math.ceil(len(crop.excluded) / EXCLUSION_BANDS), []
    for row in range(0, len(crop.excluded), step):
        runs = np.flatnonzero(np.diff(np.r_[0, crop.excluded[row : row + step].any(0), 0])).reshape(-1, 2)
        boxes += [Box(CELL * a, CELL * row, CELL * b, CELL * (row + step)) for a, b in runs.tolist()]
    return boxes
