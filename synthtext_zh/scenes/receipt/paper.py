"""The strip of paper on the desk, with its shadow, its wrinkles and its torn end."""

from random import Random

import cv2
import numpy as np

from ...colour import Colour
from ...effects.camera.fields import darken
from ...geometry import Size
from ...layout.box import Box
from ...layout.page import Page

COLOURS: tuple[Colour, ...] = ((250, 250, 248), (246, 246, 242), (244, 243, 234), (240, 242, 245), (250, 240, 238))
WIDTH_EM = (19, 26)
MAX_WIDTH = 0.92  # of the picture's
DESK_LEFT = (0.3, 0.7)  # the share of the spare width that lies left of the paper
DESK_ABOVE_EM = (0, 3)
MARGIN_X_EM, MARGIN_Y_EM = 1.1, 1.5
MAX_MARGIN = 0.05  # of the paper's width, or of the picture's height
SHADOW_EM = (0.1, 0.6)
SHADOW_OPACITY = 0.45
TOOTH_PX = 8  # of the torn edge
END_OF_ROLL_SHARE = 0.08  # of receipts have a pink stripe down one side
STRIPE_EM, STRIPE_COLOUR = 0.6, (238, 150, 170)

CELL_PX = 4  # on which the shades are worked out
CURL_RADIANS, CURL_DEPTH = (2, 9), (0, 0.07)
CRUMPLED_SHARE = 0.45
FACETS, FACET_DEPTH = (25, 70), (0.04, 0.11)
FACET_REACH = 0.35  # of the paper's width


def sample_roll(rng: Random, picture: Box, em: int) -> Box:
    """Where the paper may lie, down to the foot of the picture."""
    width = min(MAX_WIDTH * picture.width, em * rng.uniform(*WIDTH_EM))
    left = (picture.width - width) * rng.uniform(*DESK_LEFT)
    return picture.column(left, width).below(min(MAX_MARGIN * picture.height, em * rng.uniform(*DESK_ABOVE_EM)))


def printable(paper: Box, em: int) -> Box:
    return paper.inset(
        min(MARGIN_X_EM * em, MAX_MARGIN * paper.width), min(MARGIN_Y_EM * em, MAX_MARGIN * paper.height)
    )


class Paper:
    """It reaches the foot of the picture until it is torn off."""

    def __init__(self, page: Page, rng: Random, box: Box, em: int) -> None:
        self.box, self._image = box, page.plan.image
        self._desk = self._image.copy()
        _cast_shadow(self._image, box, rng.choice([-1, 1]) * em * rng.uniform(*SHADOW_EM))
        left, top, right, bottom = map(round, box)
        if (sheet := self._image[top:bottom, left:right]).size:
            knots = (sheet.shape[1] // CELL_PX + 2, len(sheet) // CELL_PX + 2)
            colours = _shades(rng, knots)[..., None] * np.array(rng.choice(COLOURS), np.float32)
            cv2.resize(colours.astype(np.uint8), sheet.shape[1::-1], sheet)
        if rng.random() < END_OF_ROLL_SHARE:
            stripe = rng.choice([box.left_column, box.right_column])(STRIPE_EM * em)
            page.fill(stripe, STRIPE_COLOUR)

    def tear_off(self, end: int) -> None:
        """Show the desk again below a toothed edge at the row `end`."""
        teeth_end = end + TOOTH_PX // 2
        self._image[teeth_end:] = self._desk[teeth_end:]
        if (strip := self._image[end:teeth_end]).size:
            teeth = np.abs(np.arange(strip.shape[1]) % TOOTH_PX - TOOTH_PX // 2)
            cv2.copyTo(self._desk[end:teeth_end], (np.arange(len(strip))[:, None] >= teeth).view(np.uint8), strip)


def _shades(rng: Random, size: Size) -> np.ndarray:
    """float32 gains: the paper curls as its roll did, and may have been crumpled into facets."""
    width, height = size
    along = np.linspace(0, rng.uniform(*CURL_RADIANS), height, dtype=np.float32) + rng.uniform(0, 2 * np.pi)
    shades = np.repeat(1 - rng.uniform(*CURL_DEPTH) * (1 + np.sin(along))[:, None] / 2, width, axis=1)
    if rng.random() < CRUMPLED_SHARE:
        facets, depth = np.zeros((height, width), np.uint8), rng.uniform(*FACET_DEPTH)
        for _ in range(rng.randint(*FACETS)):
            x, y, reach = rng.randrange(width), rng.randrange(height), FACET_REACH * width
            corners = [(x + rng.uniform(-reach, reach), y + rng.uniform(-reach, reach)) for _ in range(3)]
            cv2.fillConvexPoly(facets, np.array(corners, np.int32), rng.randrange(256), cv2.LINE_AA)
        shades -= cv2.blur(facets, (3, 3)) * np.float32(depth / 255)
    return shades


def _cast_shadow(image: np.ndarray, paper: Box, reach: float) -> None:
    """On the desk to the right of the paper, or to its left if `reach` is negative."""
    edge = paper.right if reach > 0 else paper.left
    left, right = sorted(max(0, round(x)) for x in (edge, edge + reach))
    strip = image[round(paper.top) :, left:right]
    if strip.size:
        gains = np.linspace(1 - SHADOW_OPACITY, 1, strip.shape[1])[:: 1 if reach > 0 else -1]
        darken(strip, gains[None, :, None].repeat(3, axis=2))
