"""Text that a photograph already holds, found with the bundled detector and reader.

The detector alone takes windows and railings for text, and the reader alone misses what is small, faint or foreign.
So a line counts if either of them is sure. docs/benchmarks-accuracy.md gives the results.
"""

import math
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from ..files.storage import digest, file_digest
from ..reading import BUNDLED_DETECTOR, BUNDLED_RECOGNISER, Detection, Detector, TextLine, TextReader, same_place
from ..reading.outlines import core_outlines

_VERSION = "2"  # of the rule below
# The larger a line, the easier it is to read, and the more area is lost if it is clutter. So the surer it must be.
_NEEDED = (  # up to this share of the picture: the detector's score, or else the reader's
    (0.004, 0.5, 0.3),
    (0.04, 0.6, 0.3),
    (math.inf, 0.75, 0.6),
)
_MIN_LONE_SCORE = 0.9  # clutter is often read as one character
_SAME_LINE = 0.7  # share of the smaller polygon
_MIN_STEP = 8  # grey levels between neighbouring pixels; a picture with no such step holds no text


@cache
def finder_identity() -> str:
    """Changes with the rule and with the models."""
    return digest(_VERSION, file_digest(BUNDLED_DETECTOR), file_digest(BUNDLED_RECOGNISER))


def sensitive_reader() -> TextReader:
    """The bundled models, with a detector that also gives the lines that it doubts: faint text is among them."""
    reader = TextReader.bundled()
    assert reader.detector
    return TextReader(Detector(reader.detector.network, sure_score=0), reader.recogniser)


def find_text(image: np.ndarray) -> list[np.ndarray]:
    """The polygons of the text in a uint8 RGB picture, legible or not."""
    if _is_blank(image):
        return []
    reader = sensitive_reader()
    assert reader.detector
    detection = reader.detector.detect(image)
    lines = reader.recogniser.read(image, detection.lines)
    return [line.polygon for line in likely_text(lines, detection, image.shape[0] * image.shape[1])]


def likely_text(lines: Sequence[TextLine], detection: Detection, picture_area: int) -> list[TextLine]:
    """Those of the detected lines that are not clutter."""
    outlines = [
        (view.to_picture(outline.polygon), outline.score)
        for view in detection.views
        if view.maps
        for outline in core_outlines(view.maps)
    ]

    def is_text(line: TextLine) -> bool:
        characters, area = sum(map(str.isalnum, line.text)), cv2.contourArea(line.polygon)
        _, min_detection, min_reading = next(row for row in _NEEDED if area < row[0] * picture_area)
        if characters and line.score >= (min_reading if characters > 1 else _MIN_LONE_SCORE):
            return True
        return any(
            score >= min_detection
            and cv2.contourArea(polygon) >= _SAME_LINE * area
            and same_place(polygon, line.polygon, _SAME_LINE)
            for polygon, score in outlines
        )

    return list(filter(is_text, lines))


def _is_blank(image: np.ndarray) -> bool:
    """A plain wall or sheet, for which the models need not even be loaded."""
    return bool(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, None).max() < _MIN_STEP)
