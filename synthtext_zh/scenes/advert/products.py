"""The shapes of products. Each is 1 high and stands on y = 0, with its middle at x = 0; y runs downwards.

The numbers in a shape are its proportions. `tip` is how far it is seen from above: a circle's height over its width.
"""

from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from ...geometry import extent, project, rectangle
from ...layout.box import Box
from ..ornaments.stencil import disc
from .lights import Material
from .packaging import Decal, Paint, design

TIPS = (0.1, 0.22)
MODELS = 40  # of each shape, at each tip; colours, light and print are chosen apart from them
FLANK_DARKNESS = (0.12, 0.3)
PRINT_REACH = 0.82  # of a cylinder's radius

_FRONT = np.linspace(0, np.pi, 13)  # the near half of a circle, from right to left
_QUARTER = np.linspace(0, np.pi / 2, 6)
_UNIT = rectangle(0, 0, 1, 1)


class Part(NamedTuple):
    outline: np.ndarray  # float32 (n, 2)
    paint: Paint
    material: Material | None  # None is one flat colour
    decals: tuple[Decal, ...]
    darkness: float
    from_unit: np.ndarray  # 3x3, from the unit square to the upright box around it


class Panel(NamedTuple):
    """A place for print."""

    to_product: np.ndarray  # 3x3, from the unit square with the print's top left at (0, 0)
    size: tuple[float, float]
    paint: Paint
    darkness: float
    radius: float  # of the cylinder that it lies on, in its own widths; 0 if it is flat
    sideways: bool
    is_key: bool = False  # holds one short word


class Product(NamedTuple):
    width: float
    height: float  # that it has beside the others of its range
    parts: list[Part]  # from back to front
    panels: list[Panel]


Shape = Callable[[Random, float], Product]


@cache
def model(shape: Shape, tip: float, number: int) -> Product:
    return shape(Random(f"{shape.__name__}/{tip}/{number}"), tip)


def bottle(rng: Random, tip: float) -> Product:
    radius, cap, shoulder = rng.uniform(0.17, 0.28), rng.uniform(0.1, 0.24), rng.uniform(0.03, 0.16)
    neck, has_pump, top = radius * rng.uniform(0.35, 0.85), rng.random() < 0.35, cap - 1
    profile = [(top + shoulder * (1 - np.cos(a)), neck + (radius - neck) * np.sin(a)) for a in _QUARTER]
    outline = _lathe([*profile, (-0.03, radius), (-0.01, 0.97 * radius), (0, 0.9 * radius)], tip)
    decals, panels = _round_design(rng, top + shoulder + rng.uniform(0, 0.05), -0.04, radius, tip)
    parts = [_part(outline, "body", rng.choice(("gloss", "gloss", "matt")), decals)]
    paint: Paint = rng.choice(("trim", "metal", "gold", "white", "dark"))
    if has_pump:
        spout = [(-0.9 * radius, -0.965), (-0.88 * radius, -0.985), (-0.03, -1), (0.04, -1), (0.045, -0.95)]
        spout += [(-0.04, -0.95), (-0.05, -0.972)]
        parts += [_part(rectangle(-0.018, -0.96, 0.018, top), paint, "gloss"), _part(np.array(spout), paint, "card")]
    parts += _drum(rng, paint, top - cap * (0.45 if has_pump else 1), top, neck, tip)
    return Product(2 * radius, rng.uniform(0.85, 1), parts, panels)


def jar(rng: Random, tip: float) -> Product:
    radius, lid = rng.uniform(0.42, 0.62), rng.uniform(0.2, 0.3)
    levels, widths = (lid - 1, lid - 0.95, -0.08, -0.02, 0), (0.9, 1, 1, 0.96, 0.88)
    outline = _lathe([(y, width * radius) for y, width in zip(levels, widths, strict=True)], tip)
    decals, panels = _round_design(rng, lid - 0.94, -0.07, radius, tip)
    cover = _drum(rng, rng.choice(("trim", "metal", "gold", "white")), -1, lid - 1, 0.98 * radius, tip)
    return Product(2 * radius, rng.uniform(0.45, 0.58), [_part(outline, "body", "gloss", decals), *cover], panels)


def tin(rng: Random, tip: float) -> Product:
    radius = rng.uniform(0.27, 0.42)
    decals, panels = _round_design(rng, -0.94, -0.02, radius, tip)
    body = _part(_lathe([(-0.98, radius), (0, radius)], tip), "metal", rng.choice(("gloss", "matt")), decals)
    cover = _drum(rng, rng.choice(("metal", "trim", "gold")), -1, rng.uniform(-0.98, -0.93), 1.02 * radius, tip)
    return Product(2.04 * radius, rng.uniform(0.7, 0.9), [body, *cover], panels)


def tube(rng: Random, tip: float) -> Product:
    crimp, cap = rng.uniform(0.19, 0.26), rng.uniform(0.11, 0.18)
    radius = 0.7 * crimp
    outline = _lathe([(-1, crimp), (-0.6, 0.92 * crimp), (-cap - 0.03, radius), (-cap, 0.88 * radius)], tip / 3)
    decals, panels = _round_design(rng, -0.95, -cap, 1.1 * radius, tip / 3, span=crimp)
    decals.append(Decal(rectangle(-crimp, -1, crimp, -0.95), "label", pattern="grille"))
    stand = _drum(rng, rng.choice(("trim", "white", "metal")), -cap, 0, 0.92 * radius, tip)
    return Product(2 * crimp, rng.uniform(0.85, 1), [*stand, _part(outline, "label", "gloss", decals)], panels)


def box(rng: Random, tip: float) -> Product:
    return _carton(rng, rng.uniform(0.42, 1.2), rng.uniform(0.1, 0.24), tip)


def book(rng: Random, tip: float) -> Product:
    return _carton(rng, rng.uniform(0.6, 0.75), rng.uniform(0.03, 0.09), tip / 2)


def pouch(rng: Random, tip: float) -> Product:
    half, y = rng.uniform(0.32, 0.42), np.linspace(-1, 0, 13)
    left, right = (
        np.stack([side * half * (1 + 0.06 * np.sin(np.pi * y) + [rng.gauss(0, 0.006) for _ in y]), y], axis=1)
        for side in (-1, 1)
    )
    decals, panels = _flat_design(rng, rectangle(-half, -0.93, half, -0.04), margin=0.13)
    decals.append(Decal(rectangle(-half, -1, half, -0.95), "body", pattern="grille"))
    part = _part(np.vstack([right, left[::-1]]), "body", "foil", decals)
    return Product(2 * half, rng.uniform(0.8, 1), [part], panels)


def shirt(rng: Random, tip: float) -> Product:
    waist, sleeve = rng.uniform(0.28, 0.33), rng.choice((0.0, 0.0, 0.5))
    right = [(0, -0.9), (0.08, -0.92), (0.115, -1), (0.125, -1), (0.33, -0.93), (0.43, -0.8), (0.53, sleeve - 0.64)]
    right += [(0.52, sleeve - 0.63), (0.41, sleeve - 0.57), (0.4, sleeve - 0.58), (0.31, -0.7), (0.3, -0.68)]
    right += [(waist, -0.4), (0.32, -0.2), (0.34, -0.03), (0.33, -0.02), (0.15, 0)]
    outline = np.vstack([right, np.array(right[:0:-1]) * (-1, 1)])
    outline = _rounded(outline + [(rng.gauss(0, 0.006), rng.gauss(0, 0.005)) for _ in outline])
    decals = [Decal(disc(0.15) * (1, 0.9) + (0, -1), rng.choice(("tint", "trim")))]
    if cloth := rng.choice(("knit", "lace", "dots", "")):
        decals.append(Decal(rectangle(-0.36, -0.16, 0.36, 0), rng.choice(("label", "trim")), pattern=cloth))
    decals.append(Decal(rng.choice((disc(0.14, 0, -0.33), rectangle(-0.18, -0.44, 0.18, -0.2))), "second", True))
    parts = [_part(disc(0.115) * (1, 0.6) + (0, -0.94), "label", None, darkness=0.3)]
    parts.append(_part(outline, "label", "cloth", decals))
    return Product(1.06, 1, parts, [_panel(rectangle(-0.24, -0.82, 0.24, -0.47), "label")])


def device(rng: Random, tip: float) -> Product:
    """A telephone, a remote control or the like: a slab with round corners."""
    half, corner = rng.uniform(0.22, 0.45), rng.uniform(0.04, 0.12)

    def slab(inset: float, shift: float = 0) -> np.ndarray:
        centres = rectangle(corner - half, corner - 1, half - corner, -corner)
        angles = _QUARTER + np.pi / 2 * np.arange(2, 6)[:, None]
        rays = np.stack([np.cos(angles), np.sin(angles)], axis=2)
        return (centres[:, None] + (corner - inset) * rays).reshape(-1, 2) + np.array((shift, 0))

    decals = [Decal(slab(0.012), "metal"), Decal(slab(0.02), "label")]
    decals.append(Decal(rectangle(0.07 - half, -0.92, half - 0.07, -0.7), "dark", pictured=True))
    if rng.random() < 0.5:
        keys, panels = _keys(rng, Box(0.06 - half, -0.53, half - 0.06, -0.07))
        decals += keys
    else:
        controls = rectangle(-0.7 * half, -0.17, 0.7 * half, -0.07)
        decals.append(Decal(controls, "label", pattern=rng.choice(("grille", "icons"))))
        panels = []
    panels.append(_panel(rectangle(0.06 - half, -0.67, half - 0.06, -0.56 if panels else -0.2), "label"))
    parts = [_part(slab(0, 0.03), "body", None, darkness=0.45), _part(slab(0), "body", "card", decals)]
    return Product(2 * half + 0.06, rng.uniform(0.8, 1), parts, panels)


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
    "books": (book,),
}


def _part(
    outline: np.ndarray, paint: Paint, material: Material | None, decals: list[Decal] | None = None, darkness: float = 0
) -> Part:
    (left, top), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
    from_unit = cv2.getPerspectiveTransform(_UNIT, rectangle(left, top, right, bottom))
    printed = tuple(decal._replace(outline=decal.outline.astype(np.float32)) for decal in decals or ())
    return Part(outline.astype(np.float32), paint, material, printed, darkness, from_unit)


def _panel(quad: np.ndarray, paint: Paint, darkness: float = 0, radius: float = 0, sideways: bool = False) -> Panel:
    return Panel(cv2.getPerspectiveTransform(_UNIT, quad), extent(quad), paint, darkness, radius, sideways)


def _keys(rng: Random, pad: Box) -> tuple[list[Decal], list[Panel]]:
    rows, paint = rng.randint(3, 4), rng.choice(list[Paint](("dark", "metal", "tint", "trim")))
    pitch, gap = pad.height / rows, pad.height / rows / 4
    keys = [key for row in range(rows) for key in pad.row(pad.top + row * pitch, pitch - gap).columns(3, gap)]
    decals = [Decal(_rounded(rectangle(*key)), paint) for key in keys]
    return decals, [_panel(rectangle(*key.inset(gap / 2)), paint)._replace(is_key=True) for key in keys]


def _carton(rng: Random, front: float, side: float, tip: float) -> Product:
    way, lean, back = rng.choice((-1, 1)), front * tip * rng.uniform(0.1, 0.4), side * (0.2 + 2 * tip)
    corner, far, rear = way * (front - side) / 2, -way * (front + side) / 2, way * (front + side) / 2
    near_edge = [(corner, -0.92), (corner, 0)]
    far_edge, rear_edge = [(far, -0.92 - lean / 3), (far, -lean)], [(rear, -0.92 - back / 2), (rear, -back)]
    face, flank = _face(near_edge, far_edge), _face(near_edge, rear_edge)
    lid = np.array([far_edge[0], near_edge[0], rear_edge[0], (far + way * side, -0.92 - lean / 3 - back / 2)])
    flank_paint: Paint = rng.choice(("label", "body", "trim"))
    darkness = rng.uniform(*FLANK_DARKNESS)
    decals, panels = _flat_design(rng, face, margin=0.07)
    spine = np.roll(project(cv2.getPerspectiveTransform(_UNIT, flank), rectangle(0.15, 0.08, 0.85, 0.92)), -1, axis=0)
    parts = [_part(lid, "tint", None), _part(flank, flank_paint, "card", darkness=darkness)]
    parts.append(_part(face, "label", "card", decals[1:]))
    panels.append(_panel(spine, flank_paint, darkness, sideways=True))
    return Product(front + side, rng.uniform(0.85, 1), parts, panels)


def _flat_design(rng: Random, face: np.ndarray, margin: float) -> tuple[list[Decal], list[Panel]]:
    on_face, (decals, zones) = partial(project, cv2.getPerspectiveTransform(_UNIT, face)), design(rng)
    panels = [_panel(on_face(rectangle(margin, top, 1 - margin, bottom)), paint) for top, bottom, paint in zones]
    return [decal._replace(outline=on_face(decal.outline)) for decal in decals], panels


def _round_design(
    rng: Random, top: float, bottom: float, radius: float, tip: float, span: float = 0
) -> tuple[list[Decal], list[Panel]]:
    """A design round a cylinder. Its decals reach `span` to either side, if that is more than the radius."""
    (decals, zones), height, reach = design(rng), bottom - top, PRINT_REACH * radius

    def bent(points: np.ndarray) -> np.ndarray:
        x = 2 * points[:, 0] - 1
        sag = tip * radius * np.sqrt(np.maximum(0, 1 - x**2))
        return np.stack([max(radius, span) * x, top + height * points[:, 1] + sag], axis=1)

    def panel(upper: float, lower: float, paint: Paint) -> Panel:
        front = top + tip * radius  # the edges of a zone sag most in the middle, and least at the ends of the print
        quad = rectangle(-reach, front + height * upper, reach, front + height * lower - tip * radius / 3)
        return _panel(quad, paint, radius=0.5 / PRINT_REACH)

    return [decal._replace(outline=bent(decal.outline)) for decal in decals], [panel(*zone) for zone in zones]


def _lathe(profile: list[tuple[float, float]], tip: float) -> np.ndarray:
    """The outline of the side of something round, from its (y, radius) at each level from the top down."""
    right = np.array(profile)[:, ::-1]
    near_half = np.stack([np.cos(_FRONT), tip * np.sin(_FRONT)], axis=1)
    top, bottom = (near_half * radius + (0, y) for y, radius in (profile[0], profile[-1]))
    return np.vstack([right, bottom, right[::-1] * (-1, 1), top[::-1]])


def _drum(rng: Random, paint: Paint, top: float, bottom: float, radius: float, tip: float) -> list[Part]:
    material: Material = "metal" if paint in ("metal", "gold") else rng.choice(("gloss", "matt"))
    lid = _part(disc(radius) * (1, tip) + (0, top), paint, None, darkness=0.08)
    return [lid, _part(_lathe([(top, radius), (bottom, radius)], tip), paint, material)]


def _face(edge: list[tuple[float, float]], other: list[tuple[float, float]]) -> np.ndarray:
    """The quad between two upright edges."""
    left, right = sorted((edge, other))
    return np.array([left[0], right[0], right[1], left[1]], np.float32)


def _rounded(outline: np.ndarray) -> np.ndarray:
    """With each corner cut off."""
    step = np.roll(outline, -1, axis=0) - outline
    return np.stack([outline + step / 4, outline + 3 * step / 4], axis=1).reshape(-1, 2)
