"""Typesetting one line: where each glyph goes, and the boxes that become its labels."""

import math
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..geometry import scale_shift
from ..glyphs import Face, Glyph, column_glyphs, row_glyphs
from ..glyphs.charsets import is_hanzi
from .arc import Arc
from .glyph_changes import enlarged, squared
from .lettering import EM, Lettering

# The least extent across a line, in em: from the baseline in a row, and from the middle in a column.
# So 一 and 。 are as high as any other line, and Latin reaches from its baseline to its capitals.
HANZI_BAND = (-0.8, 0.06)
LATIN_BAND = (-0.7, 0.0)
COLUMN_BAND = (-0.4, 0.4)
SIDE_BEARING = 0.12  # the most of its advance that a character's box leaves out at each end
MIN_STEP = 0.04  # em, from the middle of one character's box to the next
PADDING = 0.012  # em, for the soft edge of the ink


# A glyph's ink and its x and y in a line, in pixels of the rasterised size.
# A page has a thousand of them, and a bare tuple is the quickest to make.
Stamp = tuple[np.ndarray, int, int]

_END = itemgetter(1)  # of a cell
# Which of a quad's eight numbers are a cell's start, and which its end: in a row, and in a column.
_ENDS = (
    np.array([[1, 0, 0, 0, 0, 0, 1, 0], [0, 0, 1, 0, 1, 0, 0, 0]], np.float32),
    np.array([[0, 1, 0, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 0, 1]], np.float32),
)


class Emphasis(NamedTuple):
    """text[start:stop] is this much larger, and in another colour."""

    start: int
    stop: int
    scale: float


class TypesetLine(NamedTuple):
    """A line in its own frame: units of em, from the top left of its bounding box, x right and y down."""

    text: str
    font: str  # the name of a face that draws some of it
    lettering: Lettering
    vertical: bool
    raster_px: int  # pixels per em of the stamps
    stamps: list[Stamp]
    from_stamps: np.ndarray  # 3x3, from the stamps' pixels to the straight line's frame
    cells: list[tuple[float, float]]  # where each character starts and ends along the straight line
    length: float
    thickness: float
    emphasis: Emphasis | None = None
    arc: Arc | None = None

    @property
    def extent(self) -> tuple[float, float]:
        """Width and height of the bounding box."""
        if self.arc:
            return self.arc.extent
        return (self.thickness, self.length) if self.vertical else (self.length, self.thickness)

    def at(self, x: float, y: float, height: float) -> np.ndarray:
        """The matrix that puts the line's top left at the pixel (x, y), `height` pixels thick."""
        px_per_em = height / self.thickness
        return scale_shift(px_per_em, px_per_em, x, y)

    def bent(self, bend: float) -> "TypesetLine":
        """The line on an arc of `bend` radians: positive is an arch, negative a bowl."""
        return self._replace(arc=Arc.of(self.length, self.thickness, bend, self.cells))

    def polygon(self, start: int = 0, stop: int | None = None, margin: float = 0.0) -> np.ndarray:
        """The polygon of text[start:stop], with `margin` em added all round."""
        if start or stop is not None:
            cells = self.cells[start:stop]
            first, last = min(cells)[0] - margin, max(map(_END, cells)) + margin
        else:
            first, last = -margin, self.length + margin
        if self.arc:
            return self.arc.polygon(first, last, margin)
        return np.array(self._corners(first, last, margin), np.float32).reshape(4, 2)

    def char_quads(self, margin: float = 0.0) -> np.ndarray:
        """float32 (len(text), 4, 2), with `margin` em added all round each."""
        if self.arc:
            return self.arc.quads(np.add(self.cells, (-margin, margin)), margin)
        quads = np.fromiter(chain.from_iterable(self.cells), np.float32).reshape(-1, 2).dot(_ENDS[self.vertical])
        quads += np.array(self._corners(-margin, margin, margin), np.float32)
        return quads.reshape(-1, 4, 2)

    def _corners(self, start: float, end: float, margin: float) -> tuple[float, ...]:
        near, far = -margin, self.thickness + margin
        if self.vertical:
            return near, start, far, start, far, end, near, end
        return start, near, end, near, end, far, start, far


def typeset(
    text: str,
    faces: list[Face],
    lettering: Lettering,
    vertical: bool,
    raster_px: int,
    emphasis: Emphasis | None = None,
) -> TypesetLine:
    """A straight line whose boxes hold its ink, with any added weight and slant. `faces` has one for each character."""
    glyphs = _glyphs(text, faces, lettering, vertical, raster_px, emphasis)
    return lined_up(text, faces, glyphs, lettering, vertical, raster_px, emphasis)


def lined_up(
    text: str,
    faces: list[Face],
    glyphs: list[Glyph],
    lettering: Lettering,
    vertical: bool,
    raster_px: int,
    emphasis: Emphasis | None = None,
) -> TypesetLine:
    """Like `typeset`, from glyphs that are at hand."""
    band = COLUMN_BAND if vertical else LATIN_BAND if text.isascii() else HANZI_BAND
    padding = raster_px * (PADDING + max(*lettering.weight, 0) / EM / 2)
    stamps, spans, ink_low, ink_high = _line_up(glyphs, lettering, vertical, raster_px)
    low, high = min(ink_low, band[0] * raster_px) - padding, max(ink_high, band[1] * raster_px) + padding

    origin = min(spans)[0] - padding
    em_x, em_y = lettering.width / raster_px, 1 / raster_px  # of one pixel of the stamps
    along, across = (em_y, em_x) if vertical else (em_x, em_y)
    before, after = padding + origin, padding - origin
    cells = [((start - before) * along, (end + after) * along) for start, end in spans]
    if vertical:
        from_stamps = scale_shift(em_x, em_y, -low * em_x, -origin * em_y)
    else:
        from_stamps = scale_shift(em_x, em_y, -origin * em_x, -low * em_y)
        from_stamps[0, 1] = -lettering.slant * em_x
    length, thickness = max(map(_END, cells)), (high - low) * across
    font = _font_name(text, faces, lettering.face)
    return TypesetLine(
        text, font, lettering, vertical, raster_px, stamps, from_stamps, cells, length, thickness, emphasis
    )


def _font_name(text: str, faces: list[Face], wanted: Face) -> str:
    """That of the wanted face, if it draws any ink."""
    if faces[0] is not wanted and any(face is wanted and char != " " for face, char in zip(faces, text, strict=True)):
        return wanted.name
    return faces[0].name


def _glyphs(
    text: str, faces: list[Face], lettering: Lettering, vertical: bool, raster_px: int, emphasis: Emphasis | None
) -> list[Glyph]:
    glyphs = (column_glyphs if vertical else row_glyphs)(text, faces, raster_px, centred=lettering.centred)
    if lettering.squared:
        glyphs = [
            squared(glyph, raster_px, vertical) if is_hanzi(char) else glyph
            for char, glyph in zip(text, glyphs, strict=True)
        ]
    if emphasis:
        for i in range(emphasis.start, emphasis.stop):
            glyphs[i] = enlarged(glyphs[i], emphasis.scale)
    return glyphs


def _line_up(
    glyphs: list[Glyph], lettering: Lettering, vertical: bool, raster_px: int
) -> tuple[list[Stamp], list[tuple[float, float]], int, int]:
    """The stamps, each character's span along the line, and where the ink starts and ends across it, in stamp pixels.

    This runs for every character that is rendered. So it compares numbers itself instead of calling min and max, and
    compares a float only with a float, which Python does much faster.
    """
    pen, gap, slant = 0.0, lettering.spacing * raster_px, float(lettering.slant)
    min_step, least_sum = 2.0 * MIN_STEP * raster_px, -math.inf  # both of a span's start plus its end
    low, high = 0, 0
    stamps, spans = [], []
    for ink, left, top, advance in glyphs:
        bearing = SIDE_BEARING * advance
        start, end = pen + bearing, pen + advance - bearing
        rows, columns = ink.shape
        if rows:
            if vertical:
                x, y, near, far = left, round(pen) + top, left, left + columns
                first, last = float(y), float(y + rows)
            else:
                x, y, near, far = round(pen) + left, top, top, top + rows
                first, last = x - slant * far, x + columns - slant * top
            stamps.append((ink, x, y))
            if first < start:
                start = first
            if last > end:
                end = last
            if near < low:
                low = near
            if far > high:
                high = far
        if start + end < least_sum:  # a slanted l may lean right over the space after it, whose box must come later
            end = least_sum - start
        spans.append((start, end))
        least_sum = start + end + min_step
        pen += advance + gap
    return stamps, spans, low, high
