"""SynthText's backgrounds as they are downloaded: `dset.h5`, or a folder of pictures with `depth.h5`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import h5py
import numpy as np

from ..errors import InputError
from ..pictures import MAX_PIXELS, fitted
from ..storage import digest
from .depth import Depth, as_inverse
from .sources import Photograph, Pictured, content_of

SUFFIXES = frozenset({".h5", ".hdf5"})


@dataclass(frozen=True, eq=False)
class StoredPicture(Pictured):
    """`image/NAME`, `depth/NAME` and `seg/NAME` in a `dset.h5`."""

    name: str
    store: Path
    entry: str

    @property
    def files(self) -> tuple[Path, ...]:
        return (self.store,)

    @cached_property
    def key(self) -> str:
        return digest(content_of(self.store), self.entry)

    def picture(self, longest: int) -> np.ndarray:
        image = _read(self.store, f"image/{self.entry}")
        if image is None or image.dtype != np.uint8 or image.shape[2:] not in ((), (3,), (4,)) or image.ndim < 2:
            raise InputError(f"{self.store}: image/{self.entry} is not a picture of height x width x 3 bytes")
        image = cv2.cvtColor(image, cv2.COLOR_GRAY2RGB) if image.ndim == 2 else np.ascontiguousarray(image[..., :3])
        if max(image.shape) > longest:
            return cv2.resize(image, fitted((image.shape[1], image.shape[0]), longest), interpolation=cv2.INTER_AREA)
        return image

    def depth(self) -> Depth | None:
        return _depth(self.store, f"depth/{self.entry}", _read(self.store, f"seg/{self.entry}"))


@dataclass(frozen=True, eq=False)
class StoredDepthPhotograph(Photograph):
    """A photograph whose `depth_file` is a `depth.h5` that holds its file name. A `seg.h5` may lie beside that."""

    @property
    def files(self) -> tuple[Path, ...]:
        return (*super().files, *self._segment_files)

    @cached_property
    def key(self) -> str:
        return digest(super().key, self.path.name, *map(content_of, self._segment_files))

    def depth(self) -> Depth | None:
        segments = next((_read(store, f"mask/{self.path.name}") for store in self._segment_files), None)
        if not (depth := self.depth_file and _depth(self.depth_file, self.path.name, segments)):
            return None
        segments = None if depth.segments is None else self._aligned(depth.segments)
        return Depth(self._aligned(depth.inverse), segments=segments)

    @cached_property
    def _segment_files(self) -> list[Path]:
        return list(self.depth_file.parent.glob("seg.h5")) if self.depth_file else []


def names_in(store: Path, group: str) -> list[str]:
    """The names in one group of an HDF5 file, sorted; none if it has no such group."""
    with _opened(store) as file:
        found = file.get(group)
        return sorted(map(str, found)) if isinstance(found, h5py.Group) else []


def _depth(store: Path, entry: str, segments: np.ndarray | None) -> Depth | None:
    values = _read(store, entry)
    if values is None:
        return None
    if values.ndim not in (2, 3) or values.dtype.kind not in "iuf":
        raise InputError(f"{store}: {entry} is not depth of shape (2, width, height)")
    if segments is not None and (segments.ndim != 2 or segments.dtype.kind not in "iuf"):
        raise InputError(f"{store}: the segments of {entry} are not numbers of shape (height, width)")
    # MATLAB wrote depth transposed. Of two estimates, SynthText takes the second.
    inverse = as_inverse((values[-1] if values.ndim == 3 else values).T)
    return Depth(inverse, segments=None if segments is None else segments.astype(np.float32))


def _read(store: Path, entry: str) -> np.ndarray | None:
    with _opened(store) as file:
        found = file.get(entry)
        if not isinstance(found, h5py.Dataset) or not found.size:
            return None
        if found.size > 3 * MAX_PIXELS:
            raise InputError(f"{store}: {entry} is over the limit of {MAX_PIXELS // 10**6} megapixels")
        return np.asarray(found)


@contextmanager
def _opened(store: Path) -> Iterator[h5py.File]:
    try:
        with h5py.File(store, "r", locking=False) as file:  # read-only and network folders refuse locks
            yield file
    except (OSError, RuntimeError) as error:
        raise InputError(f"{store}: not a readable HDF5 file ({error})") from error
