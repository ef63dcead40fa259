"""Hanging one sign in its place, where it hides no text and nothing hides its own."""

from typing import NamedTuple

from ...backgrounds.built.canvas import Area
from ...geometry import is_inside
from ...layout.signs import Sign, arrange
from ..scatter.fitting import fitted
from ..scatter.writer import Group, Wording
from .boards import paint_board, paint_picture, silhouette
from .identity import Identity
from .kinds import WATERMARK, Kind
from .mounts import Space, turned
from .site import Site

SPOTS_TRIED = 2
PICTURED_SHARE = 0.6
PICTURE_HEIGHT = (0.6, 1.2)  # of that of the rest of the poster


class Place(NamedTuple):
    kind: Kind
    identity: Identity
    space: Space
    area: Area


def sign_for(site: Site, group: Group, place: Place) -> Sign:
    """With these lines, saying what such a sign says."""
    vertical = group[0].direction == "vertical"
    if vertical:  # the height of a column is its width, which perspective narrows
        group = [spec._replace(height=spec.height / place.space.narrowing) for spec in group]
    wording = Wording() if site.context.mixer.has_own_text else place.kind.wording(site, place.identity, group)
    length = _length(place.area, vertical) - 2 * place.kind.margins[0] * group[0].height
    return site.writer.sign(group, wording, length)


def hang(site: Site, sign: Sign, place: Place) -> Area | None:
    """The part of the place's space that it took; None if it does not fit there."""
    rng, (kind, _, space, area), vertical = site.rng, place, sign.vertical
    end, side = (margin * sign.rows[0].height for margin in kind.margins)
    block = arrange(sign)
    thickness = (block.width if vertical else block.height) + 2 * side
    if (spare := _length(area, not vertical) - thickness) < -1:
        return None
    picture = thickness * rng.uniform(*PICTURE_HEIGHT)
    if not (kind.pictured and picture < spare and rng.random() < PICTURED_SHARE):
        picture = 0

    band = space.band(rng, area, thickness + picture, vertical, kind.mount)
    if (length := _length(band, vertical) - 2 * end) < (block.height if vertical else block.width):
        if length <= 0 or not (shorter := fitted(site.context, sign, length)):
            return None
        block = arrange(shorter)
    margin_x, margin_y = (side, end) if vertical else (end, side)
    width, height = block.width + 2 * margin_x, block.height + 2 * margin_y + picture
    for _ in range(SPOTS_TRIED):
        spot = space.spot(rng, band, width, height, kind.mount)
        board = turned(space.face.part(*spot), sign.tilt)
        if (outline := silhouette(site, board, kind)) is not None and site.is_clear(outline):
            break
    else:
        return None
    text = board.part(margin_x, picture + margin_y, width - margin_x, height - margin_y)
    if not is_inside(text.corners(), site.stage.size):
        return None
    if not site.is_legible(block, text) or (kind.mount == "wall" and not site.fascias.is_clear(board.corners())):
        return None

    site.signs.add(outline)
    if kind is WATERMARK:
        site.write(block, text, None)
        return spot
    space.take(area, spot)
    colours = kind.colours(site, place.identity)
    paint_board(site, board, outline, kind, space, colours, min(end, side))
    if picture:
        paint_picture(site, board.part(0, 0, width, picture))
    site.write(block, text, (colours.text, colours.second), plain=kind.printed)
    return spot


def _length(area: Area, vertical: bool) -> float:
    return area[3] - area[1] if vertical else area[2] - area[0]
