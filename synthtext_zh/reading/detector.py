"""Where the lines of a picture are, whatever they say."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .maps import Maps, Regions
from .networks import Network
from .outlines import Outline, core_outlines, mask_outline, merged
from .pieces import distinct_lines, pieces
from .scaling import Scales, padded, resized
from .zooming import small_print

_SURE_SCORE = 0.62  # of a core; most under it are clutter
_MIN_REGION_SCORE = 0.5
_MIN_COARSE_THICKNESS_PX = 14  # a finer scale shows anything thinner better


class View(NamedTuple):
    """What the network said of a window of the picture, at one scale."""

    image: np.ndarray  # the window, resized
    corner: np.ndarray  # x and y of the window in the picture
    factors: np.ndarray  # from the picture's pixels to the view's, in x and y
    maps: Maps | None
    regions: Regions | None
    region_outlines: list[Outline | None]  # for each region, in the view's pixels

    def to_picture(self, polygon: np.ndarray) -> np.ndarray:
        return (polygon / self.factors + self.corner).astype(np.float32)


class Detection(NamedTuple):
    lines: list[np.ndarray]  # polygons, best first; piece by piece in a very long picture
    rivals: list[np.ndarray]  # doubtful lines, and other outlines of the same places; only reading shows what is right
    views: list[View]


class Detector:
    """`search` replaces the search settings of the network's card. A core under `sure_score` gives only a rival."""

    def __init__(
        self, network: Network, search: Mapping[str, Any] | None = None, sure_score: float = _SURE_SCORE
    ) -> None:
        settings = network.card["settings"]
        search, heads = search or settings["search"], settings["network"]["heads"]
        self.network = network
        self.scales = Scales(search["sizes"], search["side"], search["zoom"])
        # A network with one kind of head uses that, whatever the settings prefer.
        self._has_maps = "maps" in heads
        self._lines_from_maps = self._has_maps and (search["lines"] == "maps" or "regions" not in heads)
        self._sure_score = sure_score if self._lines_from_maps else 0
        self._needs_regions = "regions" in heads and (
            not self._lines_from_maps or search["masks"] > 0 or not (search["map"] or search["look"])
        )

    def detect(self, image: np.ndarray) -> Detection:
        """`image` is uint8 (H, W, 3), RGB."""
        lines, rivals, views = [], [], []
        for piece, corner in pieces(image):
            own_views = [self._view(piece, corner, scale) for scale in self.scales.for_picture(piece)]
            finest, *coarser = map(self._outlines, own_views)
            thick_enough = [[each for each in own if each.thickness > _MIN_COARSE_THICKNESS_PX] for own in coarser]
            best, others = merged([self._small_print(piece, own_views[0]), finest, *thick_enough])
            lines.append([outline.polygon for outline in best if outline.score >= self._sure_score])
            others += [outline for outline in best if outline.score < self._sure_score]
            rivals += [outline.polygon for outline in others]
            views += own_views
        return Detection(distinct_lines(lines), rivals, views)

    def _view(self, window: np.ndarray, corner: np.ndarray, scale: float) -> View:
        shown, factors = resized(window, scale)
        names = (Maps._fields if self._has_maps else ()) + (Regions._fields if self._needs_regions else ())
        outputs = self.network.run(names, {"image": padded(shown)})
        maps = Maps(*outputs[: len(Maps._fields)]) if self._has_maps else None
        if not self._needs_regions:
            return View(shown, corner, factors, maps, None, [])
        regions = Regions(*outputs[-len(Regions._fields) :])
        parts = zip(regions.line_masks, regions.boxes, regions.box_scores.tolist(), strict=True)
        return View(shown, corner, factors, maps, regions, [mask_outline(*part) for part in parts])

    def _outlines(self, view: View) -> list[Outline]:
        """In the picture's pixels."""
        if self._lines_from_maps and view.maps:
            outlines = core_outlines(view.maps)
        else:
            outlines = [outline for outline in view.region_outlines if outline and outline.score > _MIN_REGION_SCORE]
        return [outline._replace(polygon=view.to_picture(outline.polygon)) for outline in outlines]

    def _small_print(self, piece: np.ndarray, finest: View) -> list[Outline]:
        """The thin lines that enlarged views show, in the places where the finest view has traces of them."""
        if not (self._lines_from_maps and finest.maps):
            return []
        zoom, outlines = small_print(piece, finest.image, finest.factors, finest.maps), []
        for left, top, right, bottom in zoom.windows:
            corner, scale = np.add(finest.corner, (left, top)), zoom.factor * float(finest.factors.mean())
            outlines += self._outlines(self._view(piece[top:bottom, left:right], corner, scale))
        # A window may cut a thicker line, which the other views show whole.
        return [outline for outline in outlines if outline.thickness < zoom.factor * _MIN_COARSE_THICKNESS_PX]
