"""Things that look like text and are not, so that a detector learns to pass them over.

None has the shape of a character: there is no plain ring, cross, square or thin arrow, and no grid of a few cells.
"""

from random import Random

import cv2
import numpy as np

from ...colour import Colour, blend, solid
from ...geometry import extent, rectangle, warp, window_around
from . import codes, patterns, symbols
from .stencil import Stencil

SYMBOLS: dict[str, Stencil] = {"logo": symbols.logo, "icon": symbols.icon, "arrow": symbols.arrow}  # for a square
STRIPS: dict[str, Stencil] = {"flourish": symbols.flourish, "icons": symbols.icon_row}  # 4 to 10 times as wide as high
CODES: dict[str, Stencil] = {"barcode": codes.barcode, "qr": codes.qr_code}
PATTERNS: dict[str, Stencil] = {  # for any shape
    "windows": patterns.windows,
    "grille": patterns.grille,
    "knit": patterns.knit,
    "lace": patterns.lace,
    "dots": patterns.dots,
}
ORNAMENTS = SYMBOLS | STRIPS | CODES | PATTERNS

MIN_SIDE = 4  # px


def paint_ornament(
    image: np.ndarray,
    quad: np.ndarray,
    kind: str,
    rng: Random,
    colour: Colour,
    background: Colour | None = None,
    opacity: float = 1.0,
) -> None:
    """Paint one of `ORNAMENTS` into a float32 (4, 2) quad, clockwise from its top left. It may leave the image.

    Without a `background`, the image shows between the strokes.
    """
    width, height = map(round, extent(quad))
    if min(width, height) >= MIN_SIDE and window_around(image, quad, 0)[0].size:
        paint_stencil(image, quad, ORNAMENTS[kind](rng, (width, height)), colour, background, opacity)


def paint_stencil(
    image: np.ndarray,
    quad: np.ndarray,
    stencil: np.ndarray,
    colour: Colour,
    background: Colour | None = None,
    opacity: float = 1.0,
) -> None:
    """Like `paint_ornament`, from a stencil that is at hand and at most about twice as large as the quad."""
    window, corner = window_around(image, quad, 0)
    if not window.size:
        return
    size, whole = window.shape[1::-1], rectangle(0, 0, *stencil.shape[::-1])
    to_stencil = cv2.getPerspectiveTransform(quad - np.array(corner, np.float32), whole)
    coats = [] if background is None else [(np.full_like(stencil, 255), background)]
    for coverage, paint in [*coats, (stencil, colour)]:
        alpha = warp(coverage, to_stencil, size)
        blend(window, alpha if opacity == 1 else cv2.convertScaleAbs(alpha, None, opacity), solid(size, paint))


__all__ = ["CODES", "ORNAMENTS", "PATTERNS", "STRIPS", "SYMBOLS", "paint_ornament", "paint_stencil"]
