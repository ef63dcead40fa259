"""From text to a typeset line: the choice of its face and lettering."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from ..glyphs import Face, FontSet, Style
from .lettering import EM, Lettering, plain_lettering, varied_lettering
from .settings import LayoutSettings, LetteringSettings
from .typeset import Emphasis, TypesetLine, typeset

ANY_WEIGHT = (100, 900)
OWN_LATIN_FACE = 0.15  # share of Chinese lines whose ASCII characters are in a Latin face
LARGE_PX = 93  # higher text is rasterised at LARGE_RASTER_PX
LARGE_RASTER_PX = 96
EMPHASIS_SCALES = (1, 1.25, 1.5)
MIN_EMPHASIS_PX = 18  # in a lower line, the other colour and the smaller characters are lost
MIN_CHARS_FOR_EMPHASIS = 3
MAX_EMPHASISED_CHARS = 3

_NUMBER = re.compile(r"[0-9][0-9.]*")


@dataclass(frozen=True)
class Typesetter:
    """Typesets the lines of one sample."""

    fonts: FontSet
    layout: LayoutSettings
    lettering: LetteringSettings
    is_traditional: Callable[[str], bool]
    rng: Random

    def line(
        self,
        text: str,
        height: float,
        *,
        vertical: bool = False,
        face: Face | None = None,
        styles: Sequence[Style] = (),
        weights: tuple[int, int] = ANY_WEIGHT,
        plain: bool = False,
    ) -> TypesetLine:
        """`text`, ready to be placed about `height` pixels high.

        It is set in `face` if that can draw it, else in one of these `styles` and `weights` (see `FontSet.pick`).
        `plain` leaves the glyphs as they were designed, whatever the recipe's `lettering` says.
        """
        rng = self.rng
        if face is None or not face.covers(text):
            face = self.fonts.pick(rng, text, styles, weights, upright=plain)
        latin = face if plain else self._latin_face(text, face)
        faces = self.fonts.faces_for(text, face, latin)
        used = {face for face, char in zip(faces, text, strict=True) if char != " "} if " " in text else set(faces)
        lettering = plain_lettering(face, latin, used, self.is_traditional(text))
        if plain:
            return typeset(text, faces, lettering, vertical, _raster_px(height))
        lettering = varied_lettering(rng, self.lettering, self.layout.spaced, lettering, used, text, height)
        emphasis = self._emphasis(text)
        if height < MIN_EMPHASIS_PX:
            emphasis = None
        if vertical:
            lettering, emphasis = lettering._replace(slant=0.0), None
        return typeset(text, faces, lettering, vertical, _raster_px(height), emphasis)

    def again(self, line: TypesetLine, text: str, lettering: Lettering | None = None) -> TypesetLine:
        """A straight line like `line`, with other text or other lettering."""
        lettering = lettering or line.lettering
        faces = self.fonts.faces_for(text, lettering.face, lettering.latin)
        emphasis = _kept(line.emphasis, line.text, text)
        return typeset(text, faces, lettering, line.vertical, line.raster_px, emphasis)

    def _latin_face(self, text: str, face: Face) -> Face:
        if self.rng.random() >= OWN_LATIN_FACE or text.isascii():
            return face
        ascii_part = "".join(filter(str.isascii, text))
        return self.fonts.pick(self.rng, ascii_part, chinese=False) if ascii_part else face

    def _emphasis(self, text: str) -> Emphasis | None:
        """The first number, or else a few characters."""
        random = self.rng.random
        chance, place, length, scale = random(), random(), random(), random()
        if chance >= self.layout.emphasis or len(text) < MIN_CHARS_FOR_EMPHASIS:
            return None
        if number := _NUMBER.search(text):
            start, stop = number.span()
        else:
            start = int(place * len(text))
            stop = min(len(text), start + 1 + int(length * MAX_EMPHASISED_CHARS))
        return Emphasis(start, stop, EMPHASIS_SCALES[int(scale * len(EMPHASIS_SCALES))])


def _raster_px(height: float) -> int:
    return EM if height < LARGE_PX else LARGE_RASTER_PX


def _kept(emphasis: Emphasis | None, old_text: str, new_text: str) -> Emphasis | None:
    """The emphasis of the same characters in the new text, if they are still there."""
    if emphasis is None:
        return None
    stressed = old_text[emphasis.start : emphasis.stop]
    start = new_text.find(stressed)
    return Emphasis(start, start + len(stressed), emphasis.scale) if start >= 0 else None
