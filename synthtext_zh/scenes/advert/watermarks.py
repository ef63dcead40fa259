"""Watermarks, single or tiled. One that has a label crosses no other labelled line; one with no label may cross any."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from ...colour import BLACK, WHITE, Colour
from ...geometry import project, scale_shift
from ...layout import TypesetLine, sampling
from ...layout.box import Box
from ...layout.legibility import WATERMARK_CONTRAST
from ...layout.signs import OWN_LEADING, Row
from ...text.content.adverts import Part
from ..filler import filler
from .page import Page
from .slots import Slot
from .writer import Writer

MAX_LENGTH = 0.8  # of the picture's side
MIN_OVER_PRINT_PX = 28  # a lower watermark would be lost in small print under it
TRIES = 8
SPREAD = 0.22  # of the picture's sides, about its middle
TILE_LENGTH = 0.3  # of the picture's width
TILES = (2, 3)  # in a row, and one more in a column
TILE_COLOURS: tuple[Colour, ...] = (WHITE, (150.0, 150.0, 150.0), BLACK)
COLOURED_SHARE = 0.35  # of single watermarks: bold, in one of the plain colours of a picture editor
EDITOR_COLOURS: tuple[Colour, ...] = ((255, 0, 0), (255, 0, 0), (0, 0, 255), (255, 0, 255), (0, 200, 0), (255, 240, 0))
COLOURED_CONTRAST = 1.2
FAINT_CONTRAST = 0.25  # of `paint.contrast`, for a watermark with no label
CROSSING_CONTRAST = 1.0  # the same, for one that crosses only large lines
MIN_CROSSED_PX = 30  # per em
FAINT_SHARE = 0.45  # of the pictures with illegible regions
FAINT_HEIGHT = (0.03, 0.08)  # of the picture's shorter side
FAINT_CHARS = 14
FAINT_TURNS = (0, 0, -0.5, -0.3, 0.4)  # radians
PARTS: dict[bool, tuple[Part, ...]] = {True: ("web_address", "web_address", "latin_brand"), False: ("watermark",)}


def add_watermarks(page: Page, writer: Writer, slots: list[Slot], tilt_boost: float, tiled: bool) -> None:
    rng, layout = page.rng, page.context.layout
    for slot in slots:
        vertical, is_tiled = slot.direction == "vertical", tiled and slot is slots[-1] and not page.excluded
        length = page.plan.size[vertical] * (TILE_LENGTH if is_tiled else MAX_LENGTH)
        tilt = sampling.sample_tilt(rng, layout, vertical, tilt_boost) + slot.sideways * math.pi / 2
        row = writer.row(slot, rng.choice(PARTS[slot.latin]), length, page.plan.new_block(), "brand")
        if row is None:
            page.skip()
        elif is_tiled:
            _tile(page, row, tilt)
        elif not _place(page, row, tilt):
            writer.give_back(row)
            page.skip()


def add_faint_watermark(page: Page) -> bool:
    """In some pictures, one with no label across another line. Where it meets small print it is fainter."""
    context, rng = page.context, page.rng
    if rng.random() >= FAINT_SHARE or page.excluded or not (text := filler(rng, context.typesetter.fonts, FAINT_CHARS)):
        return False
    height = min(page.plan.size) * rng.uniform(*FAINT_HEIGHT)
    line = context.typesetter.line(text, height, plain=True)
    to_image = _centred(line, height / line.thickness, rng.choice(FAINT_TURNS))
    large = [placed for placed in page.plan.lines if placed.size_px >= MIN_CROSSED_PX and not placed.faint]
    x, y = Box.around(rng.choice(large).polygon).middle if large else _near_the_middle(page)
    to_image = scale_shift(1, 1, x, y + height * rng.uniform(-0.5, 0.5)).dot(to_image)
    area = Box.around(project(to_image, line.polygon()))
    delicate = (
        placed for placed in page.plan.lines if placed.labelled and (placed.faint or placed.size_px < MIN_CROSSED_PX)
    )
    is_harmless = not any(area.meets(Box.around(placed.polygon)) for placed in delicate)
    contrast = CROSSING_CONTRAST if is_harmless else FAINT_CONTRAST
    page.plan.add(line, to_image, contrast=contrast, faint=True, labelled=False)
    return True


def _place(page: Page, row: Row, tilt: float) -> bool:
    centred = _centred(row.line, row.px_per_em, tilt)
    left, top, right, bottom = own = _area(row, centred)
    is_coloured = page.rng.random() < COLOURED_SHARE and not page.theme.from_palette
    colour, contrast = (
        (page.rng.choice(EDITOR_COLOURS), COLOURED_CONTRAST) if is_coloured else (None, WATERMARK_CONTRAST)
    )
    for x, y in _places(page, own):
        area = Box(left + x, top + y, right + x, bottom + y)
        if _is_free(page, area):
            to_image = scale_shift(1, 1, x, y).dot(centred)
            margin = OWN_LEADING * row.line.thickness
            page.plan.add(row.line, to_image, colour=colour, contrast=contrast, faint=True, margin=margin)
            _take(page, row, area)
            return True
    return False


def _places(page: Page, own: Box) -> Iterator[tuple[float, float]]:
    """Near the middle, where the products are; then wherever there is space."""
    for _ in range(TRIES):
        yield _near_the_middle(page)
    for box in page.free.holding(own.width, own.height):
        x, y = box.spot(own.width, own.height, page.rng.random(), page.rng.random())
        yield x - own.left, y - own.top


def _tile(page: Page, row: Row, tilt: float) -> None:
    """A copy that is whole and crosses no line has a label. The others are fainter, and have none."""
    rng, centred = page.rng, _centred(row.line, row.px_per_em, tilt)
    columns, colour = rng.randint(*TILES), rng.choice(TILE_COLOURS)
    rows, shift = columns + 1, rng.uniform(0.2, 0.5)
    left, top, right, bottom = _area(row, centred)
    for down, across in product(range(rows), range(columns)):
        x, y = (across + shift + down % 2 / 3) / columns * page.width, (down + 0.5) / rows * page.height
        to_image = scale_shift(1, 1, x, y).dot(centred)
        area = Box(left + x, top + y, right + x, bottom + y)
        labelled = _is_free(page, area)
        contrast = WATERMARK_CONTRAST if labelled else FAINT_CONTRAST
        page.plan.add(row.line, to_image, colour=colour, contrast=contrast, faint=True, plain=True, labelled=labelled)
        if labelled:
            _take(page, row, area)


def _take(page: Page, row: Row, area: Box) -> None:
    if row.height < MIN_OVER_PRINT_PX:
        page.take(area)
    else:
        page.watermarks.append(area)


def _is_free(page: Page, area: Box) -> bool:
    is_inside = min(area) >= 0 and area.right <= page.width and area.bottom <= page.height
    return is_inside and page.is_free(area) and not any(map(area.meets, page.watermarks))


def _near_the_middle(page: Page) -> tuple[float, float]:
    return page.width * page.rng.gauss(0.5, SPREAD / 2), page.height * page.rng.gauss(0.55, SPREAD)


def _centred(line: TypesetLine, px_per_em: float, tilt: float) -> np.ndarray:
    width, height = line.extent
    return sampling.rotation(tilt).dot(
        scale_shift(px_per_em, px_per_em, -px_per_em * width / 2, -px_per_em * height / 2)
    )


def _area(row: Row, to_image: np.ndarray) -> Box:
    return Box.around(project(to_image, row.line.polygon()), 1.5 * OWN_LEADING * row.height + 1)
