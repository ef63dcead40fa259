"""Setting one line of text: where each glyph goes, and the boxes that become its labels."""

import math
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from ..glyphs import Face, Glyph
from ..glyphs.charsets import is_hanzi
from .lettering import EM, Lettering

ASCENT = 0.88  # of the em square above the baseline
LEAST_STEP = 0.04  # em, from the middle of one character's box to the next
TURNED = frozenset("「」『』（）《》〈〉【】〔〕〖〗［］｛｝…‥—―–～－＿")
CORNERED = frozenset("，。、．")  # these move from the bottom left of their square to the top right


class Stamp(NamedTuple):
    """A glyph's ink at its place in a line, in pixels of the rasterised size."""

    ink: np.ndarray
    x: int
    y: int


class Emphasis(NamedTuple):
    start: int
    stop: int
    scale: float


class SetLine(NamedTuple):
    """A line in its own frame: units of em, from the top left of its bounding box, x right and y down."""

    text: str
    lettering: Lettering
    vertical: bool
    size: int  # pixels per em of the stamps
    stamps: list[Stamp]
    from_stamps: np.ndarray  # 3x3, from the stamps' pixels to the straight line's frame
    cells: list[tuple[float, float]]  # where each character starts and ends along the straight line
    length: float
    thickness: float
    emphasis: Emphasis | None = None
    bend: float = 0.0  # radians that the line turns through; positive is an arch, negative a bowl

    @property
    def extent(self) -> tuple[float, float]:
        """Width and height of the bounding box."""
        if self.bend:
            return self.arc().extent
        return (self.thickness, self.length) if self.vertical else (self.length, self.thickness)

    def arc(self) -> "Arc":
        radius, half = self.length / abs(self.bend), abs(self.bend) / 2
        widest = max(end - start for start, end in self.cells) / radius
        # Polygons have straight edges: they stand off the ink by as much as a character's chord leaves its arc.
        sag = math.cos(widest / 2)
        outer, inner = (radius + self.thickness / 2) / sag, (radius - self.thickness / 2) * sag
        steps = max(2, len(self.text), math.ceil(half / 0.1))
        reach = outer / math.cos(half / steps)
        width, height = 2 * reach * math.sin(half), reach - inner * math.cos(half)
        centre = (width / 2, reach if self.bend > 0 else height - reach)
        return Arc(radius, inner, outer, steps, centre, (width, height))

    def polygon(self, start: int = 0, stop: int | None = None) -> np.ndarray:
        """The polygon of text[start:stop]."""
        cells = self.cells[start:stop]
        first, last = min(cell[0] for cell in cells), max(cell[1] for cell in cells)
        if not self.bend:
            return np.array(self._corners(first, last), np.float32).reshape(4, 2)
        arc = self.arc()
        steps = max(2, math.ceil(arc.steps * (last - first) / self.length - 1e-6))
        return self._ribbons(np.linspace(first, last, steps + 1)[None], arc)[0]

    def char_quads(self) -> np.ndarray:
        if self.bend:
            return self._ribbons(np.array(self.cells), self.arc())
        return np.array([self._corners(*cell) for cell in self.cells], np.float32).reshape(-1, 4, 2)

    def _corners(self, start: float, end: float) -> tuple[float, ...]:
        far = self.thickness
        return (0, start, far, start, far, end, 0, end) if self.vertical else (start, 0, end, 0, end, far, start, far)

    def _ribbons(self, knots: np.ndarray, arc: "Arc") -> np.ndarray:
        """(n, 2k, 2) ribbons through (n, k) evenly spaced places along the line."""
        angles = (knots - self.length / 2) / arc.radius
        rays = np.stack([np.sin(angles), -math.copysign(1, self.bend) * np.cos(angles)], axis=2)
        half_steps = (angles[:, 1:2, None] - angles[:, :1, None]) / 2
        outer = arc.radius + self.thickness / 2 if knots.shape[1] == 2 else arc.outer
        inner = arc.radius - self.thickness / 2 if knots.shape[1] == 2 else arc.inner
        outside, inside = rays * (outer / np.cos(half_steps)), rays * inner
        top, bottom = (outside, inside) if self.bend > 0 else (inside, outside)
        return (np.concatenate([top, bottom[:, ::-1]], axis=1) + arc.centre).astype(np.float32)


class Arc(NamedTuple):
    radius: float  # of the line's middle
    inner: float  # radii of its polygon
    outer: float
    steps: int
    centre: tuple[float, float]
    extent: tuple[float, float]


def typeset(
    text: str, faces: list[Face], lettering: Lettering, vertical: bool, size: int, emphasis: Emphasis | None = None
) -> SetLine:
    """A straight line whose boxes hold its ink, with any added weight, slant and outline."""
    if vertical:
        glyphs = [_for_column(text, i, face, size) for i, face in enumerate(faces)]
        low, high = (-0.4 * size, 0.4 * size)
    else:
        glyphs = [face.glyph(char, size) for char, face in zip(text, faces, strict=True)]
        # 一 and 。 are as high as any other line; Latin reaches from its baseline to its capitals.
        low, high = (-0.7 * size, 0.0) if text.isascii() else (-0.8 * size, 0.06 * size)
    if lettering.squared:
        glyphs = [
            _squared(glyph, size, vertical) if is_hanzi(char) else glyph
            for char, glyph in zip(text, glyphs, strict=True)
        ]
    if emphasis:
        for i in range(emphasis.start, emphasis.stop):
            glyphs[i] = _enlarged(glyphs[i], emphasis.scale)

    pen, gap, slant = 0.0, (lettering.spacing + lettering.rim) * size, lettering.slant
    stamps: list[Stamp] = []
    spans: list[tuple[float, float]] = []
    for ink, left, top, advance in glyphs:
        start, end = pen + 0.12 * advance, pen + 0.88 * advance
        rows, columns = ink.shape
        if rows:
            if vertical:
                stamps.append(Stamp(ink, left, first := round(pen) + top))
                last, near, far = first + rows, left, left + columns
            else:
                stamps.append(Stamp(ink, x := round(pen) + left, top))
                first, last, near, far = x - slant * (top + rows), x + columns - slant * top, top, top + rows
            start, end = first if first < start else start, last if last > end else end
            low, high = near if near < low else low, far if far > high else high
        if spans:  # a slanted l may lean right over the space or stop after it, whose box must still come later
            end = max(end, sum(spans[-1]) + 2 * LEAST_STEP * size - start)
        spans.append((start, end))
        pen += advance + gap

    pad = size * (0.012 + lettering.rim + max(*lettering.weight, 0) / EM / 2)
    origin = min(spans)[0] - pad
    along, across = (1 / size, lettering.width / size) if vertical else (lettering.width / size, 1 / size)
    cells = [((start - pad - origin) * along, (end + pad - origin) * along) for start, end in spans]
    if vertical:
        from_stamps = np.array([[across, 0, (pad - low) * across], [0, along, -origin * along], [0, 0, 1]])
    else:
        from_stamps = np.array([[along, -slant * along, -origin * along], [0, across, (pad - low) * across], [0, 0, 1]])
    length, thickness = max(cell[1] for cell in cells), (high - low + 2 * pad) * across
    return SetLine(text, lettering, vertical, size, stamps, from_stamps, cells, length, thickness, emphasis)


def _for_column(text: str, i: int, face: Face, size: int) -> Glyph:
    """text[i] as it stands in a vertical line: `left` counts from the middle of the column, `top` from the pen."""
    char = text[i]
    form = None if is_hanzi(char) or char < "\u2000" else face.vertical_glyph(char, size)
    ink, left, top, advance = form or face.glyph(char, size)
    if form is None:
        in_run = char < "\u2000" and sum(other < "\u2000" for other in text[max(0, i - 1) : i + 2]) > 1
        if in_run or char in TURNED or (char.isascii() and not char.isalnum()):
            turned = cv2.rotate(ink, cv2.ROTATE_90_CLOCKWISE) if ink.size else ink
            return Glyph(turned, round((0.5 - ASCENT) * size) - top - len(ink), left, advance)
        if char in CORNERED:
            return Glyph(ink, round(0.38 * size) - ink.shape[1], round(0.1 * size), size)
    return Glyph(ink, left - round(advance / 2), top + round(ASCENT * size), size)


def _squared(glyph: Glyph, size: int, vertical: bool) -> Glyph:
    """A hanzi stretched to fill its square, its strokes pushed outwards; one that is narrow or flat stays so."""
    ink, left, top, advance = glyph
    rows, columns = ink.shape
    full = size if vertical else advance
    # Stretched any further, 口 would be 囗.
    width = round(min(0.95 * full, 1.12 * columns)) if columns > 0.72 * full else columns
    height = round(min(0.95 * size, 1.12 * rows)) if rows > 0.72 * size else rows
    if width != columns:
        left = round(((0 if vertical else full) - width) / 2)
    if height != rows:
        top = round((size - height) / 2 - (0 if vertical else ASCENT * size))
    return Glyph(cv2.remap(ink, *_bulge(columns, rows, width, height), cv2.INTER_LINEAR), left, top, advance)


@lru_cache(maxsize=1024)
def _bulge(columns: int, rows: int, width: int, height: int) -> tuple[np.ndarray, np.ndarray]:
    def sources(old: int, new: int) -> np.ndarray:
        places = (np.arange(new, dtype=np.float32) + 0.5) / new
        return (places + 0.04 * np.sin(2 * np.pi * places)) * old - 0.5

    x, y = np.meshgrid(sources(columns, width), sources(rows, height))
    return x, y


def _enlarged(glyph: Glyph, scale: float) -> Glyph:
    ink = cv2.resize(glyph.ink, None, fx=scale, fy=scale) if glyph.ink.size else glyph.ink
    return Glyph(ink, round(glyph.left * scale), round(glyph.top * scale), glyph.advance * scale)
