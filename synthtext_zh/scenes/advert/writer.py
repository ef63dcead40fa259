"""The text of an advert, typeset to fit a known length."""

from bisect import bisect
from dataclasses import replace
from random import Random
from typing import Literal

from ...glyphs import Face, Style
from ...glyphs.styles import STYLES
from ...layout import TypesetLine, sampling
from ...layout.legibility import SCRIPT_FACTOR
from ...layout.signs import Row
from ...layout.typesetter import ANY_WEIGHT, Typesetter
from ...text.content.adverts import Part
from ..context import SceneContext
from ..scatter.writer import SHORT_ROW_CHARS
from .slots import Slot
from .theme import Theme

Voice = Literal["heading", "body", "brand", "small"]  # each has its own faces, one for Latin and one for hanzi

LATIN_CHARS_A_HEIGHT = 1.25
USUAL_MAX_CHARS = {True: (5, 26), False: (5, 18)}  # of bundled text, Latin and not
LARGE_MAX_CHARS = {True: (4, 11), False: (2, 7)}  # of headings, but for the headline
SMALL_PRINT_PX = 10
LONG_SHARE = 0.6  # of lower Latin lines, which fill their length with words
PRICE_CHARS = 4  # a price that is cut shorter is only a ¥
# Tables with the keys True and False are for Latin and for hanzi.
FOR_CAPITALS = tuple(style for style in STYLES if style not in ("script", "kai"))
SHRINK = 0.85  # any line may shrink to this share of its height before it is cut
HEADROOM = {True: 1.08, False: 1.32}  # over the least legible height, for what perspective and JPEG take away
SMALL_PX = {True: 10, False: 14}  # lower lines cannot be read in a brush, script or condensed face
SMALL_STYLES: tuple[Style, ...] = ("sans", "serif", "round")
SMALL_WEIGHTS = (400, 700)
CUTS = 3  # tries, as the piece that holds a keyword may be wider than the start of the line


class Writer:
    def __init__(self, context: SceneContext, theme: Theme) -> None:
        self._context, self._theme = context, theme
        self._own_text = context.mixer.has_own_text
        self._faces: dict[tuple[Voice, bool], Face] = {}
        self._unused: list[str] = []  # a user's rows that found no space yet
        self._looks, self._seed = Random(0), context.typesetter.rng.getrandbits(32)
        self._alike: Typesetter = replace(context.typesetter, rng=self._looks)  # repeats its choices when it is seeded

    def row(self, slot: Slot, part: Part, length: float, block: int, voice: Voice) -> Row | None:
        """A line that is at most `length` pixels long.

        Headings are lettered alike, and so are other lines of one block and height.
        """
        context = self._context
        text = slot.text or (self._unused.pop() if self._unused else self._text(slot, part, length, voice))
        is_small = slot.height < SMALL_PX[text.isascii()] * (SCRIPT_FACTOR if voice == "brand" else 1)
        face = self._face("small" if is_small else voice, text)
        typesetter = self._alike if voice == "heading" or slot.has_twin else context.typesetter
        if typesetter is self._alike:
            self._looks.seed(self._seed if voice == "heading" else hash((self._seed, block, slot.height)))
        line = typesetter.line(text, slot.height, vertical=slot.direction == "vertical", face=face)
        least = HEADROOM[text.isascii()] * sampling.min_height(line, context.layout)
        height = max(slot.height, least)
        keep_whole = bool(slot.text) or (self._own_text and len(text) <= SHORT_ROW_CHARS)
        lowest = (
            least if slot.text else min(context.layout.height[0], SHRINK * height) if keep_whole else SHRINK * height
        )
        whole = Row(line, height, max(least, lowest), may_cut=not keep_whole)
        fits = height * line.length <= length * line.thickness
        if (row := whole if fits else self._fitted(whole, length)) is None:
            self.give_back(whole)
        elif slot.direction == "curved":
            row = row._replace(line=sampling.on_arc(context.rng, row.line))
        return row

    def give_back(self, row: Row) -> None:
        """A user's row that was not used is the next to be tried, so that none is passed over."""
        if self._own_text and row.line.text not in self._context.required:
            self._unused.append(row.line.text)

    def _text(self, slot: Slot, part: Part, length: float, voice: Voice) -> str:
        context = self._context
        fitting = length / max(slot.height, context.layout.min_height) * (LATIN_CHARS_A_HEIGHT if slot.latin else 1)
        is_short = voice == "heading" and part != "headline"
        usual = context.rng.randint(*(LARGE_MAX_CHARS if is_short else USUAL_MAX_CHARS)[slot.latin])
        max_chars = max(fitting, SHORT_ROW_CHARS) if self._own_text else min(fitting, usual)
        if slot.latin and slot.height < SMALL_PRINT_PX and not slot.watermark and context.rng.random() < LONG_SHARE:
            part = "directions"
        if part == "price" and max_chars < PRICE_CHARS:
            part = "any_latin"
        return context.text.advert.line(part, max(1, min(int(max_chars), context.layout.longest)))

    def _face(self, voice: Voice, text: str) -> Face:
        theme, face = self._theme, self._faces.get((voice, text.isascii()))
        in_capitals = text.isascii() and text.isupper()  # a row of script capitals can hardly be read
        if face and face.covers(text) and not (in_capitals and face.style not in FOR_CAPITALS):
            return face
        styles = {
            "heading": theme.heading_styles,
            "body": theme.body_styles,
            "brand": theme.brand_styles,
            "small": SMALL_STYLES,
        }[voice]
        if in_capitals:
            styles = tuple(style for style in styles if style in FOR_CAPITALS) or FOR_CAPITALS
        weights = {"heading": theme.heading_weights, "small": SMALL_WEIGHTS}.get(voice, ANY_WEIGHT)
        face = self._alike.fonts.pick(self._context.typesetter.rng, text, styles, weights)
        self._faces.setdefault((voice, text.isascii()), face)
        return face

    def _fitted(self, row: Row, length: float) -> Row | None:
        """A little smaller if that is enough, else with less text."""
        for _ in range(CUTS):
            line: TypesetLine = row.line
            height = min(row.height, length * line.thickness / line.length)
            if height >= max(row.min_height, sampling.min_height(line, self._context.layout)):
                return row._replace(height=height)
            fitting = bisect([end for _, end in line.cells], length / row.px_per_em)
            if not (row.may_cut and fitting and (text := self._context.mixer.shorten(line.text, fitting))):
                break
            row = row._replace(line=self._alike.again(line, text))
        return None
