"""Hanzi that are another character, no character, a blot or a speck.

Brush and display faces are far from the reference everywhere, so a face's style is fitted and taken out first, and
each glyph is then judged against the spread of its own face.
"""

from collections.abc import Mapping

import numpy as np

from .charsets import charset
from .findings import Flaw
from .reference import hanzi_reference, measures
from .shapes import unit
from .verdict import BLOT, SMALLEST_BLOT, Verdict, blots, drawn_as, preference, spread

_FEW = 40  # fewer glyphs than this say little about their face
_PREFERENCE = 0.45
_RARE_RIVAL = 0.3  # more preference is needed to say that a common character is drawn as a rare one
_RIFE = 0.02  # share of wrong glyphs past which they are the face's habit, as with traditional forms for simplified
_UNLIKE = Flaw("wrong", "looks unlike this character")


def check_hanzi(inks: Mapping[str, np.ndarray]) -> Verdict:
    """`inks`: a face's hanzi, drawn at `shapes.SIZE`."""
    if not inks:
        return Verdict({}, {})
    reference, chars = hanzi_reference(), "".join(inks)
    rows = reference.rows(chars)
    flaws = _misshapen(chars, measures(list(inks.values())), rows)
    known = "".join(char for char, row in zip(chars, rows.tolist(), strict=True) if row >= 0)
    if not known:
        return Verdict(flaws, {})
    rows = rows[rows >= 0]
    shapes = reference.project([inks[char] for char in known])
    if len(known) >= _FEW and np.median(_dots(shapes, reference.shapes[rows])) < 0.15:
        return Verdict(dict.fromkeys(chars, _UNLIKE), {})  # pictures, or a scrambled character map
    shapes = _without_style(shapes, reference.shapes[rows])
    own = _dots(shapes, reference.shapes[rows])
    return Verdict(_wrong(known, rows, shapes, own) | flaws, dict(zip(known, own.tolist(), strict=True)))


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", first, second)


def _without_style(shapes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """`shapes` (n, d) moved by the affine map that best takes the face's typical glyphs to `wanted`."""
    distance = np.log(1.005 - _dots(shapes, wanted))
    middle, deviation = spread(distance)
    typical = distance <= middle + 1.5 * deviation
    inputs = np.column_stack([shapes, np.ones(len(shapes), np.float32)])
    seen = inputs[typical]
    shift = np.linalg.solve(seen.T @ seen + 3 * np.eye(seen.shape[1]), seen.T @ (wanted - shapes)[typical])
    return unit(shapes + inputs @ shift.astype(np.float32))


def _wrong(chars: str, rows: np.ndarray, shapes: np.ndarray, own: np.ndarray) -> dict[str, Flaw]:
    reference = hanzi_reference()
    rivals, rival = nearest(shapes, reference.shapes, rows, 1)
    rivals, rival = rivals[:, 0], rival[:, 0]
    common = np.zeros(len(reference.chars), bool)
    common[reference.rows(charset("gb2312"))] = True

    leaning = preference(own, rival)
    middle, deviation = spread(leaning)
    bar = max(_PREFERENCE, middle + 3.3 * deviation) if len(chars) >= _FEW else _PREFERENCE
    plain = rival > (max(0.65, np.median(own) - 0.25) if len(chars) >= _FEW else 0.75)
    other = plain & (leaning > bar + _RARE_RIVAL * (common[rows] & ~common[rivals]))
    if other.sum() > max(_FEW, _RIFE * len(chars)):
        other = plain & (leaning > 0.1)

    distance = np.log(1.005 - own)
    middle, deviation = spread(distance)
    unlike = (own < 0.5) & (distance > middle + max(3.5 * deviation, 0.7))
    return {
        chars[place]: drawn_as(reference.chars[rivals[place]]) if other[place] else _UNLIKE
        for place in np.flatnonzero(other | unlike)
    }


def nearest(shapes: np.ndarray, among: np.ndarray, skip: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each of `shapes` (n, d) the `count` most similar rows of `among` but row `skip[i]`, and their similarities.

    Both are (n, count), the most similar first.
    """
    rows, values = np.empty((len(shapes), count), int), np.empty((len(shapes), count), np.float32)
    for start in range(0, len(shapes), 256):
        batch = slice(start, start + 256)
        table = shapes[batch] @ among.T
        each, taken = np.arange(len(table)), skip[batch]
        for rank in range(count):
            table[each, taken] = -1
            rows[batch, rank] = taken = table.argmax(1)
            values[batch, rank] = table[each, taken]
    return rows, values


def _misshapen(chars: str, found: np.ndarray, rows: np.ndarray) -> dict[str, Flaw]:
    """Blots, specks and giants. `found`: (n, 4) from `measures`."""
    table = hanzi_reference().measures
    usual = np.where(rows[:, None] >= 0, table[rows], np.median(table, 0))
    flaws = {chars[place]: BLOT for place in np.flatnonzero(_blotted(found, usual, rows >= 0))}
    size = found[:, 3] - usual[:, 3]
    size -= np.median(size)
    for place in np.flatnonzero(np.abs(size) > np.log(2.4)):
        flaws[chars[place]] = Flaw("wrong", f"far too {'large' if size[place] > 0 else 'small'}")
    return flaws


def _blotted(found: np.ndarray, usual: np.ndarray, known: np.ndarray) -> np.ndarray:
    """bool (n,), from the `measures` of a face's glyphs and those of the reference, where it knows them."""
    excess = found - usual
    if len(found) >= 10 * _FEW:  # in a heavy face, simple characters have thicker strokes than dense ones
        terms = np.column_stack([usual, np.ones(len(usual))])
        excess = found - terms @ np.linalg.lstsq(terms, found)[0]
    ink, thickness, patch, _ = (excess - np.median(excess, 0)).T
    ink_z, thickness_z, patch_z = (values / max(spread(values)[1], 0.03) for values in (ink, thickness, patch))
    thick = blots(found[:, 1], thickness, 0.55)
    # Among heavy strokes a blot stands out less, but in every measure at once.
    heavy = (thickness > 0.35) & (ink_z > 2) & (ink_z + thickness_z + patch_z > 12) & (found[:, 1] > SMALLEST_BLOT)
    # A blot that winds against the strokes is cut up by them, and so is dense without being thick.
    dense = (patch > 0.25) & (patch_z > 5) & (found[:, 2] > np.log(0.62 * 255))
    return (thick | (known & (heavy | dense))) & (ink > 0.03)
