"""Font faces, what each can really draw, and their glyphs."""

from .charsets import charset
from .faces import Face, FontSet
from .raster import Glyph
from .similar import lookalikes

__all__ = ["Face", "FontSet", "Glyph", "charset", "lookalikes"]
