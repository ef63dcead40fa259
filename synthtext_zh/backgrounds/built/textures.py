"""The textures that all built scenes share. Each is painted when a process first needs it, and is always the same."""

from functools import cache
from random import Random

import cv2
import numpy as np

from ...geometry import SHIFT, SUBPIXELS
from . import interiors, materials
from .canvas import Canvas, Texture, painted
from .materials import near

WALLS, CEILINGS, FLOORS, CROWNS = 24, 14, 4, 3  # how many there are of each
CEILING_TILE = (6, 6)  # metres
STOREY = 3.0  # metres
WALL_STOREYS = 2  # in one texture
CURTAIN_WALL_ONE_IN = 5
CROWN_PX, LEAVES = 384, 2600


@cache
def wall(number: int) -> Texture:
    """The storeys over a shop."""
    rng = Random(f"wall {number}")
    masonry = materials.masonry(rng)

    def flats(canvas: Canvas) -> None:
        masonry(canvas)
        trim, half, panes = near(rng, materials.METALS), rng.uniform(0.6, 1), rng.choice((2, 3, 4))
        for top in (0.7, 0.7 + STOREY):
            canvas.shade((0, top - 0.55, canvas.width, top - 0.3), 0.7, 1)
            for x in (1.5, 4.5):
                materials.window(canvas, (x - half, top, x + half, top + 1.55), trim, panes)
                if rng.random() < 0.45:
                    materials.grille(canvas, (x - half - 0.08, top, x + half + 0.08, top + 1.65), trim)
        canvas.shade((0.13, 0, 0.32, canvas.height), 0.6, 1, across=True)
        canvas.fill((0.04, 0, 0.13, canvas.height), (178, 178, 172))  # a drainpipe

    upper = flats if number % CURTAIN_WALL_ONE_IN else materials.curtain_wall
    return painted(upper, 6, WALL_STOREYS * STOREY, 90, rng)


@cache
def ceiling(number: int) -> Texture:
    return painted(interiors.ceiling, *CEILING_TILE, 110, Random(f"ceiling {number}"))


@cache
def floor(number: int) -> Texture:
    rng = Random(f"floor {number}")

    def paint(canvas: Canvas) -> None:
        materials.paving(rng, rng.choice((0.3, 0.5, 0.75)))(canvas)
        canvas.shade((0, 0, canvas.width, 1.2), 0.5, 1)

    return painted(paint, 6, 6, 60, rng)


@cache
def poster(number: int) -> Texture:
    """The picture on a poster."""
    name = materials.POSTERS[number]
    return painted(lambda canvas: canvas.picture(canvas.whole, name), 1, 0.75, 200, Random(number))


@cache
def air_conditioner() -> Texture:
    return painted(materials.air_conditioner, 0.8, 0.55, 130, Random(0))


@cache
def crown(number: int) -> np.ndarray:
    """RGBA, with the colour multiplied by the alpha: leaves in clumps, lit from above."""
    random = np.random.default_rng(number)
    green = np.array(near(Random(number), ((84, 116, 52), (58, 96, 56), (104, 126, 56))))
    clumps, offsets = random.normal(0, 0.36, (40, 2)).clip(-0.7, 0.7), random.normal(0, 0.085, (LEAVES, 2))
    places = CROWN_PX / 2 * (1 + clumps[random.integers(len(clumps), size=LEAVES)] + offsets)
    lights = (np.linspace(0.2, 1, LEAVES) - 2.5 * offsets[:, 1] + random.normal(0, 0.15, LEAVES)).clip(0.12, 1.7)
    shapes = random.normal(0, 4.5, (LEAVES, 1, 2))
    sideways = shapes[..., ::-1] * (0.45, -0.45)
    leaves = (SUBPIXELS * (places[:, None] + np.hstack([shapes, sideways, -shapes, -sideways]))).astype(np.int32)
    pixels = np.zeros((CROWN_PX, CROWN_PX, 4), np.uint8)
    for leaf, colour in zip(leaves, (lights[:, None] * green).tolist(), strict=True):
        cv2.fillConvexPoly(pixels, leaf, (*colour, 255), shift=SHIFT)
    return cv2.GaussianBlur(pixels, (3, 3), 0.6)
