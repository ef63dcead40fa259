"""The first values of a fitted recipe, read straight from the measures of the real pictures."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..geometry import Size
from ..layout.font import MIN_SIZE
from ..layout.sampling import TILTED
from ..scenes.pages import MAX_TEXT_SIZE
from ..text.traditional import to_simplified, to_traditional
from .kinds import PAGES, RECIPES, SCATTERED, kind_of
from .observing import Observation, pooled
from .survey import Findings

Values = dict[str, Any]  # by dotted key of the recipe

PERCENTILES = (5, 25, 50, 75, 95)
HEIGHT_PX = (6, 2000)  # as the recipe allows
MAX_LINES = 500
CONTRAST = (32, 70)  # below it, thin text is no longer surely legible; above it, colours are changed too much
FAINT_PERCENTILE = 10

_RANGE_PERCENTILES = (20, 80)
_REWRITTEN = 0.75  # share of the samples, if nearly every picture has lines to write again
_MIN_KIND_SHARE = 0.1  # of the pictures; a rarer kind is left out
_MAX_LINE_CHARS = 200
_SIDE_PX = (16, 8192)
_SMALL_PRINT_PX = 6
_MAX_SCAN_DEGREES = 2
_ADDED_TO_PHOTOGRAPHS = 0.25  # share of each page effect, where all pages are photographed
_OUTLINES_SEEN = 0.5  # share of the outlines that `split_colours` finds


def estimate(pictures: Sequence[Findings], texts: Sequence[str], are_lines: bool) -> Values:
    real = [picture.observation for picture in pictures]
    schemes = [scheme for picture in pictures for scheme in picture.schemes]
    angles, lengths = pooled(real, "angle"), pooled(real, "length")
    qualities = np.percentile([picture.quality for picture in pictures], (10, 90))
    values = {
        "text.traditional": _traditional_share(texts),
        "layout.min_height": _SMALL_PRINT_PX,
        "layout.longest": int(min(lengths.max(), _MAX_LINE_CHARS)),
        "layout.latin": pooled(real, "latin").mean(),
        "layout.vertical": pooled(real, "vertical").mean(),
        "paint.contrast": np.percentile(pooled(real, "contrast"), FAINT_PERCENTILE).clip(*CONTRAST),
        "paint.outline": min(1, sum(bool(scheme.outline) for scheme in schemes) / _OUTLINES_SEEN / (len(schemes) or 1)),
        "camera.blur": 0,
        "camera.low_resolution": 0,
        "camera.noise": 0,
        "camera.exposure": 0,
        "camera.night": 0,
        "camera.quality": qualities.round().astype(int).tolist(),
    }
    if are_lines:
        return values | _line_values(real, values["layout.longest"])
    values["layout.tilted"] = np.mean((angles >= TILTED[0]) & (angles < TILTED[1]))
    values["layout.extreme"] = np.mean(angles >= TILTED[1])
    return values | _picture_values(pictures)


def scattered(real: Sequence[Observation]) -> list[Observation]:
    """The pictures with text that the keys under `layout` stand for: all of them, if none is of such a kind."""
    with_text = [picture for picture in real if picture.values["lines"][0]]
    return [picture for picture in with_text if kind_of(picture) in SCATTERED] or with_text


def heights_at(real: Sequence[Observation], size: Size) -> np.ndarray:
    """The heights of the lines, were each picture scaled to the area of `size`."""
    return np.concatenate(
        [pooled([each], "height") * math.sqrt(math.prod(size) / math.prod(each.size)) for each in real]
    )


def _line_values(real: Sequence[Observation], longest: int) -> Values:
    thickness = int(np.clip(np.median([min(each.size) for each in real]), *_SIDE_PX))
    return {"extends": RECIPES["line"], "size": [min(longest * thickness, _SIDE_PX[1]), thickness]}


def _picture_values(pictures: Sequence[Findings]) -> Values:
    real = [picture.observation for picture in pictures]
    shares, size = _kind_shares(real), _typical_size(real)
    # Where few pictures could be erased, they must not fill the set.
    rewritten = _REWRITTEN * min(1, 2 * np.mean([picture.places > 0 for picture in pictures]))
    scenes = [{"use": kind, "share": math.floor(100 * share * (1 - rewritten)) / 100} for kind, share in shares.items()]
    examples = scattered(real)
    text_sizes = {f"{kind}.text_size": _text_size(real, kind, size) for kind in shares if kind not in SCATTERED}
    return (
        (_page_values(real) if next(iter(shares)) in PAGES else {})
        | text_sizes
        | {
            "extends": RECIPES[next(iter(shares))],
            "size": list(size),
            "scene.kind": "rewrite" if rewritten else next(iter(shares)),
            "scenes": scenes if rewritten else scenes[1:],
            "rewrite.filled": 1.0,
            "rewrite.elsewhere": 0.1,
            "rewrite.height": 1.0,
            "layout.lines": _line_counts(examples),
            "layout.height": np.percentile(heights_at(examples, size), PERCENTILES).clip(*HEIGHT_PX).tolist(),
        }
    )


def _line_counts(real: Sequence[Observation]) -> list[float]:
    """Scenes sample evenly from this range, so its middle is the median. A few crowded pictures must not lift it."""
    few, median = np.percentile(pooled(real, "lines"), (_RANGE_PERCENTILES[0], 50))
    return np.clip([few, 2 * median - few], 1, MAX_LINES).tolist()


def _text_size(real: Sequence[Observation], kind: str, size: Size) -> list[int]:
    """Of the body of pages or screens. A line of hanzi is about an em high."""
    bodies = [np.median(heights_at([picture], size)) for picture in real if kind_of(picture) == kind]
    return np.percentile(bodies, _RANGE_PERCENTILES).clip(MIN_SIZE, MAX_TEXT_SIZE).round().astype(int).tolist()


def _page_values(real: Sequence[Observation]) -> Values:
    """The recipes for pages spoil them in many ways. Scans need none of that, and photographs bring some along."""
    angles = [np.median(picture.values["angle"]) for picture in real if picture.values.get("angle")]
    photographed = _ADDED_TO_PHOTOGRAPHS * np.mean(np.array(angles) > _MAX_SCAN_DEGREES)
    return {
        f"camera.{effect}": photographed for effect in ("perspective", "folds", "uneven_light", "paper", "photocopy")
    }


def _kind_shares(real: Sequence[Observation]) -> dict[str, float]:
    """The commonest first."""
    kinds = Counter(map(kind_of, real))
    common = {kind: count for kind, count in kinds.most_common() if count >= _MIN_KIND_SHARE * len(real)}
    return {kind: count / sum(common.values()) for kind, count in common.items()}


def _typical_size(real: Sequence[Observation]) -> Size:
    """That of the picture nearest to the median: the median itself may be square, between upright and wide ones."""
    sizes = np.array([picture.size for picture in real])
    width, height = sizes[np.abs(np.log(sizes / np.median(sizes, axis=0))).sum(axis=1).argmin()].clip(*_SIDE_PX)
    return int(width), int(height)


def _traditional_share(texts: Sequence[str]) -> float:
    """Of the lines that show their script. Many lines are the same in both."""
    traditional = sum(to_simplified(text) != text for text in texts)
    simplified = sum(to_simplified(text) == text != to_traditional(text) for text in texts)
    return traditional / ((traditional + simplified) or 1)
