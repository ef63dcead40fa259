"""Columns that are too high for a window or a bracket. Each is a tall sign across one end of the middle fascia."""

from ...backgrounds.built import Face, Shopfront
from ..context import SceneContext
from ..scatter.heights import crowding
from ..scatter.placer import NO_SPACE
from ..scatter.writer import LineSpec
from .hanging import Place, hang, sign_for
from .identity import Identity
from .kinds import TOWER
from .mounts import space_on
from .site import Site

HIGH = 0.3  # of the highest line: a lower column finds a window
TOO_HIGH_FOR_FASCIAS = 0.7  # times the height of the name
WIDTH = 1.5  # times the height of its text, with its margins and a gap
MAX_SHARE, MAX_SHARE_ALONE = 0.45, 0.9  # of the picture's width for all of them: beside a higher name, and else
ALL_SURPLUS_CROWDING = 0.3  # the share of columns that is skipped rises with the square of the `crowding`, to 1 at this
MAX_SURPLUS = 0.55  # but it stops here
TOP = 9.0  # metres
ENDS_TRIED = 2


def skip_surplus_columns(context: SceneContext, specs: list[LineSpec]) -> None:
    """Space is kept for columns and not for rows, so in a crowded picture too many of them would come out."""
    chance = min(MAX_SURPLUS, (crowding([spec.height for spec in specs], context.size) / ALL_SURPLUS_CROWDING) ** 2)
    rows = sum(spec.direction != "vertical" for spec in specs)
    for spec in specs[1:] if rows else ():
        if spec.direction == "vertical" and context.rng.random() < chance:
            specs.remove(spec)
            context.skipped[NO_SPACE] += 1


def take_towers(specs: list[LineSpec], picture_width: int) -> tuple[list[LineSpec], float]:
    """Remove and give the columns that need one; and the pixels of the middle fascia that high columns take."""
    name_px = next((spec.height for spec in specs if spec.direction == "horizontal"), 0)
    has_name_first = bool(specs) and name_px == specs[0].height
    max_px, taken_px, towers = picture_width * (MAX_SHARE if has_name_first else MAX_SHARE_ALONE), 0.0, []
    for spec in specs:
        is_high = spec.direction == "vertical" and not spec.watermark and spec.height > HIGH * specs[0].height
        if is_high and taken_px + WIDTH * spec.height < max_px:
            taken_px += WIDTH * spec.height
            towers += [spec] if spec.height > TOO_HIGH_FOR_FASCIAS * name_px else []
    for spec in towers:
        specs.remove(spec)
    return towers, taken_px


def hang_tower(site: Site, shop: Shopfront, identity: Identity, spec: LineSpec, fascia: Face) -> Face | None:
    """What it leaves of the fascia, which is in metres; None if it did not fit."""
    left, right = site.stage.seen_across(fascia, 0.3 * fascia.height, fascia.height)
    above = 0 if site.row.indoors else TOP - shop.top
    front = site.stage.moved(fascia, 0, 0, -TOWER.thickness)
    ends, sign = site.rng.sample((left, right), ENDS_TRIED), None
    for end in ends if left < right else ():
        width = WIDTH * spec.height / (fascia.part(end, 0, end, fascia.height).scales()[0] or 1)
        start = left if end == left else right - width
        strip = front.part(start, -above, start + width, shop.top)
        if width > right - left or not (space := space_on(site.stage, strip)):
            continue
        place = Place(TOWER, identity, space, space.free[0])
        sign = sign or sign_for(site, [spec], place)
        if hang(site, sign, place):
            rest = (start + width, fascia.width) if end == left else (0, start)
            return fascia.part(rest[0], 0, rest[1], fascia.height)
    return None
