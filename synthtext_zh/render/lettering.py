"""How a line's glyphs are shaped: their faces, weight, width, slant and spacing."""

from bisect import bisect
from functools import cache
from itertools import accumulate
from random import Random
from typing import NamedTuple

import numpy as np

from ..glyphs import Face, FontSet
from ..glyphs.charsets import is_hanzi
from ..recipe import Recipe

EM = 64  # pixels per em at which glyphs are rasterised; large text takes half as much again


class Lettering(NamedTuple):
    face: Face
    latin: Face  # draws the ASCII characters that it can
    stroke: float  # the usual thickness of a stroke in the lightest face of the line, in em
    weight: tuple[int, int] = (0, 0)  # added to the width of stems and of horizontals, in 1/EM
    width: float = 1.0
    slant: float = 0.0  # x moves right by this for each unit upwards
    spacing: float = 0.0  # em between characters
    rounded: bool = False
    squared: bool = False  # hanzi fill their squares, as in display faces
    elastic: int = 0  # the seed of the change; 0 for none
    rim: float = 0.0  # width of the outline in em


class Typecase:
    """Chooses faces by their weights, among those that can draw the text."""

    def __init__(self, fonts: FontSet, recipe: Recipe) -> None:
        self._faces = fonts.faces
        self._weights = list(accumulate(face.weight for face in fonts.faces))
        self._latin = [face for face in fonts.faces if not face.chinese]
        self._shares = recipe.lettering
        self._spaced = recipe.layout.spaced

    def face(self, rng: Random, text: str) -> Face:
        """A face that covers `text`, or else one of those that cover most of it."""
        for _ in range(4):
            face = self._faces[bisect(self._weights, rng.random() * self._weights[-1])]
            if face.covers(text):
                return face
        covered = [len(text) if face.covers(text) else sum(map(face.covers, text)) for face in self._faces]
        most = max(covered)
        best = [face for face, count in zip(self._faces, covered, strict=True) if count == most]
        return rng.choices(best, [face.weight for face in best])[0]

    def faces_of(self, text: str, face: Face, latin: Face) -> list[Face]:
        """The face that draws each character."""
        if latin is face and face.covers(text):
            return [face] * len(text)
        return [
            latin if char.isascii() and latin.covers(char) else face if face.covers(char) else self._fallback(char)
            for char in text
        ]

    def _fallback(self, char: str) -> Face:
        return max((face for face in self._faces if face.covers(char)), key=lambda face: face.weight)

    def lettering(self, rng: Random, text: str, height: float, vertical: bool, like: Face | None) -> Lettering:
        """A lettering for text about `height` pixels high, in the face `like` if that covers it."""
        shares, chance = self._shares, rng.random
        face = like if like and like.covers(text) else self.face(rng, text)
        latin = rng.choice(self._latin) if self._latin and face.chinese and chance() < 0.15 else face
        weight, used = (0, 0), set(self.faces_of(text.replace(" ", ""), face, latin))
        if chance() < shares.weight and latin is face and face.covers(text):
            weight = _weight(rng, face, text, height)
        width = rng.triangular(0.72, 1.3, 0.95) if chance() < shares.width else 1.0
        spacing = rng.triangular(-0.06, 0.14, 0)
        if chance() < self._spaced:
            spacing = 0.15 + min(1.1, 7 / len(text)) * chance() ** 2
        return Lettering(
            face if face in used else latin,  # it is the one that the label names
            latin,
            max(2.0, (min(sum(_strokes(each)) for each in used) + sum(weight)) / 2) / EM,
            weight,
            width,
            slant=rng.uniform(0.1, 0.3) if chance() < shares.slant and not vertical else 0.0,
            spacing=(max(spacing, 0) * 0.4 if text.isascii() else spacing) + max(*weight, 0) / EM * 0.6,
            rounded=chance() < shares.rounded and min(map(_finest, used)) - max(map(abs, weight)) >= 4,
            squared=chance() < shares.squared,
            elastic=rng.getrandbits(31) if chance() < shares.elastic and height >= 14 else 0,
        )


def _weight(rng: Random, face: Face, text: str, height: float) -> tuple[int, int]:
    """A change of weight that neither wipes out a thin stroke nor fills the gaps between thick ones."""
    stem, horizontal = _strokes(face)
    thinnest = max(2.6, 55 / height, 0.6 * horizontal)  # brush strokes taper well below their middle
    # Only hanzi have all their thin strokes lying flat; in other characters a hairline may run any way.
    lightest_x = min(0, thinnest - (stem if all(map(is_hanzi, text)) else min(stem, horizontal)))
    lightest_y = min(0, thinnest - horizontal)
    amount = rng.uniform(max(lightest_x, -0.5 * stem), max(0.0, min(3.4, max(1.0, 10.5 - stem), _gap(face) - 2.7)))
    contrast = rng.uniform(0, 3) if rng.random() < 0.25 else 0  # thick stems and thin horizontals, as in Song faces
    return max(round(amount), int(lightest_x)), max(round(amount - contrast), int(lightest_y))


def _finest(face: Face) -> float:
    """The narrowest stroke or gap, in 1/EM."""
    return min(*_strokes(face), 0.5 + _gap(face))


@cache
def _gap(face: Face) -> float:
    """The room between the strokes of a crowded glyph, in 1/EM."""
    char = next((char for char in "量B" if face.covers(char)), None)
    inked = float(face.glyph(char, EM).ink.mean()) / 255 if char else 1
    return sum(_strokes(face)) / 2 * (1 - inked) / inked


@cache
def _strokes(face: Face) -> tuple[float, float]:
    """The thickness of the face's stems and horizontals in 1/EM; 0 where it lacks the glyphs to tell."""
    if face.covers("川三"):
        return _across_three(face, *"川三")
    if not face.covers("mEo"):
        return 0.0, 0.0
    # In a script face those cuts run along loops. A ring is as thick as its area over half its edge.
    ring = np.pad(face.glyph("o", EM).ink.astype(float), 2)
    mean = float(2 * ring.sum() / np.hypot(*np.gradient(ring)).sum())
    stem, horizontal = _across_three(face, *"mE")
    return min(stem, 1.2 * mean), min(horizontal, mean)


def _across_three(face: Face, stems: str, horizontals: str) -> tuple[float, float]:
    upright, flat = face.glyph(stems, EM).ink, face.glyph(horizontals, EM).ink
    return float(upright[len(upright) // 2].sum()) / 765, float(flat[:, flat.shape[1] // 2].sum()) / 765
