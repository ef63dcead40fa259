"""A sample and its labels. `geometry` states the polygon convention."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .pictures import decode_jpeg


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    text: str
    polygon: np.ndarray  # float32 (n, 2)
    char_quads: np.ndarray  # float32 (len(text), 4, 2), spaces too
    vertical: bool
    font: str


@dataclass(frozen=True, slots=True, eq=False)
class Keyword:
    text: str
    polygon: np.ndarray  # float32 (n, 2)
    line: int  # index in `Sample.lines`


@dataclass(frozen=True, eq=False)
class Sample:
    jpeg: bytes = field(repr=False)
    size: tuple[int, int]  # width, height
    lines: tuple[Line, ...]
    keywords: tuple[Keyword, ...]
    ignore: tuple[np.ndarray, ...]  # polygons that are neither text nor background
    background: str
    skipped: Mapping[str, int] = field(default_factory=dict)  # reason -> how often, while this sample was made

    @cached_property
    def image(self) -> np.ndarray:
        """uint8 (H, W, 3), RGB; decoded on first use."""
        return decode_jpeg(self.jpeg)
