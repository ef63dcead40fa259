"""The plan of a sample: a background, and which line goes where on it. The labels and the paint both come from it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..colour import Colour
from ..geometry import Size, is_inside, local_scale, project, rectangle, scale_shift
from ..labels import Cell
from ..reading_order import reading_order
from .box import Box
from .foreground import Foreground
from .legibility import effective_em, min_em
from .typeset import TypesetLine

DEFAULT_MARGIN = 0.05  # em
_ROUNDING = 0.999  # a line that was set at exactly the least legible size is legible


class Placed(NamedTuple):
    """A line at its place in the picture. `Plan.add` explains the fields."""

    line: TypesetLine
    to_image: np.ndarray
    polygon: np.ndarray  # float32 (n, 2), in the image
    em: tuple[float, float]  # pixels, across and down
    size_px: float  # pixels per em, as far as legibility goes
    block: int
    cell: Cell | None
    labelled: bool  # if not, it is painted all the same, and becomes an ignore region
    colour: Colour | None
    contrast: float = 1.0
    faint: bool = False
    plain: bool = False
    margin: float = DEFAULT_MARGIN
    pasted: bool = False  # see `Plan.paste`


@dataclass(eq=False)
class Plan:
    """What a scene kind makes. Lines are in reading order, and must not overlap."""

    image: np.ndarray  # uint8 (H, W, 3) RGB: everything but the text. The renderer paints on it.
    name: str = "plain"  # becomes `Sample.background`
    photographs: tuple[str, ...] = ()  # the names of the real photographs that the image shows
    ignore: list[np.ndarray] = field(default_factory=list)  # polygons of text that is already in the image
    nearness: np.ndarray | None = None  # uint8 inverse depth, 255 nearest, at any resolution
    light_angle: float = math.radians(60)  # the way that shadows fall: 0 is rightwards, and pi / 2 downwards
    lit: list[np.ndarray] = field(default_factory=list)  # polygons that stay bright at night
    paper: Box | None = None  # where a desk shows around the paper: a fold shades only this
    lines: list[Placed] = field(default_factory=list)
    foreground: list[Foreground] = field(default_factory=list)  # parts of the image that the text passes behind
    _blocks: int = 0
    _used: Counter[str] = field(default_factory=Counter)
    _possible: Counter[str] = field(default_factory=Counter)

    @property
    def size(self) -> Size:
        return self.image.shape[1], self.image.shape[0]

    def new_block(self) -> int:
        """A number for the lines of one sign, paragraph or cell to share."""
        self._blocks += 1
        return self._blocks - 1

    def add(
        self,
        line: TypesetLine,
        to_image: np.ndarray,
        *,
        block: int | None = None,
        cell: Cell | None = None,
        colour: Colour | None = None,
        contrast: float = 1.0,
        faint: bool = False,
        plain: bool = False,
        labelled: bool = True,
        margin: float = DEFAULT_MARGIN,
    ) -> Placed:
        """Add a line. One that leaves the picture, or is too small to read, becomes an ignore region.

        to_image  3x3, from the line's own frame (in em) to the image; `line.at` makes one
        block     from `new_block`; by default the line is a block of its own
        colour    is used if it stands out from the background, else made lighter or darker; by default the palette's
        contrast  how many times `paint.contrast` the line needs
        faint     translucent, with little more than the contrast that it needs, as a watermark is
        plain     takes no text effects
        labelled  False for text that is meant to be illegible
        margin    the free space around the line, in em, which limits the width of an outline
        """
        polygon = project(to_image, line.polygon())
        width, height = line.extent
        across, down, _ = local_scale(to_image.tolist(), width / 2, height / 2)
        size_px = effective_em(across * line.lettering.width, down)
        legible = size_px >= _ROUNDING * min_em(line.text, line.lettering.face)
        labelled = labelled and legible and is_inside(polygon, self.size)
        block = self.new_block() if block is None else block
        placed = Placed(
            line,
            to_image,
            polygon,
            (across, down),
            size_px,
            block,
            cell,
            labelled,
            colour,
            contrast,
            faint,
            plain,
            margin,
        )
        self.lines.append(placed)
        return placed

    def paste(self, line: TypesetLine, box: Box, colour: Colour, block: int, cell: Cell | None) -> None:
        """Add a line whose glyphs are copied pixel for pixel, with no effects. `box` is its own, inside the picture."""
        size, polygon = line.raster_px, rectangle(*box)
        legible = size >= min_em(line.text, line.lettering.face)
        to_image = scale_shift(size, size, box.left, box.top)
        self.lines.append(
            Placed(line, to_image, polygon, (size, size), size, block, cell, legible, colour, pasted=True)
        )

    def sort_blocks(self) -> None:
        """Put the blocks in reading order by their places. The lines of each block keep their order."""
        blocks: dict[int, list[Placed]] = {}
        for placed in self.lines:
            blocks.setdefault(placed.block, []).append(placed)
        groups = list(blocks.values())
        order = reading_order([_points(group) for group in groups], [group[0].line.vertical for group in groups])
        self.lines = [placed for index in order for placed in groups[index]]

    def count(self, name: str, used: bool) -> None:
        """Count one case towards a share in the summary, such as "signs on boards"."""
        self._used[name] += used
        self._possible[name] += 1

    @property
    def counts(self) -> dict[str, tuple[int, int]]:
        """For each name given to `count`: how often it was used, and out of how many cases."""
        return {name: (self._used[name], possible) for name, possible in self._possible.items()}


def _points(group: Sequence[Placed]) -> np.ndarray:
    return np.concatenate([placed.polygon for placed in group])
