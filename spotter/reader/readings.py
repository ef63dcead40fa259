"""What the networks made of a picture, as bytes for the cache, and many of those as arrays to search."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .posteriors import FRAME, Posteriors

# Raise it when the layout below changes, or anything that changes what is read from a picture.
VERSION = 1

_COUNTS = struct.Struct("<3I")  # lines, points, frames; their records follow in that order
_LINE = np.dtype([("points", "<u4"), ("frames", "<u4"), ("vertical", "?"), ("turned", "?")])
_POINT = np.dtype(("<f4", 2))


class ReadLine(NamedTuple):
    polygon: np.ndarray
    vertical: bool
    frames: np.ndarray  # FRAME records
    turned: bool = False  # a second reading of another line, on its side


def encode(lines: Sequence[ReadLine]) -> bytes:
    table = np.array([(len(line.polygon), len(line.frames), line.vertical, line.turned) for line in lines], _LINE)
    counts = _COUNTS.pack(len(lines), table["points"].sum(), table["frames"].sum())
    points = (line.polygon.astype("<f4").tobytes() for line in lines)
    return b"".join([counts, table.tobytes(), *points, *(line.frames.tobytes() for line in lines)])


@dataclass(frozen=True, eq=False)
class Readings:
    """The lines of several pictures; each field has an item for every line."""

    pictures: np.ndarray  # the index of the line's picture
    polygons: list[np.ndarray]
    vertical: np.ndarray
    turned: np.ndarray
    posteriors: Posteriors

    @classmethod
    def decode(cls, entries: Sequence[bytes]) -> "Readings":
        counts, parts = [], []
        for entry in map(memoryview, entries):
            lines, points, _ = _COUNTS.unpack_from(entry)
            first = _COUNTS.size + lines * _LINE.itemsize
            second = first + points * _POINT.itemsize
            counts.append(lines)
            parts.append((entry[_COUNTS.size : first], entry[first:second], entry[second:]))
        table, corners, frames = (
            np.frombuffer(b"".join(part[i] for part in parts), kind) for i, kind in enumerate((_LINE, _POINT, FRAME))
        )
        corners = corners.copy()  # callers may write to their polygons
        return cls(
            np.repeat(np.arange(len(entries)), counts),
            [corners[start:end] for start, end in pairwise([0, *table["points"].cumsum().tolist()])],
            table["vertical"],
            table["turned"],
            Posteriors(frames, table["frames"].astype(np.int64)),
        )
