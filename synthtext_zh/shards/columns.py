"""Version 1 of the shard format: which datasets there are, and how a sample is spread over them.

docs/shards.md describes the same for users. Shards that exist must always open, so a change here is a new version.
"""

import math
import struct
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..labels import Keyword, Line, Sample

FORMAT_VERSION = 1
CHECKSUMS = "images/crc32"

Record = dict[str, bytes]  # dataset -> one sample's rows of it; for offsets, the differences between them


@dataclass(frozen=True)
class Column:
    name: str
    dtype: str
    within: str = ""  # the offsets that say which rows belong to a sample; "" for a row a sample
    row_shape: tuple[int, ...] = ()

    @cached_property
    def is_offsets(self) -> bool:
        return self.name.endswith("_offsets")

    @cached_property
    def row_bytes(self) -> int:
        return np.dtype(self.dtype).itemsize * math.prod(self.row_shape)


def _ragged(name: str, within: str = "", dtype: str = "u1", row_shape: tuple[int, ...] = ()) -> tuple[Column, Column]:
    return Column(f"{name}_offsets", "<i8", within), Column(name, dtype, f"{name}_offsets", row_shape)


_LINES, _KEYWORDS, _IGNORE, _SKIPPED = (f"images/{table}_offsets" for table in ("line", "keyword", "ignore", "skip"))

# Offsets come before the columns that they index, and the checksum covers the columns before it.
COLUMNS = (
    *_ragged("images/jpeg"),
    Column("images/size", "<i4", "", (2,)),
    *_ragged("images/background"),
    Column(_LINES, "<i8"),
    *_ragged("lines/text", _LINES),
    *_ragged("lines/polygon", _LINES, "<f4", (2,)),
    *_ragged("lines/char_quads", _LINES, "<f4", (4, 2)),
    Column("lines/vertical", "u1", _LINES),
    *_ragged("lines/font", _LINES),
    Column(_KEYWORDS, "<i8"),
    *_ragged("keywords/text", _KEYWORDS),
    *_ragged("keywords/polygon", _KEYWORDS, "<f4", (2,)),
    Column("keywords/line", "<i4", _KEYWORDS),
    Column(_IGNORE, "<i8"),
    *_ragged("ignore/polygon", _IGNORE, "<f4", (2,)),
    Column(_SKIPPED, "<i8"),
    *_ragged("skips/reason", _SKIPPED),
    Column("skips/count", "<i8", _SKIPPED),
    Column(CHECKSUMS, "<u4"),
)
_BY_NAME = {column.name: column for column in COLUMNS}


@dataclass
class Tally:
    """What some samples hold."""

    images: int = 0
    lines: int = 0
    keywords: int = 0
    skipped: Counter[str] = field(default_factory=Counter)

    def count(self, sample: Sample) -> None:
        self.images += 1
        self.lines += len(sample.lines)
        self.keywords += len(sample.keywords)
        self.skipped.update(sample.skipped)

    def add(self, other: "Tally") -> None:
        self.images += other.images
        self.lines += other.lines
        self.keywords += other.keywords
        self.skipped.update(other.skipped)


@dataclass(frozen=True)
class Block:
    """Consecutive samples ready to be appended to a shard: their records, joined."""

    rows: Record
    tally: Tally

    @property
    def nbytes(self) -> int:
        return sum(map(len, self.rows.values()))


def pack(samples: Iterable[Sample], first: int) -> Block:
    """`samples`, which stand in their set from index `first` on."""
    records, tally = [], Tally()
    for index, sample in enumerate(samples, first):
        records.append(_to_record(sample, index))
        tally.count(sample)
    return Block({name: b"".join([record[name] for record in records]) for name in _BY_NAME}, tally)


def checksum(record: Record, index: int) -> bytes:
    """CRC-32 of a sample's rows. It starts from the sample's index, so that a sample out of place fails too."""
    crc = index
    for column in COLUMNS[:-1]:
        crc = zlib.crc32(record[column.name], crc)
    return crc.to_bytes(4, "little")


def _to_record(sample: Sample, index: int) -> Record:
    lines, keywords, reasons = sample.lines, sample.keywords, sorted(sample.skipped)
    record = {
        "images/jpeg": sample.jpeg,
        "images/jpeg_offsets": _integers([len(sample.jpeg)]),
        "images/size": _integers(sample.size, "i"),
        **_put_texts("images/background", [sample.background]),
        _LINES: _integers([len(lines)]),
        **_put_texts("lines/text", [line.text for line in lines]),
        **_put_arrays("lines/polygon", [line.polygon for line in lines]),
        **_put_arrays("lines/char_quads", [line.char_quads for line in lines]),
        "lines/vertical": bytes([bool(line.vertical) for line in lines]),
        **_put_texts("lines/font", [line.font for line in lines]),
        _KEYWORDS: _integers([len(keywords)]),
        **_put_texts("keywords/text", [keyword.text for keyword in keywords]),
        **_put_arrays("keywords/polygon", [keyword.polygon for keyword in keywords]),
        "keywords/line": _integers([keyword.line for keyword in keywords], "i"),
        _IGNORE: _integers([len(sample.ignore)]),
        **_put_arrays("ignore/polygon", sample.ignore),
        _SKIPPED: _integers([len(reasons)]),
        **_put_texts("skips/reason", reasons),
        "skips/count": _integers([sample.skipped[reason] for reason in reasons]),
    }
    record[CHECKSUMS] = checksum(record, index)
    return record


def to_sample(record: Record) -> Sample:
    lines = map(
        Line,
        _texts(record, "lines/text"),
        _arrays(record, "lines/polygon"),
        _arrays(record, "lines/char_quads"),
        map(bool, record["lines/vertical"]),
        _texts(record, "lines/font"),
    )
    keywords = map(
        Keyword,
        _texts(record, "keywords/text"),
        _arrays(record, "keywords/polygon"),
        memoryview(record["keywords/line"]).cast("i"),
    )
    return Sample(
        jpeg=record["images/jpeg"],
        size=struct.unpack("<2i", record["images/size"]),
        lines=tuple(lines),
        keywords=tuple(keywords),
        ignore=tuple(_arrays(record, "ignore/polygon")),
        background=_texts(record, "images/background")[0],
        skipped=dict(zip(_texts(record, "skips/reason"), memoryview(record["skips/count"]).cast("q"), strict=True)),
    )


def _integers(values: Sequence[int], code: str = "q") -> bytes:
    return struct.pack(f"<{len(values)}{code}", *values)


def _put_texts(name: str, texts: Sequence[str]) -> Record:
    # A photograph's or font's name comes from the file system, and need not be valid Unicode.
    pieces = [text.encode("utf-8", "surrogateescape") for text in texts]
    return {name: b"".join(pieces), f"{name}_offsets": _integers([len(piece) for piece in pieces])}


def _put_arrays(name: str, arrays: Sequence[np.ndarray]) -> Record:
    pieces = [array.astype("<f4", copy=False).tobytes() for array in arrays]
    row_bytes = _BY_NAME[name].row_bytes
    return {name: b"".join(pieces), f"{name}_offsets": _integers([len(piece) // row_bytes for piece in pieces])}


def _split(rows: Any, lengths: bytes) -> Iterator[Any]:
    start = 0
    for length in memoryview(lengths).cast("q"):
        yield rows[start : start + length]
        start += length


def _texts(record: Record, name: str) -> list[str]:
    return [piece.decode("utf-8", "surrogateescape") for piece in _split(record[name], record[f"{name}_offsets"])]


def _arrays(record: Record, name: str) -> Iterator[np.ndarray]:
    rows = np.frombuffer(bytearray(record[name]), "<f4").reshape(-1, *_BY_NAME[name].row_shape)
    return _split(rows, record[f"{name}_offsets"])
