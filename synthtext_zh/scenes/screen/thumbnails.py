"""The small pictures of an app. All are pieces of the sample's one photograph."""

from functools import cached_property, lru_cache
from random import Random

import cv2
import numpy as np

from ...colour import WHITE
from ...geometry import Size
from ...layout.box import Box
from ...layout.page import Page, fill_rounded
from ..context import SceneContext

PHOTOGRAPH_SIZE = (384, 384)
PIECE = (0.2, 0.7)  # of the largest piece that has the thumbnail's shape
MAX_REDUCTION = 2.5  # a piece is no more times as wide as its thumbnail, or it would look grainy
# So that the pieces do not look like one picture.
FLIPPED_SHARE, RECOLOURED_SHARE = 0.5, 0.7
GAIN, MAX_TINT = (0.8, 1.5), 45  # the tint is in levels of each channel


class Thumbnails:
    def __init__(self, context: SceneContext, page: Page) -> None:
        self._context, self._page = context, page

    def put(self, box: Box, rng: Random, radius: float = 0) -> bool:
        """False if the photograph holds text, which would have no label here."""
        size = width, height = round(box.width), round(box.height)
        if min(size) < 1 or (photograph := self._photograph) is None:
            return False
        scale = min(MAX_REDUCTION, rng.uniform(*PIECE) * min(PHOTOGRAPH_SIZE) / max(size))
        piece_width, piece_height = max(1, int(scale * width)), max(1, int(scale * height))
        left, top = rng.randint(0, PHOTOGRAPH_SIZE[0] - piece_width), rng.randint(0, PHOTOGRAPH_SIZE[1] - piece_height)
        piece = photograph[top : top + piece_height, left : left + piece_width]
        if rng.random() < FLIPPED_SHARE:
            piece = cv2.flip(piece, 1)
        thumbnail = cv2.resize(piece, size)
        if rng.random() < RECOLOURED_SHARE:
            cv2.transform(thumbnail, _recolouring(rng), thumbnail)
        self._page.blend(box, _rounded(size, int(radius)), thumbnail)
        return True

    @cached_property
    def _photograph(self) -> np.ndarray | None:
        crop = self._context.photograph(PHOTOGRAPH_SIZE)
        if crop.excluded is not None:
            return None
        self._page.plan.name, self._page.plan.photographs = crop.name, (crop.name,)
        return crop.image


def _recolouring(rng: Random) -> np.ndarray:
    gain = rng.uniform(*GAIN)
    red, green, blue = (rng.uniform(0, MAX_TINT) for _ in range(3))
    return np.array([[gain, 0, 0, red], [0, gain, 0, green], [0, 0, gain, blue]], np.float32)


@lru_cache(maxsize=64)
def _rounded(size: Size, radius: int) -> np.ndarray:
    alpha = np.zeros(size[::-1], np.uint8)
    fill_rounded(alpha, Box(0, 0, *size), WHITE, radius)
    return alpha
