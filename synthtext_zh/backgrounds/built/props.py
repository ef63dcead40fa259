"""What stands before the walls and takes no text: trees, lanterns, poles, cables, lamps and air conditioners.

Each is left out where it would hide text. Only leaves may touch it.
"""

from random import Random
from typing import Protocol

import cv2
import numpy as np

from ...geometry import SHIFT, fixed_point, rectangle, scale_shift, window_around
from . import textures
from .canvas import toned
from .face import in_image
from .row import Row, Shopfront
from .stage import Point, Stage

MAX_FURNISHED = 3  # the farther shops get none
# Shares of shops, and then of streets.
AIR_CONDITIONER, LANTERNS, SPOTLIGHTS, PLANT, GOODS = 0.6, 0.25, 0.25, 0.35, 0.45
CABLES, TREE, POLE, BRANCH, RAILING = 0.6, 0.4, 0.3, 0.35, 0.3
BRANCH_REACH = (0.26, 0.5)  # of the picture's height, from an upper corner
CARTONS = ((170, 130, 86), (150, 112, 74), (200, 196, 186), (160, 44, 36), (40, 84, 140))
GOLD, LANTERN_RED, IRON, BARK, CASING = (214, 160, 50), (200, 30, 24), (38, 38, 40), (66, 56, 46), (196, 194, 188)

_CABLE_CLEARANCE = np.array([0, 2], np.float32)  # px
_OVAL = np.exp(1j * np.linspace(0, 2 * np.pi, 20, endpoint=False)).view(float).reshape(-1, 1, 2).astype(np.float32)


class Text(Protocol):
    """That of the scene."""

    def is_clear(self, outline: np.ndarray) -> bool:
        """Whether a convex polygon of the picture touches none of it."""

    def pass_behind(self, left: int, top: int, alpha: np.ndarray) -> bool:
        """Let it pass behind what has this alpha in a window of the picture, if it all stays readable."""


def furnish(rng: Random, row: Row, text: Text) -> None:
    stage = row.stage
    for shop in row.shops[:MAX_FURNISHED]:
        _furnish_shop(rng, row, shop, text)
    if row.indoors:
        return
    if rng.random() < CABLES:
        height = row.shops[0].top + rng.uniform(-0.1, 0.8)
        for _ in range(rng.randint(1, 4)):
            _cable(rng, stage, height, -row.fascia_depth - 0.3, text)
    kerb = max(stage.eye[2] / 2, -2.5)
    between = stage.eye[0] * kerb / stage.eye[2]  # where the kerb crosses the line of sight
    if rng.random() < POLE:
        x = between + rng.choice((-1, 1)) * rng.uniform(1, 3.5)
        _pole(stage, (x, -9, kerb), rng.uniform(0.1, 0.22), rng.choice(((140, 140, 136), IRON)), text)
    if rng.random() < TREE:
        x, height = between + rng.choice((-1, 1)) * rng.uniform(1.5, 4), rng.uniform(4, 5.5)
        if _foliage(rng, stage, (x, -height, kerb), rng.uniform(1.1, 1.8), text):
            _pole(stage, (x, 0.6 - height, kerb), 0.13, BARK, text)
    if row.shows_ground and rng.random() < RAILING:
        _railing(stage, between + rng.uniform(-4, 1), kerb, rng.choice((CASING, IRON)), text)
    if rng.random() < BRANCH:
        width, height = stage.size
        corner = width * rng.choice((0.02, 0.98)), height * rng.uniform(-0.1, 0.15)
        _leaves(rng, stage, corner, rng.uniform(*BRANCH_REACH) * height, text)


def _furnish_shop(rng: Random, row: Row, shop: Shopfront, text: Text) -> None:
    stage, depth = row.stage, row.fascia_depth
    if not row.indoors and shop.tiers and rng.random() < AIR_CONDITIONER:
        x, y = rng.uniform(shop.left, shop.right - 0.8), -shop.top - rng.uniform(0.3, 0.7)
        if _is_box_clear(stage, (x, y - 0.55, -0.35), (x + 0.8, y, 0), text):
            stage.cover(stage.box((x, y - 0.55, -0.35), (x + 0.8, y, 0), CASING), textures.air_conditioner())
    if rng.random() < LANTERNS:
        for x in (shop.left + 0.6, shop.right - 0.6):
            _lantern(stage, (x, 0.36 - shop.lintel, -depth), text)
    over_fascia = stage.front(shop.left, -shop.top - 0.14, shop.right, -shop.top, -depth - 0.5)
    if not row.indoors and rng.random() < SPOTLIGHTS and stage.frame.may_show(over_fascia):
        for x in np.arange(shop.left + 0.6, shop.right - 0.3, 1.2).tolist():
            low, high = (x, -shop.top - 0.14, -depth - 0.5), (x + 0.2, -shop.top - 0.04, -depth - 0.38)
            if _is_box_clear(stage, low, (x + 0.2, -shop.top, -depth), text):
                stage.fill(stage.level(-shop.top - 0.04, x + 0.09, x + 0.11, -depth - 0.4, -depth), IRON)
                stage.fill(stage.box(low, high, CASING), IRON)
    if row.shows_ground and not row.indoors and rng.random() < GOODS:
        _cartons(rng, stage, rng.uniform(shop.left, shop.right - 1.5), text)
    if row.shows_ground and rng.random() < PLANT:
        x = rng.choice((shop.left + 0.4, shop.right - 0.7))
        _pole(stage, (x, -0.45, -0.7), 0.34, rng.choice(((150, 88, 62), CASING, IRON)), text)
        _foliage(rng, stage, (x + 0.17, -0.85, -0.55), 0.55, text)


def _is_box_clear(stage: Stage, low: Point, high: Point, text: Text) -> bool:
    """And in the picture."""
    front, back = (stage.front(*low[:2], *high[:2], z) for z in (low[2], high[2]))
    if not (corners := stage.frame.clipped(front)):
        return False
    return text.is_clear(cv2.convexHull(in_image(corners + stage.frame.clipped(back)))[:, 0])


def _pole(stage: Stage, top: Point, width: float, colour: tuple[float, float, float], text: Text) -> None:
    foot = (top[0] + width, 0, top[2] + width)
    if _is_box_clear(stage, top, foot, text):
        front = stage.box(top, foot, colour)
        for left, right, light in ((0, 1, 0.7), (0.15, 0.7, 0.9), (0.25, 0.5, 1.1)):  # so that it looks round
            stage.fill(front.part(left * width, 0, right * width, front.height), toned(colour, light))


def _foliage(rng: Random, stage: Stage, centre: Point, radius: float, text: Text) -> bool:
    if not (spot := stage.spot(centre)):
        return False
    return _leaves(rng, stage, spot[0].tolist(), radius * spot[1], text)


def _leaves(rng: Random, stage: Stage, middle: tuple[float, float], reach: float, text: Text) -> bool:
    """A crown that reaches so many pixels from its middle."""
    (x, y), crown = middle, rng.randrange(textures.CROWNS)
    square = rectangle(x - reach, y - reach, x + reach, y + reach)
    window, (left, top) = window_around(stage.image, square, 0)
    if not window.size:
        return False
    step = 2 * reach / textures.CROWN_PX
    to_window = scale_shift(step, step, x - reach - left, y - reach - top)[:2]
    leaves = cv2.warpAffine(textures.crown(crown), to_window, window.shape[1::-1])
    alpha = cv2.extractChannel(leaves, 3)
    if not (text.is_clear(square) or text.pass_behind(left, top, alpha)):
        return False
    gaps = cv2.cvtColor(cv2.bitwise_not(alpha), cv2.COLOR_GRAY2RGB)
    cv2.add(cv2.multiply(window, gaps, scale=1 / 255), cv2.cvtColor(leaves, cv2.COLOR_RGBA2RGB), window)
    return True


def _cartons(rng: Random, stage: Stage, left: float, text: Text) -> None:
    """Stacks of goods on the pavement."""
    for x in sorted((left, left + 0.55, left + 1.1), key=lambda x: -abs(x - stage.eye[0])):
        colour, layers = rng.choice(CARTONS), rng.randint(1, 4)
        if not _is_box_clear(stage, (x, -0.33 * layers, -0.8), (x + 0.55, 0, -0.4), text):
            continue
        for layer in range(layers):
            shift, tone = rng.uniform(0, 0.06), toned(colour, rng.uniform(0.6, 0.95))
            front = stage.box((x + shift, -0.33 * layer - 0.32, -0.8), (x + shift + 0.48, -0.33 * layer, -0.4), tone)
            stage.fill(front, tone)


def _railing(stage: Stage, left: float, z: float, colour: tuple[float, float, float], text: Text) -> None:
    face = stage.front(left, -1.05, left + 4, 0, z)
    if (outline := stage.outline(face)) is not None and text.is_clear(outline):
        bars = [(x, 0.0, x + 0.025, face.height) for x in np.arange(0, face.width, 0.16).tolist()]
        stage.fill_areas(face, [*bars, *((0, y, face.width, y + 0.045) for y in (0, 0.15, 0.9))], toned(colour, 0.85))


def _lantern(stage: Stage, centre: Point, text: Text) -> None:
    x, y, z = centre
    if not (stage.frame.may_show(stage.front(x, y - 0.2, x, y + 0.2, z)) and (spot := stage.spot(centre))):
        return
    (x, y), scale = spot[0].tolist(), spot[1]

    def oval(down: float, width: float, height: float) -> np.ndarray:
        return cv2.transform(_OVAL, np.array([[scale * width, 0, x], [0, scale * height, y + scale * down]]))

    if not text.is_clear(oval(0.05, 0.3, 0.45)):
        return
    stage.fill_outline(oval(-0.25, 0.004, 0.12), IRON)
    stage.fill_outline(oval(0.3, 0.022, 0.16), toned(GOLD, 0.9))
    stage.fill_outline(oval(0, 0.09, 0.22), GOLD)
    for ring in range(4):
        stage.fill_outline(oval(0, 0.25 * (1 - ring / 4), 0.19), toned(LANTERN_RED, 0.62 + 0.14 * ring))


def _cable(rng: Random, stage: Stage, height: float, z: float, text: Text) -> None:
    rise, sag = rng.uniform(-0.04, 0.04), rng.uniform(0.002, 0.012)
    plane = stage.front(0, -height, 1, 1, z)
    ahead = [vector for x in range(-12, 13, 2) if (vector := plane.at(x, rise * x - sag * x * x))[2] > 1]
    points = in_image(ahead)
    if len(points) > 1 and all(
        text.is_clear(np.vstack([piece - _CABLE_CLEARANCE, piece[::-1] + _CABLE_CLEARANCE]))
        for piece in _pieces_in(points, stage)
    ):
        cv2.polylines(stage.image, [fixed_point(points)], False, IRON, 1, cv2.LINE_AA, SHIFT)


def _pieces_in(points: np.ndarray, stage: Stage) -> list[np.ndarray]:
    """The straight pieces of a line from left to right that reach into the picture."""
    xs = points[:, 0].tolist()
    return [points[i : i + 2] for i in range(len(xs) - 1) if xs[i + 1] > 0 and xs[i] < stage.size[0]]
