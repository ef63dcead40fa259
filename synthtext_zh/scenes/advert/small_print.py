"""Print that is too small to read, on the products and under the copy. Each line is an ignore region."""

from collections.abc import Iterator

from ...colour import Colour, mix
from ...geometry import project, scale_shift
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
CHARS = (8, 40)
EM_A_CHARACTER = 0.62
PARAGRAPH = (2, 5)  # lines
PARAGRAPH_WIDTH = (12, 26)  # em


def add_small_print(page: Page, labels: list[Label], count: int) -> None:
    rng, plan = page.rng, page.plan
    for label in labels:
        em, block = rng.uniform(*EM_PX), plan.new_block()
        colour = _faded(page, label.ink or page.theme.ink_on(label.colour), label.colour)
        wanted = min(count, rng.randint(*PARAGRAPH) * (1 if label.panel.sideways else 2))
        label.top = max(label.top, label.top + rng.random() * (label.height - label.top - LEADING * em * wanted))
        for line in _lines(page, wanted, label.width / em):
            to_image = label.next_place(line, em, LEADING)
            if to_image is not None and page.is_free(Box.around(project(to_image, line.polygon()))):
                plan.add(line, to_image, block=block, colour=colour, plain=True, labelled=False)
                count -= 1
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


def _lines(page: Page, count: int, max_em: float) -> Iterator[TypesetLine]:
    context, face = page.context, None
    fonts = context.typesetter.fonts
    for _ in range(count):
        if not (text := filler(context, min(page.rng.randint(*CHARS), max(1, int(max_em / EM_A_CHARACTER))))):
            continue
        face = face if face and face.covers(text) else fonts.pick(page.rng, text, ("sans",), upright=True)
        faces = fonts.faces_for(text, face)
        line = typeset(text, faces, plain_lettering(face, face, {face}), False, RASTER_PX)
        if line.length <= max_em:
            yield line


def _faded(page: Page, ink: Colour | None, background: Colour) -> Colour:
    return mix(ink or page.context.palette.pick(page.rng, background).text, background, page.rng.uniform(*FADED))
