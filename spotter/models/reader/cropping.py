"""Training crops of scene text, as hard as real ones: boxed loosely or too tightly, small, and between other lines."""

import math
from random import Random

import cv2
import numpy as np

from synthtext_zh.geometry import extent, rectify
from synthtext_zh.reading import Margins

# (least, most, likeliest), as shares of the text's height.
_LOOSE_SIDES, _LOOSE_ENDS = (-0.04, 0.42, 0.06), (-0.05, 0.6, 0.15)
_TIGHT_SIDES, _TIGHT_ENDS = (-0.16, 0.16, 0.0), (-0.12, 0.25, 0.02)
_CLIPPED_TAILS = (-0.25, -0.06, -0.18)  # a box that follows the baseline, or the top of the small letters
_LINE_GAP = (0.03, 0.25)

_DESCENDERS = frozenset("gjpqy")
_SHARE_WITHOUT_DESCENDERS, _SHARE_WITHOUT_ASCENDERS = 0.45, 0.25  # of the tight boxes
_SKEW = 0.05  # the spread of a corner across its line, in heights
_SKEWED_SHARE = 0.4

_BESIDE = (0.0, 0.12, 0.0, 0.12)
_SMALL_RANGE = 2.3  # small text is from its least height to this many times that
_JPEG_QUALITY = (45, 98)
_SOFTENED_SHARE, _SOFTNESS_PX = 0.55, (0.3, 0.7)
_SHARPENED_SHARE, _SHARPNESS = 0.15, (0.3, 1.2)

_SCAN_HEIGHT_PX = (22, 56)
_SCAN_THINNING = (-0.2, 0.5)  # the threshold's move towards the ink, as a share of the way


def random_margins(rng: Random, text: str, tight: bool) -> Margins:
    """Loose, as a detector's box with room around it, or tight, as people draw them."""
    above, below = (rng.triangular(*(_TIGHT_SIDES if tight else _LOOSE_SIDES)) for _ in range(2))
    before, after = (rng.triangular(*(_TIGHT_ENDS if tight else _LOOSE_ENDS)) for _ in range(2))
    if tight and text.isascii():
        if not _DESCENDERS.isdisjoint(text) and rng.random() < _SHARE_WITHOUT_DESCENDERS:
            below = rng.triangular(*_CLIPPED_TAILS)
        if not text.isupper() and any(map(str.islower, text)) and rng.random() < _SHARE_WITHOUT_ASCENDERS:
            above = rng.triangular(*_CLIPPED_TAILS)
        before, after = max(before, _LOOSE_ENDS[0]), max(after, _LOOSE_ENDS[0])  # or a narrow letter is lost
    return before, above, after, below


def skewed(rng: Random, polygon: np.ndarray, vertical: bool) -> np.ndarray:
    """Now and then, a quad that does not quite follow its line."""
    if len(polygon) > 4 or rng.random() >= _SKEWED_SHARE:
        return polygon
    moved = polygon.copy()
    moved[:, 0 if vertical else 1] += [rng.gauss(0, _SKEW * min(extent(polygon))) for _ in polygon]
    return moved


def flatten(image: np.ndarray, polygon: np.ndarray, vertical: bool, margins: Margins) -> np.ndarray:
    """The line with its margins, at its own size, running from left to right: a vertical one is transposed."""
    before, above, after, below = margins
    if vertical:
        return cv2.transpose(rectify(image, polygon, (above, before, below, after)))
    return rectify(image, polygon, margins)


def add_neighbours(rng: Random, flat: np.ndarray, margins: Margins) -> np.ndarray:
    """The edges of other lines in the margins above and below. They are shifted copies of this one."""
    _, above, _, below = margins
    height = len(flat) / (1 + above + below)
    top, bottom = round(max(above, 0) * height), len(flat) - round(max(below, 0) * height)
    text, crowded = flat[top:bottom], flat.copy()
    if (rows := top - math.ceil(rng.uniform(*_LINE_GAP) * height)) > 0:
        crowded[:rows] = np.roll(text[-rows:], rng.randrange(flat.shape[1]), axis=1)
    if (rows := len(flat) - bottom - math.ceil(rng.uniform(*_LINE_GAP) * height)) > 0:
        crowded[-rows:] = np.roll(text[:rows], rng.randrange(flat.shape[1]), axis=1)
    return crowded


def clutter(image: np.ndarray, polygon: np.ndarray, vertical: bool) -> float:
    """How busy the background beside a line is, from 0 for a plain one to 1 for one with the text's own contrast."""
    flat = flatten(image, polygon, vertical, _BESIDE)
    beside, within = (np.linalg.norm(cv2.meanStdDev(part)[1]) for part in (flat[[0, -1]], flat))
    return min(1.0, float(beside / (within + 1)))


def shrink(rng: Random, flat: np.ndarray, text_height_px: float, least_px: float) -> np.ndarray:
    """The line as a JPEG file holds it when its text is only a little over `least_px` high."""
    scale = least_px * _SMALL_RANGE ** rng.random() / text_height_px
    if scale >= 1:
        return flat
    size = [max(1, round(side * scale)) for side in flat.shape[1::-1]]
    small = cv2.resize(flat, size, interpolation=cv2.INTER_AREA)
    chance = rng.random()
    if chance < _SOFTENED_SHARE:
        small = cv2.GaussianBlur(small, (0, 0), rng.uniform(*_SOFTNESS_PX))
    elif chance < _SOFTENED_SHARE + _SHARPENED_SHARE:
        amount = rng.uniform(*_SHARPNESS)
        small = cv2.addWeighted(small, 1 + amount, cv2.GaussianBlur(small, (0, 0), 1), -amount, 0)
    # JPEG's blocks do not start where a line does.
    top, left = rng.randrange(16), rng.randrange(16)
    padded = cv2.copyMakeBorder(small[..., ::-1], top, 0, left, 0, cv2.BORDER_REPLICATE)
    _, jpeg = cv2.imencode(".jpg", padded, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(*_JPEG_QUALITY)])
    return np.ascontiguousarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB)[top:, left:])


def scanned(rng: Random, flat: np.ndarray, text_height_px: float) -> np.ndarray:
    """The line in black and white, with no grey at the edges of its strokes. Its background must be plain."""
    scale = rng.uniform(*_SCAN_HEIGHT_PX) / text_height_px
    grey = cv2.resize(cv2.cvtColor(flat, cv2.COLOR_RGB2GRAY), None, fx=scale, fy=scale)
    threshold, light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)
    ink = light == (light.mean() < 0.5)
    if min(np.count_nonzero(ink), np.count_nonzero(~ink)) == 0:
        return flat
    threshold += 0.5 + rng.uniform(*_SCAN_THINNING) * (grey[ink].mean() - threshold)
    is_ink = grey > threshold if light[ink].all() else grey < threshold
    return cv2.cvtColor(np.where(is_ink, 0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB)
