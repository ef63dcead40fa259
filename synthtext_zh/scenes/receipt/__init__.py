"""A till receipt on a desk: items, prices and totals in aligned columns."""

import cv2

from ...colour import BLACK, Colour
from ...effects.camera.desk import desk
from ...glyphs import Style
from ...glyphs.raster import Hinting
from ...layout import Plan
from ...layout.font import Font
from ...randomness import weighted
from ...settings import Settings, Share
from ..context import SceneContext
from ..pages import BOLD, REGULAR, TextSize, new_page, pick_font, sample_size
from .paper import MAX_WIDTH, WIDTH_EM, Paper, printable, sample_roll
from .till import LEADING, Till, fixed_rows

STYLES: dict[Style, float] = {"sans": 5, "song": 3, "dot": 2}
LATIN_STYLES: dict[tuple[Style, ...], float] = {("mono",): 5.5, ("dot",): 2, (): 2.5}  # with none, that of the hanzi
INKS: tuple[Colour, ...] = (BLACK, BLACK, (28, 28, 36), (40, 40, 48), (36, 36, 84))
MIN_DOTTED_SIZE = 20  # px; smaller hanzi clog when they have no grey
MIN_ITEM_ROWS = 2
HELD_SHARE = 0.3  # of receipts are held up in a room
OUT_OF_FOCUS_PX, OUT_OF_FOCUS_SIGMA = 128, 1.5  # the room's longer side, and its blur at that size
SPARE_ABOVE = (0.2, 0.7)  # the share of the spare height that lies above the paper
TAIL_EM = (1, 3)  # of blank paper, below the print


class Receipt(Settings):
    text_size: TextSize = (20, 26)
    dotted: Share = 0.5  # printed in whole dots, with no smoothing
    codes: Share = 0.6  # with a barcode or a QR code

    def plan(self, context: SceneContext) -> Plan:
        rng, (width, height) = context.rng, context.size
        dotted = rng.random() < self.dotted
        has_code = rng.random() < self.codes
        max_size_across = MAX_WIDTH * width / WIDTH_EM[0]
        max_size_down = height / (fixed_rows(has_code) + MIN_ITEM_ROWS) / LEADING[1]
        em = sample_size(rng, self.text_size, min(max_size_across, max_size_down))
        dotted = dotted and em >= MIN_DOTTED_SIZE
        font, bold = _fonts(context, em, "mono" if dotted else "none")

        page = new_page(context, _surroundings(context))
        roll = sample_roll(rng, page.box, em)
        till = Till(context, page, font, bold, printable(roll, em), has_code)
        spare = max(0.0, till.free.height - till.max_height)
        paper = Paper(page, rng, roll.below(roll.top + spare * rng.uniform(*SPARE_ABOVE)), em)
        till.print(paper.box.top - roll.top)
        end = round(till.free.top + em * rng.uniform(*TAIL_EM))
        paper.tear_off(end)
        page.plan.paper = paper.box.above(end)
        page.plan.count("receipts printed in dots", dotted)
        return page.plan


def _surroundings(context: SceneContext) -> Plan:
    """A desk; or a photograph, so far out of focus that no text in it can be read."""
    rng, (width, height) = context.background_rng, context.size
    if rng.random() >= HELD_SHARE and not context.own_backgrounds:
        return Plan(desk(rng, context.size))
    shrink = max(width, height) / OUT_OF_FOCUS_PX
    crop = context.photograph((max(1, round(width / shrink)), max(1, round(height / shrink))))
    image = cv2.resize(cv2.GaussianBlur(crop.image, (0, 0), OUT_OF_FOCUS_SIGMA), context.size)
    return Plan(image, crop.name, photographs=(crop.name,)) if crop.excluded is None else Plan(desk(rng, context.size))


def _fonts(context: SceneContext, em: int, hinting: Hinting) -> tuple[Font, Font]:
    """Regular and bold."""
    style = weighted(context.rng, STYLES)
    latin = weighted(context.rng, LATIN_STYLES)
    ink = context.rng.choice(INKS)
    regular = pick_font(context, em, style, REGULAR, latin, hinting)
    has_latin_face = regular.lettering.latin is not regular.lettering.face
    bold = pick_font(context, em, style, BOLD, latin if has_latin_face else (), hinting)
    return regular.coloured(ink), bold.coloured(ink)
