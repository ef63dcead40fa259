"""Blocks of vertical text whose characters also stand in rows, which the detector then takes for lines.

The ink shows which way such a block runs if its columns are further apart than its rows. In a square grid only the
words do.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from ..geometry import extent, rectangle
from ..keywords import fold_variants
from .recogniser import TextLine, total_weight

_GRID_PX = 4  # lines are grouped on a grid this coarse
_MIN_LINES = 3
_MIN_THICKNESS_PX = 10
# These are in thicknesses of the block's lines.
_MAX_LINE_GAP = 1.0
_SIDE_MARGIN, _END_MARGIN = 2.0, 0.3  # the detector may have missed an outer column
_MIN_HEIGHT = 3.5
_COLUMN_WIDTH = (0.5, 1.5)
_MAX_PITCH = 2.2
_COLUMN_PAD = 0.04

_MAX_WIDTH_RATIO = 1.25  # of the widest column to the narrowest
# Of the blank share across the block to that down it.
_MIN_GUTTER_RATIO = 0.7
_CLEAR_GUTTER_RATIO = 1.3
_MIN_WEIGHT = 0.8  # of the columns, against the rows': both read the same characters


class ColumnBlock(NamedTuple):
    columns: list[np.ndarray]  # polygons
    clear: bool  # the gutters alone show that the text is vertical

    def reads_downwards(self, down: Sequence[TextLine], across: Sequence[TextLine]) -> bool:
        """From the readings of its columns, and of the lines that the detector found in it."""
        # It may have found both rows and columns, which read the same characters twice.
        found = max(total_weight([line for line in across if line.vertical == vertical]) for vertical in (False, True))
        legible = total_weight(down) >= _MIN_WEIGHT * found
        return legible and (self.clear or _words(down) > _words(across))


def _words(lines: Sequence[TextLine]) -> int:
    """How many pairs of neighbouring characters are a word."""
    from ..text.words import dictionary

    texts = (fold_variants(line.text) for line in lines)
    return sum(first + second in dictionary().frequencies for text in texts for first, second in pairwise(text))


def column_blocks(image: np.ndarray, lines: Sequence[np.ndarray]) -> Iterator[ColumnBlock]:
    """What may be such blocks among these lines of an RGB picture."""
    for group in _groups(image, lines):
        thickness = float(np.median([min(extent(line)) for line in group]))
        points, margins = np.vstack(group), np.array([_SIDE_MARGIN, _END_MARGIN]) * thickness
        left, top = (points.min(0) - margins).clip(0).astype(int)
        right, bottom = (points.max(0) + margins).clip(0).astype(int)
        window = image[top:bottom, left:right]
        if window.size and thickness >= _MIN_THICKNESS_PX and len(window) >= _MIN_HEIGHT * thickness:
            columns, clear = _columns(_ink(window), thickness)
            if columns:
                yield ColumnBlock([column + np.array([left, top], np.float32) for column in columns], clear)


def _groups(image: np.ndarray, lines: Sequence[np.ndarray]) -> Iterator[list[np.ndarray]]:
    """Of lines that nearly touch."""
    if len(lines) < _MIN_LINES:
        return
    covered = np.zeros([side // _GRID_PX + 1 for side in image.shape[:2]], np.uint8)
    outlines = [(line / _GRID_PX).astype(np.int32) for line in lines]
    for line, outline in zip(lines, outlines, strict=True):
        cv2.fillPoly(covered, [outline], 1)
        cv2.polylines(covered, [outline], True, 1, max(1, round(_MAX_LINE_GAP * min(extent(line)) / _GRID_PX)))
    _, labels = cv2.connectedComponents(covered)
    x, y = (
        np.array([outline.mean(0) for outline in outlines]).clip(0, np.subtract(covered.shape[::-1], 1)).astype(int).T
    )
    for label in np.unique(labels[y, x]):
        members = np.flatnonzero(labels[y, x] == label)
        if len(members) >= _MIN_LINES:
            yield [lines[index] for index in members.tolist()]


def _ink(window: np.ndarray) -> np.ndarray:
    """bool: the rarer of its light and its dark pixels."""
    light = cv2.threshold(cv2.cvtColor(window, cv2.COLOR_RGB2GRAY), 0, 1, cv2.THRESH_OTSU)[1].astype(bool)
    return ~light if 2 * np.count_nonzero(light) > light.size else light


def _runs(flags: np.ndarray) -> np.ndarray:
    """(n, 2): the start and end of each run of True."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _columns(ink: np.ndarray, thickness: float) -> ColumnBlock:
    """Nothing, unless the ink lies in even columns with gutters about as wide as any between its rows, or wider."""
    bands = _runs(np.count_nonzero(ink, axis=0) > 0)
    widths = np.diff(bands)[:, 0] / thickness
    even = (widths > _COLUMN_WIDTH[0]) & (widths < _COLUMN_WIDTH[1])
    bands, widths = bands[even], widths[even]
    if len(bands) < 2 or widths.max() > _MAX_WIDTH_RATIO * widths.min():
        return ColumnBlock([], False)
    pitches, rows = np.diff(bands[:, 0]) / thickness, np.count_nonzero(ink[:, bands[0, 0] : bands[-1, 1]], axis=1) > 0
    inked_rows = np.flatnonzero(rows)
    blank_across, blank_down = 1 - widths.mean() / pitches.mean(), 1 - rows[inked_rows[0] : inked_rows[-1] + 1].mean()
    if pitches.max() > _MAX_PITCH or blank_across < _MIN_GUTTER_RATIO * blank_down:
        return ColumnBlock([], False)
    pad, columns = _COLUMN_PAD * thickness, []
    for left, right in bands:
        own_rows = np.flatnonzero(ink[:, left:right].any(1))
        columns.append(rectangle(left - pad, own_rows[0] - pad, right + pad, own_rows[-1] + 1 + pad))
    return ColumnBlock(columns, blank_across > _CLEAR_GUTTER_RATIO * blank_down)
