"""Glyph outlines into pixels, through FreeType's C interface: its Python objects cost more than the drawing does."""

import ctypes
import os
import threading
import weakref
from dataclasses import dataclass
from typing import NamedTuple

import freetype
import numpy as np
from freetype import raw

from .files import FontFile

# FT_LOAD_NO_AUTOHINT must stay off: with it, the fonts that assemble their strokes by hinting (MingLiU) fall apart.
_LOAD = freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP
_LARGEST_EMS = 6
NO_INK = np.zeros((0, 0), np.uint8)


class Glyph(NamedTuple):
    """One character's picture. Lengths are pixels from the pen position on the baseline, y down."""

    ink: np.ndarray  # uint8 (h, w), anti-aliased, unhinted, cropped to the ink, read-only; (0, 0) for a space
    left: int
    top: int
    advance: float


class FontError(Exception):
    """FreeType cannot read a font, or one of its glyphs."""


@dataclass(frozen=True)
class Outlines:
    """Which outlines of a file: the face's number in it and, for a variable font, a value for each axis."""

    file: FontFile
    index: int = 0
    axes: tuple[float, ...] = ()


class _Library:
    """FreeType wants faces opened and closed one at a time."""

    lock = threading.RLock()

    @classmethod
    def close(cls, face: freetype.FT_Face, _content: object) -> None:
        with cls.lock:
            raw.FT_Done_Face(face)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: setattr(_Library, "lock", threading.RLock()))


class Rasteriser:
    """An open face, for one thread at a time. FreeType maps the file, so forked processes share no file offset."""

    def __init__(self, outlines: Outlines) -> None:
        source = outlines.file.source()
        self.held = len(source) if isinstance(source, bytes) else 0  # bytes of a web font, kept in memory
        self._face = face = freetype.FT_Face()
        index, handle = ctypes.c_long(outlines.index), ctypes.byref(face)
        with _Library.lock:
            if isinstance(source, bytes):
                _check(raw.FT_New_Memory_Face(freetype.get_handle(), source, ctypes.c_long(len(source)), index, handle))
            else:
                _check(raw.FT_New_Face(freetype.get_handle(), os.fsencode(source), index, handle))
        weakref.finalize(self, _Library.close, face, source).atexit = False
        if not face.contents.face_flags & freetype.FT_FACE_FLAG_SCALABLE:
            raise FontError("it holds bitmaps, not outlines")
        if not face.contents.charmap:
            raise FontError("it has no Unicode character map")
        if outlines.axes:
            values = (freetype.FT_Fixed * len(outlines.axes))(*(round(value * 65536) for value in outlines.axes))
            _check(raw.FT_Set_Var_Design_Coordinates(face, len(values), values))
        self._slot = face.contents.glyph.contents
        self._bitmap = self._slot.bitmap
        self._size = 0

    def characters(self) -> dict[str, int]:
        """The glyph number of every character that the face maps, in code point order."""
        mapped, number = {}, ctypes.c_uint()
        code = raw.FT_Get_First_Char(self._face, ctypes.byref(number))
        while number.value and 0 <= code <= 0x10FFFF:
            mapped[chr(code)] = number.value
            code = raw.FT_Get_Next_Char(self._face, code, ctypes.byref(number))
        return mapped

    def number(self, char: str) -> int:
        """The glyph number of `char`; 0 is the missing-glyph box."""
        return raw.FT_Get_Char_Index(self._face, ord(char))

    def draw(self, number: int, size: int) -> Glyph:
        """Glyph `number` at `size` pixels per em."""
        slot, bitmap = self._slot, self._bitmap
        if size != self._size:
            _check(raw.FT_Set_Pixel_Sizes(self._face, size, size))
            self._size = size
        _check(raw.FT_Load_Glyph(self._face, number, _LOAD))
        if max(bitmap.rows, bitmap.width) > _LARGEST_EMS * size:
            raise FontError("the outline is far larger than its em")
        _check(raw.FT_Render_Glyph(ctypes.byref(slot), freetype.FT_RENDER_MODE_NORMAL))
        height, width = bitmap.rows, bitmap.width
        pixels = ctypes.string_at(bitmap.buffer, height * width) if height * width else b""
        return _cropped(pixels, width, slot.bitmap_left, -slot.bitmap_top, slot.linearHoriAdvance / 65536)


def _cropped(pixels: bytes, width: int, left: int, top: int, advance: float) -> Glyph:
    """FreeType's box holds the control points, and so may have blank borders. Bytes are quicker to test than arrays."""
    end = len(pixels.rstrip(b"\0"))
    if not end:
        return Glyph(NO_INK, 0, 0, advance)
    y0, y1 = (len(pixels) - len(pixels.lstrip(b"\0"))) // width, (end - 1) // width + 1
    x0, x1 = 0, width
    while not pixels[x0::width].strip(b"\0"):
        x0 += 1
    while not pixels[x1 - 1 :: width].strip(b"\0"):
        x1 -= 1
    ink = np.ndarray((y1 - y0, x1 - x0), np.uint8, pixels, y0 * width + x0, (width, 1))
    if x1 - x0 < width:
        ink = np.ndarray(ink.shape, np.uint8, ink.tobytes())
    return Glyph(ink, left + x0, top + y0, advance)


def _check(error: int) -> None:
    if error:
        raise FontError(freetype.FT_Exception._errors.get(error, f"FreeType error {error}"))
