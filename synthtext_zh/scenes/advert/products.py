"""The shapes of products. Each is 1 high and stands on y = 0, with its middle at x = 0; y runs downwards.

The numbers in a shape are its proportions.
"""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from ...colour import BLACK, WHITE, Colour, mix
from ...geometry import project, rectangle
from ..gloss import Gloss
from ..ornaments.stencil import disc

METAL: Colour = (205.0, 205.0, 210.0)
GOLD: Colour = (215.0, 180.0, 110.0)
CLOTHS = ("knit", "lace", "dots", "")

_FRONT = np.linspace(0, np.pi, 11)  # the near half of a circle, from right to left
_QUARTER = np.linspace(0, np.pi / 2, 6)
_UNIT = rectangle(0, 0, 1, 1)


class Finish(NamedTuple):
    """What the products of one range share."""

    body: Colour
    label: Colour
    trim: Colour
    tip: float  # how far they are seen from above: the height of a circle over its width
    gloss: Gloss
    matt: Gloss
    picture: np.ndarray | None  # a photograph that is printed on them


class Part(NamedTuple):
    outline: np.ndarray  # (n, 2)
    row: np.ndarray  # uint8 (1, n, 3): its colours from left to right; or a picture, which fills its upright box
    pattern: str = ""  # an ornament that covers it


class Panel(NamedTuple):
    """A place for print."""

    quad: np.ndarray  # clockwise from the print's top left
    colour: Colour
    radius: float = 0.0  # of the cylinder that it lies on, in widths of the quad
    sideways: bool = False


class Product(NamedTuple):
    width: float
    height: float  # that it has beside the others of its range
    parts: list[Part]  # from back to front
    panels: list[Panel]


def bottle(rng: Random, finish: Finish) -> Product:
    radius, cap, shoulder = rng.uniform(0.17, 0.27), rng.uniform(0.12, 0.24), rng.uniform(0.03, 0.16)
    neck, has_pump = radius * rng.uniform(0.35, 0.8), rng.random() < 0.35
    top = cap - 1
    profile = [(top + shoulder * (1 - np.cos(a)), neck + (radius - neck) * np.sin(a)) for a in _QUARTER]
    parts = [Part(_lathe([*profile, (-0.02, radius), (0, 0.92 * radius)], finish.tip), finish.gloss.row(finish.body))]
    label_top = top + shoulder + rng.uniform(0.01, 0.08)
    label, print_bottom = _label(rng, finish, label_top, -0.05, radius)
    parts += label
    if has_pump:
        spout = [(-0.9 * radius, -0.965), (-0.9 * radius, -0.99), (0.04, -1), (0.045, -0.95), (-0.04, -0.95)]
        parts += _drum(finish, finish.trim, -0.96, top, 0.02)
        parts.append(Part(np.array(spout), finish.gloss.row(finish.trim)))
    parts += _drum(
        finish, rng.choice((finish.trim, METAL, GOLD, WHITE)), top - cap * (0.45 if has_pump else 1), top, neck
    )
    return Product(
        2 * radius, rng.uniform(0.85, 1), parts, [_round_panel(finish, label_top + 0.05, print_bottom, radius)]
    )


def jar(rng: Random, finish: Finish) -> Product:
    radius, lid = rng.uniform(0.45, 0.65), rng.uniform(0.2, 0.3)
    profile = [
        (lid - 1, 0.9 * radius),
        (lid - 0.95, radius),
        (-0.08, radius),
        (-0.02, 0.96 * radius),
        (0, 0.88 * radius),
    ]
    label, print_bottom = _label(rng, finish, lid - 0.92, -0.1, radius)
    parts = [Part(_lathe(profile, finish.tip), finish.gloss.row(finish.body)), *label]
    parts += _drum(finish, rng.choice((finish.trim, METAL, GOLD)), -1, lid - 1, 0.98 * radius)
    return Product(2 * radius, rng.uniform(0.42, 0.55), parts, [_round_panel(finish, lid - 0.86, print_bottom, radius)])


def tin(rng: Random, finish: Finish) -> Product:
    radius = rng.uniform(0.27, 0.42)
    label, print_bottom = _label(rng, finish, -0.97, -0.025, radius)
    parts = [*_drum(finish, METAL, -0.05, 0, 1.02 * radius), *label]
    parts += _drum(finish, rng.choice((METAL, finish.trim)), -1, rng.uniform(-0.98, -0.92), 1.02 * radius)
    return Product(2.04 * radius, rng.uniform(0.7, 0.9), parts, [_round_panel(finish, -0.86, print_bottom, radius)])


def tube(rng: Random, finish: Finish) -> Product:
    crimp, cap = rng.uniform(0.19, 0.25), rng.uniform(0.12, 0.2)
    radius = 0.68 * crimp
    body = _lathe([(-0.96, crimp), (-0.55, 0.88 * crimp), (-cap - 0.02, radius), (-cap, 0.9 * radius)], finish.tip)
    parts = [*_drum(finish, finish.trim, -cap, 0, 0.95 * radius), Part(body, finish.gloss.row(finish.label))]
    parts.append(Part(rectangle(-crimp, -1, crimp, -0.93), finish.matt.row(finish.label), "grille"))
    return Product(2 * crimp, rng.uniform(0.85, 1), parts, [_round_panel(finish, -0.88, -cap - 0.04, 1.15 * radius)])


def box(rng: Random, finish: Finish) -> Product:
    front, side, way = rng.uniform(0.42, 1.2), rng.uniform(0.1, 0.24), rng.choice((-1, 1))
    lean, back = front * rng.uniform(0.02, 0.09), side * rng.uniform(0.3, 0.6)
    corner, far, rear = way * (front - side) / 2, -way * (front + side) / 2, way * (front + side) / 2
    near_edge = [(corner, -0.9), (corner, 0)]
    far_edge, rear_edge = [(far, -0.9 - lean / 3), (far, -lean)], [(rear, -0.9 - back / 2), (rear, -back)]
    face, flank = _face(near_edge, far_edge), _face(near_edge, rear_edge)
    lid = np.array([far_edge[0], near_edge[0], rear_edge[0], (far + way * side, -0.9 - lean / 3 - back / 2)])
    flank_colour = mix(rng.choice((finish.label, finish.body)), BLACK, rng.uniform(0.12, 0.3))
    parts = [Part(lid, _flat(mix(finish.label, WHITE, 0.25))), Part(flank, _flat(flank_colour))]
    artwork, top, bottom = _artwork(rng, finish, face)
    panels = [
        Panel(_part_of(face, 0.08, top, 0.92, bottom), finish.label),
        Panel(np.roll(_part_of(flank, 0.15, 0.08, 0.85, 0.92), -1, axis=0), flank_colour, sideways=True),
    ]
    return Product(front + side, rng.uniform(0.85, 1), [*parts, Part(face, _flat(finish.label)), *artwork], panels)


def pouch(rng: Random, finish: Finish) -> Product:
    half, y = rng.uniform(0.32, 0.42), np.linspace(-1, 0, 9)
    right = np.stack([half * (1 + 0.05 * np.sin(np.pi * y)), y], axis=1)
    face = rectangle(-0.95 * half, -0.92, 0.95 * half, -0.06)
    artwork, top, bottom = _artwork(rng, finish, face)
    parts = [Part(np.vstack([right, right[::-1] * (-1, 1)]), finish.matt.row(finish.label)), *artwork]
    parts += [Part(rectangle(-half, y, half, y + 0.06), finish.gloss.row(finish.body), "grille") for y in (-1, -0.06)]
    return Product(2 * half, rng.uniform(0.8, 1), parts, [Panel(_part_of(face, 0.08, top, 0.92, bottom), finish.label)])


def shirt(rng: Random, finish: Finish) -> Product:
    waist, sleeve = rng.uniform(0.28, 0.34), rng.choice((0.0, 0.0, 0.5))
    right = [(0, -0.91), (0.07, -0.93), (0.12, -1), (0.33, -0.93), (0.42, -0.82), (0.53, sleeve - 0.64)]
    right += [(0.4, sleeve - 0.57), (0.31, -0.69), (waist, -0.35), (0.33, -0.02), (0.15, 0)]
    outline = np.vstack([right, np.array(right[:0:-1]) * (-1, 1)])
    cloth, chest = rng.choice(CLOTHS), rectangle(-0.24, -0.8, 0.24, -0.25)
    parts = [Part(disc(0.12, 0, 0) * (1, 0.5) + (0, -0.95), _flat(mix(finish.label, BLACK, 0.35)))]
    parts.append(Part(outline, finish.matt.row(finish.label), rng.choice(("knit", ""))))
    if cloth:
        hem = [(-waist, -0.24), (waist, -0.24), (0.33, -0.02), (0.15, 0), (-0.15, 0), (-0.33, -0.02)]
        parts.append(Part(np.array(hem), finish.matt.row(finish.trim), cloth))
    if finish.picture is not None:
        parts.append(Part(rectangle(-0.2, -0.4, 0.2, -0.1), finish.picture))
        chest = rectangle(-0.24, -0.82, 0.24, -0.41)
    return Product(1.06, 1, parts, [Panel(_part_of(chest, 0.05, 0.04, 0.95, 0.96), finish.label)])


def device(rng: Random, finish: Finish) -> Product:
    """A telephone, a charger or the like: a slab with round corners."""
    half, corner = rng.uniform(0.25, 0.6), rng.uniform(0.04, 0.1)

    def slab(inset: float, shift: float = 0) -> np.ndarray:
        centres = rectangle(corner - half, corner - 1, half - corner, -corner)
        angles = _QUARTER + np.pi / 2 * np.arange(2, 6)[:, None]
        rays = np.stack([np.cos(angles), np.sin(angles)], axis=2)
        return (centres[:, None] + (corner - inset) * rays).reshape(-1, 2) + np.array((shift, 0))

    parts = [Part(slab(0, 0.025), _flat(mix(finish.body, BLACK, 0.4))), Part(slab(0), finish.gloss.row(finish.body))]
    parts.append(Part(slab(0.025), _flat(finish.label)))
    parts.append(
        Part(rectangle(-0.6 * half, -0.2, 0.6 * half, -0.08), _flat(finish.label), rng.choice(("grille", "icons")))
    )
    panel = Panel(rectangle(0.06 - half, -0.9, half - 0.06, -0.24), finish.label)
    return Product(2 * half + 0.05, rng.uniform(0.8, 1), parts, [panel])


Shape = Callable[[Random, Finish], Product]
RANGES: dict[str, tuple[Shape, ...]] = {  # what each trade sells its goods in; the others use boxes
    "skin_care": (bottle, bottle, box, jar, tube),
    "make_up": (bottle, box, jar, tube),
    "hair": (bottle, bottle, tube, pouch),
    "clothes": (shirt,),
    "outdoor": (shirt, bottle),
    "bedding": (pouch,),
    "phones": (device, device, box),
    "appliances": (device, box),
    "kitchen": (tin, jar, box),
    "snacks": (pouch, pouch, tin, jar),
    "tea": (tin, box, pouch),
    "health": (bottle, bottle, box),
    "baby": (tin, bottle, pouch, shirt),
    "tools": (device, tube, box),
    "pets": (pouch, pouch, tin),
    "car": (bottle, tin, device),
}


def _lathe(profile: list[tuple[float, float]], tip: float) -> np.ndarray:
    """The outline of the side of something round, from its (y, radius) at each level from the top down."""
    right = np.array(profile)[:, ::-1]
    near_half = np.stack([np.cos(_FRONT), tip * np.sin(_FRONT)], axis=1)
    top, bottom = (near_half * radius + (0, y) for y, radius in (profile[0], profile[-1]))
    return np.vstack([right, bottom, right[::-1] * (-1, 1), top[::-1]])


def _drum(finish: Finish, colour: Colour, top: float, bottom: float, radius: float) -> list[Part]:
    lid = Part(disc(radius) * (1, finish.tip) + (0, top), _flat(mix(colour, WHITE, 0.15)))
    return [lid, Part(_lathe([(top, radius), (bottom, radius)], finish.tip), finish.gloss.row(colour))]


def _label(rng: Random, finish: Finish, top: float, bottom: float, radius: float) -> tuple[list[Part], float]:
    """Paper round a cylinder, with bands of colour or a picture; and the bottom of what it leaves for print."""

    def ring(start: float, end: float) -> np.ndarray:
        return _lathe([(start, radius), (end, radius)], finish.tip)

    parts = [Part(ring(top, bottom), finish.matt.row(finish.label))]
    parts.append(Part(ring(top, top + rng.uniform(0.01, 0.04)), finish.gloss.row(finish.trim)))
    foot = bottom + (top - bottom) * (rng.choice((0.02, 0.1, 0.16)) if finish.picture is None else 0.28)
    if finish.picture is None:
        parts.append(Part(ring(foot, bottom), finish.gloss.row(finish.trim), rng.choice(("", "", "dots", "lace"))))
    else:
        light = cv2.resize(finish.gloss.row(WHITE), finish.picture.shape[1::-1])
        parts.append(Part(ring(foot, bottom), cv2.multiply(finish.picture, light, scale=1 / 255)))
    return parts, foot - 0.01


def _round_panel(finish: Finish, top: float, bottom: float, radius: float) -> Panel:
    reach, front = 0.8, finish.tip * radius
    return Panel(
        rectangle(-reach * radius, top + front / 2, reach * radius, bottom + front / 2), finish.label, 0.5 / reach
    )


def _artwork(rng: Random, finish: Finish, face: np.ndarray) -> tuple[list[Part], float, float]:
    """A band or a wave of colour on a flat face, and the top and bottom of what it leaves for print."""
    x, level = np.linspace(0, 1, 12), rng.uniform(0.74, 0.9) if finish.picture is None else rng.uniform(0.58, 0.72)
    edge = np.stack([x, level + rng.choice((0, 0.04)) * np.sin(rng.uniform(3, 7) * x + rng.uniform(0, 6))], axis=1)
    to_face = cv2.getPerspectiveTransform(_UNIT, face)
    pattern = rng.choice(("", "", "dots", "lace"))
    band = project(to_face, np.vstack([edge, (1, 1), (0, 1)]))
    parts = [Part(band, _flat(finish.trim), pattern) if finish.picture is None else Part(band, finish.picture)]
    if rng.random() < 0.5:
        parts.append(Part(_part_of(face, 0, 0, 1, rng.uniform(0.02, 0.08)), _flat(finish.trim)))
    return parts, 0.11, level - 0.06


def _face(edge: list[tuple[float, float]], other: list[tuple[float, float]]) -> np.ndarray:
    """The quad between two upright edges."""
    left, right = sorted((edge, other))
    return np.array([left[0], right[0], right[1], left[1]], np.float32)


def _part_of(quad: np.ndarray, left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return project(cv2.getPerspectiveTransform(_UNIT, quad), rectangle(left, top, right, bottom))


def _flat(colour: Colour) -> np.ndarray:
    return np.array([[mix(colour, WHITE, 0.1), mix(colour, BLACK, 0.11)]], np.uint8)
