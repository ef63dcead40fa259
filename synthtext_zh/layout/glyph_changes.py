"""Changes to single glyphs, made before they are lined up."""

from functools import lru_cache

import cv2
import numpy as np

from ..glyphs import ASCENT, Glyph

FULL = 0.95  # of its square, that a squared hanzi fills
MAX_STRETCH = 1.12  # stretched any further, 口 would be 囗
NARROW = 0.72  # of its square: a hanzi that fills less, such as 一 or 卜, keeps that side as it is
BULGE = 0.04  # how far strokes are pushed outwards, as a share of the glyph


def squared(glyph: Glyph, px_per_em: int, vertical: bool) -> Glyph:
    """A hanzi stretched to fill its square, with its strokes pushed outwards, as in display faces."""
    ink, left, top, advance = glyph
    rows, columns = ink.shape
    square_width = px_per_em if vertical else advance
    width, height = _stretched(columns, square_width), _stretched(rows, px_per_em)
    if width != columns:
        left = round(((0 if vertical else square_width) - width) / 2)
    if height != rows:
        top = round((px_per_em - height) / 2 - (0 if vertical else ASCENT * px_per_em))
    x, y = _bulge(columns, width)[None].repeat(height, axis=0), _bulge(rows, height)[:, None].repeat(width, axis=1)
    return Glyph(cv2.remap(ink, x, y, cv2.INTER_LINEAR), left, top, advance)


def enlarged(glyph: Glyph, scale: float) -> Glyph:
    ink = cv2.resize(glyph.ink, None, fx=scale, fy=scale) if glyph.ink.size else glyph.ink
    return Glyph(ink, round(glyph.left * scale), round(glyph.top * scale), glyph.advance * scale)


def _stretched(side: int, square: float) -> int:
    return round(min(FULL * square, MAX_STRETCH * side)) if side > NARROW * square else side


@lru_cache(maxsize=1024)
def _bulge(old: int, new: int) -> np.ndarray:
    """Where each of `new` pixels along an axis is taken from, among the `old` ones."""
    places = (np.arange(new, dtype=np.float32) + 0.5) / new
    return (places + BULGE * np.sin(2 * np.pi * places)) * old - 0.5
