"""Print that is too small to read, on the products and under the copy. Each line is an ignore region."""

from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from random import Random

import numpy as np

from ...colour import Colour, mix
from ...geometry import scale_shift
from ...glyphs import FontSet
from ...layout import TypesetLine
from ...layout.box import Box
from ...layout.lettering import plain_lettering
from ...layout.typeset import typeset
from ..filler import filler
from .label import Label
from .page import Page

EM_PX = (3.5, 5.8)  # well under what can be read
RASTER_PX = 12  # its glyphs need no more, and are quick to paint
LEADING = 1.6
FADED = (0.1, 0.4)  # towards the background
# Nobody can read these lines, so they come from a stock and are typeset only once.
STOCK_LENGTHS = (3, 4, 6, 8, 11, 14, 18, 22, 26)  # em, at most
STOCK_LINES = 48  # of each length
RAGGED = 3  # the lines of a paragraph have the longest so many lengths that fit
EM_A_CHARACTER = 0.58
PARAGRAPH = (2, 5)  # lines
PARAGRAPH_WIDTH = (12, 26)  # em


def add_small_print(page: Page, labels: list[Label], count: int) -> None:
    rng, plan = page.rng, page.plan
    for label in labels:
        if count > 0 and not label.panel.is_key:
            count -= _on_label(page, label, min(count, rng.randint(*PARAGRAPH) * (1 if label.panel.sideways else 2)))
    for _ in range(count):
        em, wanted = rng.uniform(*EM_PX), min(count, rng.randint(*PARAGRAPH))
        width, height = em * rng.uniform(*PARAGRAPH_WIDTH), em * LEADING * wanted
        if not wanted or not (boxes := page.clear.holding(width, height)):
            return
        left, top = rng.choice(boxes).spot(width, height, rng.choice((0, 1)), rng.choice((0, 1)))
        area, block = Box(left, top, left + width, top + height), plan.new_block()
        behind = page.colour_in(area)
        colour = _faded(page, page.theme.ink_on(behind), behind)
        for number, line in enumerate(_lines(page, wanted, width / em)):
            to_image = scale_shift(em, em, left, top + number * LEADING * em)
            plan.add(line, to_image, block=block, colour=colour, plain=True, labelled=False)
        page.take(area)
        count -= wanted


def _on_label(page: Page, label: Label, wanted: int) -> int:
    """One paragraph under the legible print, unless something covers that place. Gives the number of its lines."""
    em = page.rng.uniform(*EM_PX)
    count = min(wanted, int((label.height - label.top) / (LEADING * em)))
    if count <= 0:
        return 0
    label.top += page.rng.random() * (label.height - label.top - LEADING * em * count)
    if not page.is_free(label.area(label.top, label.top + LEADING * em * count)):
        return 0
    block, added = page.plan.new_block(), 0
    colour = _faded(page, label.ink or page.theme.ink_on(label.colour), label.colour)
    for line in _lines(page, count, label.width / em):
        if (to_image := label.next_place(line, em, LEADING / line.thickness)) is not None:
            page.plan.add(line, to_image, block=block, colour=colour, plain=True, labelled=False)
            added += 1
    return added


def _lines(page: Page, count: int, max_em: float) -> Iterator[TypesetLine]:
    lengths, fonts = STOCK_LENGTHS[: bisect(STOCK_LENGTHS, max_em)][-RAGGED:], page.context.typesetter.fonts
    for number in page.rng.sample(range(STOCK_LINES), count) if lengths else ():
        if line := _stock_line(fonts, page.rng.choice(lengths), number):
            yield line


@lru_cache(maxsize=len(STOCK_LENGTHS) * STOCK_LINES)
def _stock_line(fonts: FontSet, max_em: int, number: int) -> TypesetLine | None:
    rng = Random(f"{max_em}/{number}")
    text = filler(rng, fonts, int(max_em / EM_A_CHARACTER))
    while text:
        face = fonts.pick(rng, text, ("sans",), upright=True)
        line = typeset(text, fonts.faces_for(text, face), plain_lettering(face, face, {face}), False, RASTER_PX)
        if line.length <= max_em:
            return _as_one_stamp(line)
        text = text[: int(len(text) * max_em / line.length)].strip()
    return None


def _as_one_stamp(line: TypesetLine) -> TypesetLine:
    """It is then as quick to paint as one glyph."""
    boxes = np.array([(x, y, x + ink.shape[1], y + len(ink)) for ink, x, y in line.stamps])
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0).tolist(), boxes[:, 2:].max(axis=0).tolist()
    whole = np.zeros((bottom - top, right - left), np.uint8)
    for ink, x, y in line.stamps:
        whole[y - top :, x - left :][: len(ink), : ink.shape[1]] |= ink
    return line._replace(stamps=[(whole, left, top)])


def _faded(page: Page, ink: Colour | None, background: Colour) -> Colour:
    return mix(ink or page.context.palette.pick(page.rng, background).text, background, page.rng.uniform(*FADED))
