"""Painting the parts of a product, and its shadow."""

from functools import cache
from random import Random
from typing import NamedTuple, Self

import cv2
import numpy as np

from ...colour import BLACK, WHITE, Colour, blend, luminance, mix, solid
from ...geometry import SHIFT, Size, fixed_point, project, scale_shift, warp, window_around
from ...layout.box import Box
from ..ornaments import ORNAMENTS, paint_stencil
from . import lights
from .packaging import Decal, Paint
from .products import Part
from .theme import Theme

METAL: Colour = (215.0, 215.0, 220.0)
GOLD: Colour = (225.0, 190.0, 120.0)
DARK: Colour = (35.0, 35.0, 40.0)
PALE = (0.5, 0.9)  # white in a pale colour
DEEP = (0.6, 0.92)  # black in a deep one
TINT = 0.25  # of the trim, in the label's colour
GREYED = (0.03, 0.18)  # by a room's light, towards the colour of the room

PRINT_STEP = 2  # px: the print on a part is painted this coarsely, which is as soft as in a photograph
LIGHT_STEP = 6  # px: the same for the light
EDGE_DARKNESS = 0.16
PATTERN_OPACITY = 0.3
PATTERN_SIZE = (240, 48)
PATTERNS = 16  # of each kind
SHADOW_DARKNESS = 170  # of 255, at its middle
SHADOW_SIZE = (1.4, 0.24)  # times the product's width


class Finish(NamedTuple):
    """What the products of one range share."""

    colours: dict[Paint, Colour]
    light: int
    picture: np.ndarray | None  # a photograph that is printed on them

    @classmethod
    def sample(cls, rng: Random, theme: Theme, picture: np.ndarray | None, in_room: bool) -> Self:
        colour = rng.choice((theme.accent, theme.second))
        pale, deep = mix(colour, WHITE, rng.uniform(*PALE)), mix(colour, BLACK, rng.uniform(*DEEP))
        body = rng.choice((WHITE, WHITE, colour, colour, pale, pale, deep))
        label = rng.choice((body, body, WHITE, pale))
        others = [each for each in (theme.accent, theme.second, deep, GOLD, METAL) if each != label]
        trim, second = rng.sample(others, 2)
        colours: dict[Paint, Colour] = {"body": body, "label": label, "trim": trim, "second": second}
        colours |= {"tint": mix(label, trim, TINT), "metal": METAL, "gold": GOLD, "white": WHITE, "dark": DARK}
        if in_room:
            greyed = rng.uniform(*GREYED)
            colours = {paint: mix(each, theme.page, greyed) for paint, each in colours.items()}
        return cls(colours, rng.randrange(lights.LIGHTS), picture)

    def colour(self, paint: Paint, darkness: float) -> Colour:
        return mix(self.colours[paint], BLACK, darkness)


def paint_part(image: np.ndarray, part: Part, to_image: np.ndarray, finish: Finish) -> None:
    outline, colour = project(to_image, part.outline), finish.colour(part.paint, part.darkness)
    points = fixed_point(outline)
    if part.material is None:
        cv2.fillConvexPoly(image, points, colour, cv2.LINE_AA, SHIFT)
        return
    window, (left, top) = window_around(image, outline, 0)
    if not window.size:
        return
    size, to_window = window.shape[1::-1], scale_shift(1, 1, -left, -top).dot(to_image)
    light = lights.light(part.material, finish.light)
    if part.decals:
        fill = _printed(part, to_window, size, finish, colour)
        changes = _stretched(lights.changes(light, max(finish.colours["label"])), part, to_window, size)
        cv2.addWeighted(fill, 1, cv2.resize(changes, fill.shape[1::-1]), 1, -lights.NEUTRAL, fill)
    else:
        fill = _stretched(lights.lit(light, colour), part, to_window, size)
    edge = mix(fill[len(fill) // 2, 0].tolist(), BLACK, EDGE_DARKNESS)
    mask = cv2.fillPoly(np.zeros(size[::-1], np.uint8), [fixed_point(outline - (left, top))], 1, cv2.LINE_8, SHIFT)
    cv2.copyTo(cv2.resize(fill, size), mask, window)
    cv2.polylines(image, [points], True, edge, 1, cv2.LINE_AA, SHIFT)


def paint_shadow(image: np.ndarray, product: Box) -> None:
    """A soft patch on the floor under it."""
    width, height = (max(1, round(share * product.width)) for share in SHADOW_SIZE)
    left, top = round((product.left + product.right - width) / 2), round(product.bottom - 0.65 * height)
    window = image[max(0, top) : max(0, top + height), max(0, left) : max(0, left + width)]
    if window.size:
        shadow = cv2.resize(_shadow(), (width, height))[max(0, -top) :, max(0, -left) :]
        blend(window, shadow[: len(window), : window.shape[1]], None)


def _reduced(to_window: np.ndarray, size: Size, step: int) -> tuple[np.ndarray, Size]:
    """The matrix to a smaller copy of the window, and its size."""
    width, height = 1 + size[0] // step, 1 + size[1] // step
    return scale_shift(width / size[0], height / size[1]).dot(to_window), (width, height)


def _stretched(light: np.ndarray, part: Part, to_window: np.ndarray, size: Size) -> np.ndarray:
    """A small copy of the window, with the map over the part."""
    if not to_window[0, 1]:  # upright
        return light
    to_small, small = _reduced(to_window, size, LIGHT_STEP)
    to_light = scale_shift(lights.SIDE, lights.SIDE).dot(cv2.invert(to_small.dot(part.from_unit))[1])
    return warp(light, to_light, small, extend=True)


def _printed(part: Part, to_window: np.ndarray, size: Size, finish: Finish, colour: Colour) -> np.ndarray:
    """A small copy of the window, with the part's colour and its decals."""
    to_canvas, small = _reduced(to_window, size, PRINT_STEP)
    canvas = solid(small, colour)
    for decal in part.decals:
        outline = project(to_canvas, decal.outline)
        if decal.pictured and finish.picture is not None:
            _paste(canvas, outline, finish.picture)
        else:
            cv2.fillPoly(canvas, [fixed_point(outline)], finish.colours[decal.paint], cv2.LINE_AA, SHIFT)
        if decal.pattern:
            _weave(canvas, outline, decal, finish)
    return canvas


def _paste(canvas: np.ndarray, outline: np.ndarray, picture: np.ndarray) -> None:
    window, corner = window_around(canvas, outline, 0)
    if window.size:
        mask = cv2.fillPoly(np.zeros(window.shape[:2], np.uint8), [fixed_point(outline - corner)], 1, cv2.LINE_8, SHIFT)
        cv2.copyTo(cv2.resize(picture, window.shape[1::-1]), mask, window)


def _weave(canvas: np.ndarray, quad: np.ndarray, decal: Decal, finish: Finish) -> None:
    threads = BLACK if luminance(finish.colours[decal.paint]) > 127 else WHITE
    paint_stencil(canvas, quad, _pattern(decal.pattern, finish.light % PATTERNS), threads)


@cache
def _pattern(kind: str, number: int) -> np.ndarray:
    return cv2.convertScaleAbs(ORNAMENTS[kind](Random(number), PATTERN_SIZE), None, PATTERN_OPACITY)


@cache
def _shadow() -> np.ndarray:
    y, x = np.ogrid[-1:1:24j, -1:1:48j]
    return (SHADOW_DARKNESS * np.maximum(0, 1 - x**2 - y**2) ** 2).astype(np.uint8)
