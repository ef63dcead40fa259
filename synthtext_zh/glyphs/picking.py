"""Picking a face that can draw a text."""

from array import array
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, reduce
from itertools import accumulate
from operator import and_
from random import Random

from .faces import Face
from .styles import STYLES

ANY_WEIGHT = (100, 900)
_KEPT_GROUPS = 2048

Group = int  # a set of faces: bit n stands for face n, so that sets are intersected with one `&`


class FacePicker:
    def __init__(self, faces: Sequence[Face]) -> None:
        self.faces = tuple(faces)  # in an order that depends on the fonts' content, not on their paths
        self._everyone = self._group(lambda face: True)
        self._bits = {face: 1 << number for number, face in enumerate(faces)}
        # Caches of this object, which go when it goes.
        self._drawing = cache(self._group_drawing)
        self._wishes = cache(self._wished_groups)
        self._choices = lru_cache(_KEPT_GROUPS)(self._weighted)
        self._nearest = lru_cache(_KEPT_GROUPS)(self._most_like)

    def pick(
        self,
        rng: Random,
        text: str,
        styles: Iterable[str] = (),
        weights: tuple[int, int] = ANY_WEIGHT,
        *,
        upright: bool = False,
        chinese: bool | None = None,
    ) -> Face:
        """A face that draws all of `text`, or else one of those that draw most of it. It takes one number from `rng`.

        The other arguments are wishes, which narrow the choice in this order: with hanzi or without, one of `styles`,
        not italic, a weight class within `weights`. A wish that would leave no face is passed over.
        """
        able = self._drawing_all(text) or self._drawing_most(text)
        for wished in self._wishes(tuple(styles), tuple(weights), upright, chinese):
            able = able & wished or able
        faces, cumulative = self._choices(able)
        return faces[bisect(cumulative, rng.random() * cumulative[-1], hi=len(faces) - 1)]

    def faces_for(self, text: str, face: Face, latin: Face | None = None) -> list[Face]:
        """The face that draws each character: `latin` for ASCII, `face`, or the face most like it that can."""
        in_face, in_latin = self._bits.get(face, 0), self._bits.get(latin, 0) if latin else 0
        if (latin is None or latin is face) and self._drawing_all(text) & in_face:
            return [face] * len(text)
        return [
            latin if latin and able & in_latin and char.isascii() else face if able & in_face else self._for(char, face)
            for char, able in zip(text, map(self._drawing, text), strict=True)
        ]

    def _for(self, char: str, face: Face) -> Face:
        if face.covers(char):
            return face
        if not (able := self._drawing(char)):
            raise KeyError(f"no face can draw {char!r}")
        return self._nearest(able, face)

    def _most_like(self, group: Group, wanted: Face) -> Face:
        def distance(face: Face) -> tuple[float, ...]:
            heavier = abs(face.weight_class - wanted.weight_class)
            return not face.weight, face.style != wanted.style, face.italic != wanted.italic, heavier, -face.weight

        return min(self._members(group), key=distance)

    def _group_drawing(self, char: str) -> Group:
        """As `Face.covers` for each face, without a call for each: every new character comes through here."""
        byte, bit = divmod(ord(char), 8)
        tables = enumerate(face.char_bits for face in self.faces)
        return sum(1 << number for number, bits in tables if byte < len(bits) and bits[byte] >> bit & 1)

    def _drawing_all(self, text: str) -> Group:
        return reduce(and_, map(self._drawing, text), self._everyone)

    def _drawing_most(self, text: str) -> Group:
        groups = Counter(map(self._drawing, text))
        counts = [sum(n for group, n in groups.items() if group >> number & 1) for number in range(len(self.faces))]
        most = max(counts)
        return sum(1 << number for number, count in enumerate(counts) if count == most)

    def _wished_groups(
        self, styles: tuple[str, ...], weights: tuple[int, ...], upright: bool, chinese: bool | None
    ) -> list[Group]:
        """The faces that meet each wish, the most important wish first."""
        if unknown := set(styles).difference(STYLES):
            raise ValueError(f"no style is called {min(unknown)!r}; the styles are {', '.join(STYLES)}")
        wishes: list[Callable[[Face], bool]] = [
            lambda face: face.weight > 0,
            lambda face: chinese in (None, face.chinese),
            lambda face: not styles or face.style in styles,
            lambda face: not (upright and face.italic),
            lambda face: weights[0] <= face.weight_class <= weights[1],
        ]
        return [self._group(wish) for wish in wishes]

    def _weighted(self, group: Group) -> tuple[list[Face], Sequence[float]]:
        faces = self._members(group)
        return faces, array("d", accumulate(face.weight for face in faces))

    def _group(self, test: Callable[[Face], bool]) -> Group:
        return sum(1 << number for number, face in enumerate(self.faces) if test(face))

    def _members(self, group: Group) -> list[Face]:
        return [face for number, face in enumerate(self.faces) if group >> number & 1]
