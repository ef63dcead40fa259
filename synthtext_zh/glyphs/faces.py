"""One typeface in one weight: what it can draw, and its glyphs."""

from collections import defaultdict
from contextlib import suppress
from functools import cached_property

import numpy as np

from . import strokes
from .cache import CACHE, FaceGlyphs
from .charsets import SPACES
from .findings import Findings, code_points, text_of
from .raster import NO_INK, FontError, Glyph, Hinting, Outlines

_NARROWEST_SPACE_EM = 0.1
_USUAL_SPACE_EM = 0.3


class Face:
    """Safe in threads and in forked processes."""

    def __init__(self, name: str, findings: Findings, outlines: Outlines, weight: float) -> None:
        self.name = name
        self.family = findings.family
        self.style = findings.style
        self.weight_class = findings.weight_class  # 100 to 900; 400 is regular and 700 bold
        self.italic = findings.italic
        self.chinese = findings.chinese
        self.weight = weight  # how often it is picked; at 0, only for text that no other face draws
        self._outlines = outlines
        self._vertical = findings.vertical
        self._glyphs: dict[tuple[int, Hinting], FaceGlyphs] = defaultdict(dict)  # by pixels per em, and hinting
        codes = code_points(SPACES + findings.sound)
        mask = np.zeros(codes.max() + 1, bool)
        mask[codes] = True
        self.char_bits = np.packbits(mask, bitorder="little").tobytes()  # one for each code point

    def __repr__(self) -> str:
        return f"Face({self.name!r})"

    @property
    def chars(self) -> frozenset[str]:
        """What it can really draw, spaces included. Slow to make: to test some text, ask `covers`."""
        return characters_of(self.char_bits)

    @cached_property
    def strokes(self) -> strokes.Strokes:
        return strokes.measure_strokes(lambda char: self.glyph(char, strokes.SIZE), self.covers)

    def covers(self, text: str) -> bool:
        """Whether it can really draw every character of `text`."""
        bits, end = self.char_bits, len(self.char_bits) * 8
        for code in map(ord, text):  # noqa: SIM110 (twice as quick as `all`)
            if code >= end or not bits[code >> 3] >> (code & 7) & 1:
                return False
        return True

    def glyph(self, char: str, size: int, hinting: Hinting = "none") -> Glyph:
        """`char` at `size` pixels per em. A character that it does not cover is a KeyError, never a box."""
        return self._glyphs[size, hinting].get(char) or self.glyphs(char, size, hinting)[0]

    def glyphs(self, text: str, size: int, hinting: Hinting = "none") -> list[Glyph]:
        """The `glyph` of each character."""
        kept = self._glyphs[size, hinting]
        return [kept.get(char) or CACHE.keep(kept, char, self._rasterised(char, size, hinting)) for char in text]

    def vertical_glyph(self, char: str, size: int, hinting: Hinting = "none") -> Glyph | None:
        """The font's own form of `char` for vertical lines, from the same pen position; None if it has none."""
        if (number := self._vertical.get(char)) is None:
            return None
        kept = self._glyphs[size, hinting]
        return kept.get(number) or CACHE.keep(kept, number, CACHE.draw(self._outlines, number, size, hinting))

    def _rasterised(self, char: str, size: int, hinting: Hinting) -> Glyph:
        if not self.covers(char):
            raise KeyError(f"{self.name} cannot draw {char!r}")
        if char == "\u3000":
            return Glyph(NO_INK, 0, 0, float(size))
        return self._space(size, hinting) if char == " " else CACHE.draw(self._outlines, char, size, hinting)

    def _space(self, size: int, hinting: Hinting) -> Glyph:
        """The audit does not check it: a font's own may be missing, damaged or too narrow to see."""
        with suppress(FontError):
            glyph = CACHE.draw(self._outlines, " ", size, hinting)
            if not glyph.ink.size and glyph.advance >= _NARROWEST_SPACE_EM * size:
                return glyph
        advance = _USUAL_SPACE_EM * size
        return Glyph(NO_INK, 0, 0, advance if hinting == "none" else float(round(advance)))


def characters_of(char_bits: bytes) -> frozenset[str]:
    return frozenset(text_of(np.flatnonzero(np.unpackbits(np.frombuffer(char_bits, np.uint8), bitorder="little"))))
