"""A camera before rectangles and boxes, which are drawn from back to front. In metres: x right, y down, z ahead."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ...colour import BLACK, Colour, solid
from ...geometry import SHIFT, Size, fixed_point, project, scale_shift, window_around
from .canvas import Area, Texture, toned
from .face import Face, Frame, Vector, in_image

Point = tuple[float, float, float]

MAX_TEXELS_A_PIXEL = 1.5  # a denser texture would shimmer, so its half is used
FINISH_TEXELS_A_PIXEL = 1.2  # it is coloured for each face, so fewer texels are less work
UNDERSIDE, SIDE = 0.45, 0.7  # the light on those faces of a box, as a share of that on its front
NEUTRAL = 128  # the grey of a finish that leaves a colour as it is


class Finish(NamedTuple):
    """The face of a board of any colour, as two grey textures."""

    shade: Texture  # multiplies the colour
    gloss: Texture  # light that is reflected, and so shows on black too


class Stage:
    """`image` is the picture so far."""

    def __init__(
        self,
        size: Size,
        eye: Point,
        target: Point,
        roll: float,
        focal_px: float,
        target_px: tuple[float, float] | None = None,
        colour: Colour = BLACK,
        resolution: float = 1.0,
    ) -> None:
        """The camera at `eye` looks at `target`, and is turned about that line by `roll` radians.

        The target shows at `target_px`, or else in the middle. The picture starts in one `colour`.
        Until `enlarge` is called, `image` has only this `resolution`, as a share of `size`.
        """
        self.size, self.eye, self.frame = size, eye, Frame(size)
        self.image = solid((math.ceil(size[0] * resolution), math.ceil(size[1] * resolution)), colour)
        self._resolution = resolution
        x, y, z = (to - start for to, start in zip(target, eye, strict=True))
        angles = np.diag([math.atan2(-y, math.hypot(x, z)), math.atan2(x, z), roll])
        tilt, pan, turn = (cv2.Rodrigues(axis)[0] for axis in angles)
        self.lens = scale_shift(focal_px, focal_px, *(target_px or (size[0] / 2, size[1] / 2)))
        self.rotation = pan.dot(tilt).dot(turn).T
        # What a metre along each axis adds to a point of the image
        self._right, self._down, self._ahead = ((x, y, z) for x, y, z in self.lens.dot(self.rotation).T.tolist())
        self._back = -self._ahead[0], -self._ahead[1], -self._ahead[2]

    def enlarge(self) -> None:
        """Bring `image` to its full size."""
        if (resolution := self._resolution) < 1:
            image = cv2.resize(self.image, None, fx=1 / resolution, fy=1 / resolution)
            self.image, self._resolution = np.ascontiguousarray(image[: self.size[1], : self.size[0]]), 1.0

    def front(self, left: float, top: float, right: float, bottom: float, z: float) -> Face:
        """A face that looks towards the street."""
        return Face(self._vector(left, top, z), self._right, self._down, right - left, bottom - top)

    def side(self, x: float, top: float, bottom: float, near: float, far: float) -> Face:
        """A face across the street, as the camera sees it: never mirrored."""
        z, across = (far, self._back) if x > self.eye[0] else (near, self._ahead)
        return Face(self._vector(x, top, z), across, self._down, far - near, bottom - top)

    def level(self, y: float, left: float, right: float, near: float, far: float) -> Face:
        """A floor or a ceiling, whose top edge is the far one."""
        return Face(self._vector(left, y, far), self._right, self._back, right - left, far - near)

    def moved(self, face: Face, right: float, down: float, ahead: float) -> Face:
        """The same rectangle, so many metres away."""
        (x, y, z), (dx, dy, dz) = face.origin, self._step(right, down, ahead)
        return Face((x + dx, y + dy, z + dz), *face[1:])

    def spot(self, point: Point) -> tuple[np.ndarray, float] | None:
        """Where a point shows, and the pixels to a metre there; None if it is not a metre ahead of the camera."""
        x, y, z = self._vector(*point)
        return (np.array([x / z, y / z], np.float32), self.lens.item(0) / z) if z > 1 else None

    def seen_across(self, face: Face, top: float, bottom: float) -> tuple[float, float]:
        """From where to where a level band of a face is wholly in the picture. If nowhere, the first is the greater."""
        upper = self.frame.span(face.at(0, top), face.across, face.width)
        lower = self.frame.span(face.at(0, bottom), face.across, face.width)
        return max(upper[0], lower[0]), min(upper[1], lower[1])

    def seen_down(self, face: Face, x: float) -> tuple[float, float]:
        """The same for an upright line."""
        return self.frame.span(face.at(x, 0), face.down, face.height)

    def outline(self, face: Face) -> np.ndarray | None:
        """In the image: the part of the face that is seen."""
        corners = self.frame.clipped(face)
        return in_image(corners) if corners else None

    def fill(self, face: Face, colour: Colour) -> None:
        if (outline := self.outline(face)) is not None:
            self.fill_outline(outline, colour)

    def fill_outline(self, outline: np.ndarray, colour: Colour, opacity: float = 1.0) -> None:
        """A convex polygon of the image."""
        if opacity == 1:
            cv2.fillConvexPoly(self.image, self._points(outline), colour, cv2.LINE_AA, SHIFT)
            return
        window, _ = window_around(self.image, outline * self._resolution, 1)
        if window.size:
            before = window.copy()
            cv2.fillConvexPoly(self.image, self._points(outline), colour, cv2.LINE_8, SHIFT)
            cv2.addWeighted(window, opacity, before, 1 - opacity, 0, window)

    def fill_areas(self, face: Face, areas: Sequence[Area], colour: Colour) -> None:
        """Many rectangles of one face."""
        if not face.is_ahead():
            for area in areas:
                self.fill(face.part(*area), colour)
        elif areas:
            corners = np.array(areas, np.float32)[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
            for points in self._points(project(face.to_image, corners)):
                cv2.fillConvexPoly(self.image, points, colour, cv2.LINE_AA, SHIFT)

    def cover(self, face: Face, texture: Texture, mirrored: bool = False, edge: Colour | None = None) -> None:
        """Stretch a texture over a face. Its border has steps, unless something covers it or it gets an `edge`."""
        if (outline := self.outline(face)) is not None:
            self._warp(texture[self._level(texture, face)], face, outline, mirrored)
            if edge:
                self.edge(outline, edge)

    def paint(self, face: Face, outline: np.ndarray, finish: Finish, colour: Colour, mirrored: bool = False) -> None:
        """Give a face, whose seen part is `outline`, a colour and a finish."""
        level = self._level(finish.shade, face, FINISH_TEXELS_A_PIXEL)
        shade, gloss = finish.shade[level], finish.gloss[level]
        texels = cv2.merge([cv2.addWeighted(shade, value / NEUTRAL, gloss, 1, 0) for value in colour])
        self._warp(texels, face, outline, mirrored)

    def edge(self, outline: np.ndarray, colour: Colour) -> None:
        """A fine line around a polygon, which makes its border smooth."""
        cv2.polylines(self.image, [self._points(outline)], True, colour, 1, cv2.LINE_AA, SHIFT)

    def box(self, low: Point, high: Point, colour: Colour) -> Face:
        """Draw what is seen of a box's sides, top and underside. Its front is given, to be painted."""
        (left, top, near), (right, bottom, far) = low, high
        if not left <= self.eye[0] <= right:
            self.fill(self.side(left if self.eye[0] < left else right, top, bottom, near, far), toned(colour, SIDE))
        if self.eye[1] > bottom:
            self.fill(self.level(bottom, left, right, near, far), toned(colour, UNDERSIDE))
        elif self.eye[1] < top:
            self.fill(self.level(top, left, right, near, far), colour)
        return self.front(left, top, right, bottom, near)

    def _points(self, outline: np.ndarray) -> np.ndarray:
        return fixed_point(outline if self._resolution == 1 else outline * self._resolution)

    def _level(self, texture: Texture, face: Face, density: float = MAX_TEXELS_A_PIXEL) -> int:
        """Which of its halvings suits the face's size in the picture."""
        across, down = face.scales()
        texels = across * face.width * down * face.height * (density * self._resolution) ** 2 or math.inf
        return next((index for index, level in enumerate(texture) if len(level) * level.shape[1] <= texels), -1)

    def _warp(self, texels: np.ndarray, face: Face, outline: np.ndarray, mirrored: bool) -> None:
        resolution = self._resolution
        window, (left, top) = window_around(self.image, outline := outline * resolution, 0)
        if not window.size or min(face.width, face.height) <= 0:
            return
        # The middles of the outer texels lie a pixel beyond the face, so that no black is mixed into its border.
        across, down = face.scales()
        beyond_x, beyond_y = 1 / max(across * resolution, 1 / face.width), 1 / max(down * resolution, 1 / face.height)
        step_x = (face.width + 2 * beyond_x) / (texels.shape[1] - 1)
        step_y = (face.height + 2 * beyond_y) / (texels.shape[0] - 1)
        start_x, step_x = (face.width + beyond_x, -step_x) if mirrored else (-beyond_x, step_x)
        to_face = scale_shift(step_x, step_y, start_x, -beyond_y)
        to_window = scale_shift(resolution, resolution, -left - 0.5, -top - 0.5).dot(face.to_image).dot(to_face)
        # Warping apart and copying through a mask is twice as quick as OpenCV's transparent border.
        covered = cv2.warpPerspective(texels, to_window, window.shape[1::-1])
        points = fixed_point(outline - np.array((left, top), np.float32))
        inside = cv2.fillConvexPoly(np.zeros(window.shape[:2], np.uint8), points, 1, cv2.LINE_8, SHIFT)
        cv2.copyTo(covered, inside, window)

    def _vector(self, x: float, y: float, z: float) -> Vector:
        eye = self.eye
        return self._step(x - eye[0], y - eye[1], z - eye[2])

    def _step(self, x: float, y: float, z: float) -> Vector:
        (a, d, g), (b, e, h), (c, f, i) = self._right, self._down, self._ahead
        return a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z
