"""The places on and before a shop where signs may hang, and the space that is left on each."""

import math
from dataclasses import dataclass
from random import Random

from ...backgrounds.built import Face, Shopfront, Stage
from ...backgrounds.built.canvas import Area
from .kinds import Mount
from .site import Site

# Lengths are metres.
WINDOW_SILL = 0.3
PIER_OVERHANG = 0.1
UPSTAIRS = 4.0  # above the fascia
HEADROOM = 2.0  # under a sign that juts out
BRACKET_REACH = (0.1, 1.5)  # beyond the fascia
POST_DISTANCE = 1.6
POST_SIGNS = 0.8  # the stretch of a post that takes them
OVER_FASCIA = 0.12  # from below, the underside of a lower sign would cover the fascia
GAP = 0.06  # between signs

MIN_FACING = 0.45  # a face that is narrowed to less than this share is seen too much from the side
MIN_SIDE_PX = 12
FRAME_MARGIN_PX = 5  # between a sign and the edge of the picture, with the bleed
MIN_COLUMN = 2  # the length of an upright sign, times its width
TIDY = 4  # the higher, the nearer that signs stay to the edges of their space


@dataclass(eq=False, slots=True)
class Space:
    stage: Stage
    face: Face  # what is seen of a mount, in units that are about a pixel downwards
    metre: float  # in those units
    narrowing: float  # the pixels to a unit across
    free: list[Area]

    @property
    def wall_is_left(self) -> bool:
        """For a bracket: which of its ends is at the wall, which is the farther one."""
        return self.face.across[2] < 0

    def areas(self, mount: Mount) -> list[Area]:
        """A lintel is the top edge of the window's space."""
        return [area for area in self.free if area[1] == 0] if mount == "lintel" else self.free

    def band(self, rng: Random, area: Area, thickness: float, vertical: bool, mount: Mount) -> Area:
        """A level or an upright strip of a free area, as long as it is in the picture."""
        left, top, right, bottom = area
        across, down = self._anchor(rng, mount)
        if not vertical:
            y = top + down * (bottom - top - thickness)
            start, end = self.stage.seen_across(self.face, y, y + thickness)
            return max(left, start + FRAME_MARGIN_PX), y, min(right, end - FRAME_MARGIN_PX), y + thickness
        start, end = self.stage.seen_across(self.face, top, min(bottom, top + MIN_COLUMN * thickness))
        if (spare := min(right, end - FRAME_MARGIN_PX) - thickness - (left := max(left, start + FRAME_MARGIN_PX))) < 0:
            left, spare = area[0], right - area[0] - thickness
        x = left + across * spare
        spans = self.stage.seen_down(self.face, x), self.stage.seen_down(self.face, x + thickness)
        start, end = max(spans)[0], min(span[1] for span in spans)
        return x, max(top, start + FRAME_MARGIN_PX), x + thickness, min(bottom, end - FRAME_MARGIN_PX)

    def spot(self, rng: Random, area: Area, width: float, height: float, mount: Mount) -> Area:
        """Somewhere in a free area for a sign of this size."""
        left, top, right, bottom = area
        across, down = self._anchor(rng, mount)
        x, y = left + across * (right - left - width), top + down * (bottom - top - height)
        return x, y, x + width, y + height

    def take(self, area: Area, spot: Area) -> None:
        left, top, right, bottom = area
        gap = GAP * self.metre
        start, above, end, below = spot[0] - gap, spot[1] - gap, spot[2] + gap, spot[3] + gap
        beside = (left, top, start, bottom), (end, top, right, bottom)
        in_line = (max(left, start), top, min(right, end), above), (max(left, start), below, min(right, end), bottom)
        self.free.remove(area)
        self.free += [part for part in beside + in_line if min(part[2] - part[0], part[3] - part[1]) > MIN_SIDE_PX]

    def _anchor(self, rng: Random, mount: Mount) -> tuple[float, float]:
        """Where a sign goes in its area, as shares of the spare width and height."""
        if mount == "lintel":
            return rng.random(), 0
        if mount == "bracket":
            return 0 if self.wall_is_left else 1, rng.random()
        across, down = abs(rng.getrandbits(1) - rng.random() ** TIDY / 3), rng.random() ** TIDY / 2
        return across, 1 - down if mount == "wall" else down


def spaces_of(site: Site, shop: Shopfront) -> dict[Mount, Space]:
    """Those that are in the picture."""
    spaces = {mount: space for mount, face in _faces(site, shop).items() if (space := space_on(site.stage, face))}
    if "window" in spaces:
        spaces["lintel"] = spaces["window"]
    return spaces


def space_on(stage: Stage, face: Face) -> Space | None:
    """The part of a face, in metres, that is seen well enough for a sign."""
    if not stage.frame.may_show(face):
        return None
    spans = [stage.frame.span(face.at(0, y), face.across, face.width) for y in (0, face.height / 2, face.height)]
    left, right = max(spans, key=lambda span: span[1] - span[0])
    top, bottom = stage.seen_down(face, (left + right) / 2)
    if right <= left or bottom <= top:
        return None
    seen = face.part(left, top, right, bottom)
    across, down = seen.scales()
    if across <= MIN_FACING * down or min(seen.width, seen.height) * down < MIN_SIDE_PX:
        return None
    seen = seen.scaled(down)
    margin = FRAME_MARGIN_PX
    area = 0, margin if top else 0, seen.width, seen.height - margin
    return Space(stage, seen, down, across / down, [area])


def whole_picture(stage: Stage) -> Space:
    return Space(stage, Face((0, 0, 1), (1, 0, 0), (0, 1, 0), *stage.size), 1, 1, [(0, 0, *stage.size)])


def turned(face: Face, angle: float) -> Face:
    """About its middle."""
    if not angle:
        return face
    cos, sin, x, y = math.cos(angle), math.sin(angle), face.width / 2, face.height / 2
    axes = face._replace(origin=(0, 0, 0))
    origin = face.at(x - cos * x + sin * y, y - sin * x - cos * y)
    return Face(origin, axes.at(cos, sin), axes.at(-sin, cos), face.width, face.height)


def _faces(site: Site, shop: Shopfront) -> dict[Mount, Face]:
    stage, depth, eye, pier_width = site.stage, site.row.fascia_depth, site.stage.eye, shop.pier
    left, right, top = shop.left + pier_width, shop.right - pier_width, GAP - shop.lintel
    pier = site.rng.choice((shop.left, right))
    upstairs = UPSTAIRS if shop.tiers and not site.row.indoors else 0
    far_end = shop.left if eye[0] > (shop.left + shop.right) / 2 else shop.right
    near, far = -depth - BRACKET_REACH[1], -depth - BRACKET_REACH[0]
    faces: dict[Mount, Face] = {
        "window": stage.front(left + PIER_OVERHANG, top, right - PIER_OVERHANG, -WINDOW_SILL, 0),
        "pier": stage.front(pier - PIER_OVERHANG, top, pier + pier_width + PIER_OVERHANG, -WINDOW_SILL, 0),
        "bracket": stage.side(far_end, -shop.top - upstairs, -HEADROOM, near, far),
    }
    if upstairs:
        faces["wall"] = stage.front(shop.left, -shop.top - upstairs, shop.right, -shop.top - OVER_FASCIA, -depth)
    if not site.row.indoors and eye[2] < -2.5 * POST_DISTANCE:
        # As the camera sees it, it is no higher than the window, and so keeps off the fascia.
        highest = eye[1] + (top - eye[1]) * (1 + POST_DISTANCE / eye[2])
        faces["post"] = stage.front(shop.left, highest, shop.right, highest + POST_SIGNS, -POST_DISTANCE)
    return faces
