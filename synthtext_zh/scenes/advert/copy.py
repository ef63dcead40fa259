"""The blocks of text on the page. They run down the column of copy; the rest go to edges and corners."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...colour import Colour
from ...geometry import project, scale_shift
from ...layout import boards, sampling
from ...layout.box import Box
from ...layout.signs import OWN_LEADING, Arrangement, Block, Row, Sign, arrange
from ...text.content.adverts import Part
from ..scatter.placer import BOARD_CONTRAST
from .banners import banner_for
from .composition import Composition
from .page import Page
from .slots import Slot
from .stickers import ROUND, Sticker
from .writer import Writer

# Lengths are times the height of a block's first line.
LEADING = (0.15, 0.5)
ENOUGH_LENGTH = (6.0, 4.2, 2.1)  # a place that is shorter than one of these is taken only if there is no other
STICKER_SPACE = (0.95, 0.62)  # that a sticker adds along its text and across it, at most
BARE_SPACE = (2 * OWN_LEADING, 2 * OWN_LEADING)
ROUND_LENGTH = 3.6
GAP = (0.1, 0.35)  # around a block
ARC_DEPTH = 2.5

IN_COLUMN = {True: 0.45, False: 0.95}  # share of blocks, with a sticker and without
STRONG_HEADING = 0.7  # share of blocks whose first line is in the accent colour
SMALL_ROW_FIRST = 0.3
HUGE_HEIGHT = (0.14, 0.26)  # of the picture's shorter side
HEADING = 1.5  # times the median height
MAX_ON_BOARD = 2.4  # times that, for all the lines on a board

LARGE_PARTS: dict[bool, tuple[Part, ...]] = {
    True: ("price", "price", "latin_brand", "latin_headline", "description"),
    False: ("headline", "product", "offer", "brand"),
}
SMALL_PARTS: dict[bool, tuple[Part, ...]] = {
    True: ("any_latin", "any_latin", "latin_headline"),
    False: ("selling_point",) * 5 + ("small_print", "small_print", "offer", "old_price"),
}
STICKER_PARTS: dict[bool, tuple[Part, ...]] = {True: ("price", "latin_brand", "any_latin"), False: ("badge", "offer")}


class _Place(NamedTuple):
    box: Box
    length: float  # that the block may have in it
    across: float  # where it goes in the box, in shares of the spare space
    down: float


class Copy:
    def __init__(self, page: Page, writer: Writer, composition: Composition) -> None:
        self._page, self._writer, self._composition, self._rng = page, writer, composition, page.rng
        self._layout = page.context.layout
        self._heading = HEADING * sampling.median_height(self._layout.height)
        self._gap = self._rng.uniform(*GAP)
        self._has_headline = False

    def place_all(self, groups: list[list[Slot]], tilt_boost: float, huge: bool) -> None:
        """Place what fits. A block that does not is tried again line by line."""
        page, rng = self._page, self._rng
        if huge and groups and not groups[0][0].text:
            groups[0][0].height = max(groups[0][0].height, min(page.plan.size) * rng.uniform(*HUGE_HEIGHT))
        waiting, boards_due = groups[::-1], rng.random()
        while waiting:
            group = waiting.pop()
            first = group[0]
            tilt = (
                0.0
                if first.text
                else sampling.sample_tilt(rng, self._layout, first.direction == "vertical", tilt_boost)
            )
            tilt += first.sideways * rng.choice((1, 1, -1)) * math.pi / 2
            can_wait = boards_due + self._layout.boards * (1 + len(waiting)) < len(waiting)  # for a smaller block
            too_large = sum(slot.height for slot in group) > MAX_ON_BOARD * self._heading and can_wait
            on_board = boards_due + self._layout.boards >= 1 and not (first.text or too_large)
            if (on_board and self._on_banner(group, tilt)) or self._place(group, tilt, on_board):
                boards_due += self._layout.boards - on_board
                page.plan.count("signs on boards", on_board)
            elif len(group) > 1:
                waiting += [[slot] for slot in reversed(group)]
            else:
                page.skip()

    def _on_banner(self, group: list[Slot], tilt: float) -> bool:
        banner = banner_for(self._page, group, tilt)
        if not banner or not (written := self._write(group, banner.length, banner.alignment)):
            return False
        number, block = written
        if (
            block.width if group[0].direction == "vertical" else block.height
        ) + 2 * OWN_LEADING * block.text_height > banner.thickness:
            self._give_back(block)
            return False
        to_image, ink = banner.paint(self._page, block)
        self._add(number, block, to_image, ink, ink, BOARD_CONTRAST)
        return True

    def _place(self, group: list[Slot], tilt: float, on_board: bool) -> bool:
        page, height = self._page, max(group[0].height, self._layout.min_height)
        sticker = Sticker(self._rng) if on_board else None
        extra_length, extra_thickness = (share * height for share in (STICKER_SPACE if on_board else BARE_SPACE))
        if (place := self._choose(group, tilt, on_board, extra_length, extra_thickness)) is None:
            return False
        length = place.length - extra_length
        if sticker and sticker.kind in ROUND and not page.context.mixer.has_own_text:
            length = min(length, ROUND_LENGTH * height)
        alignment = 0.5 if sticker else round(2 * place.across) / 2
        if not (written := self._write(group, length, alignment, on_board)):
            return False
        number, block = written
        margin = OWN_LEADING * block.text_height  # for an outline
        for shape in sticker.shapes(block) if sticker else [boards.panel(block, margin, margin)]:
            if (to_image := self._fit(shape, tilt, place)) is not None:
                break
        else:
            self._give_back(block)
            return False
        outline = project(to_image, shape.outline)
        area = Box.around(outline, self._gap * min(height, self._heading))
        if sticker:
            heading = body = sticker.paint(page, outline, block.text_height)
        else:
            behind = page.colour_in(area)
            heading, body = page.theme.ink_on(behind, self._rng.random() < STRONG_HEADING), page.theme.ink_on(behind)
        page.take(area)
        self._add(
            number,
            block,
            to_image.dot(scale_shift(1, 1, *shape.inset)),
            heading,
            body,
            BOARD_CONTRAST if sticker else 1,
        )
        return True

    def _choose(
        self, group: list[Slot], tilt: float, on_board: bool, extra_length: float, extra: float
    ) -> _Place | None:
        """A place beside the products if there is one that is long enough, and else one over them."""
        first, page = group[0], self._page
        height = max(first.height, self._layout.min_height)
        thickness = extra + _thickness(group, self._layout.min_height)
        angle = tilt + (first.direction == "vertical") * math.pi / 2
        in_column = not angle and self._rng.random() < IN_COLUMN[on_board]
        for enough in (times * height for times in (len(first.text), *ENOUGH_LENGTH) if times):
            for space in (page.clear, page.free):
                places = [
                    (box, length)
                    for box in space.holding(*_extent(enough + extra_length, thickness, angle))
                    if (length := _longest(box, thickness, angle))
                ]
                if (
                    in_column
                    and space is page.clear
                    and (place := self._in_column(places, enough + extra_length, thickness))
                ):
                    return place
                if places:
                    box, length = max(places, key=lambda pair: pair[1]) if first.text else self._rng.choice(places)
                    return _Place(box, length, *self._towards_edges(box))
        return None

    def _in_column(self, places: list[tuple[Box, float]], length: float, thickness: float) -> _Place | None:
        """The highest place that starts at the column's own margin, or spans its middle."""
        _, column, alignment = self._composition
        column = column.within(self._page.inside)
        axis = column.left + alignment * column.width
        boxes = []
        for box, _ in places:
            box = box.within(column)
            if 0 < alignment < 1:
                half = min(axis - box.left, box.right - axis)
                box = Box(axis - half, box.top, axis + half, box.bottom)
            if box.width >= length and box.height >= thickness and box.left - 1 <= axis <= box.right + 1:
                boxes.append(box)
        best = min(boxes, key=lambda box: (box.top, -box.width), default=None)
        return best and _Place(best, best.width, alignment, 0)

    def _towards_edges(self, box: Box) -> Iterator[float]:
        """Across and down: at the side of the box that is nearer to the picture's edge."""
        page = self._page
        for before, after in ((box.left, page.width - box.right), (box.top, page.height - box.bottom)):
            yield self._rng.choice((0, 0.5, 1)) if abs(before - after) < 1 else float(after < before)

    def _write(
        self, group: list[Slot], length: float, alignment: float, on_sticker: bool = False
    ) -> tuple[int, Block] | None:
        rng, number = self._rng, self._page.plan.new_block()
        rows: list[Row] = []
        for slot in group:
            is_large = slot.height > self._heading
            parts = STICKER_PARTS if on_sticker and slot is group[0] else LARGE_PARTS if is_large else SMALL_PARTS
            part = rng.choice(parts[slot.latin])
            if not (self._has_headline or slot.latin or on_sticker):
                part, self._has_headline = "headline", True
            if row := self._writer.row(slot, part, length, number, "heading" if is_large else "body"):
                rows.append(row)
        if not rows:
            return None
        if len(rows) < len(group):
            self._page.skip(len(group) - len(rows))
        arrangement = Arrangement(alignment, rng.uniform(*LEADING), rng.random() < SMALL_ROW_FIRST)
        return number, arrange(Sign(rows, arrangement))

    def _give_back(self, block: Block) -> None:
        for row, _ in block.rows:
            self._writer.give_back(row)

    def _fit(self, shape: boards.Shape, tilt: float, place: _Place) -> np.ndarray | None:
        """From the shape to its place, or to another if it has turned out too large for that."""
        width, height = _extent(shape.width, shape.height, tilt)
        box, _, across, down = place
        if box.width + 0.01 < width or box.height + 0.01 < height:
            if not (boxes := self._page.clear.holding(width, height) or self._page.free.holding(width, height)):
                return None
            box = self._rng.choice(boxes)
            across, down = self._towards_edges(box)
        left, top = box.spot(width, height, across, down)
        centred = sampling.rotation(tilt).dot(scale_shift(1, 1, -shape.width / 2, -shape.height / 2))
        return scale_shift(1, 1, left + width / 2, top + height / 2).dot(centred)

    def _add(
        self,
        number: int,
        block: Block,
        to_image: np.ndarray,
        heading: Colour | None,
        body: Colour | None,
        contrast: float,
    ) -> None:
        for row, from_line in block.rows:
            colour, margin = heading if row.height >= block.text_height else body, OWN_LEADING * row.line.thickness
            self._page.plan.add(
                row.line, to_image.dot(from_line), block=number, colour=colour, contrast=contrast, margin=margin
            )


def _thickness(group: list[Slot], min_height: float) -> float:
    """The most that these lines take when they are stacked."""
    heights = [max(slot.height, min_height) for slot in group]
    gaps = (len(group) - 1) * (LEADING[1] * heights[-1] + 2 * OWN_LEADING * heights[0])
    return (ARC_DEPTH if group[0].direction == "curved" else 1) * sum(heights) + gaps


def _extent(length: float, thickness: float, angle: float) -> tuple[float, float]:
    """The width and height of the upright box around a turned rectangle."""
    cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
    return length * cos + thickness * sin, length * sin + thickness * cos


def _longest(box: Box, thickness: float, angle: float) -> float:
    """The length of the longest such rectangle that fits in a box."""
    cos, sin = (max(abs(side), 1e-9) for side in (math.cos(angle), math.sin(angle)))
    return min((box.width - thickness * sin) / cos, (box.height - thickness * cos) / sin)
