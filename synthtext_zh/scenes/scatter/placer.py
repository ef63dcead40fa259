"""Placing signs on a background's surfaces, bare or on boards."""

from typing import NamedTuple, Protocol

import numpy as np

from ...colour import Colour
from ...geometry import project, rectangle, scale_shift
from ...layout import Plan, sampling
from ...layout.boards import Shape, panel
from ...layout.foreground import painting_behind
from ...layout.free_space import FreeSpace, Gap, Request, Where, least_scale
from ...layout.legibility import WATERMARK_CONTRAST
from ...layout.occluders import Occluders, is_readable_behind
from ...layout.signs import OWN_LEADING, Block, Sign, arrange
from ..context import SceneContext
from .fitting import fitted, min_length

TRIES = 3  # for each way of mounting a sign
REQUIRED_TRIES = 20
ENOUGH = 0.55  # of a sign's length, where its text may be cut: no further place is tried
BARE_MARGIN = 0.1  # of the text's height: it keeps text off the edge of its patch, and shadows off its neighbours
BOARD_CONTRAST = 1.4  # sign makers choose colours that stand well apart
NO_SPACE = "line with no space to be legible"


class Board(Protocol):
    """One board, whose looks are chosen before its size is known."""

    def shape(self, block: Block) -> Shape:
        """Its outline around this text."""

    def paint(self, plan: Plan, outline: np.ndarray, text_height: float) -> Colour:
        """Paint it on `plan.image` inside `outline`, and give the colour for its text."""


class _Laid(NamedTuple):
    """A sign with its size known."""

    sign: Sign
    block: Block
    shape: Shape
    board: Board | None

    @classmethod
    def of(cls, sign: Sign, board: Board | None) -> "_Laid":
        block = arrange(sign)
        margin = BARE_MARGIN * block.text_height
        return cls(sign, block, board.shape(block) if board else panel(block, margin, margin), board)

    def area(self, gap: Gap) -> np.ndarray:
        return project(gap.to_image, rectangle(0, 0, self.shape.width, self.shape.height))


class SignPlacer:
    def __init__(self, context: SceneContext, plan: Plan, free_space: FreeSpace, occluders: Occluders) -> None:
        self._context, self._plan, self._rng = context, plan, context.rng
        self.free_space, self._occluders = free_space, occluders

    def place_required(self, sign: Sign) -> bool:
        """Every free spot is a start: text in perspective may fit where its own size would not."""
        wheres = Where(even=True), Where()
        return any(
            self.place(sign, where, self.free_space.starts(where, 0, 0, sign.vertical), tries=REQUIRED_TRIES)
            for where in wheres
        )

    def place(
        self, sign: Sign, where: Where, starts: np.ndarray, board: Board | None = None, tries: int = TRIES
    ) -> bool:
        """Wholly in the picture and on one surface, with its text cut if need be."""
        laid = _Laid.of(sign, board)
        shape, block = laid.shape, laid.block
        length, block_length = (shape.height, block.height) if sign.vertical else (shape.width, block.width)
        margins = length - block_length
        request = self._request(laid, where, min_length=(min_length(sign) + margins) / length)
        gap = self.free_space.find(self._rng, request, starts, tries, ENOUGH if sign.rows[0].may_cut else 1)
        if gap is None:
            return False
        if gap.length < 1:
            if (shorter := fitted(self._context, sign, gap.length * length - margins)) is None:
                return False
            laid = _Laid.of(shorter, board)
            # A shortened sign has other proportions, and perhaps smaller rows.
            is_legible = least_scale(gap.to_image, laid.shape.width, laid.shape.height) >= self._min_scale(shorter)
            if not (is_legible and self.free_space.is_free(laid.area(gap))):
                return False
        return self._add(laid, gap, may_be_unreadable=False)

    def place_off_frame(self, sign: Sign) -> bool:
        """Bare, with one end beyond the edge of the picture."""
        laid = _Laid.of(sign, None)
        gap = self.free_space.find_off_frame(self._rng, self._request(laid, Where(even=True, upright=True)))
        return gap is not None and self._add(laid, gap, may_be_unreadable=True)

    def place_behind(self, sign: Sign) -> bool:
        """Bare, and partly behind something that stands in front of its surface."""
        laid = _Laid.of(sign, None)
        request = self._request(laid, Where(even=True))
        gap = self.free_space.find_behind(self._rng, request, self._occluders.cells)
        return gap is not None and self._add(laid, gap, may_be_unreadable=True)

    def _request(self, laid: _Laid, where: Where, min_length: float = 1.0) -> Request:
        sign, shape = laid.sign, laid.shape
        return Request(shape.width, shape.height, sign.vertical, min_length, self._min_scale(sign), sign.tilt, where)

    def _min_scale(self, sign: Sign) -> float:
        return max(sampling.min_height(row.line, self._context.layout) / row.height for row in sign.rows)

    def _add(self, laid: _Laid, gap: Gap, may_be_unreadable: bool) -> bool:
        plan, (sign, block, shape, board), area = self._plan, laid, laid.area(gap)
        from_block = gap.to_image.dot(scale_shift(1, 1, *shape.inset))
        lines = [(row.line, from_block.dot(from_line)) for row, from_line in block.rows]
        in_front = None if sign.watermark else self._occluders.over(gap.surface, area)
        readable = [in_front is None or is_readable_behind(in_front, *line) for line in lines]
        if not (all(readable) or may_be_unreadable):
            return False

        self.free_space.take(area)
        things, colour = [in_front] if in_front else [], None
        plan.foreground += things
        if board:
            with painting_behind(things, plan.image):
                colour = board.paint(plan, project(gap.to_image, shape.outline), block.text_height)
        contrast = WATERMARK_CONTRAST if sign.watermark else BOARD_CONTRAST if board else 1.0
        number = plan.new_block()
        for (line, to_image), labelled in zip(lines, readable, strict=True):
            plan.add(
                line,
                to_image,
                block=number,
                colour=colour,
                contrast=contrast,
                faint=sign.watermark,
                labelled=labelled,
                margin=OWN_LEADING * line.thickness,
            )
        return True
