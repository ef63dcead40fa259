"""Painting the small signs of a built street: their supports, sides, shadows and faces."""

import math

import cv2
import numpy as np

from ...backgrounds.built import Face, finishes, textures
from ...backgrounds.built.canvas import toned
from ...backgrounds.built.face import in_image
from ...backgrounds.built.materials import METALS, POSTERS, near
from ...backgrounds.built.stage import SIDE
from ...colour import BLACK, mix
from .identity import INK, Colours
from .kinds import Kind
from .mounts import BRACKET_REACH, Space
from .site import Site

BAR = 0.05  # metres: the width of a post or an arm
POST_HEIGHT = 1.9  # metres, under its sign
ARMS = (0.12, 0.85)  # down a sign that juts out
POST_COLOUR = (120, 122, 124)
GLASS, BEHIND_GLASS = (96, 98, 96), (0.1, 0.3)  # what a window reflects, and its share in the colour of a poster
SIDE_LIGHT = 0.5
LIT_BOARD = 0.3  # a board with lamps inside takes only this power of the light
SHADOW_OPACITY = 0.35
FRAMED_SHARE = 0.5
FRAME_INSET = 0.35  # of the margin
FINISH_FROM_PX = 8000  # a board of fewer pixels is too small to show any dirt


def silhouette(site: Site, board: Face, kind: Kind) -> np.ndarray | None:
    """The outline of a board with its sides; None if it is not wholly ahead of the camera."""
    if not board.is_ahead():
        return None
    if not kind.thickness:
        return board.corners()
    if kind.mount == "bracket":  # it faces along the street
        back = site.stage.moved(board, kind.thickness * (1 if board.across[2] < 0 else -1), 0, 0)
    else:
        back = site.stage.moved(board, 0, 0, kind.thickness)
    return cv2.convexHull(in_image(board.vectors() + back.vectors()))[:, 0] if back.is_ahead() else None


def paint_board(
    site: Site, board: Face, outline: np.ndarray, kind: Kind, space: Space, colours: Colours, margin: float
) -> None:
    stage, rng = site.stage, site.rng
    colour, corners = site.light.colour_on(board, colours.board, LIT_BOARD if kind.lit else 1), board.corners()
    if kind.mount == "window":
        colour = mix(colour, GLASS, rng.uniform(*BEHIND_GLASS))
    _paint_supports(site, board, kind, space)
    if kind.thickness and kind.mount in ("wall", "pier"):
        shadow = kind.thickness * space.metre * np.array([math.cos(site.plan.light_angle), 1], np.float32)
        stage.fill_outline(outline + shadow, BLACK, SHADOW_OPACITY)
    if kind.thickness:
        stage.fill_outline(outline, toned(rng.choice((colour, near(rng, METALS))), SIDE_LIGHT))
    if board.width * board.height < FINISH_FROM_PX:
        stage.fill_outline(corners, colour)
    else:
        stage.paint(board, corners, finishes.finish(rng.choice(finishes.PLAIN)), colour)
        stage.edge(corners, toned(colour, SIDE))
    if kind.thickness and rng.random() < FRAMED_SHARE:
        inset = FRAME_INSET * margin
        frame = board.part(inset, inset, board.width - inset, board.height - inset).corners()
        stage.edge(frame, colours.second)
    if kind.lit:
        site.plan.lit.append(outline)


def paint_picture(site: Site, face: Face) -> None:
    site.stage.cover(face, textures.poster(site.rng.randrange(len(POSTERS))), site.rng.random() < 0.5, GLASS)


def _paint_supports(site: Site, board: Face, kind: Kind, space: Space) -> None:
    """The post under a road sign, or the arms from a wall; unless they would cross text."""
    bar, bars = BAR * space.metre, []
    if kind.mount == "post":
        left = (board.width - bar) / 2
        bars = [board.part(left, board.height, left + bar, board.height + POST_HEIGHT * space.metre)]
    elif kind.mount == "bracket":
        reach = (BRACKET_REACH[0] + site.row.fascia_depth) * space.metre
        left = -reach if space.wall_is_left else board.width
        bars = [board.part(left, at * board.height, left + reach, at * board.height + bar) for at in ARMS]
    for outline in map(site.stage.outline, bars):
        if outline is not None and site.text.is_clear(outline):
            site.stage.fill_outline(outline, POST_COLOUR if kind.mount == "post" else INK)
            site.signs.add(outline)
