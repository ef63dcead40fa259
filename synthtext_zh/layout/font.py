"""A face at one size and in one colour, whose glyphs are set at their final size."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ..colour import BLACK, Colour
from ..glyphs import Face, FontSet, Glyph, column_glyphs, row_glyphs
from ..glyphs.raster import Hinting
from .lettering import Lettering

MIN_SIZE = 11  # px per em
SIZE_STEPS = {16: 1, 32: 2, 64: 4, math.inf: 8}  # up to each size; with fewer sizes, fewer glyphs are rasterised


@lru_cache(maxsize=1024)
def usual_size(size: float, rounding: Callable[[float], int] = round) -> int:
    step = next(step for most, step in SIZE_STEPS.items() if size <= most)
    return max(MIN_SIZE, step * rounding(size / step))


class Font(NamedTuple):
    fonts: FontSet  # for the characters that the face lacks
    lettering: Lettering
    size: int  # px per em
    colour: Colour = BLACK
    hinting: Hinting = "none"

    def glyphs(self, text: str, vertical: bool = False) -> tuple[list[Face], list[Glyph]]:
        """The face and the glyph of each character."""
        faces = self.fonts.faces_for(text, self.lettering.face, self.lettering.latin)
        glyphs_of = column_glyphs if vertical else row_glyphs
        return faces, glyphs_of(text, faces, self.size, centred=self.lettering.centred, hinting=self.hinting)

    def width(self, text: str) -> float:
        """In pixels."""
        gaps = self.lettering.spacing * self.size * max(0, len(text) - 1)
        return gaps + sum(glyph.advance for glyph in self.glyphs(text)[1])

    def scaled(self, factor: float) -> "Font":
        return self if factor == 1 else self._replace(size=usual_size(self.size * factor))

    def coloured(self, colour: Colour) -> "Font":
        return self._replace(colour=colour)

    def spaced(self, em: float) -> "Font":
        return self._replace(lettering=self.lettering._replace(spacing=em))

    def fitted(self, text: str, length: float, vertical: bool = False) -> "Font":
        """This font, or a smaller one in which `text` is at most `length` pixels long, if there is one."""
        font = self
        while font.size > MIN_SIZE and (needed := font._length(text, vertical)) > length:
            font = font._replace(size=usual_size(font.size * length / needed, math.floor))
        return font

    def _length(self, text: str, vertical: bool) -> float:
        return len(text) * self.size * (1 + self.lettering.spacing) if vertical else self.width(text)
