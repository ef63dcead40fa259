"""A sample and its labels. `geometry` states the polygon convention."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

import cv2
import numpy as np

from .files.pictures import decode_jpeg

BUILT_PREFIX = "built/"  # of `Sample.background`, in a scene that is built in code
OWN_BLOCK = -1  # in a `Sample`, such a line gets a block number that no other line has


class Cell(NamedTuple):
    """A cell of a table. Tables, rows and columns count from 0; a merged cell is known by its top left."""

    table: int  # among the tables of its sample
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1


NO_CELL = Cell(-1, -1, -1, -1, -1)  # in files that have no room for None


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    text: str
    polygon: np.ndarray  # float32 (n, 2)
    char_quads: np.ndarray  # float32 (len(text), 4, 2), spaces too
    vertical: bool
    font: str
    block: int = OWN_BLOCK  # the lines of one sign, paragraph or cell share it, and follow each other in the sample
    cell: Cell | None = None

    def moved(self, polygon: np.ndarray, char_quads: np.ndarray) -> "Line":
        return Line(self.text, polygon, char_quads, self.vertical, self.font, self.block, self.cell)


@dataclass(frozen=True, slots=True, eq=False)
class Keyword:
    text: str
    polygon: np.ndarray  # float32 (n, 2)
    line: int  # index in `Sample.lines`


@dataclass(frozen=True, eq=False)
class Sample:
    jpeg: bytes = field(repr=False)
    size: tuple[int, int]  # width, height
    lines: tuple[Line, ...]  # in reading order
    keywords: tuple[Keyword, ...]
    ignore: tuple[np.ndarray, ...]  # polygons that are neither text nor background
    background: str
    skipped: Mapping[str, int] = field(default_factory=dict)  # reason -> how often, while this sample was made
    counts: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # "signs on boards" -> (2, of 5 signs)
    photographs: tuple[str, ...] = ()  # the name of every photograph whose pixels are in the picture
    mask_png: bytes | None = field(default=None, repr=False)  # see `encode_mask`
    clean_jpeg: bytes | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if any(line.block == OWN_BLOCK for line in self.lines):
            unused = count(max(line.block for line in self.lines) + 1)
            lines = (replace(line, block=next(unused)) if line.block == OWN_BLOCK else line for line in self.lines)
            object.__setattr__(self, "lines", tuple(lines))

    @cached_property
    def image(self) -> np.ndarray:
        """uint8 (H, W, 3), RGB; decoded on first use."""
        return decode_jpeg(self.jpeg)

    @cached_property
    def mask(self) -> np.ndarray | None:
        """uint8 (H, W): how much of each pixel is the ink of labelled text. None without `outputs.mask`."""
        if self.mask_png is None:
            return None
        return cv2.imdecode(np.frombuffer(self.mask_png, np.uint8), cv2.IMREAD_GRAYSCALE)

    @cached_property
    def clean(self) -> np.ndarray | None:
        """uint8 (H, W, 3), RGB: the same picture without the text. None without `outputs.clean`."""
        return None if self.clean_jpeg is None else decode_jpeg(self.clean_jpeg)


def encode_mask(mask: np.ndarray) -> bytes:
    """uint8 (H, W) as a grey PNG, for `Sample.mask_png`."""
    return cv2.imencode(".png", mask)[1].tobytes()
