"""The names on a built street's fascias, as far as the picture shows them."""

from ...backgrounds.built import Face
from ...geometry import is_inside
from ...layout.signs import Row, arrange, one_row
from ..scatter.writer import LineSpec
from .fascia import NAME_HEIGHT, letter_fascia, take_highest
from .identity import Identity
from .site import Site

# Lengths are times the fascia's height.
NEIGHBOUR_NAME = (0.22, 0.66)
MAX_NAME_SHARE = 0.72
TEXT_BAND = (0.08, 0.92)  # from its top
PARTS = ((0, 1), (0.35, 1), (0, 0.65))  # their tops and bottoms
MIN_SEEN = 1.5  # a fascia of which less is seen has its name run off the frame

MAX_IGNORED_NAMES = 2
MIN_NAME_PX = 5
NAME_SPACE = 0.86  # of the fascia's width
END_SHARE = 0.15  # of the spare length, that is left at each end of such a name


def _seen_length(site: Site, fascia: Face) -> Face | None:
    """The stretch of a fascia whose text band is in the picture, in units that are about a pixel."""
    left, right = site.stage.seen_across(fascia, TEXT_BAND[0] * fascia.height, TEXT_BAND[1] * fascia.height)
    if right <= left:
        return None
    seen = fascia.part(left, 0, right, fascia.height)
    return seen.scaled(seen.part(0, 0, 2 * seen.seen_middle(), seen.height).scales()[1])


def letter_middle(site: Site, fascia: Face, identity: Identity, name: Row, specs: list[LineSpec]) -> bool:
    """On the whole fascia; or, where the frame cuts that, on its lower or its upper part."""
    for top, bottom in PARTS:
        if seen := _seen_length(site, fascia.part(0, top * fascia.height, fascia.width, bottom * fascia.height)):
            excess = max(1.0, name.height / (MAX_NAME_SHARE * seen.height))
            if letter_fascia(site, seen.scaled(excess), identity, name, specs):
                return True
    return False


def letter_neighbour(site: Site, fascia: Face, identity: Identity, specs: list[LineSpec]) -> None:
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
