"""A process's drawn glyphs and open fonts, each kept within a budget however many fonts there are."""

import os
import threading
from collections import deque

from .raster import Glyph, Outlines, Rasteriser

Shelf = dict[tuple[str | int, int], Glyph]  # one face's glyphs, by (character or glyph number, size)

_OVERHEAD = 450  # bytes of Python objects around one glyph's pixels
_PAGED_IN = 1 << 20  # the system may map this much of a font file around a glyph that is read
_OPENING = 512 << 10


class GlyphCache:
    """Fills the faces' shelves and empties them, oldest glyph first, so that a hit needs no book-keeping."""

    def __init__(self, glyph_bytes: int = 100 << 20, font_bytes: int = 96 << 20) -> None:
        self._glyph_budget, self._font_budget = glyph_bytes, font_bytes
        self._glyph_bytes = self._font_bytes = 0
        self._order: deque[tuple[Shelf, tuple[str | int, int], int]] = deque()
        self._open: dict[Outlines, tuple[Rasteriser, int]] = {}  # with the bytes of its file not yet paged in
        self.unlock()

    def unlock(self) -> None:
        self._lock = threading.Lock()

    def draw(self, outlines: Outlines, which: str | int, size: int) -> Glyph:
        """A character, or a glyph by its number, drawn anew."""
        with self._lock:
            rasteriser = self._rasteriser(outlines)
            return rasteriser.draw(rasteriser.number(which) if isinstance(which, str) else which, size)

    def keep(self, shelf: Shelf, key: tuple[str | int, int], glyph: Glyph) -> Glyph:
        with self._lock:
            shelf[key] = glyph
            self._order.append((shelf, key, cost := glyph.ink.size + _OVERHEAD))
            self._glyph_bytes += cost
            while self._glyph_bytes > self._glyph_budget:
                shelf, key, cost = self._order.popleft()
                shelf.pop(key, None)
                self._glyph_bytes -= cost
        return glyph

    def _rasteriser(self, outlines: Outlines) -> Rasteriser:
        if self._font_bytes > self._font_budget:
            self._open.clear()
            self._font_bytes = 0
        if (entry := self._open.get(outlines)) is None:
            rasteriser = Rasteriser(outlines)
            self._font_bytes += _OPENING + rasteriser.held
            entry = self._open[outlines] = rasteriser, 0 if rasteriser.held else outlines.file.size
        rasteriser, unread = entry
        if unread > 0:
            self._font_bytes += _PAGED_IN
            self._open[outlines] = rasteriser, unread - _PAGED_IN
        return rasteriser


CACHE = GlyphCache()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=CACHE.unlock)
