"""The texture of one face, painted in metres."""

from collections.abc import Callable, Sequence
from functools import cache
from math import ceil, floor
from random import Random

import cv2
import numpy as np

from ...colour import Colour
from ...files.pictures import read_picture
from ...files.storage import bundled
from ...geometry import SHIFT, SUBPIXELS, scale_shift, warp

Area = tuple[float, float, float, float]  # left, top, right and bottom in metres
Texture = Sequence[np.ndarray]  # one picture, and then its halvings

MIN_SIDE_PX = 16  # of the last halving
LAMP_LEVEL = 244  # brighter pixels are lamps
BLOOM_CELL = 8  # px


@cache
def photograph(name: str, halved: int = 0) -> np.ndarray:
    if halved:
        return cv2.pyrDown(photograph(name, halved - 1))
    return read_picture(bundled("backgrounds") / f"{name}.jpg", longest=512)


@cache
def _relief(name: str) -> np.ndarray:
    """A photograph's light and dark as uint8 about 128, with a spread of 40."""
    grey = cv2.cvtColor(photograph(name), cv2.COLOR_RGB2GRAY).astype(np.float32)
    detail = grey - cv2.blur(grey, (41, 41))
    return (128 + 40 * detail / detail.std()).clip(0, 255).astype(np.uint8)


def toned(colour: Colour, factor: float) -> Colour:
    red, green, blue = colour
    return min(255, red * factor), min(255, green * factor), min(255, blue * factor)


def inset(area: Area, margin: float) -> Area:
    return area[0] + margin, area[1] + margin, area[2] - margin, area[3] - margin


class Canvas:
    """A face `width` by `height` metres, at `density` pixels a metre."""

    def __init__(self, width: float, height: float, density: float, rng: Random) -> None:
        self.width, self.height, self.rng = width, height, rng
        self.whole: Area = (0, 0, width, height)
        columns, rows = ceil(width * density), ceil(height * density)
        self._sx, self._sy = columns / width, rows / height
        self.pixels = np.zeros((rows, columns, 3), np.uint8)

    def fill(self, area: Area, colour: Colour, opacity: float = 1.0) -> None:
        """What is thinner than a pixel is drawn fainter."""
        if (part := self._part(area)).size:
            opacity *= min(1, (area[2] - area[0]) * self._sx) * min(1, (area[3] - area[1]) * self._sy)
            if opacity < 1:
                cv2.convertScaleAbs(part, part, 1 - opacity)
                cv2.add(part, (*(value * opacity for value in colour), 0), part)
            else:
                cv2.rectangle(part, (0, 0), part.shape[1::-1], tuple(colour), -1)

    def frame(self, area: Area, thickness: float, colour: Colour) -> None:
        left, top, right, bottom = area
        self.fill((left, top, right, top + thickness), toned(colour, 1.1))
        self.fill((left, bottom - thickness, right, bottom), toned(colour, 0.85))
        self.fill((left, top, left + thickness, bottom), colour)
        self.fill((right - thickness, top, right, bottom), colour)

    def shade(self, area: Area, start: float, end: float, *, across: bool = False) -> None:
        """Multiply by a factor under 2 that runs from `start` at the top (or the left) to `end`."""
        if (part := self._part(area)).size:
            axis = 0 if across else 1
            places = max(area[axis], 0), min(area[axis + 2], self.whole[axis + 2])
            first, last = 128 * np.interp(places, (area[axis], area[axis + 2]), (start, end))
            ramp = np.linspace(first, last, part.shape[1 - axis]).astype(np.uint8)
            _multiply(
                part, cv2.repeat(ramp[None], len(part), 1) if across else cv2.repeat(ramp[:, None], 1, part.shape[1])
            )

    def grain(self, strength: float, size: tuple[float, float] = (2, 2), name: str = "gravel") -> None:
        """Lay a photograph's light and dark over everything, repeated every `size` metres."""
        relief = _relief(name)
        tile = max(2, round(size[0] * self._sx)), max(2, round(size[1] * self._sy))
        rows, columns = self.pixels.shape[:2]
        # Of a tile larger than the canvas, only a piece is needed.
        share = [min(1, side / whole) for side, whole in zip((columns, rows), tile, strict=True)]
        width, height = (max(2, round(side * part)) for side, part in zip(relief.shape[::-1], share, strict=True))
        left, top = self.rng.randint(0, relief.shape[1] - width), self.rng.randint(0, relief.shape[0] - height)
        piece = cv2.convertScaleAbs(
            relief[top : top + height, left : left + width], None, strength, 128 * (1 - strength)
        )
        piece = cv2.resize(piece, (min(columns, tile[0]), min(rows, tile[1])))
        _multiply(
            self.pixels,
            cv2.copyMakeBorder(piece, 0, rows - len(piece), 0, columns - piece.shape[1], cv2.BORDER_REFLECT),
        )

    def courses(
        self, unit: tuple[float, float], joint: float, spread: float, *, bond: float = 0, mortar: float = 0.7
    ) -> None:
        """Bricks, tiles or boards of size `unit`, each of its own tone. `bond` shifts every other course."""
        rows, columns = self.pixels.shape[:2]
        y = (np.arange(rows) + 0.5) / self._sy / unit[1]
        x = (np.arange(columns) + 0.5) / self._sx / unit[0] + np.array([[0], [bond]])
        course = y.astype(int)
        tones = np.random.default_rng(self.rng.getrandbits(32)).normal(128, 128 * spread, (32, 32)).clip(60, 200)
        tones = np.array([tones[i, x[i % 2].astype(int) % 32] for i in range(32)])
        tones *= 1 + (mortar - 1) * _joints(x, joint / unit[0], unit[0] * self._sx)[np.arange(32) % 2]
        beds = 1 + (mortar - 1) * _joints(y, joint / unit[1], unit[1] * self._sy)
        _multiply(
            self.pixels,
            (tones.astype(np.float32)[course % 32] * beds[:, None].astype(np.float32)).clip(0, 255).astype(np.uint8),
        )

    def picture(self, area: Area, name: str, opacity: float = 1.0, softness: int = 1) -> None:
        """A random part of a photograph, at 1 / `softness` of its resolution."""
        zoom = self.rng.uniform(0.55, 1)
        left, top = self.rng.uniform(0, 1 - zoom), self.rng.uniform(0, 1 - zoom)
        if (part := self._part(area)).size:
            halved = softness.bit_length() - 1
            while (image := photograph(name, halved)).shape[1] * zoom > 3 * part.shape[1] and len(image) > MIN_SIDE_PX:
                halved += 1
            sx, sy = zoom / (area[2] - area[0]), zoom / (area[3] - area[1])
            x, y = max(0, -area[0]), max(0, -area[1])
            to_image = scale_shift(*image.shape[1::-1]) @ scale_shift(
                sx / self._sx, sy / self._sy, left + sx * x, top + sy * y
            )
            cv2.addWeighted(part, 1 - opacity, warp(image, to_image, part.shape[1::-1], extend=True), opacity, 0, part)

    def glow(self, x: float, y: float, radius: tuple[float, float], gain: float) -> None:
        """A pool of light around (x, y), or with a negative gain a soft shadow."""
        xs, ys = (np.linspace(0, side, 48) for side in (self.width, self.height))
        pool = np.outer(np.exp(-(((ys - y) / radius[1]) ** 2)), np.exp(-(((xs - x) / radius[0]) ** 2)))
        _multiply(self.pixels, cv2.resize((128.5 + 128 * gain * pool).astype(np.uint8), self.pixels.shape[1::-1]))

    def bloom(self, strength: float) -> None:
        """Lamps spill their light on what is around them."""
        size = self.pixels.shape[1::-1]
        lamps = cv2.threshold(cv2.extractChannel(self.pixels, 0), LAMP_LEVEL, 255, cv2.THRESH_BINARY)[1]
        lamps = cv2.resize(lamps, (size[0] // BLOOM_CELL, size[1] // BLOOM_CELL), interpolation=cv2.INTER_AREA)
        spill = cv2.addWeighted(
            cv2.GaussianBlur(lamps, (0, 0), 1), strength, cv2.GaussianBlur(lamps, (0, 0), 4), 3 * strength, 0
        )
        cv2.add(self.pixels, cv2.cvtColor(cv2.resize(spill, size), cv2.COLOR_GRAY2RGB), self.pixels)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        centre = round(SUBPIXELS * x * self._sx), round(SUBPIXELS * y * self._sy)
        axes = round(SUBPIXELS * radius * self._sx), round(SUBPIXELS * radius * self._sy)
        cv2.ellipse(self.pixels, centre, axes, 0, 0, 360, tuple(colour), -1, cv2.LINE_AA, SHIFT)

    def polygon(self, points: list[tuple[float, float]], colour: Colour) -> None:
        corners = (SUBPIXELS * np.multiply(points, (self._sx, self._sy))).astype(np.int32)
        cv2.fillPoly(self.pixels, [corners], colour, cv2.LINE_AA, SHIFT)

    def _part(self, area: Area) -> np.ndarray:
        left, right = (floor(x * self._sx + 0.5) for x in area[::2])
        top, bottom = (floor(y * self._sy + 0.5) for y in area[1::2])
        if area[2] <= area[0] or area[3] <= area[1]:
            return self.pixels[:0]
        return self.pixels[max(0, top) : max(0, bottom, top + 1), max(0, left) : max(0, right, left + 1)]


Painter = Callable[[Canvas], None]


def painted(paint: Painter, width: float, height: float, density: float, rng: Random) -> Texture:
    canvas = Canvas(width, height, density, rng)
    paint(canvas)
    return halvings(canvas.pixels)


def halvings(pixels: np.ndarray) -> Texture:
    levels = [pixels]
    while min(levels[-1].shape[:2]) >= 2 * MIN_SIDE_PX:
        rows, columns = levels[-1].shape[:2]
        levels.append(cv2.resize(levels[-1], (columns // 2, rows // 2)))
    return levels


def _joints(places: np.ndarray, width: float, pixels: float) -> np.ndarray:
    """The share of each pixel that joints cover. They lie at whole `places`, `pixels` apart."""

    def before(place: np.ndarray) -> np.ndarray:
        return np.floor(place) * width + np.minimum(place % 1, width)

    return (before(places + 0.7 / pixels) - before(places - 0.7 / pixels)) * pixels / 1.4


def _multiply(pixels: np.ndarray, factors: np.ndarray) -> None:
    """In place, by uint8 (H, W) in which 128 is 1."""
    cv2.multiply(pixels, cv2.cvtColor(factors, cv2.COLOR_GRAY2RGB), pixels, 1 / 128)
