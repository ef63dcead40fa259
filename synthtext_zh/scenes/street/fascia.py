"""The board over a shop: a logo, the name, its Latin form, and small print."""

from random import Random

from ...backgrounds.built import Face, Shopfront, Stage, finishes
from ...backgrounds.built.canvas import toned
from ...backgrounds.built.materials import METALS, near
from ...colour import Colour, mix
from ...layout.signs import OWN_LEADING, Arrangement, Block, Row, Sign, arrange, one_row
from ..scatter.fitting import fitted
from ..scatter.writer import LineSpec
from .identity import Colours, Identity
from .site import Site

EDGE_LIGHT = 0.7
TRIM_DULLNESS = 0.4  # the share of the board in its colour
JOINT = 0.02  # metres between one fascia and the next
# Lengths are times the picture's height.
FASCIA_SHARE = (0.06, 0.62)
TOO_HIGH_FOR_WINDOWS = 0.115
# Lengths are times the fascia's height.
NAME_HEIGHT = (0.4, 0.58)
MAX_TEXT_HEIGHT = 0.88  # of all the rows together
END_MARGIN = 0.12
TRIM = (0.012, 0.045)
# Lengths are times the height of the name.
BESIDE_HEIGHT = (0.25, 1.0)
LOGO_SIDE = (0.95, 1.2)
GAP = 0.3
SPARE = OWN_LEADING  # under each row, of its own height, for an outline
LEADING = (0.12, 0.3)  # of the row that follows

MAX_ROWS = 3
MIN_COLUMN_SHARE = 0.12  # of the fascia's height; a finer column goes in a window
MIN_SMALL_CHARS, MIN_COLUMN_CHARS = 2.4, 2.2  # there must be space for so many
TRIMMED_SHARE, LOGO_SHARE, BESIDE_SHARE, LATIN_FIRST_SHARE = 0.45, 0.65, 0.6, 0.3


def paint_fascia(stage: Stage, rng: Random, shop: Shopfront, depth: float, colour: Colour) -> Face:
    """Its front, in metres."""
    face = stage.box((shop.left + JOINT, -shop.top, -depth), (shop.right - JOINT, -shop.lintel, 0), colour)
    if (outline := stage.outline(face)) is not None:
        stage.paint(face, outline, finishes.finish(rng.choice(finishes.ALL)), colour, rng.random() < 0.5)
        stage.edge(outline, toned(colour, EDGE_LIGHT))
    return face


def trim_fascia(site: Site, face: Face, colours: Colours) -> Face:
    """Give it sharp edges, and perhaps a strip along them. What is left for text is given back."""
    rng, stage = site.rng, site.stage
    if (outline := stage.outline(face)) is None:
        return face
    site.fascias.add(outline)
    stage.edge(outline, toned(colours.board, EDGE_LIGHT))
    if rng.random() >= TRIMMED_SHARE or not face.is_ahead():
        return face
    trim = face.height * rng.uniform(*TRIM)
    colour = site.light.colour_on(
        face, mix(rng.choice((near(rng, METALS), near(rng, METALS), colours.second)), colours.board, TRIM_DULLNESS)
    )
    stage.fill(face.part(0, 0, face.width, trim / 2), colour)
    stage.fill(face.part(0, face.height - trim, face.width, face.height), colour)
    return face.part(0, trim / 2, face.width, face.height - trim)


def take_highest(specs: list[LineSpec], heights: tuple[float, float]) -> LineSpec | None:
    """Remove and give the highest level line within these heights."""
    for spec in specs:
        if heights[0] <= spec.height <= heights[1] and spec.direction == "horizontal" and not spec.watermark:
            specs.remove(spec)
            return spec
    return None


def needed_height(name_px: float, specs: list[LineSpec], picture_height: int) -> float:
    """For a fascia that holds the name, and under it those lines that are too high for a window."""
    height = name_px * (1 + SPARE)
    for spec in specs:
        row = spec.height * (1 + LEADING[1] + SPARE)
        is_high = spec.direction == "horizontal" and spec.height > TOO_HIGH_FOR_WINDOWS * picture_height
        if is_high and height + row < MAX_TEXT_HEIGHT * FASCIA_SHARE[1] * picture_height:
            height += row
    return height / MAX_TEXT_HEIGHT


def letter_fascia(site: Site, face: Face, identity: Identity, name: Row, specs: list[LineSpec]) -> bool:
    """Write the name, and those of `specs` that suit it, on a face in pixels. False if the name does not fit."""
    rng, colours = site.rng, identity.colours
    end = END_MARGIN * min(face.height, 2 * name.height)
    length, height = face.width - 2 * end, MAX_TEXT_HEIGHT * face.height
    if length <= 0 or not site.signs.is_clear(face.part(end, 0, end + length, face.height).corners()):
        return False
    if not (sign := fitted(site.context, one_row(name), length)):
        return False
    name, gap = sign.rows[0], GAP * sign.rows[0].height

    # Columns stand at the right end, and the rows share the rest.
    columns = _columns(site, identity, specs, length - name.span[0], height, gap)
    length -= sum(block.width + gap for block in columns)
    heading, logo = _heading(site, identity, name, specs, length)
    rows, leading = [heading], rng.uniform(*LEADING)
    free = height - (1 + SPARE) * max(logo, *(block.height for block in heading))
    while len(rows) < MAX_ROWS and (
        row := _small_print(site, identity, specs, length, min(free / (1 + leading + SPARE), name.height))
    ):
        rows.append(row)
        free -= max(block.height for block in row) * (1 + leading + SPARE)

    widths = [sum(block.width + gap for block in row) - gap for row in rows]
    widths[0] += logo and logo + gap
    whole = max(widths) + sum(block.width + gap for block in columns)
    left = min(max(face.seen_middle() - whole / 2, end), face.width - end - whole)
    y, number = (face.height - height + free) / 2, site.plan.new_block()
    for row, width in zip(rows, widths, strict=True):
        x, row_height = left + (max(widths) - width) / 2, max(block.height for block in row)
        if row is heading:
            row_height = max(row_height, logo)
        if row is heading and logo:
            square = face.part(x, y + (row_height - logo) / 2, x + logo, y + (row_height + logo) / 2)
            site.ornament(square, rng.choice(("logo", "logo", "icon")), colours.second)
            x += logo + gap
        y += 0 if row is heading else leading * row_height
        for block in row:
            ink = colours.text if block.rows[0][0] is name else colours.second
            _write(site, face, block, (x, y + row_height / 2), (ink, colours.second), number)
            x += block.width + gap
        y += (1 + SPARE) * row_height
    x = left + max(widths) + gap
    for block in columns:
        _write(site, face, block, (x, face.height / 2), (colours.second, colours.second), site.plan.new_block())
        x += block.width + gap
    return True


def _write(
    site: Site, face: Face, block: Block, start: tuple[float, float], inks: tuple[Colour, Colour], number: int
) -> None:
    """`start` is the middle of the block's left edge."""
    x, y = start
    place = face.part(x, y - block.height / 2, x + block.width, y + block.height / 2)
    site.write(block, place, inks, number, labelled=site.is_legible(block, place))


def _columns(
    site: Site, identity: Identity, specs: list[LineSpec], width: float, height: float, gap: float
) -> list[Block]:
    blocks: list[Block] = []
    for spec in [spec for spec in specs if spec.direction == "vertical" and not spec.watermark]:
        if MIN_COLUMN_SHARE * height < spec.height < min(height / MIN_COLUMN_CHARS, width - gap):
            sign = fitted(site.context, one_row(site.writer.row(spec, identity.offers, height)), height)
            if sign and (block := arrange(sign)).width + gap < width:
                specs.remove(spec)
                blocks.append(block)
                width -= block.width + gap
    return blocks


def _heading(
    site: Site, identity: Identity, name: Row, specs: list[LineSpec], length: float
) -> tuple[list[Block], float]:
    """The name and what stands beside it, from the left; and the side of a logo before them, or 0."""
    rng, gap = site.rng, GAP * name.height
    blocks, spare = [arrange(one_row(name))], length - name.span[0] - gap
    heights = BESIDE_HEIGHT[0] * name.height, name.height
    if rng.random() < BESIDE_SHARE and (first := _small_row(site, identity, specs, heights, spare)):
        heights = 0, min(first.height, (name.height - first.height) / (1 + LEADING[0] + 2 * SPARE))
        second = _small_row(site, identity, specs, heights, spare)
        beside = arrange(
            Sign([first, second] if second else [first], Arrangement(0, LEADING[0], small_row_first=False))
        )
        blocks.insert(0 if first.line.text.isascii() and rng.random() < LATIN_FIRST_SHARE else 1, beside)
        spare -= beside.width + gap
    logo = name.height * rng.uniform(*LOGO_SIDE)
    has_logo = site.context.layout.ornaments[1] and rng.random() < LOGO_SHARE and logo < spare
    return blocks, logo if has_logo else 0


def _small_print(site: Site, identity: Identity, specs: list[LineSpec], length: float, height: float) -> list[Block]:
    """One row under the name: a line, or two side by side."""
    blocks: list[Block] = []
    while len(blocks) < 2 and (row := _small_row(site, identity, specs, (0, height), length)):
        blocks.append(arrange(one_row(row)))
        length, height = length - blocks[-1].width - GAP * height - row.height, row.height
    return blocks


def _small_row(
    site: Site, identity: Identity, specs: list[LineSpec], heights: tuple[float, float], length: float
) -> Row | None:
    if not (spec := take_highest(specs, (heights[0], min(heights[1], length / MIN_SMALL_CHARS)))):
        return None
    row = site.writer.row(spec, identity.details, length)
    if not spec.latin:
        identity.details.face = row.line.lettering.face
    sign = fitted(site.context, one_row(row), length)
    if sign and sign.rows[0].height <= heights[1]:
        return sign.rows[0]
    specs.append(spec)
    return None
