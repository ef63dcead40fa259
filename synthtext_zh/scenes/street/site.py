"""A built street while its signs go up: what is taken, and the adding of text to the plan."""

from collections.abc import Sequence

import cv2
import numpy as np

from ...backgrounds.built import Face, Row
from ...colour import Colour
from ...geometry import window_around
from ...layout import Plan, sampling
from ...layout.foreground import Foreground
from ...layout.free_space import least_scale
from ...layout.legibility import WATERMARK_CONTRAST
from ...layout.occluders import is_readable_behind
from ...layout.signs import OWN_LEADING, Block
from ..context import SceneContext
from ..ornaments import paint_ornament
from ..scatter import SignWriter
from ..scatter.placer import BOARD_CONTRAST
from .light import ON_TEXT, Light

CLEARANCE = 0.15  # em around a line that nothing may enter: its outline and its sides need them

Box = tuple[int, int, int, int]  # left, top, width and height


class Outlines:
    """Convex polygons of the image."""

    def __init__(self) -> None:
        self._outlines: list[tuple[Box, np.ndarray]] = []

    def add(self, outline: np.ndarray) -> None:
        x, y, width, height = cv2.boundingRect(outline)
        self._outlines.append(((x, y, width, height), outline))

    def is_clear(self, outline: np.ndarray) -> bool:
        x, y, width, height = cv2.boundingRect(outline)
        for (left, top, across, down), other in self._outlines:
            is_near = x < left + across and left < x + width and y < top + down and top < y + height
            if is_near and cv2.intersectConvexConvex(outline, other)[0] > 0:
                return False
        return True


class SiteText(Outlines):
    """The outlines of a plan's blocks."""

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan = plan

    def pass_behind(self, left: int, top: int, alpha: np.ndarray) -> bool:
        thing, corner = Foreground(left, top, alpha), np.array((left, top), np.float32)
        near = (
            each
            for each in self._plan.lines
            if each.labelled and window_around(alpha, each.polygon - corner, 0)[0].any()
        )
        if not all(is_readable_behind(thing, placed.line, placed.to_image) for placed in near):
            return False
        self._plan.foreground.append(thing)
        return True


class Site:
    def __init__(self, context: SceneContext, writer: SignWriter, row: Row, plan: Plan, light: Light) -> None:
        self.context, self.writer, self.row, self.plan = context, writer, row, plan
        self.stage, self.rng, self.light = row.stage, context.rng, light
        self.text, self.signs, self.fascias = SiteText(plan), Outlines(), Outlines()

    def is_clear(self, outline: np.ndarray) -> bool:
        """Of other signs, and of text."""
        return self.signs.is_clear(outline) and self.text.is_clear(outline)

    def is_legible(self, block: Block, face: Face) -> bool:
        """Whether perspective leaves every row of a block its least height, where the block fills this face."""
        needed = max(sampling.min_height(row.line, self.context.layout) / row.height for row, _ in block.rows)
        return least_scale(face.to_image, block.width, block.height) >= needed

    def write(
        self,
        block: Block,
        face: Face,
        colours: tuple[Colour, Colour] | None,
        number: int | None = None,
        *,
        plain: bool = False,
        labelled: bool = True,
    ) -> None:
        """Add a block at the top left of a face that is measured in its pixels.

        `colours` are those of its highest row and of the others; a watermark has none. `number` is the plan's block.
        """
        number = self.plan.new_block() if number is None else number
        clearance, to_image = CLEARANCE * block.text_height, face.to_image
        space = face.part(-clearance, -clearance, block.width + clearance, block.height + clearance)
        if not space.is_ahead() or not self.stage.frame.may_show(space):
            return
        self.text.add(space.corners())
        inks: Sequence[Colour | None] = (
            [self.light.colour_on(face, each, ON_TEXT) for each in colours] if colours else [None, None]
        )
        for row, from_line in block.rows:
            self.plan.add(
                row.line,
                to_image.dot(from_line),
                block=number,
                colour=inks[row.height < block.text_height],
                contrast=BOARD_CONTRAST if colours else WATERMARK_CONTRAST,
                faint=not colours,
                plain=plain,
                labelled=labelled,
                margin=OWN_LEADING * row.line.thickness,
            )

    def ornament(self, face: Face, kind: str, colour: Colour) -> None:
        if face.is_ahead() and self.stage.frame.may_show(face):
            paint_ornament(
                self.stage.image, face.corners(), kind, self.rng, self.light.colour_on(face, colour, ON_TEXT)
            )
