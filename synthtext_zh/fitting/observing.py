"""Reading and measuring one picture. Real and rendered pictures go through the same code, so its errors cancel."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from ..backgrounds.existing_text import likely_text, sensitive_reader
from ..geometry import Size, extent, rectify
from ..glyphs.charsets import is_hanzi
from ..reading import TextLine, TextReader, is_readable
from . import pixel_measures
from .measures import Figures, measure_lines

_SMALL_AREA = 0.02  # of the picture; a larger line that is hard to read may be no text at all,
_MIN_UNSURE_CHARS = 4  # and so may a shorter one
_MIN_EDGE_THICKNESS_PX = 14  # in thinner lines no stroke reaches its full colour


class Reading(NamedTuple):
    lines: list[TextLine]  # read well enough to show their script and length
    unread: list[np.ndarray]  # the polygons of the other text
    doubtful: tuple[np.ndarray, ...] = ()  # probably clutter, but the reader sees characters in it
    quarters: int = 0  # right angles, anticlockwise, that would bring the picture upright


class Observation(NamedTuple):
    size: Size
    # As in `Figures`. Also "latin", one a line; and "brightness", "noise", "blur", "flat", "paper" and "found" (lines,
    # read or not), one a picture.
    values: dict[str, list[float]]


def read(image: np.ndarray, is_line: bool) -> Reading:
    reader = sensitive_reader()
    if is_line:
        return Reading([line for line in TextReader(None, reader.recogniser).read(image).lines if line.text], [])
    page = reader.read(image)
    lines, unread, area = [], [], image.shape[0] * image.shape[1]
    likely = likely_text(page.lines, page.detection, area)
    for line in likely:
        is_small = cv2.contourArea(line.polygon) < _SMALL_AREA * area
        if is_readable(line) or (is_small and sum(map(str.isalnum, line.text)) >= _MIN_UNSURE_CHARS):
            lines.append(line)
        else:
            unread.append(line.polygon)
    others = [line for line in page.lines if line not in likely and any(map(str.isalnum, line.text))]
    return Reading(lines, unread, tuple(line.polygon for line in others), page.quarters)


def observe(image: np.ndarray, reading: Reading) -> Observation:
    lines = reading.lines
    figures, grey = Figures(), cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    measure_lines(image, [line.text for line in lines], [line.polygon for line in lines], figures)
    thick = [line.polygon for line in lines if min(extent(line.polygon)) >= _MIN_EDGE_THICKNESS_PX]
    sigmas = [sigma for polygon in thick if (sigma := pixel_measures.edge_sigma(rectify(grey, polygon)))]
    values = {
        **figures.values,
        "latin": [float(not any(map(is_hanzi, line.text))) for line in lines],
        "found": [float(len(lines) + len(reading.unread))],
        "brightness": [float(grey.mean())],
        "noise": [pixel_measures.noise(grey)],
        "blur": [median(sigmas)] if sigmas else [],
        "flat": [pixel_measures.flat_share(grey)],
        "paper": [pixel_measures.paper_share(image)],
    }
    return Observation((image.shape[1], image.shape[0]), values)


def pooled(observations: Sequence[Observation], name: str) -> np.ndarray:
    """One measure's values from all these pictures."""
    return np.array([value for each in observations for value in each.values.get(name, ())], float)
