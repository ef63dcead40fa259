"""A built street. The camera stands where the highest line has a natural size on the middle shop's fascia."""

import math

import numpy as np

from ...backgrounds.built import Face, Viewpoint, build_row
from ...backgrounds.built.props import furnish
from ...geometry import is_inside
from ...labels import BUILT_PREFIX
from ...layout import Plan, sampling
from ...layout.signs import Row, arrange, one_row
from ...randomness import sign
from ..context import LIGHT_SPREAD, SceneContext
from ..scatter import SignWriter
from ..scatter.placer import NO_SPACE
from ..scatter.writer import HEADROOM, LineSpec
from .close_ups import CLOSE_UP_ROLL, enlarged, spread_out
from .fascia import FASCIA_SHARE, NAME_HEIGHT, letter_fascia, needed_height, paint_fascia, take_highest, trim_fascia
from .identity import Identity
from .light import Light, nearness
from .settings import StreetSettings
from .site import Site
from .small_signs import SmallSigns
from .towers import hang_tower, take_towers

ANY_HEIGHT = (0, math.inf)
YAW = (0.3, 1.0)  # radians: the spread of most views, and the most for those along the street
ALONG_SHARE = 0.55
ROLL = 0.04  # radians; the spread
CLOSE_UP_CALM = 0.6  # a close-up looks aside and down only by this share of the usual
LOOK_ASIDE = 0.3  # of the picture's width that the name leaves free
SHOP_PER_NAME = (1.2, 1.5)  # the shop's width, times the length of its name
MIN_SHOP_PER_FASCIA = 2.4
NAME_SPACE = 0.86  # of the picture's width
LOOK_DOWN = (0.25, 0.5)  # from the fascia to the picture's middle, as a share of the height that the fascia leaves
LOOK_UP_SHARE = 0.2  # of streets: the picture shows the wall over the fascia, instead of the window
NEIGHBOUR_NAME = (0.22, 0.66)  # of the fascia's height
MAX_NAME_SHARE = 0.72  # the same
TEXT_BAND = (0.08, 0.92)  # down a fascia
MIN_SEEN = 1.5  # times its height: a fascia of which less is seen has its name run off the frame
MAX_IGNORED_NAMES = 2
MIN_NAME_PX = 5
MIN_NAME_CHARS = 2
CHINESE_FIRST = 0.75  # share of Latin names that change heights with the highest Chinese line
CHAR_PITCH = 1.15  # times the height of a line, with the usual spacing
END_SHARE = 0.15  # of the spare length, that is left at each end of such a name
OPEN_AT_NIGHT = 0.8
SHRINK = 0.8  # the name may shrink to this share of its height, where perspective leaves it less space


def plan_built(context: SceneContext, settings: StreetSettings) -> Plan | None:
    rng, writer = context.rng, SignWriter(context)
    required = writer.required_signs()
    closeness = rng.random()
    specs = writer.specs(closeness)
    has_text, close_up = bool(specs), 1 - closeness <= settings.close_ups
    towers, towers_px = take_towers(specs, context.size[0])
    identity = Identity(context)
    name = _main_name(
        context,
        writer,
        identity,
        specs,
        NAME_SPACE * context.size[0] - towers_px,
        close_up and not required,
        settings.spread,
    )

    indoors = rng.random() < settings.malls
    row = build_row(
        context.background_rng, context.size, _viewpoint(context, name, specs, towers_px, close_up, indoors), indoors
    )
    title = f"{BUILT_PREFIX}{'mall' if indoors else 'shops'}-{context.background_rng.getrandbits(32):08x}"
    light_angle = context.background_rng.gauss(math.pi / 2, LIGHT_SPREAD / 2)
    identities = [identity, *(Identity(context) for _ in row.shops[1:])]
    from_far = sorted(zip(row.shops, identities, strict=True), key=lambda pair: -pair[0].distance(row.stage))
    fascias = {
        shop: paint_fascia(row.stage, rng, shop, row.fascia_depth, owner.colours.board) for shop, owner in from_far
    }
    light = Light(context.streams("light"), context.size, indoors, may_be_sunny=not (indoors or row.shows_sky))
    light.fall_on(row.stage.image)
    row.stage.enlarge()

    plan = Plan(row.stage.image, title, nearness=nearness(row.stage), light_angle=light_angle)
    site = Site(context, writer, row, plan, light)
    fascias = {shop: trim_fascia(site, fascias[shop], owner.colours) for shop, owner in from_far}
    fascia = fascias[row.shops[0]]
    for spec in towers:
        if rest := hang_tower(site, row.shops[0], identity, spec, fascia):
            fascia = rest
        else:
            specs.append(spec)
    if name and not _letter_seen(site, fascia, identity, name, specs):
        context.skipped[NO_SPACE] += 1
    for shop, owner in zip(row.shops[1:], identities[1:], strict=True) if has_text else ():
        _letter_neighbour(site, fascias[shop], owner, specs)

    signs = SmallSigns(site, identities, settings.led)
    if not all(map(signs.hang_required, required)):
        return None
    waiting = writer.groups(sorted(specs, reverse=True))
    for group in waiting:
        if signs.hang_group(group):
            continue
        if len(group) > 1:
            waiting += [group[: len(group) // 2], group[len(group) // 2 :]]
        else:
            context.skipped[NO_SPACE] += 1

    for _ in range(rng.randint(*context.layout.ornaments)):
        signs.hang_sticker()
    plan.lit += _lit_fronts(site)
    furnish(context.streams("props"), row, site.text.is_clear)
    plan.sort_blocks()
    return plan if not has_text or any(placed.labelled for placed in plan.lines) else None


def _lit_fronts(site: Site) -> list[np.ndarray]:
    """The shops that are open at night, with their fascias."""
    stage, open_shops = site.stage, (shop for shop in site.row.shops if site.rng.random() < OPEN_AT_NIGHT)
    fronts = (stage.front(shop.left + shop.pier, -shop.top, shop.right - shop.pier, 0, 0) for shop in open_shops)
    return [outline for outline in map(stage.outline, fronts) if outline is not None]


def _main_name(
    context: SceneContext,
    writer: SignWriter,
    identity: Identity,
    specs: list[LineSpec],
    space: float,
    close_up: bool,
    spread: float,
) -> Row | None:
    """The highest level line. For a close-up it is as high as `layout.height` goes."""
    rng = context.rng
    if not (spec := take_highest(specs, ANY_HEIGHT)):
        return None
    chinese = next((other for other in specs if not other.latin and other.direction == "horizontal"), None)
    if spec.latin and chinese and rng.random() < CHINESE_FIRST:
        specs[specs.index(chinese)], spec = chinese._replace(latin=True), spec._replace(latin=False)
    identity.max_name_chars = max(MIN_NAME_CHARS, int(space / (CHAR_PITCH * spec.height)))
    name = writer.row(spec, identity.name, space)
    if close_up:
        name = enlarged(context, name)
    if name.span[0] > space:  # step back, rather than cut the name
        lowest = min(name.min_height, max(context.layout.height[0], sampling.median_height(context.layout.height)))
        name = name._replace(height=max(lowest, name.height * space / name.span[0]))
    name = name._replace(
        min_height=min(
            name.min_height, max(SHRINK * name.height, HEADROOM * sampling.min_height(name.line, context.layout))
        )
    )
    return spread_out(context, name, SHRINK * space) if rng.random() < spread else name


def _viewpoint(
    context: SceneContext, name: Row | None, specs: list[LineSpec], towers_px: float, close_up: bool, indoors: bool
) -> Viewpoint:
    rng, (width, height) = context.rng, context.size
    name_px = name.height if name else max(towers_px / 3, 1.5 * sampling.median_height(context.layout.height))
    name_length = towers_px + (min(name.span[0], width) if name else 0)
    least, most = (share * height for share in FASCIA_SHARE)
    usual_px = min(max(name_px / rng.uniform(*NAME_HEIGHT), least), most)
    fascia_px = max(usual_px, needed_height(name_px, specs, height))
    yaw = sign(rng) * rng.uniform(*YAW) if rng.random() < ALONG_SHARE else rng.gauss(0, YAW[0])
    roll = sign(rng) * rng.uniform(*CLOSE_UP_ROLL) if close_up else rng.gauss(0, ROLL)
    yaw *= CLOSE_UP_CALM if close_up else 1
    across = rng.uniform(-LOOK_ASIDE, LOOK_ASIDE) * max(0, NAME_SPACE * width - SHOP_PER_NAME[1] * name_length)
    down = rng.uniform(*LOOK_DOWN) * max(0, height - fascia_px)
    down *= math.cos(yaw) * (CLOSE_UP_CALM if close_up else 1)  # or the near end of the fascia would leave the picture
    if not indoors and rng.random() < LOOK_UP_SHARE:
        down = -down
    shop_px = max(name_length * rng.uniform(*SHOP_PER_NAME), MIN_SHOP_PER_FASCIA * fascia_px)
    return Viewpoint(fascia_px, shop_px, yaw, roll, (across, down), fascia_px / usual_px)


def _seen_length(site: Site, fascia: Face) -> Face | None:
    """The stretch of a fascia whose text band is in the picture, in units that are about a pixel."""
    left, right = site.stage.seen_across(fascia, TEXT_BAND[0] * fascia.height, TEXT_BAND[1] * fascia.height)
    if right <= left:
        return None
    seen = fascia.part(left, 0, right, fascia.height)
    return seen.scaled(seen.part(0, 0, 2 * seen.seen_middle(), seen.height).scales()[1])


def _letter_seen(site: Site, fascia: Face, identity: Identity, name: Row, specs: list[LineSpec]) -> bool:
    if not (seen := _seen_length(site, fascia)):
        return False
    if (excess := name.height / (MAX_NAME_SHARE * seen.height)) > 1:
        seen = seen.scaled(excess)
    return letter_fascia(site, seen, identity, name, specs)


def _letter_neighbour(site: Site, fascia: Face, identity: Identity, specs: list[LineSpec]) -> None:
    """With one of `specs`, if enough of it is seen. Otherwise its name is cut by the frame, or too small to label."""
    seen = _seen_length(site, fascia)
    if seen and seen.width > MIN_SEEN * seen.height:
        heights = NEIGHBOUR_NAME[0] * seen.height, NEIGHBOUR_NAME[1] * seen.height
        spec = take_highest(specs, heights) or _resized(specs, heights, site)
        if spec and letter_fascia(site, seen, identity, site.writer.row(spec, identity.name, seen.width), specs):
            return
    if sum(not placed.labelled for placed in site.plan.lines) < MAX_IGNORED_NAMES:
        _write_unreadable_name(site, fascia, identity)


def _write_unreadable_name(site: Site, fascia: Face, identity: Identity) -> None:
    """One that the frame cuts, or that is too far away. Any other would need a label, and is left out."""
    if not site.stage.frame.may_show(fascia) or not fascia.is_ahead():
        return
    context, whole = site.context, fascia.scaled(fascia.scales()[1])
    height, length = site.rng.uniform(*NAME_HEIGHT) * whole.height, NAME_SPACE * whole.width
    if not MIN_NAME_PX < height < context.size[1] / 2:
        return
    text = context.text.line("title", min(int(length / height), context.layout.longest))
    line = context.typesetter.line(text, height, weights=identity.name_weights)
    height = min(height, length * line.thickness / line.length)
    block = arrange(one_row(Row(line, height, height, may_cut=False)))

    start, end = site.stage.seen_across(whole, whole.height / 2, whole.height / 2)
    if end <= start:
        return
    frame_edge = start if start > 0 else end if end < whole.width - 1 else whole.width / 2
    spare, top = whole.width - block.width, (whole.height - block.height) / 2
    left = min(max(frame_edge - block.width / 2, END_SHARE * spare), (1 - END_SHARE) * spare)
    place = whole.part(left, top, left + block.width, top + block.height)
    corners = place.corners()
    if site.is_clear(corners) and not (is_inside(corners, context.size) and site.is_legible(block, place)):
        site.write(block, place, (identity.colours.text, identity.colours.text), labelled=False)


def _resized(specs: list[LineSpec], heights: tuple[float, float], site: Site) -> LineSpec | None:
    """A lower line, enlarged to these heights, if `layout.height` has such heights."""
    lowest, highest = site.context.layout.height[0], site.context.layout.height[-1]
    if heights[0] > highest or heights[1] < lowest:
        return None
    if spec := take_highest(specs, (0, heights[1])):
        return spec._replace(height=min(max(site.rng.uniform(*heights), lowest), highest))
    return None
