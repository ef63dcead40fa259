"""Things in a background that stand in front of its text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import cv2
import numpy as np

from ..colour import blend


class Foreground(NamedTuple):
    """A window of the image in which some pixels keep their colour, whatever is painted there."""

    left: int
    top: int
    alpha: np.ndarray  # uint8 (h, w): 255 where the paint is wholly hidden

    def window_of(self, image: np.ndarray) -> np.ndarray:
        rows, columns = self.alpha.shape
        return image[self.top : self.top + rows, self.left : self.left + columns]


@contextmanager
def painting_behind(things: Sequence[Foreground], image: np.ndarray, mask: np.ndarray | None = None) -> Iterator[None]:
    """What the block paints on `image`, and adds to the `mask` of ink, passes behind these things."""
    unpainted = [thing.window_of(image).copy() for thing in things]
    yield
    for thing, pixels in zip(things, unpainted, strict=True):
        blend(thing.window_of(image), thing.alpha, pixels)
        if mask is not None:
            ink = thing.window_of(mask)
            cv2.multiply(ink, cv2.bitwise_not(thing.alpha), ink, 1 / 255)
