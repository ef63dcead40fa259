"""Boards that are fixed to the picture's edge: a strip along one side, or a ribbon across a corner."""

import math
from typing import NamedTuple

import numpy as np

from ...colour import Colour
from ...geometry import project, rectangle, scale_shift
from ...layout import sampling
from ...layout.box import Box
from ...layout.signs import Block
from .page import Page
from .slots import Slot
from .stickers import sticker_colours

STRIP_SHARE = 0.7  # of the boards that could be a strip
MAX_THICKNESS = 0.2  # of the picture's shorter side
THICKNESS = 1.55  # times the heights of the lines on it
FILL = 0.9  # of a strip's length may hold text
RIBBON_LENGTH = (4.5, 7.0)  # of its text, times the height
RIBBON_TURN = math.radians(44.5)
MIN_HEIGHT = 12  # px: smaller lines may be enlarged to this, to be legible
TAB_SHARE = 0.55  # of level strips: it ends where its text does, as a logo in a corner
SLANTED_END_SHARE = 0.4  # of strips: the spare end has another colour


class Banner(NamedTuple):
    to_image: np.ndarray  # from the middle of the banner, with x along it
    span: float  # px from end to end
    thickness: float
    length: float  # that its text may have
    alignment: float
    area: Box
    is_tab: bool = False

    def paint(self, page: Page, block: Block) -> tuple[np.ndarray, Colour | None]:
        """Give the matrix from the block to the picture, and the colour for its text."""
        (colour, ink), vertical = sticker_colours(page), block.rows[0][0].line.vertical
        half, depth = self.span / 2, self.thickness / 2
        length = block.height if vertical else block.width
        if self.is_tab:
            return self._paint_tab(page, block, colour), ink
        page.fill(project(self.to_image, rectangle(-half, -depth, half, depth)), colour)
        start = self.alignment * (self.length - length) - self.length / 2
        if (end := start + length + self.thickness) < half and page.rng.random() < SLANTED_END_SHARE:
            piece = np.array([(end, -depth), (half, -depth), (half, depth), (end - depth, depth)], np.float32)
            page.fill(project(self.to_image, piece), sticker_colours(page)[0])
        page.take(self.area)
        if vertical:
            return self.to_image.dot(sampling.rotation(-math.pi / 2)).dot(
                scale_shift(1, 1, -block.width / 2, start)
            ), ink
        return self.to_image.dot(scale_shift(1, 1, start, -block.height / 2)), ink

    def _paint_tab(self, page: Page, block: Block, colour: Colour) -> np.ndarray:
        margin = (self.thickness - block.height) / 2
        tab = self.area.left_column(block.width + 2 * margin)
        slant = page.rng.choice((0, self.thickness / 3))
        outline = rectangle(*tab)
        outline[1 if tab.top == 0 else 2, 0] += slant
        page.fill(outline, colour)
        page.take(Box.around(outline))
        return scale_shift(1, 1, margin, tab.top + margin)


def banner_for(page: Page, group: list[Slot], tilt: float) -> Banner | None:
    """A banner for these lines, if they suit one and an edge is free. Tilted lines get a ribbon."""
    first, rng = group[0], page.rng
    thickness = THICKNESS * sum(max(slot.height, MIN_HEIGHT, page.context.layout.min_height) for slot in group)
    if first.direction == "curved" or first.sideways or thickness > MAX_THICKNESS * min(page.plan.size):
        return None
    if tilt:
        is_ribbon = len(group) == 1 and first.direction == "horizontal" and abs(tilt) <= math.pi / 4
        banners = _ribbons(page, thickness, first.height * rng.uniform(*RIBBON_LENGTH)) if is_ribbon else []
    else:
        banners = _strips(page, thickness, first.direction == "vertical") if rng.random() < STRIP_SHARE else []
    return next((banner for banner in banners if page.is_free(banner.area)), None)


def _strips(page: Page, thickness: float, vertical: bool) -> list[Banner]:
    """Along the bottom and the top, or along the two sides."""
    span, other = page.plan.size[::-1] if vertical else page.plan.size
    banners = []
    is_tab = page.rng.random() < TAB_SHARE and not vertical
    length = FILL * span - is_tab * thickness
    for near in (0.0, other - thickness) if is_tab else (other - thickness, 0.0):
        area = Box(near, 0, near + thickness, span) if vertical else Box(0, near, span, near + thickness)
        middle = scale_shift(1, 1, (area.left + area.right) / 2, (area.top + area.bottom) / 2)
        to_image = middle.dot(sampling.rotation(vertical * math.pi / 2))
        banners.append(Banner(to_image, span, thickness, length, page.rng.choice((0, 0.5, 0.5)), area, is_tab))
    return banners


def _ribbons(page: Page, thickness: float, length: float) -> list[Banner]:
    reach = length / 2 + thickness  # from the corner to the ribbon's middle: its outer edge is longer than the text
    side, offset = math.sqrt(2) * (reach + thickness / 2), reach / math.sqrt(2)
    if side > min(page.plan.size) / 2:
        return []
    banners = []
    for right, low in page.rng.sample([(0, 0), (1, 0), (1, 1), (0, 1)], 4):
        x, y = (page.width - offset if right else offset), (page.height - offset if low else offset)
        to_image = scale_shift(1, 1, x, y).dot(sampling.rotation(RIBBON_TURN * (-1 if right == low else 1)))
        left, top = right * (page.width - side), low * (page.height - side)
        banners.append(Banner(to_image, 4 * reach, thickness, length, 0.5, Box(left, top, left + side, top + side)))
    return banners
