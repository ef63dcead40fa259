"""Where the camera of a built street stands: where the highest line has a natural size on the middle fascia."""

import math
from typing import NamedTuple

from ...backgrounds.built import Viewpoint
from ...layout import sampling
from ...layout.signs import Row
from ...randomness import sign
from ..context import SceneContext
from ..scatter import SignWriter
from ..scatter.writer import HEADROOM, LineSpec
from .close_ups import CLOSE_UP_ROLL, enlarged, spread_out
from .fascia import FASCIA_SHARE, NAME_HEIGHT, needed_height, take_highest
from .identity import Identity
from .towers import skip_surplus_columns, take_towers

NAME_SPACE = 0.86  # of the picture's width
MIN_NAME_CHARS = 2
CHAR_PITCH = 1.15  # times the height of a line, with the usual spacing
CHINESE_FIRST = 0.75  # share of Latin names that change heights with the highest Chinese line
SHRINK = 0.8  # the name may shrink to this share of its height, where perspective leaves it less space
UNNAMED_HEIGHT = 1.5  # times the median height: the name that the camera would see, where there is none
COLUMNS_PER_NAME = 3  # or this many times less than the width of the high columns

YAW = (0.3, 1.0)  # radians: the spread of most views, and the most for those along the street
ALONG_SHARE = 0.55
ROLL = 0.04  # radians; the spread
CLOSE_UP_CALM = 0.6  # a close-up looks aside and down only by this share of the usual
LOOK_ASIDE = 0.3  # of the picture's width that the name leaves free
LOOK_DOWN = (0.25, 0.5)  # from the fascia to the picture's middle, as a share of the height that the fascia leaves
LOOK_UP_SHARE = 0.2  # of streets: the picture shows the wall over the fascia, instead of the window
SHOP_PER_NAME = (1.2, 1.5)  # the shop's width, times the length of its name
MIN_SHOP_PER_FASCIA = 2.4  # and times the height of its fascia


class Subject(NamedTuple):
    """The lines of the middle shop that the picture must have the space for."""

    name: Row | None
    towers: list[LineSpec]
    columns_px: float  # the width that the towers and other high columns take


def take_subject(
    context: SceneContext, writer: SignWriter, identity: Identity, specs: list[LineSpec], enlarge: bool, spread: float
) -> Subject:
    """Its lines are removed from `specs`. The name is the highest level one."""
    rng, layout = context.rng, context.layout
    skip_surplus_columns(context, specs)
    towers, columns_px = take_towers(specs, context.size[0])
    if not (spec := take_highest(specs, (0, math.inf))):
        return Subject(None, towers, columns_px)
    chinese = next((other for other in specs if not other.latin and other.direction == "horizontal"), None)
    if spec.latin and chinese and rng.random() < CHINESE_FIRST:
        specs[specs.index(chinese)], spec = chinese._replace(latin=True), spec._replace(latin=False)

    space = max(NAME_SPACE * context.size[0] - columns_px, spec.height)
    identity.max_name_chars = max(MIN_NAME_CHARS, int(space / (CHAR_PITCH * spec.height)))
    name = writer.row(spec, identity.name, space)
    if enlarge:
        name = enlarged(context, name)
    height = name.height
    if name.span[0] > space:  # step back, rather than cut the name again
        lowest = min(name.min_height, max(layout.height[0], sampling.median_height(layout.height)))
        height = max(lowest, height * space / name.span[0])
    legible = HEADROOM * sampling.min_height(name.line, layout)
    name = name._replace(height=height, min_height=min(name.min_height, max(SHRINK * height, legible)))
    return Subject(spread_out(context, name, SHRINK * space) if rng.random() < spread else name, towers, columns_px)


def viewpoint(
    context: SceneContext, subject: Subject, specs: list[LineSpec], close_up: bool, indoors: bool
) -> Viewpoint:
    rng, (width, height), (name, _, columns_px) = context.rng, context.size, subject
    unnamed_px = max(columns_px / COLUMNS_PER_NAME, UNNAMED_HEIGHT * sampling.median_height(context.layout.height))
    name_px, length = (name.height, columns_px + min(name.span[0], width)) if name else (unnamed_px, columns_px)
    least, most = (share * height for share in FASCIA_SHARE)
    usual_px = min(max(name_px / rng.uniform(*NAME_HEIGHT), least), most)
    fascia_px = max(usual_px, needed_height(name_px, specs, height))
    shop_px = max(length * rng.uniform(*SHOP_PER_NAME), MIN_SHOP_PER_FASCIA * fascia_px)

    calm = CLOSE_UP_CALM if close_up else 1
    yaw = calm * (sign(rng) * rng.uniform(*YAW) if rng.random() < ALONG_SHARE else rng.gauss(0, YAW[0]))
    roll = sign(rng) * rng.uniform(*CLOSE_UP_ROLL) if close_up else rng.gauss(0, ROLL)
    across = rng.uniform(-LOOK_ASIDE, LOOK_ASIDE) * max(0, NAME_SPACE * width - SHOP_PER_NAME[1] * length)
    # Less so along the street, where the near end of the fascia would leave the picture.
    down = calm * math.cos(yaw) * rng.uniform(*LOOK_DOWN) * max(0, height - fascia_px)
    if not indoors and rng.random() < LOOK_UP_SHARE:
        down = -down
    return Viewpoint(fascia_px, shop_px, yaw, roll, (across, down), fascia_px / usual_px)
