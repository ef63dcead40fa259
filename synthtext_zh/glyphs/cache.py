"""A process's rasterised glyphs and open fonts, each kept within a budget however many fonts there are."""

import os
import threading
from collections import OrderedDict, deque

from .raster import Glyph, Hinting, Outlines, Rasteriser

GlyphKey = str | int  # a character, or a glyph's number
FaceGlyphs = dict[GlyphKey, Glyph]  # of one face at one size

_GLYPH_OVERHEAD_BYTES = 450  # the Python objects around one glyph's pixels
_OPEN_FONT_BYTES = 64 << 10  # FreeType's own tables
# A mapped font is a large one, with larger tables. This price also keeps the open files under macOS's limit of 256.
_MAPPED_FONT_BYTES = 1 << 20
_PAGED_IN_BYTES = 1 << 20  # the system may map this much of a font file around a glyph that is read
_MAX_PAGED_IN_BYTES = 64 << 20


class GlyphCache:
    """Fills each face's own table of glyphs and empties it, oldest glyph first, so that a hit needs no book-keeping."""

    def __init__(self, glyph_bytes: int = 100 << 20, font_bytes: int = 112 << 20) -> None:
        self._glyph_budget, self._font_budget = glyph_bytes, font_bytes
        self._glyph_bytes = self._font_bytes = self._paged_in_bytes = 0
        self._order: deque[tuple[FaceGlyphs, GlyphKey, int]] = deque()
        self._open: OrderedDict[Outlines, Rasteriser] = OrderedDict()  # the one last used at the end
        self._paged_in: set[Rasteriser] = set()
        self.unlock()

    def unlock(self) -> None:
        self._lock = threading.Lock()

    def draw(self, outlines: Outlines, which: str | int, size: int, hinting: Hinting = "none") -> Glyph:
        """A character, or a glyph by its number, rasterised anew."""
        with self._lock:
            rasteriser = self._rasteriser(outlines)
            if rasteriser.mapped:
                self._count_pages(rasteriser)
            return rasteriser.draw(rasteriser.number(which) if isinstance(which, str) else which, size, hinting)

    def keep(self, glyphs: FaceGlyphs, key: GlyphKey, glyph: Glyph) -> Glyph:
        with self._lock:
            glyphs[key] = glyph
            self._order.append((glyphs, key, cost := glyph.ink.size + _GLYPH_OVERHEAD_BYTES))
            self._glyph_bytes += cost
            while self._glyph_bytes > self._glyph_budget:
                glyphs, key, cost = self._order.popleft()
                glyphs.pop(key, None)
                self._glyph_bytes -= cost
        return glyph

    def _rasteriser(self, outlines: Outlines) -> Rasteriser:
        if (rasteriser := self._open.get(outlines)) is not None:
            self._open.move_to_end(outlines)
            return rasteriser
        rasteriser = self._open[outlines] = Rasteriser(outlines)
        self._font_bytes += _memory_of(rasteriser)
        while self._font_bytes > self._font_budget and len(self._open) > 1:
            _, closed = self._open.popitem(last=False)
            self._paged_in.discard(closed)
            self._font_bytes -= _memory_of(closed)
        return rasteriser

    def _count_pages(self, rasteriser: Rasteriser) -> None:
        self._paged_in.add(rasteriser)
        self._paged_in_bytes += _PAGED_IN_BYTES
        if self._paged_in_bytes > _MAX_PAGED_IN_BYTES:
            while self._paged_in:
                self._paged_in.pop().release_pages()
            self._paged_in_bytes = 0


def _memory_of(rasteriser: Rasteriser) -> int:
    return _MAPPED_FONT_BYTES if rasteriser.mapped else _OPEN_FONT_BYTES + len(rasteriser.content)


CACHE = GlyphCache()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=CACHE.unlock)
