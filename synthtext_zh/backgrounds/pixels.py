"""A background's pixels in memory, and the cutting of a window from them."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from ..geometry import Size, scale_shift, warp

# Ranges of the colour jitter: two factors, then offsets in levels of 255
_CONTRAST, _SATURATION = (0.85, 1.12), (0.7, 1.25)
_BRIGHTNESS, _WARMTH, _BLUE_TINT = (-8, 12), (-4, 4), (-2, 2)
_PLANE_CELLS = (1, 2, 2)  # pixels along each side of one value of Y, Cb and Cr
_VIDEO_BLACK, _VIDEO_LUMA_SCALE, _VIDEO_CHROMA_SCALE = 16, 219 / 255, 224 / 255


class Window(NamedTuple):
    """A rectangle of a background's pixels."""

    left: int
    top: int
    width: int
    height: int
    flipped: bool = False

    def matrix(self, whole: Size, size: Size) -> np.ndarray:
        """3x3, from unit coordinates on a background of size `whole` to the pixels of this window shown at `size`."""
        sx, sy = size[0] / self.width, size[1] / self.height
        if self.flipped:
            return scale_shift(-sx * whole[0], sy * whole[1], sx * (self.left + self.width), -sy * self.top)
        return scale_shift(sx * whole[0], sy * whole[1], -sx * self.left, -sy * self.top)

    def share(self, whole: Size, cells: np.ndarray) -> float:
        """The share that is not 0 of the cells under this window, in a uint8 map of the whole background."""
        sx, sy = cells.shape[1] / whole[0], cells.shape[0] / whole[1]
        rows = slice(int(self.top * sy), int((self.top + self.height) * sy) + 1)
        part = cells[rows, int(self.left * sx) : int((self.left + self.width) * sx) + 1]
        return cv2.countNonZero(part) / part.size


@dataclass(frozen=True, eq=False)
class ExactPixels:
    """Pixels that are shown as they are."""

    image: np.ndarray

    @property
    def size(self) -> Size:
        return self.image.shape[1], self.image.shape[0]

    @property
    def nbytes(self) -> int:
        return self.image.nbytes

    def window(self, rng: Random, size: Size, zoom: float, flip: bool) -> Window:
        """The largest central window with the shape of `size`."""
        scale = min(self.size[0] / size[0], self.size[1] / size[1])
        width, height = (max(1, round(side * scale)) for side in size)
        return Window((self.size[0] - width) // 2, (self.size[1] - height) // 2, width, height)

    def show(self, rng: Random, window: Window, size: Size) -> np.ndarray:
        left, top, width, height, _ = window
        return _resized(self.image[top : top + height, left : left + width], size)


class AugmentedPixels:
    """Pixels that are shown with a random crop, flip and colour shift.

    They are held as JPEG holds them: brightness in full, colour at half the width and height. That halves both the
    memory and the work of each step.
    """

    def __init__(self, image: np.ndarray) -> None:
        if min(image.shape[:2]) < 2:
            image = image.repeat(2, axis=0).repeat(2, axis=1)
        height, width = image.shape[:2]
        image = image[: height & ~1, : width & ~1]
        half = cv2.resize(image, (width // 2, height // 2), interpolation=cv2.INTER_AREA)
        self.size = width, height
        _, cr, cb = cv2.split(cv2.cvtColor(half, cv2.COLOR_RGB2YCrCb))
        self._planes = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cb, cr
        self.nbytes = sum(plane.nbytes for plane in self._planes)

    def window(self, rng: Random, size: Size, zoom: float, flip: bool) -> Window:
        """A random window on even pixels, `zoom` times the largest with the shape of `size`; flipped if `flip`."""
        rows, columns = self._planes[1].shape
        scale = min(zoom, 1) * min(columns / size[0], rows / size[1])
        width, height = max(1, round(size[0] * scale)), max(1, round(size[1] * scale))
        left, top = int(rng.random() * (columns - width + 1)), int(rng.random() * (rows - height + 1))
        return Window(2 * left, 2 * top, 2 * width, 2 * height, flip and rng.random() < 0.5)

    def show(self, rng: Random, window: Window, size: Size) -> np.ndarray:
        left, top, width, height, flipped = window
        even = size[0] + size[0] % 2, size[1] + size[1] % 2
        shown = []
        for plane, cell, (gain, offset) in zip(self._planes, _PLANE_CELLS, _jitter(rng), strict=True):
            part = plane[top // cell : (top + height) // cell, left // cell : (left + width) // cell]
            if width > size[0]:
                part = cv2.convertScaleAbs(_stretched(part, size, even, cell, flipped), None, gain, offset)
            else:
                part = _stretched(cv2.convertScaleAbs(part, None, gain, offset), size, even, cell, flipped)
            shown.append(part)
        image = cv2.cvtColor(np.concatenate(shown, axis=None).reshape(-1, even[0]), cv2.COLOR_YUV2RGB_I420)
        return np.ascontiguousarray(image[: size[1], : size[0]])


def _jitter(rng: Random) -> list[tuple[float, float]]:
    """A gain and an offset for Y, Cb and Cr.

    They give other contrast, saturation and white balance, and on the way the video range that OpenCV converts from.
    """
    contrast, saturation = rng.uniform(*_CONTRAST) * _VIDEO_LUMA_SCALE, rng.uniform(*_SATURATION) * _VIDEO_CHROMA_SCALE
    black, warmth = _VIDEO_BLACK + rng.uniform(*_BRIGHTNESS), rng.uniform(*_WARMTH)
    blue, neutral = rng.uniform(*_BLUE_TINT) - warmth, 128 * (1 - saturation)
    return [(contrast, black), (saturation, neutral + blue), (saturation, neutral + warmth)]


def _stretched(plane: np.ndarray, size: Size, padded: Size, cell: int, flipped: bool) -> np.ndarray:
    """The plane stretched to `size` and continued to `padded`, with one value for every `cell` by `cell` pixels."""
    while cell * plane.shape[1] > 2 * size[0]:  # bilinear sampling would skip pixels
        plane = cv2.resize(plane, ((plane.shape[1] + 1) // 2, (len(plane) + 1) // 2))
    rows, columns = plane.shape
    sx, sy = cell * columns / size[0], cell * rows / size[1]
    to_plane = scale_shift(-sx, sy, columns) if flipped else scale_shift(sx, sy)
    return warp(plane, to_plane, (padded[0] // cell, padded[1] // cell), extend=True)  # twice as quick as `resize`


def _resized(image: np.ndarray, size: Size) -> np.ndarray:
    """A new array. Bilinear sampling skips pixels past a factor of 2, so larger reductions go by halves."""
    if image.shape[1] > 2 * size[0]:
        image = _resized(image, (2 * size[0], 2 * size[1]))
    return cv2.resize(image, size)
