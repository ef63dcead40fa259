"""Painters for the inside of a shop: its walls of goods, and its ceiling."""

import colorsys
from random import Random

import numpy as np

from ...colour import Colour
from .canvas import Area, Canvas, inset, toned
from .materials import METALS, PLASTERS, POSTERS, WOODS, near, wood

ROOMS = ("drum", "cabin", "brushes", "coffee", "lane", "stairs", "hall", "table")  # blurred, they pass for clutter
LAMP = (255, 250, 232)
CEILING_PAINTS = ((236, 224, 196), (232, 230, 222), (226, 206, 166), (220, 222, 220))


def shop_wall(canvas: Canvas) -> None:
    rng, width, height = canvas.rng, canvas.width, canvas.height
    canvas.fill(canvas.whole, near(rng, PLASTERS + WOODS))
    canvas.picture(canvas.whole, rng.choice(ROOMS), 0.45, 2)
    furnishings = rng.choice(((_shelves,), (_shelves, _shelves, _poster), (_clothes, _clothes, _poster), (_dining,)))
    left = rng.uniform(0, 0.3)
    while left < width - 0.6:
        right = min(width, left + rng.uniform(1.1, 2))
        rng.choice(furnishings)(canvas, (left, rng.uniform(0.4, 0.8), right, height - 0.1))
        left = right + rng.uniform(0.03, 0.4)
    canvas.picture(canvas.whole, rng.choice(ROOMS), 0.16)
    canvas.grain(0.3, (14, 14))
    canvas.glow(rng.uniform(0, width), 0.6, (1.6, 1.2), 0.45)
    canvas.shade(canvas.whole, rng.uniform(0.75, 1.15), rng.uniform(0.3, 0.6))


def ceiling(canvas: Canvas) -> None:
    """Tiles, slats, an open grid or plaster, with rows of lamps, vents and strips of light."""
    rng, kind = canvas.rng, canvas.rng.choice(("tiles", "slats", "grid", "plaster", "plaster", "plaster"))
    canvas.fill(canvas.whole, toned(near(rng, CEILING_PAINTS), rng.choice((0.2, 0.6, 0.75, 0.85, 0.9))))
    if kind == "tiles":
        canvas.courses((0.6, 0.6), 0.02, 0.02, mortar=0.75)
    elif kind == "slats":
        canvas.courses((0.2, 99), 0.1, 0.03, mortar=0.25)
    elif kind == "grid":
        canvas.courses((0.2, 0.2), 0.05, 0.2, mortar=2.6)
    else:
        _cove(canvas)
    canvas.grain(0.06, (50, 50))
    for _ in range(rng.randint(1, 3)):
        x, y = rng.uniform(0, canvas.width - 0.6), rng.uniform(0.2, canvas.height / 2)
        for ring in range(6):
            canvas.fill(
                inset((x, y, x + 0.5, y + 0.5), 0.04 * ring), (30, 30, 30) if ring % 2 else (170, 166, 156), 0.7
            )
    step, tubes = rng.choice((1.0, 1.5, 2.0)), rng.random() < 0.25
    for x in np.arange(step / 2, canvas.width, step).tolist():
        for y in np.arange(0.5, canvas.height, step).tolist():
            if tubes:
                canvas.fill((x - 0.38, y - 0.035, x + 0.38, y + 0.035), LAMP)
            else:
                canvas.disc(x, y, 0.085, toned(LAMP, 0.5))
                canvas.disc(x, y, 0.07, LAMP if rng.random() < 0.85 else toned(LAMP, 0.3))
    canvas.bloom(0.6)


def _cove(canvas: Canvas) -> None:
    """A step in a plaster ceiling, along the shops, that hides a strip of light."""
    y, width = canvas.rng.uniform(0.7, 2), canvas.width
    canvas.shade((0, 0, width, y), 0.7, 1)
    canvas.fill((0, y, width, y + 0.08), (40, 36, 30), 0.6)
    canvas.shade((0, y + 0.08, width, y + 1.2), canvas.rng.uniform(1.1, 1.5), 1)


def _goods_colour(rng: Random, hue: float) -> Colour:
    return colorsys.hsv_to_rgb(rng.choice((hue, hue, 0, 0.1, rng.random())), 0.85 * rng.random(), rng.uniform(60, 235))


def _shelves(canvas: Canvas, area: Area) -> None:
    left, top, right, bottom = area
    rng = canvas.rng
    step, hue = rng.uniform(0.28, 0.42), rng.random()
    canvas.fill(area, (30, 28, 26), 0.55)
    for y in np.arange(top + step, bottom, step).tolist():
        x = left
        while x < right - 0.2:
            width, height, colour = rng.uniform(0.06, 0.2), step * rng.uniform(0.4, 0.85), _goods_colour(rng, hue)
            start = x
            for _ in range(min(rng.randint(1, 4), int((right - x) / (width + 0.02)))):
                canvas.fill((x, y - height, x + width, y), colour)
                x += width + 0.02
            canvas.fill((start, y - 0.6 * height, x, y - 0.35 * height), _goods_colour(rng, hue), 0.6)
            x += rng.uniform(0.01, 0.06)
        canvas.fill((left, y, right, y + 0.035), (205, 203, 198))
    canvas.frame(area, 0.04, near(rng, METALS))


def _clothes(canvas: Canvas, area: Area) -> None:
    left, top, right, _ = area
    rng, hue = canvas.rng, canvas.rng.random()
    for rail in (top + 0.1, top + 1.2):
        canvas.fill((left, rail, right, rail + 0.025), (200, 200, 200))
        for x in np.arange(left + 0.2, right - 0.1, 0.13).tolist():
            half, hem = rng.uniform(0.08, 0.2), rail + rng.uniform(0.6, 1)
            shoulders = [(x - half, rail + 0.16), (x, rail + 0.05), (x + half, rail + 0.16)]
            canvas.polygon([*shoulders, (x + 1.1 * half, hem), (x - half, hem + 0.03)], _goods_colour(rng, hue))


def _poster(canvas: Canvas, area: Area) -> None:
    left, top, right, _ = area
    frame = (left + 0.1, top, right - 0.1, top + canvas.rng.uniform(0.7, 1.3))
    canvas.fill(frame, near(canvas.rng, METALS))
    canvas.picture(inset(frame, 0.04), canvas.rng.choice(POSTERS))


def _dining(canvas: Canvas, area: Area) -> None:
    left, _, right, bottom = area
    colour = near(canvas.rng, WOODS)
    if canvas.rng.random() < 0.3:
        wood(colour, (0.12, 9))(canvas)
    _poster(canvas, area)
    canvas.fill((left, bottom - 0.8, right, bottom - 0.72), colour)
    for x in np.arange(left, right, 0.45).tolist():
        canvas.frame((x, bottom - 1, x + 0.36, bottom), 0.05, toned(colour, 0.5))
