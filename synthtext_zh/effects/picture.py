"""A picture on its way through the camera, with the labels that must follow it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import Protocol

import cv2
import numpy as np

from ..geometry import SHIFT, Size, clamped, clipped, fixed_point, is_inside, project, rectangle, warp
from ..labels import Keyword, Line
from ..layout.box import Box
from .style import Style

MIN_BLUR = 0.35  # sigma, in pixels, that any legible text bears
MIN_LOSS = 0.15  # of its contrast, that any legible text bears
INK_SPREAD_PX = 1  # how far a warp may carry ink out of its polygon
EDGE_SHADOW = (96, 92, 88)  # along a sheet that lies on something


@dataclass(eq=False)
class Picture:
    image: np.ndarray  # uint8 (H, W, 3) RGB: change it in place, or replace it
    lines: list[Line] = field(default_factory=list)
    keywords: list[Keyword] = field(default_factory=list)
    ignore: list[np.ndarray] = field(default_factory=list)
    mask: np.ndarray | None = None  # uint8 (H, W), if asked for. An effect that covers ink clears it here too.
    nearness: np.ndarray | None = None  # uint8 inverse depth, 255 nearest, at any resolution
    lit: list[np.ndarray] = field(default_factory=list)  # polygons that stay bright at night
    paper: Box | None = None  # where a desk shows around the paper: a fold shades only this
    styles: list[Style] = field(default_factory=list)  # of the text that must stay legible
    _gain: float = 1.0  # the share of its contrast that it still has

    @property
    def size(self) -> Size:
        return self.image.shape[1], self.image.shape[0]

    # Most pictures meet no effect that asks for these limits, so each is worked out on first use.
    @cached_property
    def max_blur(self) -> float:
        """The sigma of the blur that the least legible line can still bear."""
        return min((style.bearable_blur for style in self.styles), default=math.inf)

    @cached_property
    def min_scale(self) -> float:
        """The picture may shrink to this, and its smallest line stays legible."""
        return max((style.bearable_scale for style in self.styles), default=0.0)

    @cached_property
    def min_gain(self) -> float:
        """The share to which the contrast may fall."""
        return max((style.bearable_gain for style in self.styles), default=0.0)

    def add_styles(self, styles: Iterable[Style]) -> None:
        """Note text that has been painted. The camera will keep the labelled lines legible."""
        self.styles += [style for style in styles if style.placed.labelled]
        for limit in ("max_blur", "min_scale", "min_gain"):  # an effect that came before the text may have asked
            vars(self).pop(limit, None)

    def take_blur(self, sigma: float) -> float:
        """As much of this blur as leaves the text legible. Later effects get what remains."""
        sigma = min(sigma, max(self.max_blur, MIN_BLUR))
        self.max_blur = math.sqrt(max(0.0, self.max_blur**2 - sigma**2))
        return sigma

    def take_contrast(self, gain: float) -> float:
        """This share of the contrast is to remain; or more, if the text needs it. Later effects get what is left."""
        gain = min(1.0, max(gain, min(self.min_gain, 1 - MIN_LOSS) / self._gain))
        self._gain *= gain
        self.max_blur *= gain
        return gain

    def shrunk(self, scale: float) -> None:
        """Note that the text is now so much smaller. It bears less blur."""
        if scale < 1 and self.min_scale:
            self.max_blur *= math.sqrt(max(0.0, scale**2 - self.min_scale**2) / (1 - min(scale, self.min_scale) ** 2))
            self.min_scale /= scale

    def line_points(self) -> np.ndarray:
        """float32 (n, 2): the corners of all its lines."""
        return np.concatenate([np.empty((0, 2), np.float32), *(line.polygon for line in self.lines)])

    def warp(self, matrix: np.ndarray, behind: np.ndarray | None = None) -> None:
        """Move the pixels and the labels by a 3x3 matrix that does not mirror.

        Beyond the picture's old edges lie their own colours, or the image `behind`.
        """
        size, to_source = self.size, cv2.invert(matrix)[1]
        self.image = warp(self.image, to_source, size, extend=True)
        if behind is not None:
            outline, beyond = fixed_point(project(matrix, rectangle(0, 0, *size))), np.ones(size[::-1], np.uint8)
            cv2.copyTo(behind, cv2.fillConvexPoly(beyond, outline, 0, cv2.LINE_8, SHIFT), self.image)
            cv2.polylines(self.image, [outline], True, EDGE_SHADOW, 1, cv2.LINE_AA, SHIFT)
        if self.mask is not None:
            self.mask = warp(self.mask, to_source, size)
        self.nearness = self.paper = None
        self.move_labels(lambda points: project(matrix, points))

    def move_labels(self, move: Callable[[np.ndarray], np.ndarray]) -> None:
        """Pass every float32 (..., 2) array of points through `move`. Lines that leave the frame are then ignored."""
        moved = iter(_moved_together(move, [part for line in self.lines for part in (line.polygon, line.char_quads)]))
        lines = [line.moved(next(moved), clamped(next(moved), self.size)) for line in self.lines]
        inside = [is_inside(line.polygon, self.size) for line in lines]
        cut = [line.polygon for line, kept in zip(lines, inside, strict=True) if not kept]
        new_index = np.cumsum(inside) - 1
        self.lines = [line for line, kept in zip(lines, inside, strict=True) if kept]
        self.keywords = [
            Keyword(word.text, clamped(move(word.polygon), self.size), int(new_index[word.line]))
            for word in self.keywords
            if inside[word.line]
        ]
        self.ignore = [part for polygon in [*map(move, self.ignore), *cut] for part in clipped(polygon, self.size)]
        if self.mask is not None:
            for polygon in cut:
                outline = [fixed_point(polygon)]
                cv2.fillPoly(self.mask, outline, 0, cv2.LINE_8, SHIFT)
                cv2.polylines(self.mask, outline, True, 0, 2 * INK_SPREAD_PX, cv2.LINE_8, SHIFT)


def _moved_together(move: Callable[[np.ndarray], np.ndarray], arrays: list[np.ndarray]) -> list[np.ndarray]:
    """One call for all the arrays of points is quicker than one for each."""
    if not arrays:
        return []
    points = move(np.concatenate([array.reshape(-1, 2) for array in arrays]))
    ends = accumulate(array.size // 2 for array in arrays)
    return [points[end - array.size // 2 : end].reshape(array.shape) for array, end in zip(arrays, ends, strict=True)]


class PictureEffect(Protocol):
    """It may also have these attributes.

    before_text    True for one that changes the scene before the text is painted, as night does
    min_contrast   the contrast, in grey levels, that text needs to survive it
    """

    def apply(self, picture: Picture, rng: Random) -> None:
        """Change the picture. For `outputs.clean` this runs twice, with generators in the same state."""
