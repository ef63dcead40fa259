"""The fonts of one app, and the small parts that all its screens have."""

from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Self

from ...colour import WHITE, Colour, mix
from ...glyphs import Style
from ...layout.box import Box
from ...layout.font import Font
from ...layout.page import Page
from ...randomness import weighted
from ...text.content.screens import ScreenText
from ..context import SceneContext
from ..pages import BOLD, pick_font, put_ornament
from .theme import ACCENTS, Theme
from .thumbnails import Thumbnails

STYLES: dict[Style, float] = {"sans": 85, "song": 10, "round": 5}
MIN_SONG_SIZE = 16  # px; below it the hairlines are lost
LATIN_FACE_SHARE = 0.5  # of apps have a second face for ASCII
SMALL_SCALE = 0.82  # of the body's size
TEXT_ROW_EM = 1.4  # the height of a single line of text

ICON_EM, LARGE_ICON_EM = 1.2, 1.5
ICON_INSET_EM = 1.5  # from the end of a bar to the middle of its icon
PHOTO_AVATAR_SHARE = 0.7
AVATAR_WHITENING = (0, 0.4)  # of an accent colour
AVATAR_PADDING = 0.2  # of its side
BUTTON_RADIUS_EM = 1 / 3
BUTTON_PADDING_EM = 0.25
TAG_PADDING_EM, TAG_HEIGHT_EM = 0.4, 1.4
TAG_RADII_EM = (0.2, 0.7)


@dataclass(frozen=True)
class App:
    context: SceneContext
    page: Page
    theme: Theme
    font: Font
    bold: Font
    text: ScreenText
    thumbnails: Thumbnails

    @classmethod
    def sample(cls, context: SceneContext, page: Page, theme: Theme, size: int) -> Self:
        style = weighted(context.rng, STYLES) if size >= MIN_SONG_SIZE else "sans"
        latin: list[Style] = ["sans"] if context.rng.random() < LATIN_FACE_SHARE else []
        font = pick_font(context, size, style, latin=latin, hinting="light").coloured(theme.text)
        bold = pick_font(context, size, style, BOLD, hinting="light").coloured(theme.text)
        return cls(context, page, theme, font, bold, context.text.screen, Thumbnails(context, page))

    def another(self, theme: Theme) -> Self:
        """Another app on the same device."""
        font, bold = self.font.coloured(theme.text), self.bold.coloured(theme.text)
        return replace(self, theme=theme, font=font, bold=bold, text=ScreenText(self.context.text))

    @property
    def rng(self) -> Random:
        return self.context.rng

    @property
    def em(self) -> int:
        return self.font.size

    @cached_property
    def small(self) -> Font:
        return self.font.scaled(SMALL_SCALE).coloured(self.theme.muted)

    def chars(self, box: Box, font: Font | None = None) -> int:
        """How many hanzi fit in a row of the box."""
        return max(1, int(box.width / (font or self.font).size))

    def icon(self, x: float, y: float, side: float, colour: Colour, kind: str = "icon") -> None:
        """With its middle at (x, y)."""
        put_ornament(self.page, self.rng, kind, Box.square(x, y, side), colour)

    def avatar(self, box: Box, roundness: float, rng: Random | None = None) -> None:
        """`roundness` is the corners' radius over the side. Generators in the same state give the same avatar."""
        rng = rng or self.rng
        has_photo = rng.random() < PHOTO_AVATAR_SHARE and not self.text.has_switches
        if has_photo and self.thumbnails.put(box, rng, roundness * box.width):
            return
        colour = mix(rng.choice(ACCENTS), WHITE, rng.uniform(*AVATAR_WHITENING))
        self.page.fill(box, colour, roundness * box.width)
        padding = AVATAR_PADDING * box.width
        put_ornament(self.page, rng, rng.choice(["icon", "logo"]), box.inset(padding, padding), WHITE)

    def picture(self, box: Box, radius: float = 0) -> None:
        """A piece of the sample's photograph, or else a blank panel."""
        if not self.thumbnails.put(box, self.rng, radius):
            self.page.fill(box, self.theme.divider, radius)

    def tag(self, text: str, row: Box, colour: Colour) -> float:
        """Small white text on a coloured pill, at the left of the row. Returns its width: 0 if it does not fit."""
        font = self.small.coloured(WHITE)
        width = font.width(text) + 2 * TAG_PADDING_EM * font.size
        if not text or width > row.width:
            return 0
        pill = row.left_column(width).middle_row(TAG_HEIGHT_EM * font.size)
        self.page.fill(pill, colour, self.rng.choice(TAG_RADII_EM) * font.size)
        self.page.label(text, font, pill, "centre")
        return width

    def button(self, box: Box, word: str) -> None:
        self.page.fill(box, self.theme.accent, BUTTON_RADIUS_EM * self.em)
        inner = box.inset(BUTTON_PADDING_EM * self.em)
        text = self.context.text.field("tag", word, self.chars(inner), fixed=True)
        self.page.label(text, self.font.coloured(WHITE), inner, "centre")
