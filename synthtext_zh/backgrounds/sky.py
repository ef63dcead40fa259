"""Where the sky is. It is smooth, open to the top of the picture, and has something other than itself beneath it.

A daylight sky is known by its colour. Any other (red, black, stormy) is known by its skyline: what meets a ceiling or
a wall is near and has straight edges, while what meets the sky is ragged, or far away and so full of fine detail.
Colours, edges and grain are in CIELAB units. Maps are of the camera's cells.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from .appearance import Appearance
from .masks import components, dilated, opened
from .vanishing import Perspective

_MAX_COMPONENTS = 30  # that are looked at in each step
_RIM_SHARE = 1 / 30  # of the height: the rows that count as the top or the bottom
_MIN_LINE_STRENGTH = 0.2
_LINE_MARGIN_CELLS, _OUTLINE_CELLS = 2, 3

# Colours and textures
_BLUE_MAX_B, _BLUE_MIN_LIGHT, _DEEP_BLUE_MAX_B = -5, 5, -25
_PALE_MIN_LIGHT, _PALE_MAX_CHROMA = 55, 15
_SMOOTH_MAX_EDGE, _SMOOTH_MAX_GRAIN = 2.5, 2.5
_DAYLIGHT_MIN_LIGHT = 40  # unless it is blue

# The shape of a daylight sky. A wall or a studio backdrop goes on down to the bottom.
_MIN_AREA, _MAX_AREA, _MIN_TOP = 0.003, 0.92, 0.04
_HIGH_MAX_BOTTOM, _HIGH_MAX_CENTRE = 0.15, 0.42

# Blue sky, which may go on down beside a tower
_MIN_BLUE_SHARE = 0.3
_TOWER_MIN_LIGHT, _TOWER_MAX_BOTTOM_TO_TOP, _TOWER_MIN_EDGE = 22, 0.6, 3
# Dim sky behind a silhouette, at dusk or in haze
_DUSK_MIN_TOP, _DUSK_MIN_AREA, _DUSK_MAX_B, _DUSK_MIN_LIGHT, _SILHOUETTE_MAX_LIGHT = 0.75, 0.2, 8, 60, 36
# Bright sky over hills or trees. A lead is how much lighter it is than the rest.
_NATURE_MAX_STRAIGHT, _NATURE_MIN_TOP, _NATURE_MIN_LIGHT, _NATURE_MIN_LEAD = 0.25, 0.5, 50, 15
# White sky over buildings. White walls and ceilings are warmer than cloud, and seldom the brightest thing.
_WHITE_MAX_B, _WHITE_MIN_LIGHT, _WHITE_MIN_LEAD, _WARM_WHITE_MIN_LEAD, _BRIGHTEST_PERCENTILE = 2.5, 70, 18, 45, 90

# Sky of any colour
_SOFT_MAX_EDGE = 3
_SOFT_MIN_PART_AREA, _SOFT_MIN_PART_TOP = 0.02, 0.1
_SKYLINE_MIN_TOP, _SKYLINE_MAX_BOTTOM, _SKYLINE_MIN_AREA = 0.6, 0.33, 0.15
_SKYLINE_BAND_CELLS = 12  # how far below the skyline its detail is measured
_RAGGED_MAX_STRAIGHT, _RAGGED_MIN_GRAIN = 0.35, 1.2
_SILHOUETTE_MIN_LEAD = 8
_DISTANT_MAX_STRAIGHT, _DISTANT_MIN_GRAIN = 0.65, 2.4
_ALREADY_FOUND_SHARE = 0.6

# Sky with sharp clouds, which may run down to the bottom
_OPEN_MAX_EDGE, _OPEN_MAX_GRAIN, _OPEN_MIN_LIGHT = 5, 4, 35
_OPEN_RIM_SHARE = 0.1  # of the height: a letterbox or a cloud may lie along the top
_CLOUDY_MIN_AREA, _CLOUDY_MIN_TOP, _CLOUDY_MAX_LINES = 0.3, 0.7, 0.04
_CLOUDY_MIN_BLUE_SHARE, _CLOUDY_MIN_B_SPREAD, _SUNSET_MIN_B_SPREAD = 0.2, 5, 12
# and that between buildings, which is deep blue, or so bright that it is nearly white
_BETWEEN_MIN_LINES, _BETWEEN_MAX_AREA, _BETWEEN_MIN_EDGE = 0.05, 0.4, 2
_BETWEEN_MIN_BLUE_SHARE, _BETWEEN_MAX_B, _GLARING_MIN_LIGHT, _GLARING_MIN_LEAD = 0.8, -18, 90, 30

# What is added to a sky
_CLOUD_MAX_EDGE, _CLOUD_MAX_GRAIN, _CLOUD_MIN_CELLS = 9, 5, 12
_THREAD_CELLS = 2  # half the width of a link too thin to join a cloud to the sky
_GROUND_ROWS_SHARE, _CLOUD_MAX_ON_GROUND = 1 / 6, 0.1
_GAP_MIN_CELLS, _GAP_MAX_COLOUR_DISTANCE, _GAP_MAX_SHARE_BELOW = 20, 4, 0.2
_COLOUR_SAMPLES = 60
_ISLAND_MAX_LINES, _SPECK_MAX_AREA, _ISLAND_MIN_SKY_COLOUR = 0.05, 0.004, 0.8


@dataclass(frozen=True)
class _Cues:
    """Boolean maps."""

    blue: np.ndarray
    sky_coloured: np.ndarray  # blue or pale
    smooth: np.ndarray  # and bright enough for daylight
    lines: np.ndarray  # the straight edges of buildings and furniture

    @classmethod
    def of(cls, appearance: Appearance, perspective: Perspective) -> Self:
        light, a, b = cv2.split(appearance.lab)
        between_cyan_and_violet = (a > 1.2 * b - 4) & (a < -0.55 * b + 3)
        blue = (b < _BLUE_MAX_B) & between_cyan_and_violet & (light > _BLUE_MIN_LIGHT)
        pale = (light > _PALE_MIN_LIGHT) & (np.hypot(a, b) < _PALE_MAX_CHROMA)
        smooth = (appearance.edge < _SMOOTH_MAX_EDGE) & (appearance.grain < _SMOOTH_MAX_GRAIN)
        strengths = perspective.votes.max(axis=0) * (len(perspective.horizontals) > 0)
        lines = perspective.line_map(strengths) > _MIN_LINE_STRENGTH
        return cls(blue, blue | pale, smooth & (blue | (light > _DAYLIGHT_MIN_LIGHT)) & ~lines, lines)


def find_sky(appearance: Appearance, perspective: Perspective) -> np.ndarray:
    """Boolean map of the camera's cells."""
    cues = _Cues.of(appearance, perspective)
    sky = np.zeros(cues.blue.shape, bool)
    for region in components(cues.smooth, _MIN_AREA * sky.size, _MAX_COMPONENTS):
        if _is_daylight_sky(region, appearance, cues):
            sky |= region
    if sky.any():
        sky = _with_gaps(_with_clouds(sky, appearance, cues), appearance, cues)
    soft = _soft_top(appearance, cues)
    if (sky & soft).sum() < _ALREADY_FOUND_SHARE * soft.sum() and _has_skyline(soft, appearance, cues):
        sky |= soft
    is_soft = (appearance.edge < _OPEN_MAX_EDGE) & (appearance.grain < _OPEN_MAX_GRAIN) & ~dilated(cues.lines, 1)
    is_open = opened(is_soft & (appearance.lab[..., 0] > _OPEN_MIN_LIGHT))
    for region in components(is_open, _SOFT_MIN_PART_AREA * sky.size, _MAX_COMPONENTS):
        top = float(region[: 1 + int(len(region) * _OPEN_RIM_SHARE)].any(axis=0).mean())
        is_cloudy = top > _CLOUDY_MIN_TOP and _is_cloudy_sky(region, appearance, cues)
        if is_cloudy or (top > _SOFT_MIN_PART_TOP and _is_between_buildings(region, appearance, cues)):
            sky |= region
    return dilated(_with_islands(sky, cues), 1) if sky.any() else sky


def _is_daylight_sky(region: np.ndarray, appearance: Appearance, cues: _Cues) -> bool:
    top, bottom = _top_and_bottom(region)
    if top < _MIN_TOP or region.mean() > _MAX_AREA:
        return False
    is_high = bottom < _HIGH_MAX_BOTTOM and np.nonzero(region)[0].mean() < _HIGH_MAX_CENTRE * len(region)
    if cues.blue[region].mean() > _MIN_BLUE_SHARE:
        return is_high or _is_beside_tower(region, appearance)
    if not is_high:
        return False
    if _is_behind_silhouette(region, appearance):
        return True
    if top > _NATURE_MIN_TOP and _straight_share(region, cues) < _NATURE_MAX_STRAIGHT:
        return _is_bright(region, appearance)
    return _is_white_cloud(region, appearance)


def _is_beside_tower(region: np.ndarray, appearance: Appearance) -> bool:
    top, bottom = _top_and_bottom(region)
    light, _, b = appearance.lab[region].mean(axis=0)
    narrows_or_is_deep = bottom < _TOWER_MAX_BOTTOM_TO_TOP * top or b < _DEEP_BLUE_MAX_B
    rest_is_busy = np.median(appearance.edge[~region]) > _TOWER_MIN_EDGE
    return bool(light > _TOWER_MIN_LIGHT and narrows_or_is_deep and rest_is_busy)


def _is_behind_silhouette(region: np.ndarray, appearance: Appearance) -> bool:
    light, _, b = appearance.lab[region].mean(axis=0)
    is_wide = _top_and_bottom(region)[0] > _DUSK_MIN_TOP and region.mean() > _DUSK_MIN_AREA
    rest_is_dark = np.median(appearance.lab[~region, 0]) < _SILHOUETTE_MAX_LIGHT
    return bool(is_wide and rest_is_dark and b < _DUSK_MAX_B and light > _DUSK_MIN_LIGHT)


def _is_bright(region: np.ndarray, appearance: Appearance) -> bool:
    light = appearance.lab[region, 0].mean()
    return bool(light > max(_NATURE_MIN_LIGHT, np.median(appearance.lab[~region, 0]) + _NATURE_MIN_LEAD))


def _is_white_cloud(region: np.ndarray, appearance: Appearance) -> bool:
    light, _, b = appearance.lab[region].mean(axis=0)
    rest = appearance.lab[~region, 0]
    min_lead = _WHITE_MIN_LEAD if b < _WHITE_MAX_B else _WARM_WHITE_MIN_LEAD
    return bool(light > max(_WHITE_MIN_LIGHT, np.percentile(rest, _BRIGHTEST_PERCENTILE), np.median(rest) + min_lead))


def _is_cloudy_sky(region: np.ndarray, appearance: Appearance, cues: _Cues) -> bool:
    """Its colour runs between blue and warm, as no paint does, in a picture with hardly any straight lines."""
    has_blue = cues.blue[region].mean() > _CLOUDY_MIN_BLUE_SHARE
    is_varied = appearance.lab[region, 2].std() > (_CLOUDY_MIN_B_SPREAD if has_blue else _SUNSET_MIN_B_SPREAD)
    is_over_land = has_blue or _top_and_bottom(region)[1] < _HIGH_MAX_BOTTOM
    return bool(
        is_varied and is_over_land and region.mean() > _CLOUDY_MIN_AREA and cues.lines.mean() < _CLOUDY_MAX_LINES
    )


def _is_between_buildings(region: np.ndarray, appearance: Appearance, cues: _Cues) -> bool:
    if region.mean() > _BETWEEN_MAX_AREA or cues.lines.mean() < _BETWEEN_MIN_LINES:
        return False
    if np.median(appearance.edge[~region]) < _BETWEEN_MIN_EDGE:
        return False
    light, _, b = appearance.lab[region].mean(axis=0)
    if cues.blue[region].mean() > _BETWEEN_MIN_BLUE_SHARE:
        return bool(b < _BETWEEN_MAX_B or light > _GLARING_MIN_LIGHT)
    return bool(light > max(_GLARING_MIN_LIGHT, np.median(appearance.lab[~region, 0]) + _GLARING_MIN_LEAD))


def _soft_top(appearance: Appearance, cues: _Cues) -> np.ndarray:
    """The smooth regions, of any colour, that touch the top of the picture."""
    soft = opened((appearance.edge < _SOFT_MAX_EDGE) & (appearance.grain < _SMOOTH_MAX_GRAIN) & ~cues.lines)
    regions = components(soft, _SOFT_MIN_PART_AREA * soft.size, _MAX_COMPONENTS)
    at_top = [region for region in regions if _top_and_bottom(region)[0] > _SOFT_MIN_PART_TOP]
    return np.any([np.zeros_like(soft), *at_top], axis=0)


def _has_skyline(region: np.ndarray, appearance: Appearance, cues: _Cues) -> bool:
    top, bottom = _top_and_bottom(region)
    band = dilated(region, _SKYLINE_BAND_CELLS) & ~dilated(region, _LINE_MARGIN_CELLS)
    if top < _SKYLINE_MIN_TOP or bottom > _SKYLINE_MAX_BOTTOM or region.mean() < _SKYLINE_MIN_AREA or not band.any():
        return False
    straight, grain = _straight_share(region, cues), np.median(appearance.grain[band])
    light, band_light = appearance.lab[region, 0].mean(), np.median(appearance.lab[band, 0])
    is_silhouette = band_light < min(_SILHOUETTE_MAX_LIGHT, light - _SILHOUETTE_MIN_LEAD)
    is_ragged = straight < _RAGGED_MAX_STRAIGHT and (grain > _RAGGED_MIN_GRAIN or is_silhouette)
    is_distant = straight < _DISTANT_MAX_STRAIGHT and grain > _DISTANT_MIN_GRAIN
    return bool(is_ragged or is_distant)


def _top_and_bottom(region: np.ndarray) -> tuple[float, float]:
    """The shares of the picture's top edge and bottom edge that a region touches."""
    rows = 1 + int(len(region) * _RIM_SHARE)
    return float(region[:rows].any(axis=0).mean()), float(region[-rows:].any(axis=0).mean())


def _straight_share(region: np.ndarray, cues: _Cues) -> float:
    """The share of a region's outline that runs along straight edges."""
    return float(dilated(cues.lines, _LINE_MARGIN_CELLS)[dilated(region, _OUTLINE_CELLS) & ~region].mean())


def _with_clouds(sky: np.ndarray, appearance: Appearance, cues: _Cues) -> np.ndarray:
    """Add what has the colour and softness of cloud, and is joined to the sky by more than a thread."""
    soft = (appearance.edge < _CLOUD_MAX_EDGE) & (appearance.grain < _CLOUD_MAX_GRAIN)
    cloudy = cues.sky_coloured & soft & ~dilated(cues.lines, _LINE_MARGIN_CELLS)
    ground_rows = 1 + int(len(sky) * _GROUND_ROWS_SHARE)
    for body in components(opened(cloudy | sky, _THREAD_CELLS), _CLOUD_MIN_CELLS, _MAX_COMPONENTS):
        if (body & sky).any():
            for cloud in components(body & ~sky, 1, _MAX_COMPONENTS):
                if cloud[-ground_rows:].mean() < _CLOUD_MAX_ON_GROUND:
                    sky = sky | cloud
    return sky


def _with_gaps(sky: np.ndarray, appearance: Appearance, cues: _Cues) -> np.ndarray:
    """Add the sky that wires, branches and towers cut off."""
    lowest_row = np.nonzero(sky.any(axis=1))[0].max()
    sky_colours = appearance.lab[sky][:: 1 + sky.sum() // _COLOUR_SAMPLES]
    for gap in components(cues.sky_coloured & cues.smooth & ~sky, _GAP_MIN_CELLS, _MAX_COMPONENTS):
        distance = np.linalg.norm(sky_colours - appearance.lab[gap].mean(axis=0), axis=1).min()
        if distance < _GAP_MAX_COLOUR_DISTANCE and gap[lowest_row:].sum() < _GAP_MAX_SHARE_BELOW * gap.sum():
            sky = sky | gap
    return sky


def _with_islands(sky: np.ndarray, cues: _Cues) -> np.ndarray:
    """Add what the sky cuts off from the ground: birds, the sun, dark clouds."""
    for island in components(~sky, 1, 2 * _MAX_COMPONENTS)[1:]:
        on_ground, at_side = island[-1].any(), island[:, [0, -1]].any()
        is_afloat = not (on_ground or at_side) and cues.lines[island].mean() <= _ISLAND_MAX_LINES
        is_cloud = not on_ground and cues.sky_coloured[island].mean() > _ISLAND_MIN_SKY_COLOUR
        if is_afloat or is_cloud or island.mean() < _SPECK_MAX_AREA:
            sky = sky | island
    return sky
