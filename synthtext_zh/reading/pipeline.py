"""Finds and reads the lines of a picture, whichever way up they are."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from ..geometry import rectangle
from .columns import ColumnBlock, column_blocks
from .detector import Detection, Detector
from .networks import BUNDLED_DETECTOR, BUNDLED_RECOGNISER, OnnxNetwork
from .order import broken_lines, in_reading_order, join_spaced
from .polygons import SAME_PLACE, overlaps, same_place, suppress
from .recogniser import Recogniser, TextLine, total_weight
from .spelling import spell
from .turning import best_way_up, read_whole

_MIN_READABLE_SCORE = 0.45  # a line under it is clutter, or too small or faint to read
_MIN_LONE_SCORE = 0.9  # clutter is often read as one character
_MIN_MENDED_WEIGHT = 0.9  # of that of its pieces


class Page(NamedTuple):
    """What the networks made of a picture. `upright` and `detection` are of the picture as it was turned for them."""

    lines: list[TextLine]  # in reading order, in the picture's own pixels; the unreadable ones too
    upright: np.ndarray
    detection: Detection
    quarters: int = 0  # the picture was turned anticlockwise by so many right angles
    rejected: tuple[TextLine, ...] = ()

    def to_picture(self, polygon: np.ndarray) -> np.ndarray:
        """A polygon of the upright picture in the picture's own pixels."""
        height, width = self.upright.shape[:2]
        for _ in range(self.quarters):
            polygon = np.stack([height - polygon[:, 1], polygon[:, 0]], axis=1)
            height, width = width, height
        return polygon


class TextReader:
    """With no `detector`, each picture is one line."""

    def __init__(self, detector: Detector | None, recogniser: Recogniser) -> None:
        self.detector, self.recogniser = detector, recogniser

    @classmethod
    @cache
    def bundled(cls) -> Self:
        """The bundled models on ONNX Runtime, loaded once in each process."""
        return cls(Detector(OnnxNetwork(BUNDLED_DETECTOR)), Recogniser(OnnxNetwork(BUNDLED_RECOGNISER)))

    def read(self, image: np.ndarray) -> Page:
        """`image` is uint8 (H, W, 3), RGB."""
        if self.detector is None:
            handwritten = self.recogniser.handwriting
            line = self.recogniser.read_handwriting(image, None) if handwritten else read_whole(self.recogniser, image)
            return Page([line], image, Detection([], [], []))
        page, quarters = self._read_turned(image, 0)
        if quarters:
            page = max(page, self._read_turned(image, quarters)[0], key=lambda each: total_weight(each.lines))
        lines = in_reading_order(join_spaced(page.lines))
        lines, rejected = (
            [replace(line, polygon=page.to_picture(line.polygon)) for line in each] for each in (lines, page.rejected)
        )
        return page._replace(lines=lines, rejected=tuple(rejected))

    def _read_turned(self, image: np.ndarray, quarters: int) -> tuple[Page, int]:
        """The lines are in the turned picture's pixels and in no order. Also the further turn that it seems to need."""
        assert self.detector
        upright = np.ascontiguousarray(np.rot90(image, quarters))
        detection = self.detector.detect(upright)
        lines = self._best_outlines(upright, detection)
        lines = self._mended(upright, lines)
        for block in column_blocks(upright, detection.lines):
            lines = self._with_columns(upright, lines, block)
        rejected = tuple(line for line in lines if line.rejected)
        lines, further = [line for line in lines if not line.rejected], 0
        if not self.recogniser.handwriting:
            lines, further = best_way_up(self.recogniser, upright, lines)
        return Page(lines, upright, detection, quarters, rejected), further

    def _best_outlines(self, image: np.ndarray, detection: Detection) -> list[TextLine]:
        """Of outlines in one place, all but those that read best are `rejected`. So are rivals that cannot be read."""
        lines = self.recogniser.read(image, detection.lines + detection.rivals)
        if not detection.rivals:
            return lines
        is_rival = np.arange(len(lines)) >= len(detection.lines)
        is_lost = is_rival & [not is_readable(line) for line in lines]
        order = np.lexsort(np.stack([[-line.weight for line in lines], is_lost]))
        shares, _ = overlaps([lines[index].polygon for index in order])
        kept = suppress((shares > SAME_PLACE) & (is_rival[order] | is_rival[order, None])) & ~is_lost[order]
        return [replace(lines[index], rejected=not stays) for index, stays in zip(order, kept, strict=True)]

    def _mended(self, image: np.ndarray, lines: list[TextLine]) -> list[TextLine]:
        """With each broken line read again as one, if it then reads as well."""
        broken = broken_lines([line for line in lines if not line.rejected])
        for (pieces, _), whole in zip(broken, self.recogniser.read(image, [each for _, each in broken]), strict=True):
            if whole.weight >= _MIN_MENDED_WEIGHT * total_weight(pieces):
                lines = [replace(line, rejected=True) if line in pieces else line for line in lines] + [whole]
        return lines

    def _with_columns(self, image: np.ndarray, lines: list[TextLine], block: ColumnBlock) -> list[TextLine]:
        """With the block's columns in place of the lines that were found in it, if it reads downwards."""
        points = np.vstack(block.columns)
        area = rectangle(*points.min(0), *points.max(0))
        found = [line for line in lines if same_place(line.polygon, area)]
        down = self.recogniser.read(image, block.columns)
        if not block.reads_downwards(down, [line for line in found if not line.rejected]):
            return lines
        return [line for line in lines if line not in found] + down


def is_readable(line: TextLine) -> bool:
    """Whether it is likely to be text, and rightly read."""
    characters = sum(map(str.isalnum, line.text))
    return characters > 0 and line.score >= (_MIN_READABLE_SCORE if characters > 1 else _MIN_LONE_SCORE)


def read_lines(image: np.ndarray, *, unreadable: bool = False) -> list[TextLine]:
    """The lines of a uint8 (H, W, 3) RGB picture in reading order, by the bundled models.

    `unreadable` also gives what was detected and could not be read: clutter, and text too small or faint.
    """
    reader = TextReader.bundled()
    return [
        replace(line, text=spell(line.frames, reader.recogniser.alphabet) or line.text) if is_readable(line) else line
        for line in reader.read(image).lines
        if unreadable or is_readable(line)
    ]
