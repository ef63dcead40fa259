"""A set of backgrounds, and the views that samples take of them."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import gcd
from pathlib import Path
from random import Random
from typing import TypeVar

import numpy as np

from ..errors import InputError
from ..files.folders import describe_skipped
from ..files.storage import bundled, digest
from .depth_model import ModelError
from .exclusions import Exclusions, cells_in_view
from .listing import list_backgrounds
from .pixels import AugmentedPixels, ExactPixels, Size, Window
from .places import ErasedPicture, varied_window
from .settings import BackgroundSettings
from .sources import WORKING_SIDE, Source, identity_of, preparation_of
from .surfaces import MIN_USABLE_SHARE, Surfaces
from .view import Crop, View

MEMORY = 280 * 2**20  # bytes of backgrounds that one `Backgrounds` keeps
_ATTEMPTS = 200  # backgrounds tried for one sample
_WINDOWS = 6  # windows tried on one background
_ENOUGH_SURFACE = 0.7  # share of a window, at which no other is tried
_MIN_ZOOM = 0.7  # share of the largest fitting window that a view shows
_MIN_ZOOM_OF_LARGE = 0.4  # the same, where the photograph is much larger than the view

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class _Loaded:
    pixels: ExactPixels | AugmentedPixels
    exclusions: Exclusions | None

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes + (self.exclusions.mask.nbytes if self.exclusions else 0)

    @property
    def may_flip(self) -> bool:
        """Not where that would mirror text, which is also what a mask usually covers."""
        return self.exclusions is None


class Backgrounds:
    """The photographs at `path`, or for None the bundled ones. Each is prepared on first use.

    `seed` shuffles the order in which `view` goes through them.
    """

    def __init__(self, path: Path | None, settings: BackgroundSettings, seed: int = 0) -> None:
        self._settings = settings if path else settings.model_copy(update={"find_text": False})
        self._seed = seed
        place = path or bundled("backgrounds")
        self._photographs, unused = list_backgrounds(place)
        self.problems = (f"{path}: {describe_skipped(unused)}",) if path and unused else ()
        root = place if place.is_dir() else place.parent
        # SynthText's depth.h5 may lie one folder up.
        folders = "|".join(re.escape(str(each).rstrip(os.sep) + os.sep) for each in (root, root.absolute().parent))
        self._folder = re.compile(rf"(?<![^\s'])(?:{folders})")  # where it starts a path
        self.built_share = 0.0 if path else settings.built  # of street scenes, which then need no photograph
        Random(seed).shuffle(self._photographs)
        self._places = self._photographs if path else bundled_places(self._photographs)
        self._loaded: dict[tuple[Source, int, bool], _Loaded] = {}
        self._surfaces: dict[Source, Surfaces] = {}
        self._faults: dict[Source, str] = {}
        self._free_bytes = MEMORY

    @cached_property
    def identity(self) -> str:
        """Changes with the name or content of any photograph, or of any file that goes with one."""
        return identity_of(self._photographs)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with `identity`, and with the way in which the photographs are prepared."""
        places = sorted(source.name for source in self._places)
        return digest(self.identity, preparation_of(self._settings), *places)

    def view(self, turn: int, rng: Random, size: Size, skipped: Counter[str]) -> View:
        """A window of a background, with its surfaces. Turns 0 to N - 1 show each of N photographs once, and so on.

        Of the bundled photographs, only buildings, walls and rooms are shown.
        """
        return self._first_usable(self._places, turn, rng, skipped, lambda source: self._view(source, rng, size))

    def photo_crop(self, turn: int, rng: Random, size: Size, skipped: Counter[str], zoom: float = 1.0) -> Crop:
        """A window of a background with no surfaces, clear of its exclusions where a few tries find such a window.

        `turn` is as in `view`. `zoom` is the share of the largest fitting window that is shown.
        """
        return self._first_usable(
            self._photographs, turn, rng, skipped, lambda source: self._crop(source, rng, size, zoom)
        )

    def erased(self, turn: int, rng: Random, skipped: Counter[str]) -> ErasedPicture:
        """One of the pictures that `synthzh fit` erased, nearly whole and at about its own size."""
        if not self._erased:
            raise InputError("the scene kind `rewrite` needs the `backgrounds` that `synthzh fit` writes")
        return self._first_usable(self._erased, turn, rng, skipped, lambda source: self._whole(source, rng))

    @cached_property
    def _erased(self) -> list[Source]:
        return [source for source in self._photographs if source.places_file]

    def _whole(self, source: Source, rng: Random) -> ErasedPicture:
        layout = source.layout
        loaded = self._load(source, layout.size, exact=True)
        whole = loaded.pixels.size
        window, size = varied_window(rng, whole, layout) if self._settings.vary else (Window(0, 0, *whole), layout.size)
        to_view = window.matrix(whole, size)
        image, exclusions = loaded.pixels.show(rng, window, size), _exclusions_in(loaded, to_view, size)
        return ErasedPicture(image, source.name, *exclusions, layout.places, layout.quads_in(to_view))

    def _whose_turn(self, turn: int, pool: list[Source]) -> int:
        """An index in `pool`."""
        round_number, place = divmod(turn, len(pool))
        # Stepping by a number prime to the length visits every place, with no list to shuffle for each round.
        stride, start = divmod(int(digest(str(self._seed), str(round_number)), 16) % len(pool) ** 2, len(pool))
        while gcd(stride, len(pool)) != 1:
            stride += 1
        return (start + place * stride) % len(pool)

    def _first_usable(
        self, pool: list[Source], turn: int, rng: Random, skipped: Counter[str], use: Callable[[Source], T]
    ) -> T:
        reasons = []
        for source in _candidates(pool, self._whose_turn(turn, pool), rng):
            try:
                return use(source)
            except ModelError:
                raise
            except InputError as error:
                reasons.append(str(error))
                # Skips are kept in shards, which must not depend on where the photographs lie.
                skipped[self._folder.sub("", str(error))] += 1
        raise InputError(f"no usable background among {len(reasons)} tried; {reasons[0]}")

    def _view(self, source: Source, rng: Random, size: Size) -> View:
        loaded = self._load(source, size)
        surfaces, pixels = self._surfaces_of(source, loaded), loaded.pixels
        # A small view need not shrink the whole photograph into itself.
        min_zoom = min(_MIN_ZOOM, max(_MIN_ZOOM_OF_LARGE, size[0] / pixels.size[0], size[1] / pixels.size[1]))
        window, free_share = _best_window(
            lambda: pixels.window(rng, size, rng.uniform(min_zoom, 1), loaded.may_flip),
            lambda window: window.share(pixels.size, surfaces.regions),
            enough=_ENOUGH_SURFACE,
        )
        to_view = window.matrix(pixels.size, size)
        regions, patches = (cells_in_view(cells, to_view, size) for cells in (surfaces.regions, surfaces.patches))
        ignore, excluded = _exclusions_in(loaded, to_view, size)
        if excluded is not None:
            regions[excluded > 0] = patches[excluded > 0] = 0
        if free_share < MIN_USABLE_SHARE or not regions.any():
            raise InputError(f"{source.name}: no usable surface")
        planes = to_view @ surfaces.planes
        if window.flipped:
            planes[:, :, 0] *= -1
        nearness = None if surfaces.nearness is None else cells_in_view(surfaces.nearness, to_view, size)
        return View(pixels.show(rng, window, size), source.name, tuple(planes), regions, patches, nearness, ignore)

    def _crop(self, source: Source, rng: Random, size: Size, zoom: float) -> Crop:
        loaded = self._load(source, size)
        pixels, exclusions = loaded.pixels, loaded.exclusions
        if exclusions is None:
            return Crop(pixels.show(rng, pixels.window(rng, size, zoom, True), size), source.name, (), None)
        window, free_share = _best_window(
            lambda: pixels.window(rng, size, zoom, loaded.may_flip),
            lambda window: 1 - window.share(pixels.size, exclusions.mask),
            enough=1,
        )
        if free_share < MIN_USABLE_SHARE:
            raise InputError(f"{source.name}: no usable surface")
        ignore, excluded = _exclusions_in(loaded, window.matrix(pixels.size, size), size)
        return Crop(pixels.show(rng, window, size), source.name, ignore, excluded)

    def _load(self, source: Source, size: Size, exact: bool = False) -> _Loaded:
        """`exact` keeps its colours as they are."""
        vary = self._settings.vary and not exact
        longest = WORKING_SIDE
        needed = 4 * min(size) // 3 if vary else max(size)  # photographs are mostly 4:3
        while longest < needed:
            longest *= 2
        if loaded := self._loaded.get((source, longest, vary)):
            return loaded
        if source in self._faults:
            raise InputError(self._faults[source])
        try:
            image = source.picture(longest)
            pixels = AugmentedPixels(image) if vary else ExactPixels(image)
            loaded = _Loaded(pixels, source.exclusions(self._settings))
        except InputError as error:
            self._faults[source] = str(error)
            raise
        # Nothing is evicted: under shuffled rounds, what was used least lately is what comes soonest.
        if loaded.nbytes <= self._free_bytes:
            self._free_bytes -= loaded.nbytes
            self._loaded[source, longest, vary] = loaded
        return loaded

    def _surfaces_of(self, source: Source, loaded: _Loaded) -> Surfaces:
        if surfaces := self._surfaces.get(source):
            return surfaces
        surfaces = source.surfaces(self._settings)
        if loaded.exclusions:
            surfaces = surfaces.without(loaded.exclusions.mask)
        if surfaces.nbytes <= self._free_bytes:
            self._free_bytes -= surfaces.nbytes
            self._surfaces[source] = surfaces
        return surfaces


def bundled_places(photographs: list[Source]) -> list[Source]:
    places = tomllib.loads((bundled("backgrounds") / "tags.toml").read_text(encoding="utf-8"))["places"]
    return [source for source in photographs if source.name in places]


def _candidates(pool: list[Source], first: int, rng: Random) -> Iterator[Source]:
    yield pool[first]
    for step in rng.sample(range(1, len(pool)), min(len(pool), _ATTEMPTS) - 1):
        yield pool[(first + step) % len(pool)]


def _best_window(
    sample: Callable[[], Window], free_share: Callable[[Window], float], enough: float
) -> tuple[Window, float]:
    """The first of a few windows with enough free space, or else the one with most; and its free share."""
    tried = []
    for _ in range(_WINDOWS):
        window = sample()
        tried.append((window, free_share(window)))
        if tried[-1][1] >= enough:
            break
    return max(tried, key=lambda pair: pair[1])


def _exclusions_in(
    loaded: _Loaded, to_view: np.ndarray, size: Size
) -> tuple[tuple[np.ndarray, ...], np.ndarray | None]:
    if loaded.exclusions is None:
        return (), None
    cells = loaded.exclusions.cells_in(to_view, size)
    return loaded.exclusions.polygons_in(to_view, size), cells if cells.any() else None
