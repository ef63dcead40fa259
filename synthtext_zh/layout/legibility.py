"""How small and how blurred text may be, and still be read by a careful person."""

import math

from ..glyphs import Face
from ..glyphs.charsets import has_hanzi

MIN_EM_HANZI = 9.0  # px per em, in a sharp picture
MIN_EM_OTHERS = 7.5  # capitals are then between 5 and 6 px high
MIN_EM_LOWER_CASE = 8.6  # small letters are then over 4 px high
SERIF_FACTOR = 1.12  # Latin faces with serifs have lower letters and finer strokes
SCRIPT_FACTOR = 1.5  # the strokes of a brush or a pen run together sooner than printed ones
EM_PER_BLUR_HANZI, EM_PER_BLUR_OTHERS = 20.0, 13.0  # px per em that each pixel of blur (sigma) calls for
MAX_SQUEEZE = 1.25  # text that is narrower than it is high by more than this counts as smaller
WATERMARK_CONTRAST = 0.6  # of `paint.contrast`


def min_em(text: str, face: Face | None = None) -> float:
    """The fewest pixels per em at which `text` is legible."""
    style = face and face.style
    if has_hanzi(text):
        least = MIN_EM_HANZI
    else:
        least = MIN_EM_OTHERS if text == text.upper() else MIN_EM_LOWER_CASE
        least *= SERIF_FACTOR if style in ("serif", "slab", "didone", "song") else 1
    return least * SCRIPT_FACTOR if style == "script" else least


def effective_em(across: float, down: float) -> float:
    """The size of text whose em is this many pixels wide and high, as far as legibility goes."""
    return min(down, MAX_SQUEEZE * across)


def max_blur(text: str, em: float, face: Face | None = None) -> float:
    """The sigma, in pixels, of the strongest blur that leaves `text` legible at `em` pixels per em."""
    em_per_blur = EM_PER_BLUR_HANZI if has_hanzi(text) else EM_PER_BLUR_OTHERS
    return math.sqrt(max(0.0, em**2 - min_em(text, face) ** 2)) / em_per_blur
