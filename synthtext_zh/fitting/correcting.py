"""Closing the loop: render, measure the result as the real pictures were measured, and move the settings."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..files.parallel import Advance, ordered_map
from ..files.pictures import decode_jpeg
from ..labels import Sample
from ..recipe import Recipe
from ..render import Renderer
from . import observing
from .estimates import CONTRAST, FAINT_PERCENTILE, HEIGHT_PX, MAX_LINES, PERCENTILES, Values, heights_at, scattered
from .kinds import SCATTERED
from .observing import Observation, pooled

_STEP = (0.6, 1.6)  # the least and the greatest factor of one correction
_DAMPING = 0.8  # a few pictures measure roughly, so a correction goes only part of the way
_QUANTILES = np.arange(0.05, 1, 0.1)
_MIN_BLUR_PX, _MAX_BLUR_PX = 0.3, 6.0  # less cannot be seen
_MAX_NOISE = 12  # more would call for text with much more contrast than the real text has
_NOISY_PERCENTILE, _NOISE_THERE = 80, 0.67  # such a picture gets this share of `camera.noise`
_MIN_ELSEWHERE, _MAX_ELSEWHERE = 0.05, 0.25  # more would be a different layout, and of small lines alone
_MIN_FILLED, _MIN_HEIGHT = 0.5, 0.7


class Probe(NamedTuple):
    sample: Sample
    observation: Observation


def probe(recipe: Recipe, seed: int, count: int, workers: int, advance: Advance) -> list[Probe]:
    """Samples of the recipe, read and measured."""
    probes = []
    for each in ordered_map(partial(_probe, Renderer(recipe, seed)), range(count), workers):
        probes.append(each)
        advance(1)
    return probes


def _probe(renderer: Renderer, index: int) -> Probe:
    sample = renderer.render(index)
    image = decode_jpeg(sample.jpeg)  # `sample.image` would stay in the sample, and be sent back with it
    reading = observing.read(image, is_line=renderer.recipe.scene.kind == "line")
    return Probe(sample, observing.observe(image, reading))


class Corrector:
    """Changes `values` in place."""

    def __init__(self, values: Values, real: Mapping[str, Observation]) -> None:
        """`real` is by the name of each picture's background."""
        self.values, self._real = values, real
        self._blur_variance = np.zeros(len(_QUANTILES))  # px², to add to the pictures from the sharpest to the softest

    def correct(self, kind: str, probes: Sequence[Probe], is_main: bool) -> None:
        """By samples of one scene kind. The camera and the paint follow the recipe's main kind."""
        ours, real = [each.observation for each in probes], list(self._real.values())
        if kind == "rewrite":  # each sample is compared with its own original, which takes out most of the chance
            real = [self._real[each.sample.background] for each in probes]
            self._rewriting(real, ours)
        elif kind in SCATTERED:
            self._scattering(scattered(real), ours)
        if is_main:
            self._blur(pooled(real, "blur"), pooled(ours, "blur"))
            self._noise(pooled(real, "noise"), pooled(ours, "noise"))
            step = _step(pooled(real, "contrast"), pooled(ours, "contrast"), FAINT_PERCENTILE)
            self.values["paint.contrast"] = np.clip(self.values["paint.contrast"] * step, *CONTRAST)

    def _rewriting(self, real: Sequence[Observation], ours: Sequence[Observation]) -> None:
        values = self.values
        # A new line that the reader cannot read is there all the same, and calls for no other.
        more = _step([pooled(real, "found").sum()], [pooled(ours, "found").sum()])
        lines = more * (values["rewrite.filled"] + values["rewrite.elsewhere"])  # for each old line
        values["rewrite.elsewhere"] = np.clip(lines - 1, _MIN_ELSEWHERE, _MAX_ELSEWHERE)
        values["rewrite.filled"] = np.clip(lines - values["rewrite.elsewhere"], _MIN_FILLED, 1)
        higher = _step(pooled(real, "height"), pooled(ours, "height"))
        values["rewrite.height"] = np.clip(values["rewrite.height"] * higher, _MIN_HEIGHT, 1)

    def _scattering(self, real: Sequence[Observation], ours: Sequence[Observation]) -> None:
        values = self.values
        more = _step([_typical_count(real)], [_typical_count(ours)])
        values["layout.lines"] = (np.array(values["layout.lines"]) * more).clip(1, MAX_LINES).tolist()
        higher = [_step(heights_at(real, values["size"]), pooled(ours, "height"), each) for each in PERCENTILES]
        values["layout.height"] = np.sort(np.multiply(values["layout.height"], higher)).clip(*HEIGHT_PX).tolist()

    def _blur(self, real: np.ndarray, ours: np.ndarray) -> None:
        """Variances add up, so what is missing is the difference of two squares."""
        if not (len(real) and len(ours)):
            return
        missing = np.quantile(real, _QUANTILES) ** 2 - np.quantile(ours, _QUANTILES) ** 2
        self._blur_variance = (self._blur_variance + _DAMPING * missing).clip(0, _MAX_BLUR_PX**2)
        sigmas = np.sqrt(self._blur_variance[self._blur_variance >= _MIN_BLUR_PX**2])
        self.values["camera.blur"] = len(sigmas) / len(_QUANTILES)
        if len(sigmas):
            self.values["camera.blur_sigma"] = np.percentile(sigmas, (10, 90)).tolist()

    def _noise(self, real: np.ndarray, ours: np.ndarray) -> None:
        missing = np.percentile(real, _NOISY_PERCENTILE) ** 2 - np.percentile(ours, _NOISY_PERCENTILE) ** 2
        variance = self.values["camera.noise"] ** 2 + missing / _NOISE_THERE**2
        self.values["camera.noise"] = min(math.sqrt(max(variance, 0)), _MAX_NOISE)


def _typical_count(pictures: Sequence[Observation]) -> float:
    """Of lines. It lies near the median, but does not jump from 2 to 3 as that does."""
    return math.expm1(np.log1p(pooled(pictures, "lines")).mean())


def _step(real: Sequence[float] | np.ndarray, ours: Sequence[float] | np.ndarray, percentile: float = 50) -> float:
    """The factor that takes a percentile of our values towards that of the real ones."""
    if not (len(real) and len(ours)):
        return 1.0
    ratio = (np.percentile(real, percentile) + 1e-3) / (np.percentile(ours, percentile) + 1e-3)
    return float(np.clip(ratio**_DAMPING, *_STEP))
