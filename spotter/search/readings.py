"""What the networks made of a picture, as bytes for the cache, and many of those as arrays to search."""

import json
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from synthtext_zh.reading import FRAME, Alphabet, Posteriors, TextLine, text_of

from ..hits import Hit, points

# Raise it when the layout below changes, or anything that changes what is read from a picture.
VERSION = 10

# A picture's entry is its pages, back to back. Each has this head, then its lines, points, frames and spotted keywords.
_HEAD = struct.Struct("<7I")  # page number, width, height, and the bytes of each of the four parts
_LINE = np.dtype([("points", "<u4"), ("frames", "<u4"), ("follows", "<i4"), ("vertical", "?"), ("rejected", "?")])
_POINT = np.dtype(("<f4", 2))


class Spotted(NamedTuple):
    """What an R-CNN said of its own keywords."""

    scores: Mapping[str, float]
    hits: Sequence[Hit]


class PageRecord(NamedTuple):
    picture: int  # the index of its entry
    number: int  # from 1
    size: tuple[int, int]  # width, height
    lines: range  # their indices in the `Readings`
    spotted_json: bytes

    def spotted(self) -> Spotted:
        scores, hits = json.loads(self.spotted_json)
        return Spotted(
            scores, [Hit(word, score, np.array(polygon, np.float32), page=self.number) for word, score, polygon in hits]
        )


def encode(number: int, size: tuple[int, int], lines: Sequence[TextLine], spotted: Spotted) -> bytes:
    """One page."""
    rows = [(len(line.polygon), len(line.frames), line.follows, line.vertical, line.rejected) for line in lines]
    hits = [(hit.keyword, hit.score, points(hit.polygon)) for hit in spotted.hits]
    parts = [
        np.array(rows, _LINE).tobytes(),
        b"".join(line.polygon.astype("<f4").tobytes() for line in lines),
        b"".join(line.frames.tobytes() for line in lines),
        json.dumps([spotted.scores, hits], ensure_ascii=False).encode(),
    ]
    return b"".join([_HEAD.pack(number, *size, *map(len, parts)), *parts])


def _split(entry: bytes) -> Iterator[tuple[int, tuple[int, int], list[memoryview]]]:
    """Each page's number, size and four parts."""
    start = 0
    while start < len(entry):
        number, width, height, *lengths = _HEAD.unpack_from(entry, start)
        start += _HEAD.size
        parts = []
        for length in lengths:
            parts.append(memoryview(entry)[start : start + length])
            start += length
        yield number, (width, height), parts


@dataclass(frozen=True, eq=False)
class Readings:
    """The lines of several pictures; each field but `pages` has an item for every line."""

    pages: list[PageRecord]
    page_of: np.ndarray  # the index of the line's page
    polygons: list[np.ndarray]
    vertical: np.ndarray
    rejected: np.ndarray  # as in `TextLine`
    follows: np.ndarray  # the index of the line that wraps into this one, or -1
    posteriors: Posteriors

    @classmethod
    def decode(cls, entries: Sequence[bytes]) -> "Readings":
        pages, records, first = [], [], 0
        for picture, entry in enumerate(entries):
            for number, size, parts in _split(entry):
                lines = range(first, first + len(parts[0]) // _LINE.itemsize)
                pages.append(PageRecord(picture, number, size, lines, bytes(parts[3])))
                records.append(parts)
                first = lines.stop
        table, corners, frames = (
            np.frombuffer(b"".join(parts[i] for parts in records), kind)
            for i, kind in enumerate((_LINE, _POINT, FRAME))
        )
        corners = corners.copy()  # callers may write to their polygons
        page_of = np.repeat(np.arange(len(pages)), [len(page.lines) for page in pages])
        firsts = np.array([page.lines.start for page in pages], int)[page_of]
        return cls(
            pages,
            page_of,
            [corners[start:end] for start, end in pairwise([0, *table["points"].cumsum().tolist()])],
            table["vertical"],
            table["rejected"],
            np.where(table["follows"] < 0, -1, table["follows"] + firsts),
            Posteriors(frames, table["frames"].astype(np.int64)),
        )

    def lines_of(self, page: PageRecord) -> list[int]:
        """In reading order, without the rejected ones."""
        return [index for index in page.lines if not self.rejected[index]]

    def text_line(self, index: int, alphabet: Alphabet) -> TextLine:
        frames = self.posteriors.line(index)
        return TextLine(*text_of(frames, alphabet), self.polygons[index], bool(self.vertical[index]), frames)
