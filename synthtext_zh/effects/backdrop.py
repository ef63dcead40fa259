"""What lies under a line, and how well a colour stands out from it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from ..colour import Colour, luminance
from ..colour.rgb import chroma, with_luminance
from ..geometry import rectify, scale_shift, warp
from ..layout import Placed

SAMPLES = 8  # along each side of a character
MAX_CHARS = 64  # a longer line is sampled more coarsely
WORST_CLUTTER = 0.7  # of the clutter under one character, which counts however calm the rest of the line is
BLUE_ACUITY = 0.6  # fine detail is harder to see in blue against yellow than in red against green

Range = tuple[float, float]


@dataclass(eq=False)
class Backdrop:
    """The ranges are those of spots a quarter of a character wide, so that no part of any character is lost."""

    colour: Colour  # the mean
    grey: Range
    clutter: float  # grey levels between places a stroke or so apart
    samples: np.ndarray | None = None  # uint8 RGB; None if all have the one colour

    @classmethod
    def plain(cls, colour: Colour) -> Self:
        grey = luminance(colour)
        return cls(colour, (grey, grey), 0.0)

    @classmethod
    def under(cls, placed: Placed, image: np.ndarray) -> Self:
        if placed.line.arc:  # what the arc encloses is not under it
            size = (SAMPLES * min(MAX_CHARS, len(placed.line.text)), SAMPLES)
            return cls.sampled(cv2.resize(rectify(image, placed.polygon), size, interpolation=cv2.INTER_NEAREST))
        line = placed.line
        size = SAMPLES * min(MAX_CHARS, max(1, round(line.length / line.thickness))), SAMPLES
        size = size[::-1] if line.vertical else size
        width, height = line.extent
        to_line = scale_shift(width / size[0], height / size[1])
        return cls.sampled(warp(image, placed.to_image.dot(to_line), size, smooth=False, extend=True))

    @classmethod
    def sampled(cls, samples: np.ndarray) -> Self:
        """From uint8 RGB samples, SAMPLES by SAMPLES for each character."""
        rows, columns = samples.shape[:2]
        pixels = samples.tobytes()
        if pixels[3:] == pixels[:-3]:
            return cls.plain((pixels[0], pixels[1], pixels[2]))
        greys = cv2.cvtColor(samples, cv2.COLOR_RGB2GRAY)
        steps = cv2.absdiff(greys[1:, 1:], greys[:-1, :-1])
        by_character = cv2.resize(steps, (columns // SAMPLES, rows // SAMPLES), interpolation=cv2.INTER_AREA).tobytes()
        clutter = max(cv2.mean(steps)[0], WORST_CLUTTER * max(by_character))
        return cls(cv2.mean(samples)[:3], _range(greys), clutter, samples)

    def contrast(self, colour: Colour, hue_weight: float = 0.0) -> float:
        """Grey levels between `colour` and the nearest part of the backdrop.

        A step of hue counts as `hue_weight` grey levels.
        """
        grey = _distance(luminance(colour), self.grey)
        if not hue_weight:
            return grey
        cr, cb = map(_distance, chroma(colour), self._chroma_ranges)
        return math.hypot(grey, hue_weight * cr, BLUE_ACUITY * hue_weight * cb)

    @cached_property
    def _chroma_ranges(self) -> list[Range]:
        """Of Cr and Cb, which few lines need."""
        if self.samples is None:
            return [(value, value) for value in chroma(self.colour)]
        return [_range(channel) for channel in cv2.split(cv2.cvtColor(self.samples, cv2.COLOR_RGB2YCrCb))[1:]]

    def max_contrast(self, lighter: bool) -> float:
        """That of white, or of black."""
        return 255 - self.grey[1] if lighter else self.grey[0]

    def is_lighter(self, colour: Colour) -> bool:
        return luminance(colour) > (self.grey[0] + self.grey[1]) / 2

    def side(self, colour: Colour, contrast: float) -> bool:
        """Whether `colour` should be made lighter, not darker, to have this contrast. It keeps its side if it can."""
        lighter = self.is_lighter(colour)
        return lighter if self.max_contrast(lighter) >= contrast else self.max_contrast(True) > self.max_contrast(False)

    def strengthened(self, colour: Colour, contrast: float, lighter: bool) -> Colour:
        """`colour`, made lighter or darker until it has this contrast, or is white or black."""
        if lighter:
            return with_luminance(colour, min(255.0, max(luminance(colour), self.grey[1] + contrast)))
        return with_luminance(colour, max(0.0, min(luminance(colour), self.grey[0] - contrast)))


def _range(samples: np.ndarray) -> Range:
    """Of the spots in one channel."""
    return cv2.minMaxLoc(cv2.blur(samples, (2, 2)))[:2]


def _distance(value: float, span: Range) -> float:
    return max(span[0] - value, value - span[1], 0.0)
