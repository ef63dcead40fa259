"""What documents, receipts and screens share: their page, their fonts and their pictures."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Annotated

import numpy as np
from pydantic import Field

from ..colour import BLACK, Colour, solid
from ..geometry import Size, rectangle
from ..glyphs import Face, Style
from ..glyphs.raster import Hinting
from ..layout import Plan
from ..layout.box import Box
from ..layout.font import MIN_SIZE, Font, usual_size
from ..layout.lettering import plain_lettering
from ..layout.page import Page
from ..layout.paragraph import LEADING
from ..settings import Rising
from .context import SceneContext
from .ornaments import ORNAMENTS, SYMBOLS

MAX_TEXT_SIZE = 400
Pixels = Annotated[int, Field(ge=MIN_SIZE, le=MAX_TEXT_SIZE)]
TextSize = Annotated[tuple[Pixels, Pixels], Rising]  # px per em

REGULAR, BOLD = (350, 500), (600, 800)  # ranges of font weights
LATIN_TRIES = 4
DIGIT_SIZE = 64  # px per em, at which a digit is measured
MIN_DIGIT_HEIGHT = 0.6  # em
MIN_PHOTOGRAPH_PX = 16
MIN_ORNAMENT_PX = 4
SYMBOL_SHAPES = 96  # of each kind and size
# A face that draws these is one for the sample's script.
_SIMPLIFIED, _TRADITIONAL, _LATIN = "这国，", "這國，", "Ag0"


def new_page(context: SceneContext, plan: Plan) -> Page:
    blank = not (context.layout.lines[1] or context.required)
    return Page(plan, context.mixer.keywords_in, context.skipped, blank)


def sample_size(rng: Random, sizes: tuple[int, int], max_size: float) -> int:
    """One of the recipe's text sizes, made smaller where the picture calls for it."""
    least, greatest = sizes
    size = min(greatest, max(least, usual_size(rng.uniform(least - 0.5, greatest + 0.5))))
    return size if size <= max_size else usual_size(max_size, math.floor)


def sample_kind(rng: Random, shares: Mapping[str, float], otherwise: str) -> str:
    """Where the shares pass 1 together, the largest are met first: one share of 1 needs no zeros beside it."""
    chance = rng.random()
    for kind in sorted(shares, key=lambda kind: -shares[kind]):
        if (chance := chance - shares[kind]) < 0:
            return kind
    return otherwise


def pick_font(
    context: SceneContext,
    size: int,
    style: Style,
    weights: tuple[int, int] = REGULAR,
    latin: Sequence[Style] = (),
    hinting: Hinting = "none",
) -> Font:
    """A black font, as near to these wishes as the recipe's fonts allow. ASCII is in a face of a `latin` style."""
    fonts, rng, traditional = context.typesetter.fonts, context.typesetter.rng, context.text.traditional
    face = fonts.pick(rng, _TRADITIONAL if traditional else _SIMPLIFIED, [style], weights, upright=True, chinese=True)
    tried = (fonts.pick(rng, _LATIN, latin, weights, upright=True, chinese=False) for _ in range(LATIN_TRIES))
    latin_face = next(filter(_has_tall_digits, tried), face) if latin else face
    lettering = plain_lettering(face, latin_face, {face, latin_face})._replace(centred=traditional)
    return Font(fonts, lettering, size, BLACK, hinting)


def _has_tall_digits(face: Face) -> bool:
    """Old-style digits, as low as small letters, are never set among hanzi."""
    return face.covers("0") and len(face.glyph("0", DIGIT_SIZE).ink) > MIN_DIGIT_HEIGHT * DIGIT_SIZE


def put_required(context: SceneContext, page: Page, font: Font, box: Box) -> Box:
    """The lines that the sample must hold, each whole, at the top of the box. Returns the rest of the box."""
    while context.required:
        text = context.required.pop(0)
        paragraph = page.wrap(text, font.fitted(text, box.width), box.width, leading=LEADING)
        page.put(paragraph, box.left, box.top)
        box = box.below(box.top + paragraph.depth)
    return box


def sample_ornaments(context: SceneContext, kinds: Sequence[str]) -> list[str]:
    """As many different ones as `layout.ornaments` asks for."""
    count = context.rng.randint(*context.layout.ornaments)
    return context.rng.sample(kinds, min(len(kinds), count))


def put_ornament(
    page: Page, rng: Random, kind: str, box: Box, colour: Colour, background: Colour | None = None
) -> None:
    size = round(box.width), round(box.height)
    if min(size) < MIN_ORNAMENT_PX:
        return
    stencil = _symbol(kind, size, rng.randrange(SYMBOL_SHAPES)) if kind in SYMBOLS else ORNAMENTS[kind](rng, size)
    if background:
        page.fill(box, background)
    page.blend(box, stencil, solid(size, colour))


@lru_cache(maxsize=8192)
def _symbol(kind: str, size: Size, shape: int) -> np.ndarray:
    """A screen has dozens of small icons, and drawing one takes longer than setting a line."""
    return SYMBOLS[kind](Random(shape), size)


def put_photograph(context: SceneContext, page: Page, box: Box) -> bool:
    """Fill the box with the sample's photograph. False if text must not lie on it."""
    plan, (width, height) = page.plan, page.plan.size
    left, top = max(0, round(box.left)), max(0, round(box.top))
    right, bottom = min(width, round(box.right)), min(height, round(box.bottom))
    if min(right - left, bottom - top) < MIN_PHOTOGRAPH_PX:
        return True
    crop = context.photograph((right - left, bottom - top))
    plan.image[top:bottom, left:right] = crop.image
    own = context.plan_on(crop)
    plan.name, plan.photographs = own.name, own.photographs
    plan.ignore += [polygon + rectangle(left, top, right, bottom)[0] for polygon in own.ignore]
    return crop.excluded is None
