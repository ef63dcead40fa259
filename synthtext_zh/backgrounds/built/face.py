"""A rectangle in space, as a camera sees it.

A picture needs hundreds of them, and on so few numbers plain floats are several times as quick as numpy.
"""

from typing import NamedTuple

import numpy as np

from ...geometry import Size, local_scale

Vector = tuple[float, float, float]  # homogeneous x, y and z in the image; z is the metres ahead of the camera

NEAR = 0.2  # metres from the camera, within which nothing is drawn
BLEED = 3  # px beyond the frame to which shapes are drawn


class Face(NamedTuple):
    """Its point (x, y) is at `origin + x * across + y * down`."""

    origin: Vector  # its top left
    across: Vector
    down: Vector
    width: float
    height: float

    @property
    def to_image(self) -> np.ndarray:
        """3x3."""
        (x, y, z), (a, d, g), (b, e, h) = self.origin, self.across, self.down
        return np.array((a, b, x, d, e, y, g, h, z), np.float64).reshape(3, 3)

    def at(self, x: float, y: float) -> Vector:
        (u, v, w), (a, d, g), (b, e, h) = self.origin, self.across, self.down
        return u + a * x + b * y, v + d * x + e * y, w + g * x + h * y

    def part(self, left: float, top: float, right: float, bottom: float) -> "Face":
        return Face(self.at(left, top), self.across, self.down, right - left, bottom - top)

    def scaled(self, scale: float) -> "Face":
        """The same rectangle, measured in units that are `scale` times smaller."""
        (a, d, g), (b, e, h) = self.across, self.down
        across, down = (a / scale, d / scale, g / scale), (b / scale, e / scale, h / scale)
        return Face(self.origin, across, down, self.width * scale, self.height * scale)

    def scales(self) -> tuple[float, float]:
        """The pixels to a unit across and to a unit downwards, at its middle; 0 behind the camera."""
        (x, y, z), (a, d, g), (b, e, h) = self.origin, self.across, self.down
        return local_scale([[a, b, x], [d, e, y], [g, h, z]], self.width / 2, self.height / 2)[:2]

    def seen_middle(self) -> float:
        """The x that shows halfway between its two ends. Perspective moves it towards the nearer one."""
        left, right = self.at(0, self.height / 2)[2], self.at(self.width, self.height / 2)[2]
        return self.width * left / (left + right)

    def is_ahead(self) -> bool:
        return self.origin[2] + min(0, self.across[2] * self.width) + min(0, self.down[2] * self.height) > NEAR

    def corners(self) -> np.ndarray:
        """float32 (4, 2), in the image. Only for a face that is wholly ahead of the camera."""
        return in_image(self.vectors())

    def vectors(self) -> list[Vector]:
        """Those of its corners, clockwise."""
        (x, y, z), (a, d, g), (b, e, h), width, height = self
        a, d, g, b, e, h = a * width, d * width, g * width, b * height, e * height, h * height
        return [(x, y, z), (x + a, y + d, z + g), (x + a + b, y + d + e, z + g + h), (x + b, y + e, z + h)]


def in_image(corners: list[Vector]) -> np.ndarray:
    return np.array([(x / z, y / z) for x, y, z in corners], np.float32)


class Frame:
    """What a camera sees: the space beyond its near plane, and within the four sides of its picture."""

    def __init__(self, size: Size) -> None:
        self._right, self._bottom = size[0] + BLEED, size[1] + BLEED
        # by_x * x + by_y * y + by_z * z + offset is positive inside each. Bit i of `_outside` is for bound i.
        self._bounds = (
            (0, 0, 1, -NEAR),
            (1, 0, BLEED, 0),
            (0, 1, BLEED, 0),
            (-1, 0, self._right, 0),
            (0, -1, self._bottom, 0),
        )

    def may_show(self, face: Face) -> bool:
        """A quick test, which errs only towards True."""
        first, second, third, fourth = self._outside(face.vectors())
        return not first & second & third & fourth

    def clipped(self, face: Face) -> list[Vector]:
        """The corners of what is seen of a face."""
        corners = face.vectors()
        first, second, third, fourth = self._outside(corners)
        if first & second & third & fourth:
            return []
        if crossed := first | second | third | fourth:
            for bit, bound in enumerate(self._bounds):
                if crossed >> bit & 1 and corners:
                    corners = _within(corners, *bound)
        return corners

    def span(self, start: Vector, step: Vector, length: float) -> tuple[float, float]:
        """From where to where a line is seen, in steps from its start. If it is not seen, the first is the greater."""
        (x, y, z), (dx, dy, dz), low, high = start, step, 0.0, length
        for by_x, by_y, by_z, offset in self._bounds:
            inside, slope = by_x * x + by_y * y + by_z * z + offset, by_x * dx + by_y * dy + by_z * dz
            if inside + slope * low < 0:
                low = -inside / slope if slope > 0 else length + 1
            if inside + slope * high < 0:
                high = -inside / slope if slope < 0 else -1
        return low, high

    def _outside(self, corners: list[Vector]) -> list[int]:
        """For each corner, a bit for each bound that it is outside of."""
        right, bottom = self._right, self._bottom
        return [
            (z < NEAR) | (x < -BLEED * z) << 1 | (y < -BLEED * z) << 2 | (x > right * z) << 3 | (y > bottom * z) << 4
            for x, y, z in corners
        ]


def _within(corners: list[Vector], by_x: float, by_y: float, by_z: float, offset: float) -> list[Vector]:
    """The part of a convex polygon that is inside one bound."""
    kept = []
    last_x, last_y, last_z = corners[-1]
    last_inside = by_x * last_x + by_y * last_y + by_z * last_z + offset
    for x, y, z in corners:
        inside = by_x * x + by_y * y + by_z * z + offset
        if (inside < 0) != (last_inside < 0):
            share = inside / (inside - last_inside)
            kept.append((x + share * (last_x - x), y + share * (last_y - y), z + share * (last_z - z)))
        if inside >= 0:
            kept.append((x, y, z))
        last_x, last_y, last_z, last_inside = x, y, z, inside
    return kept
