"""Reading one shard. HDF5 is asked once where the datasets lie; samples are then fetched with plain reads.

No file stays open, so a `ShardFile` is safe in threads and forked processes, and any number of them may exist.
"""

import os
import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import sub
from pathlib import Path
from typing import BinaryIO

import h5py

from ..errors import InputError
from ..labels import Sample
from .columns import CHECKSUMS, COLUMNS, Record, checksum, to_sample
from .manifest import DamageError, Manifest, check_version


@dataclass(frozen=True)
class _Contents:
    stamp: tuple[int, int, int]  # of the file that this describes
    run: str
    span: range
    places: tuple[tuple[int, int], ...]  # first byte and number of rows, for each of COLUMNS


class ShardFile:
    """A shard, which must belong to `run` and begin at sample `first` if those are given."""

    def __init__(self, path: Path, run: str | None = None, first: int | None = None) -> None:
        self.path = path
        self._run, self._first = run, first
        self._known: _Contents | None = None

    def manifest(self) -> Manifest:
        """The shard's own copy, whose count ends with this shard."""
        with self.path.open("rb") as file:
            return self._survey(file)[0]

    def span(self) -> range:
        """The indices, in the whole set, of the samples that it holds."""
        with self.path.open("rb") as file:
            return self._contents(file).span

    def read(self, indices: Iterable[int]) -> Iterator[Sample]:
        """The samples with these indices in the whole set, each checked against its checksum."""
        with self.path.open("rb") as file:
            contents = self._contents(file)
            for index in indices:
                record = _fetch(file, contents, index) if index in contents.span else None
                if record is None or record[CHECKSUMS] != checksum(record, index):
                    raise self._damage(f"sample {index} fails its checksum")
                yield to_sample(record)

    def _contents(self, file: BinaryIO) -> _Contents:
        if self._known is None or self._known.stamp != _stamp(file):  # a shard may be rebuilt under a reader
            contents = self._survey(file)[1]
            if self._run not in (None, contents.run):
                raise InputError(f"{self.path}: belongs to another run: move it away and run `synthzh render` again")
            if self._first not in (None, contents.span.start):
                raise self._damage(f"it begins at sample {contents.span.start}, not {self._first}")
            self._known = contents
        return self._known

    def _survey(self, file: BinaryIO) -> tuple[Manifest, _Contents]:
        try:
            with h5py.File(file, "r") as shard:
                check_version(int(shard.attrs["format_version"]), self.path)
                about, first = shard["manifest"][()].tobytes(), int(shard.attrs["first"])
                if zlib.crc32(about) != shard.attrs["manifest_crc32"]:
                    raise self._damage("its manifest fails its checksum")
                datasets = [h5py.h5d.open(shard.id, column.name.encode()) for column in COLUMNS]
                places = tuple((dataset.get_offset() or 0, dataset.shape[0]) for dataset in datasets)
        except (OSError, KeyError, ValueError, TypeError, RuntimeError, OverflowError) as error:
            raise self._damage("cut short, or not a shard") from error
        manifest = Manifest.parse(about, self.path)
        return manifest, _Contents(_stamp(file), manifest.run, range(first, manifest.count), places)

    def _damage(self, what: str) -> DamageError:
        return DamageError(f"{self.path}: damaged ({what}): run the same `synthzh render` again to rebuild it")


def _stamp(file: BinaryIO) -> tuple[int, int, int]:
    status = os.fstat(file.fileno())
    return status.st_ino, status.st_size, status.st_mtime_ns


def _fetch(file: BinaryIO, contents: _Contents, index: int) -> Record | None:
    """None if the offsets lead outside their datasets."""
    row = index - contents.span.start
    spans, record = {"": (row, row + 1)}, {}
    for column, (place, rows) in zip(COLUMNS, contents.places, strict=True):
        start, stop = spans[column.within]
        stop += column.is_offsets
        if not 0 <= start <= stop <= rows:
            return None
        file.seek(place + start * column.row_bytes)
        data = file.read((stop - start) * column.row_bytes)
        if column.is_offsets:
            try:
                offsets = struct.unpack(f"<{stop - start}q", data)
                spans[column.name] = offsets[0], offsets[-1]
                data = struct.pack(f"<{stop - start - 1}q", *map(sub, offsets[1:], offsets))
            except struct.error:
                return None
        record[column.name] = data
    return record
