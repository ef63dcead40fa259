"""The glyphs of a line, with its marks where Chinese typography puts them: in rows and in columns (UAX #50)."""

import re
from collections.abc import Sequence

import numpy as np

from .charsets import is_hanzi
from .faces import Face
from .raster import Glyph, Hinting

ASCENT = 0.88  # of the em square lies above the baseline

_STOPS = frozenset("，。、．")  # in a column they move from the bottom left of their square to the top right
_TALL_MARKS = frozenset("：；！？")  # and these from the left to the right
_CENTRED = _STOPS | _TALL_MARKS  # Taiwan and Hong Kong set them all in the middle, in rows and columns alike
_QUOTES = frozenset("“”‘’")  # always turned: the fonts' vertical forms are those of 「」『』, which are other labels
_MARK_RIGHT_EM = 0.38  # the right edge of a moved mark, from the middle of the column
_STOP_TOP_EM = 0.1

# Vertical_Orientation U and Tu: symbols and East Asian scripts that stay upright. All else turns, arrows, dashes,
# quotation marks, brackets and ー＝｜ among it.
_UPRIGHT = re.compile(
    "[§©®±¼-¾×÷\u1100-\u11ff‖†‡‰‱※‼⁂⁇-⁉⁑℀℁℃-℉ℏℓ℔№℗℞-℣℥℧℩℮ℵ-ℿⅅ-⅊⅌⅍⅏-↉∞∴∵"
    "⌀-⌇⌌-⌟⌤-⌨⌫⍽-⎚⎾-⏍⏏⏑-⏛⏢-␢␤-⓿■-☙☠-❧❶-➓⬒-⬯⭐-⭙"
    "\u2e80-〇〒〓〠-\u302f〱-\u309fァ-・ヽ-\ua4cf\uac00-\ud7ff\uf900-\ufaff︐-\ufe1f︰-﹈﹐-﹗﹟-﹢\ufe67-\ufe6f"
    "！-＇＊-，．-；？-Ｚ＼＾｀-ｚ￠-￢￤-\uffe7\U0001f000-\U0001f7ff\U0001f900-\U0001faff\U00020000-\U0003ffff]"
)
_FIRST_MARK = "\u2000"  # below it lie the alphabets


def row_glyphs(
    text: str, faces: Sequence[Face], size: int, *, centred: bool = False, hinting: Hinting = "none"
) -> list[Glyph]:
    """The glyphs of a horizontal line. `faces` has one for each character; `centred` is for traditional text."""
    if faces and faces.count(faces[0]) == len(text):
        glyphs = faces[0].glyphs(text, size, hinting)
    else:
        glyphs = [face.glyph(char, size, hinting) for char, face in zip(text, faces, strict=True)]
    if centred:
        for place, char in enumerate(text):
            if char in _CENTRED:
                ink, left, top, advance = _centred_in_column(glyphs[place], size)
                glyphs[place] = Glyph(ink, left + size // 2, top - round(ASCENT * size), advance)
    return glyphs


def column_glyphs(
    text: str, faces: Sequence[Face], size: int, *, centred: bool = False, hinting: Hinting = "none"
) -> list[Glyph]:
    """The glyphs of a vertical line. `left` counts from the column's middle, `top` and `advance` down from the pen.

    A font's own vertical form is used where it has one. Words and numbers lie on their side.
    """
    glyphs = []
    for place, (char, face) in enumerate(zip(text, faces, strict=True)):
        glyph = face.glyph(char, size, hinting)
        if is_hanzi(char):
            glyph = _upright(glyph, size)
        elif centred and char in _CENTRED:
            glyph = _centred_in_column(glyph, size)
        elif char >= _FIRST_MARK and char not in _QUOTES and (form := face.vertical_glyph(char, size, hinting)):
            glyph = _upright(form, size)
        elif char in _CENTRED:
            glyph = _moved_right(glyph, size, to_top=char in _STOPS)
        else:
            glyph = _turned(glyph, size) if _turns(text, place) else _upright(glyph, size)
        glyphs.append(glyph)
    return glyphs


def _turns(text: str, place: int) -> bool:
    char = text[place]
    if char < _FIRST_MARK:
        if sum(other < _FIRST_MARK for other in text[max(0, place - 1) : place + 2]) > 1:
            return True
        if char.isalnum():  # a lone letter or digit stands like a hanzi
            return False
    return not _UPRIGHT.match(char)


def _upright(glyph: Glyph, size: int) -> Glyph:
    ink, left, top, advance = glyph
    return Glyph(ink, left - round(advance / 2), top + round(ASCENT * size), size)


def _turned(glyph: Glyph, size: int) -> Glyph:
    """A quarter turn clockwise, about the middle of the em square."""
    ink, left, top, advance = glyph
    return Glyph(np.ascontiguousarray(np.rot90(ink, -1)), round((0.5 - ASCENT) * size) - top - len(ink), left, advance)


def _moved_right(glyph: Glyph, size: int, to_top: bool) -> Glyph:
    height, width = glyph.ink.shape
    top = round(_STOP_TOP_EM * size) if to_top else (size - height) // 2
    return Glyph(glyph.ink, round(_MARK_RIGHT_EM * size) - width, top, size)


def _centred_in_column(glyph: Glyph, size: int) -> Glyph:
    height, width = glyph.ink.shape
    return Glyph(glyph.ink, -(width // 2), (size - height) // 2, size)
