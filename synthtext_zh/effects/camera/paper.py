"""Paper: its tint and its fibres."""

from functools import cache
from random import Random

import cv2
import numpy as np

from ...colour import Colour, luminance
from ...settings import Settings, Share
from ..picture import Picture
from .fields import random_field

TINTS: tuple[Colour, ...] = (
    (248, 248, 246), (244, 244, 244), (238, 240, 244), (250, 247, 238), (247, 241, 224), (234, 232, 226),
    (242, 233, 212),
)  # fmt: skip
TILE = 256  # px
FIBRES = ((1, 3.0), (3, 3.5), (32, 3.0))  # a size in px, and the grey levels that it takes at most
BLACK_LEVEL = (0, 36)  # toner is never quite black


class Paper(Settings):
    share: Share = 0.0

    def apply(self, picture: Picture, rng: Random) -> None:
        number = rng.randrange(len(TINTS))
        black = rng.uniform(*BLACK_LEVEL)
        white = luminance(TINTS[number]) / 255
        kept = min(white, picture.take_contrast(white * (1 - black / 255)))
        band = cv2.repeat(_tile(number), 1, picture.size[0] // TILE + 2)
        for top in range(0, picture.size[1], TILE):
            rows = picture.image[top : top + TILE]
            left = rng.randrange(TILE)  # so that the tiles do not line up
            # White becomes the paper, and ink is darker than that by the contrast that is kept.
            cv2.addWeighted(rows, kept, band[: len(rows), left : left + rows.shape[1]], 1, -255 * kept, rows)


@cache
def _tile(number: int) -> np.ndarray:
    rng = Random(number)
    marks = sum(levels * cv2.resize(random_field(rng, (TILE // px,) * 2), (TILE, TILE)) for px, levels in FIBRES)
    return (np.array(TINTS[number]) - np.asarray(marks - np.mean(marks))[..., None]).clip(0, 255).astype(np.uint8)
