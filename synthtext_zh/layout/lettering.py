"""How a line's glyphs are shaped: their faces, weight, width, slant and spacing."""

import re
from functools import lru_cache
from random import Random
from typing import NamedTuple, TypeVar

from ..glyphs import Face
from ..glyphs.charsets import is_hanzi
from ..glyphs.strokes import Strokes
from .settings import LetteringSettings

T = TypeVar("T")

EM = 64  # pixels per em at which glyphs are rasterised. Changes of weight count in these pixels.

SLANT = (0.1, 0.3)
SPACING = (-0.06, 0.14, 0.0)  # em: the least, the most and the commonest
WIDE_SPACING = (0.15, 1.25)  # em
MAX_SPACING_A_LINE = 7.0  # em of wide spacing, shared among the characters
LATIN_SPACING = 0.4  # of that of hanzi
SPACING_PER_WEIGHT = 0.6  # bolder glyphs are set apart by this share of what they gain
MIN_BOLDER_HANZI_PX = 12  # smaller ones have no gaps to spare
MIN_ELASTIC_PX = 14
VERY_NARROW = {"hanzi": (0.52, 0.7), "latin": (0.5, 0.7)}
VERY_WIDE = {"hanzi": (1.35, 1.7), "latin": (1.35, 2.0)}
MIN_EXTREME_PX = {"hanzi": 16, "latin": 10}
NARROWEST_FACE = 0.3  # em: no face's "n" is made narrower than this
TOUCHING_HANZI = (-0.13, -0.07)  # em between characters
TOUCHING_STEMS = (0.03, 0.06)  # em that stay between two upright stems, so that "ll" is still two letters
MIN_TOUCHING_PX = {"hanzi": 14, "latin": 10}
MIN_TIGHTENING = 0.015  # em

# In 1/EM.
MIN_STROKE = 2.0  # what a face counts as if its strokes cannot be measured
THINNEST = 2.6  # no stroke is made thinner than this,
THINNEST_PX = 0.85  # or than this many pixels in the picture,
THINNEST_SHARE = 0.6  # or than this share of itself: brush strokes taper well below their middle
MAX_ADDED = 3.4
HEAVY_STEM = 10.5  # a stem that is this thick gains at most 1
MIN_GAP = 2.7  # between the strokes of a crowded glyph
MIN_HEAVY_GAP = {"hanzi": 1.8, "latin": 1.0}  # the same, in very heavy lettering
MIN_GAP_PX = 0.8
MAX_HEAVY = {"hanzi": 4.0, "latin": 6.0}  # added to the stems of very heavy lettering
HEAVY_HORIZONTALS = 0.7  # of what the stems gain: gaps are narrowest between horizontals
MIN_TO_ROUND = 4.0  # rounding would wipe out a finer stroke or gap
STRESS = 3.0  # the most by which stems gain more than horizontals, as in Song faces
STRESSED_SHARE = 0.25

_EASILY_LOST = re.compile(r"[EFLT]I|[IN]J|rn|cl|[-.,:']")  # set tightly, these become other letters, or vanish


class Lettering(NamedTuple):
    face: Face
    latin: Face  # draws the ASCII characters that it can
    stroke: float  # em: the usual thickness of a stroke in the lightest face of the line
    weight: tuple[int, int] = (0, 0)  # added to the width of stems and of horizontals, in 1/EM
    width: float = 1.0
    slant: float = 0.0  # x moves right by this for each unit upwards
    spacing: float = 0.0  # em between characters
    rounded: bool = False
    squared: bool = False  # hanzi fill their squares
    elastic: int = 0  # the seed of a small random change of shape; 0 for none
    centred: bool = False  # punctuation stands in the middle of its square, as in Taiwan and Hong Kong


def plain_lettering(face: Face, latin: Face, used: set[Face], centred: bool = False) -> Lettering:
    """The faces as they were designed. `used` are those that draw the line."""
    return Lettering(face, latin, _stroke_em(_lightest(frozenset(used)), (0, 0)), centred=centred)


def varied_lettering(
    rng: Random, settings: LetteringSettings, spaced: float, base: Lettering, used: set[Face], text: str, height: float
) -> Lettering:
    """`base` with the changes that the settings ask for, for text `height` pixels high.

    Every value is sampled whether it is used or not, so that one share does not disturb the other choices.
    """
    strokes = _lightest(frozenset(used))
    script = "latin" if text.isascii() else "hanzi"
    width = _width(rng, settings, base.face, text, script, height)
    is_squeezed = width < VERY_NARROW[script][1]  # it has no gaps to spare, inside its glyphs or between them
    weight, heavy = _weight_change(rng, strokes, text, height), rng.random() < settings.heavy
    heavy = heavy and not is_squeezed and (script == "latin" or height >= MIN_BOLDER_HANZI_PX)
    weight = _either(rng, settings.weight, _heaviest(strokes, script, height) if heavy else weight, (0, 0))
    spacing, touching, tightness = _spacing(rng, spaced, text), rng.random(), rng.random()
    gained = max(*weight, 0) / EM
    is_spaced = spacing >= WIDE_SPACING[0] * (LATIN_SPACING if script == "latin" else 1)
    may_touch = height >= MIN_TOUCHING_PX[script] and not (is_spaced or is_squeezed)
    if may_touch and touching * (1 - spaced) < settings.touching:
        spacing = _touching(base.latin, text, tightness) + gained
    else:
        spacing += (1 if heavy else SPACING_PER_WEIGHT) * gained
    finest = min(strokes.stem, strokes.horizontal, strokes.gap + 0.5) - max(abs(weight[0]), abs(weight[1]))
    return Lettering(
        base.face,
        base.latin,
        centred=base.centred,
        stroke=_stroke_em(strokes, weight),
        weight=weight,
        width=width,
        slant=_either(rng, settings.slant, rng.uniform(*SLANT), 0.0),
        spacing=spacing,
        rounded=rng.random() < settings.rounded and finest >= MIN_TO_ROUND,
        squared=rng.random() < settings.squared,
        elastic=_either(rng, settings.elastic, 1 + rng.getrandbits(31), 0) if height >= MIN_ELASTIC_PX else 0,
    )


def _either(rng: Random, share: float, changed: T, unchanged: T) -> T:
    return changed if rng.random() < share else unchanged


def _spacing(rng: Random, spaced: float, text: str) -> float:
    least, most = WIDE_SPACING
    wide = least + min(most - least, MAX_SPACING_A_LINE / len(text)) * rng.random() ** 2
    spacing = _either(rng, spaced, wide, rng.triangular(*SPACING))
    return LATIN_SPACING * max(spacing, 0) if text.isascii() else spacing


def _touching(latin: Face, text: str, tightness: float) -> float:
    """The spacing at which neighbours touch. Latin letters, which may stand among hanzi, bear less of it."""
    low, high = TOUCHING_HANZI
    if not any(map(str.isascii, text)):
        return low + (high - low) * tightness
    if not latin.covers("H"):
        return -MIN_TIGHTENING
    ink, _, _, advance = latin.glyph("H", EM, "none")
    low, high = TOUCHING_STEMS
    spacing = low + (high - low) * tightness - (advance - ink.shape[1]) / EM
    return min(-MIN_TIGHTENING, spacing / 2 if _EASILY_LOST.search(text) else spacing)


def _width(rng: Random, settings: LetteringSettings, face: Face, text: str, script: str, height: float) -> float:
    narrowest, widest = settings.width_range
    usual = rng.triangular(narrowest, widest, min(max(1.0, narrowest), widest))
    extreme = rng.uniform(*_either(rng, 0.5, VERY_NARROW, VERY_WIDE)[script])
    can_bear = len(text) > 1 and height >= MIN_EXTREME_PX[script]  # alone, a wide 日 is 曰
    if rng.random() >= settings.extreme_width or not can_bear:
        return _either(rng, settings.width, usual, 1.0)
    if script == "latin" and face.covers("n"):
        extreme = max(extreme, min(1.0, NARROWEST_FACE * EM / face.glyph("n", EM, "none").advance))
    return _either(rng, settings.width, extreme, 1.0)


def _heaviest(strokes: Strokes, script: str, height: float) -> tuple[int, int]:
    """As much weight as leaves the gaps between the strokes open."""
    added = max(1.0, min(MAX_HEAVY[script], strokes.gap - max(MIN_HEAVY_GAP[script], MIN_GAP_PX * EM / height)))
    return round(added), int(HEAVY_HORIZONTALS * added)


@lru_cache(maxsize=4096)
def _lightest(faces: frozenset[Face]) -> Strokes:
    """The finest stem, horizontal and gap of these faces, in 1/EM."""
    stem, horizontal, gap = (EM * min(values) for values in zip(*(face.strokes for face in faces), strict=True))
    if any(face.chinese and face.style == "script" for face in faces):
        gap = min(gap, MIN_GAP)  # brush strokes nearly touch in places, however wide their mean gap is
    return Strokes(stem, horizontal, gap)


def _stroke_em(strokes: Strokes, weight: tuple[int, int]) -> float:
    return max(MIN_STROKE, (strokes.stem + strokes.horizontal + sum(weight)) / 2) / EM


def _weight_change(rng: Random, strokes: Strokes, text: str, height: float) -> tuple[int, int]:
    """A change of weight that neither wipes out a thin stroke nor fills the gaps between thick ones."""
    stem, horizontal, gap = strokes
    thinnest = max(THINNEST, THINNEST_PX * EM / height, THINNEST_SHARE * horizontal)
    # Only hanzi have all their thin strokes lying flat; in other characters a hairline may run any way.
    finest_upright = stem if all(map(is_hanzi, text)) else min(stem, horizontal)
    least_x = int(min(0, max(thinnest - finest_upright, -stem / 2)))
    least_y = int(min(0, thinnest - horizontal))
    if not text.replace(" ", "").isalnum():  # a face's marks may be far finer than the strokes that were measured
        least_x = least_y = 0
    most = round(max(0.0, min(MAX_ADDED, max(1.0, HEAVY_STEM - stem), gap - MIN_GAP)))
    if height < MIN_BOLDER_HANZI_PX and not text.isascii():
        most = 0
    changes = [change for change in range(least_x, most + 1) if change] or [0]
    change = changes[int(rng.random() * len(changes))]
    stress = _either(rng, STRESSED_SHARE, rng.uniform(0, STRESS), 0.0)
    return change, max(round(change - stress), least_y)
