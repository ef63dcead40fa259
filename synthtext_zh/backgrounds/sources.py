"""Where a background comes from, and what is kept of it in the cache."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import isclose
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import cv2
import numpy as np
from PIL import Image

from ..errors import InputError
from ..files.pictures import decode_jpeg, encode_jpeg, exif_turn, open_picture, read_picture
from ..files.storage import bundled, cached, digest, file_digest, file_stamp
from ..geometry import project, scale_shift
from ..reading import shared_area
from . import depth_model
from .depth import Depth, DepthFileError, read_depth
from .exclusions import Exclusions, read_mask
from .existing_text import find_text, finder_identity
from .finding import find_surfaces
from .pixels import Size
from .places import Layout
from .settings import BackgroundSettings
from .surfaces import Surfaces

VERSION = "6"  # of cached surfaces; raise it with any change to how they are found
_PICTURES_VERSION = "5"  # of cached working copies, and of the text that is found in them
BUNDLED_SURFACES = bundled("backgrounds") / "surfaces.zip"  # so that a first render need not find them
WORKING_SIDE = 1280  # pixels along the longer side of a working copy, unless a view needs more
_SMALL_FILE = 2**18  # bytes that are quicker to hash than to look up
_MIN_REDUCTION = 1.25  # a working copy pays only when the file is at least this many times as wide
_WORKING_COPY_QUALITY = 93
_NEARLY_SQUARE, _SAME_ASPECT = 0.1, 0.02
_MOSTLY = 0.6  # of its area; a found line that labelled boxes cover so far is one of them
_ON_ITS_SIDE = "has the photograph's width and height swapped; turn or transpose it to match"


class _FoundText(NamedTuple):
    size: Size  # of the picture in which it was found
    polygons: list[np.ndarray]

    def at_size(self, size: Size) -> list[np.ndarray]:
        return [project(scale_shift(*np.divide(size, self.size)), polygon) for polygon in self.polygons]


class Source(ABC):
    """One background. Its methods raise InputError, naming the file, if it cannot be used."""

    name: str
    labelled: tuple[np.ndarray, ...] = ()  # polygons of the text that it holds, on the pixels of `picture` at full size
    places_file: Path | None = None  # where its erased lines stood

    @cached_property
    def layout(self) -> Layout:
        assert self.places_file
        return Layout.read(self.places_file)

    @property
    @abstractmethod
    def files(self) -> tuple[Path, ...]:
        """Every file that it is read from."""

    @abstractmethod
    def picture(self, longest: int) -> np.ndarray:
        """uint8 (H, W, 3) RGB, reduced to about `longest` pixels a side if it is larger."""

    @abstractmethod
    def surfaces(self, settings: BackgroundSettings) -> Surfaces:
        """Found once, and then read from the cache."""

    def exclusions(self, settings: BackgroundSettings) -> Exclusions | None:
        """Where new text must not go; None if it may go anywhere."""
        return None


class PhotoSource(Source):
    """A background whose surfaces have to be found."""

    @property
    @abstractmethod
    def key(self) -> str:
        """Names the content of the picture and of its depth."""

    @abstractmethod
    def depth(self) -> Depth | None:
        """The depth that comes with it."""

    def surfaces(self, settings: BackgroundSettings) -> Surfaces:
        key = self.surfaces_key(settings)
        data = _bundled_surfaces().get(key) or cached(
            f"surfaces/{key}", lambda: self.find_surfaces(settings).to_bytes()
        )
        return Surfaces.from_bytes(data)

    def surfaces_key(self, settings: BackgroundSettings) -> str:
        return digest(VERSION, self.key, method_of(settings))

    def find_surfaces(self, settings: BackgroundSettings) -> Surfaces:
        image = self.picture(WORKING_SIDE)
        if settings.depth == "model":
            return find_surfaces(image, depth_model.estimate(settings.depth_model, image))
        return find_surfaces(image, self.depth() if settings.depth == "files" else None)

    def exclusions(self, settings: BackgroundSettings) -> Exclusions | None:
        found = self._found_text(settings)
        return Exclusions.of(found.size, None, found.polygons) if found.polygons else None

    def _found_text(self, settings: BackgroundSettings) -> _FoundText:
        """Found once, and then read from the cache."""

        def find() -> bytes:
            image = self.picture(WORKING_SIDE)
            return json.dumps([image.shape[1::-1], [polygon.tolist() for polygon in find_text(image)]]).encode()

        if not settings.find_text:
            return _FoundText((1, 1), [])
        size, polygons = json.loads(
            cached(f"found-text/{digest(_PICTURES_VERSION, self.key, finder_identity())}", find)
        )
        return _FoundText(tuple(size), [np.array(polygon, np.float32) for polygon in polygons])


@dataclass(frozen=True, eq=False)
class Photograph(PhotoSource):
    name: str
    path: Path
    depth_file: Path | None = None
    mask_file: Path | None = None
    labelled: tuple[np.ndarray, ...] = ()
    upright: bool = True  # whether EXIF rotation is applied; not where the labels refer to the stored pixels
    places_file: Path | None = None

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(filter(None, (self.path, self.depth_file, self.mask_file, self.places_file)))

    @cached_property
    def key(self) -> str:
        depth = [content_of(self.depth_file), _middle_suffix(self.depth_file)] if self.depth_file else []
        return digest(self._content, *depth, str(self.upright))

    def picture(self, longest: int) -> np.ndarray:
        if max(self._stored_size) <= _MIN_REDUCTION * longest:
            return read_picture(self.path, upright=self.upright)
        key = f"photographs/{digest(_PICTURES_VERSION, self._content, str(self.upright))}.{longest}"

        def working_copy() -> bytes:
            return encode_jpeg(read_picture(self.path, upright=self.upright, longest=longest), _WORKING_COPY_QUALITY)

        return decode_jpeg(cached(key, working_copy))

    def depth(self) -> Depth | None:
        if not self.depth_file:
            return None
        inverse = self._aligned(read_depth(self.depth_file))
        if self._is_transposed(inverse):
            raise DepthFileError(f"{self.depth_file}: {_ON_ITS_SIDE}")
        return Depth(inverse)

    def exclusions(self, settings: BackgroundSettings) -> Exclusions | None:
        # Labels often leave out small or foreign text, so the photograph is searched all the same.
        found = self._found_text(settings).at_size(self._size)
        text = [*self.labelled, *(polygon for polygon in found if not _is_within(polygon, self.labelled))]
        if not (self.mask_file or text):
            return None
        mask = self._aligned(read_mask(self.mask_file)) if self.mask_file else None
        if mask is not None and self._is_transposed(mask):
            raise InputError(f"{self.mask_file}: {_ON_ITS_SIDE}")
        return Exclusions.of(self._size, mask, text)

    @property
    def _size(self) -> Size:
        """Of `picture`, before any reduction."""
        return self._stored_size[::-1] if _sideways(self._turn) else self._stored_size

    @cached_property
    def _content(self) -> str:
        return content_of(self.path)

    @cached_property
    def _stored_size(self) -> Size:
        with open_picture(self.path) as file:
            return file.size

    @cached_property
    def _turn(self) -> Image.Transpose | None:
        """The turn that `picture` applies."""
        with open_picture(self.path) as file:
            return exif_turn(file) if self.upright else None

    def _aligned(self, values: np.ndarray) -> np.ndarray:
        """A map is taken to be upright, unless its shape shows that it lies on its side as the stored pixels do."""
        (width, height), turn = self._stored_size, self._turn
        if turn is not None and _sideways(turn) and (values.shape[1] - values.shape[0]) * (width - height) > 0:
            return np.asarray(Image.fromarray(values).transpose(turn))
        return values

    def _is_transposed(self, values: np.ndarray) -> bool:
        """A map of any other shape is stretched over the photograph, but this one cannot have been meant so."""
        aspect, map_aspect = self._size[0] / self._size[1], values.shape[1] / values.shape[0]
        return not isclose(aspect, 1, rel_tol=_NEARLY_SQUARE) and isclose(aspect, 1 / map_aspect, rel_tol=_SAME_ASPECT)


def method_of(settings: BackgroundSettings) -> str:
    """Names the way in which surfaces are found."""
    return depth_model.identity(settings.depth_model) if settings.depth == "model" else settings.depth


def content_of(path: Path) -> str:
    """A digest of the file's content. A large file is read only when its size or times have changed."""
    try:
        if path.stat().st_size <= _SMALL_FILE:
            return file_digest(path)
        return _content_at(path, stamp_of([path]))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def stamp_of(paths: Iterable[Path]) -> str:
    """A digest that changes whenever one of these files is written, replaced or removed."""
    stamps = []
    for path in paths:
        try:
            stamps.append(f"{path.absolute()} {file_stamp(path)}")
        except OSError:
            stamps.append(f"{path.absolute()} missing")
    return digest(*stamps)


def identity_of(sources: Sequence[Source]) -> str:
    """By name and content, so it is the same wherever the files lie."""
    sources = sorted(sources, key=lambda source: source.name)
    files = list(dict.fromkeys(path for source in sources for path in source.files))
    contents = cached(f"digests/{stamp_of(files)}.all", lambda: digest(*map(_content_or_none, files)).encode())
    labels = [polygon.tobytes().hex() for source in sources for polygon in source.labelled]
    kinds = [_middle_suffix(path) for path in files]  # a depth file renamed to disparity is another thing
    return digest(contents.decode(), *(s.name for s in sources), *kinds, *labels)


def preparation_of(settings: BackgroundSettings) -> str:
    """Names the code and the models that find surfaces and text."""
    return digest(VERSION, method_of(settings), finder_identity() if settings.find_text else "")


@cache
def _bundled_surfaces() -> dict[str, bytes]:
    """Those of the bundled places, by `surfaces_key`. benchmarks/bundle_surfaces.py writes them."""
    with ZipFile(BUNDLED_SURFACES) as archive:
        return {key: archive.read(key) for key in archive.namelist()}


@lru_cache(16)  # one HDF5 file serves thousands of backgrounds, and the cache may be unwritable
def _content_at(path: Path, stamp: str) -> str:
    return cached(f"digests/{stamp}", lambda: file_digest(path).encode()).decode()


def _content_or_none(path: Path) -> str:
    try:
        return content_of(path)
    except InputError:
        return "unreadable"


def _is_within(polygon: np.ndarray, others: Sequence[np.ndarray]) -> bool:
    shared = sum(shared_area(polygon, other)[0] for other in others)
    return shared > _MOSTLY * cv2.contourArea(polygon)


def _middle_suffix(path: Path) -> str:
    """`.disparity` in `NAME.disparity.png`."""
    return Path(path.stem).suffix.lower()


def _sideways(turn: Image.Transpose | None) -> bool:
    kinds = Image.Transpose
    return turn in (kinds.ROTATE_90, kinds.ROTATE_270, kinds.TRANSPOSE, kinds.TRANSVERSE)
