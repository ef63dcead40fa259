"""Text broken into rows, or into columns that are read from the right. Lengths are pixels."""

import math
from bisect import bisect
from collections.abc import Collection
from itertools import accumulate
from typing import Literal, NamedTuple

from ..glyphs.lines import ASCENT
from .font import Font
from .line_breaks import last_break
from .typeset import TypesetLine, lined_up

# "justify" stretches every full line to the width; "spread" stretches even a short one, as in the captions of forms.
Align = Literal["left", "centre", "right", "justify", "spread"]

LEADING = 1.35  # em from one line to the next
MAX_STRETCH: dict[Align, float] = {"justify": 0.25, "spread": 2.0}  # em added between two characters
_INDENT: dict[Align, float] = {"centre": 0.5, "right": 1.0, "spread": 0.5}  # share of the spare width before the line
_ROUNDING_PX = 0.01


class Row(NamedTuple):
    line: TypesetLine
    pen: tuple[int, int]  # where its stamps count from, in the paragraph


class Paragraph(NamedTuple):
    """Rows count from its top left, and columns from its top right."""

    font: Font
    rows: list[Row]
    length: float  # of its longest line
    depth: int  # across all its lines, each with half its leading on either side
    rest: str  # the text that found no place


def wrap(
    text: str,
    font: Font,
    length: float,
    *,
    depth: float = math.inf,
    leading: float = LEADING,
    indent: float = 0,
    align: Align = "left",
    vertical: bool = False,
    unbroken: Collection[int] = (),
) -> Paragraph:
    """As many lines of `length` as fit in `depth`. The first is `indent` shorter, and none starts at `unbroken`."""
    faces, glyphs = font.glyphs(text, vertical)
    size = font.size
    tracking = font.lettering.spacing * size
    pitch = round(leading * size)
    pens = [0.0, *accumulate([glyph.advance + tracking for glyph in glyphs])]
    rows: list[Row] = []
    start = 0  # in the text
    reached, ink_end = 0, -math.inf  # across the lines: where the next one starts, and where the ink so far ends
    longest = 0.0
    while start < len(text) and reached + pitch <= depth:
        if text[start].isspace():
            start += 1
            continue
        stop = bisect(pens, pens[start] + length - indent + tracking + _ROUNDING_PX) - 1
        if stop <= start:
            break
        end = last_break(text, start, stop, unbroken)
        words = text[start:end].rstrip()
        stop = start + len(words)
        used = pens[stop] - pens[start] - tracking
        gap = _stretch(words, align, (length - indent - used) / size, is_last=end == len(text))
        used += gap * size * (len(words) - 1)
        lettering = font.lettering._replace(spacing=font.lettering.spacing + gap) if gap else font.lettering
        line = lined_up(words, faces[start:stop], glyphs[start:stop], lettering, vertical, size)

        # A face with tall glyphs pushes the next line away.
        across = reached + (pitch // 2 if vertical else (pitch - size) // 2 + round(ASCENT * size))
        before = size * (line.thickness - line.from_stamps.item(0, 2) if vertical else line.from_stamps.item(1, 2))
        push = math.ceil(max(0.0, ink_end - (across - before)))
        along = round(indent + _INDENT.get(align, 0) * (length - indent - used))
        rows.append(Row(line, (-across - push, along) if vertical else (along, across + push)))
        ink_end = across + push - before + size * line.thickness
        reached += push + pitch
        longest = max(longest, indent + used)
        start, indent = end, 0
    return Paragraph(font, rows, longest, reached, text[start:].strip())


def _stretch(words: str, align: Align, spare_em: float, is_last: bool) -> float:
    """The em to add between characters. Latin keeps its own spacing."""
    if align not in MAX_STRETCH or len(words) < 2 or words.isascii():
        return 0.0
    gap = spare_em / (len(words) - 1)
    if align == "spread":
        return min(gap, MAX_STRETCH[align])
    return 0.0 if is_last or gap > MAX_STRETCH[align] else gap
