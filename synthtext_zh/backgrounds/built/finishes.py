"""The faces of boards, for any colour: slats, panels, planks, bricks or plain, with their dirt, light and gloss."""

from functools import cache
from random import Random

import cv2

from .canvas import Canvas, halvings
from .materials import VIEWS
from .stage import NEUTRAL, Finish

PLAIN, ALL = range(20), range(36)  # the numbers of the finishes
WIDTH, HEIGHT = 5, 1.3  # metres
DENSITY = 110  # pixels a metre
SPOTLIT_SHARE, POLISHED_SHARE = 0.3, 0.45
SHEEN = 0.16  # of the shade, that shows even on black


@cache
def finish(number: int) -> Finish:
    rng = Random(f"finish {number}")
    shade, gloss = Canvas(WIDTH, HEIGHT, DENSITY, rng), Canvas(WIDTH, HEIGHT, DENSITY, rng)
    shade.fill(shade.whole, (NEUTRAL,) * 3)
    if number not in PLAIN:
        _pattern(shade, rng.choice(("slats", "slats", "panels", "panels", "panels", "planks", "bricks")))
    dirt = rng.uniform(0.01, 0.05)
    shade.grain(dirt, (6, 40), "grass")
    shade.grain(dirt, (30, 30))
    _light(shade, spotlit=number not in PLAIN[::2] and rng.random() < SPOTLIT_SHARE)
    _reflections(gloss, polished=rng.random() < POLISHED_SHARE)

    grey, reflected = (cv2.cvtColor(canvas.pixels, cv2.COLOR_RGB2GRAY) for canvas in (shade, gloss))
    reflected = cv2.addWeighted(reflected, 1, grey, SHEEN, -0.8 * SHEEN * NEUTRAL)
    return Finish(halvings(cv2.convertScaleAbs(grey, None, 0.94)), halvings(reflected))


def _pattern(canvas: Canvas, kind: str) -> None:
    if kind == "slats":
        canvas.courses((0.11, 9), 0.014, 0.012, mortar=0.72)
    elif kind == "panels":
        canvas.courses((1.25, canvas.rng.choice((0.65, 9))), 0.012, 0.025, mortar=0.6)
    elif kind == "planks":
        canvas.courses((9, 0.13), 0.012, 0.05, mortar=0.6)
        canvas.grain(0.14, (14, 0.8))
    else:
        canvas.courses((0.25, 0.08), 0.012, 0.07, bond=0.5, mortar=0.7)


def _light(canvas: Canvas, spotlit: bool) -> None:
    rng = canvas.rng
    if spotlit:
        lamps = rng.randint(3, 5)
        for lamp in range(lamps):
            canvas.glow(WIDTH * (lamp + 0.5) / lamps, 0.15, (0.35, 0.6), 0.35)
    else:
        canvas.glow(rng.uniform(0, WIDTH), rng.choice((0, HEIGHT)), (rng.uniform(1, 2.5), 1), rng.uniform(0.1, 0.3))
    canvas.shade(canvas.whole, rng.uniform(0.85, 1.05), rng.uniform(0.72, 1))
    canvas.shade(canvas.whole, 1, rng.uniform(0.7, 1), across=True)


def _reflections(canvas: Canvas, polished: bool) -> None:
    """A polished board mirrors the other side of the street, and a matt one only its light."""
    rng = canvas.rng
    canvas.picture(canvas.whole, rng.choice(VIEWS), rng.uniform(0.06, 0.16), 2 if polished else 32)
    canvas.shade(canvas.whole, rng.uniform(0.6, 1.3), rng.uniform(0.1, 0.8))
    for _ in range(2):
        canvas.glow(rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT), (rng.uniform(0.3, 1), 0.8), 0.8)
