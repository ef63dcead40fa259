"""The graphic design on the front of a package, in a square from (0, 0) to (1, 1). Its numbers are proportions."""

from random import Random
from typing import Literal, NamedTuple

import numpy as np

from ..ornaments.stencil import disc, polar, turned

Paint = Literal["body", "label", "trim", "second", "tint", "metal", "gold", "white", "dark"]

_ACROSS = np.linspace(0, 1, 13)
_LEAF = np.array([(0, 0), (0.22, -0.3), (0.26, -0.6), (0, -1), (-0.2, -0.65), (-0.2, -0.3)])


class Decal(NamedTuple):
    """A shape that is printed on a part, and cut off at the part's outline."""

    outline: np.ndarray  # (n, 2)
    paint: Paint
    pictured: bool = False  # shows the advert's photograph instead, if it has one
    pattern: str = ""  # an ornament that covers it


class Zone(NamedTuple):
    """A band of one colour that is left for print."""

    top: float
    bottom: float
    paint: Paint


def design(rng: Random) -> tuple[list[Decal], list[Zone]]:
    """A head, a foot with a picture or a motif, and the label's own colour between them."""
    head, foot = rng.choice((0, 0, 0.03, 0.06, 0.2, 0.26)), rng.uniform(0.62, 0.86)
    decals, zones = [Decal(band(0, 1), "label")], [Zone(head + 0.05, foot - 0.04, "label")]
    if head:
        decals.append(Decal(band(0, head), "trim"))
    if head > 0.1:
        decals.append(Decal(band(head + 0.01, head + 0.02), rng.choice(("gold", "second"))))
        zones.insert(0, Zone(0.04, head - 0.02, "trim"))
    return decals + rng.choice((_waves, _waves, _plate, _leaves, _facets, _rules))(rng, foot), zones


def band(top: float | np.ndarray, bottom: float | np.ndarray) -> np.ndarray:
    """From side to side, with enough points to be bent round a cylinder."""
    upper, lower = (np.stack(np.broadcast_arrays(_ACROSS, edge), axis=1) for edge in (top, bottom))
    return np.vstack([upper, lower[::-1]])


def _waves(rng: Random, top: float) -> list[Decal]:
    wave = top + rng.choice((0, 0.03, 0.06)) * (1 + np.sin(rng.uniform(2, 6) * _ACROSS + rng.uniform(0, 6)))
    lower = np.minimum(1, wave + 0.01 + rng.uniform(0, 0.05) * _ACROSS)
    return [Decal(band(wave, lower), "second"), Decal(band(lower, 1), "trim", pictured=True)]


def _plate(rng: Random, top: float) -> list[Decal]:
    """An oval picture over a strip."""
    half = (1 - top) / 2
    oval = disc(1) * (rng.uniform(0.25, 0.45), 0.9 * half)
    middle = rng.choice((0.5, 0.5, 0.62)), top + half
    return [
        Decal(band(top + half, 1), "trim"),
        Decal(1.08 * oval + middle, rng.choice(("white", "gold"))),
        Decal(oval + middle, "second", pictured=True),
    ]


def _leaves(rng: Random, top: float) -> list[Decal]:
    root, paints = (rng.uniform(0.3, 0.7), 0.99), list[Paint](("trim", "second", "tint"))
    leaves = [turned(_LEAF * rng.uniform(0.6, 1), angle) for angle in np.linspace(-1.3, 1.3, rng.randint(4, 6))]
    return [Decal(leaf * (0.3, 0.99 - top) + root, rng.choice(paints)) for leaf in leaves]


def _facets(rng: Random, top: float) -> list[Decal]:
    rising = top + (1 - top) * (0.7 * _ACROSS)[:: rng.choice((1, -1))]
    badge = polar(1 + 0.1 * (np.arange(24) % 2), np.linspace(0, 2 * np.pi, 24, endpoint=False)) * (0.09, 0.05)
    return [
        Decal(band(rising[::-1], 1), "tint"),
        Decal(band(rising, 1), "trim", pictured=True),
        Decal(badge + np.array((rng.choice((0.2, 0.8)), 0.92)), "gold"),
    ]


def _rules(rng: Random, top: float) -> list[Decal]:
    """Sparse, as costly goods are."""
    paint: Paint = rng.choice(("gold", "trim", "dark"))
    return [Decal(band(y, y + 0.008), paint) for y in (top, top + 0.02)] + [Decal(band(0.96, 1), "tint")]
