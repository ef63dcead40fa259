"""Shop fronts: piers, glass, and the lit room behind it, as one texture.

A room has depth, so each front is painted twice: as it looks straight on, and from the left. Mirrored, it is seen from
the right. A sample then needs one warp for a shop, instead of one for each of its walls.
"""

from functools import cache
from itertools import pairwise
from random import Random

from . import interiors, materials, textures
from .canvas import Canvas, Texture, halvings, inset, painted, toned
from .materials import METALS, VIEWS, near
from .stage import Stage

IN_STREETS, IN_MALLS = range(30), range(22, 40)  # the numbers of the fronts
SHUTTERED = range(3)
FRAMELESS = range(26, 40)
INTERIORS = 18

# Lengths are metres.
WIDTH, HEIGHT, DEPTH = 5.4, 2.7, 3.0
PIER_SHARE = 0.08  # of the width, at each side
DENSITY = 120  # pixels a metre
EYE_HEIGHT, EYE_DISTANCE, EYE_ASIDE = 1.5, 5.0, 4.0
TRANSOM = 0.45  # under the top
BAR = (0.02, 0.05)

DARK_SHARE = 0.35  # of rooms in a street, which are far dimmer than the day outside
REFLECTION = (0.1, 0.35)


@cache
def front(number: int, from_left: bool) -> Texture:
    rng = Random(f"front {number}")
    canvas, pier = Canvas(WIDTH, HEIGHT, DENSITY, rng), PIER_SHARE * WIDTH
    if number in SHUTTERED:
        materials.shutter(canvas)
    else:
        canvas.pixels = _room(rng, canvas, from_left).image
        if number not in IN_MALLS and rng.random() < DARK_SHARE:
            canvas.shade(canvas.whole, 0.55, 0.4)
        canvas.picture(canvas.whole, rng.choice(VIEWS), rng.uniform(*REFLECTION) / (2 if number in IN_MALLS else 1))
        _glazing(canvas, pier, number in FRAMELESS)

    column = Canvas(pier, HEIGHT, DENSITY, rng)
    materials.masonry(rng)(column)
    column.shade((0, HEIGHT - 0.8, pier, HEIGHT), 1, 0.6)
    columns = column.pixels.shape[1]
    canvas.pixels[:, :columns], canvas.pixels[:, -columns:] = column.pixels, column.pixels[:, ::-1]
    canvas.shade((0, 0, WIDTH, 0.6), 0.55, 1)  # the shadow of the fascia
    return halvings(canvas.pixels)


@cache
def _interior(number: int) -> Texture:
    return painted(interiors.shop_wall, 5, 3, 80, Random(f"interior {number}"))


def _room(rng: Random, canvas: Canvas, from_left: bool) -> Stage:
    """Seen through the canvas, as through a window."""
    x = WIDTH / 2 - EYE_ASIDE * from_left
    eye, facing = (x, -EYE_HEIGHT, -EYE_DISTANCE), (x, -EYE_HEIGHT, 0)
    facing_px = DENSITY * x, DENSITY * (HEIGHT - EYE_HEIGHT)
    stage = Stage(canvas.pixels.shape[1::-1], eye, facing, 0, DENSITY * EYE_DISTANCE, facing_px)
    back, side = _interior(rng.randrange(INTERIORS)), _interior(rng.randrange(INTERIORS))
    stage.cover(stage.level(0, 0, WIDTH, 0, DEPTH), textures.floor(rng.randrange(textures.FLOORS)))
    stage.cover(stage.level(-HEIGHT, 0, WIDTH, 0, 2 * DEPTH), textures.ceiling(rng.randrange(textures.CEILINGS)))
    stage.cover(stage.front(0, -HEIGHT, WIDTH, 0, DEPTH), back, rng.random() < 0.5)
    for wall in (WIDTH,) if from_left else (0, WIDTH):
        stage.cover(stage.side(wall, -HEIGHT, 0, 0, DEPTH), side, mirrored=not wall)
    return stage


def _glazing(canvas: Canvas, pier: float, frameless: bool) -> None:
    rng, (left, right) = canvas.rng, (pier, WIDTH - pier)
    trim, bar, panes = toned(near(rng, METALS), 0.85), rng.uniform(*BAR), rng.choice((3, 4, 4, 5))
    posts = [left + (right - left) * pane / panes for pane in range(panes + 1)]
    door = posts[panes // 2]
    for x, next_x in pairwise(posts):
        light = rng.uniform(0.8, 1.15)  # no two panes reflect quite the same
        canvas.shade((x, 0, next_x, HEIGHT), light, light * rng.uniform(0.85, 1.1), across=True)
        if frameless:
            canvas.fill((x, 0, x + 0.012, HEIGHT), (60, 76, 72), 0.7)
        else:
            canvas.shade((x, 0, x + 4 * bar, HEIGHT), 0.45, 1, across=True)
            canvas.fill((x - bar, 0, x + bar, HEIGHT), trim)
    if not frameless:
        canvas.shade((left, TRANSOM, right, TRANSOM + 4 * bar), 0.45, 1)
        canvas.fill((left, TRANSOM - bar, right, TRANSOM + bar), toned(trim, 1.1))
        for x in (door - 0.13, door + 0.1):
            canvas.fill((x, HEIGHT - 1.5, x + 0.025, HEIGHT - 0.8), (200, 200, 196))
    canvas.frame(inset((left, 0, right, HEIGHT), -bar), 3 * bar, toned(trim, 0.6))
