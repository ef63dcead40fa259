"""The colours and the kinds of face that all the parts of one advert share."""

import colorsys
from random import Random
from typing import NamedTuple, Self

from ...colour import BLACK, WHITE, Colour, luminance, mix
from ...glyphs import Style
from ..board_colours import vivid_colour
from ..context import SceneContext

WHITE_PAGE, PASTEL_PAGE, STRONG_PAGE = 0.45, 0.2, 0.15  # shares; the other pages have a colour from the palette
PASTEL = (0.7, 0.92)  # white in it
ROOM_COLOURS: tuple[Colour, ...] = (  # of walls, tables and sheets
    (235, 235, 235),
    (215, 215, 220),
    (190, 192, 196),
    (230, 220, 200),
    (205, 175, 135),
    (110, 75, 55),
    (35, 33, 35),
)
ROOM_TINT = (0.0, 0.3)  # of a colour from the palette
STRONG_DARKNESS = (0, 0, 0.15, 0.7, 0.92)  # black in a strong page; half way is a muddy colour
# Measured colours are dulled by blur and by the light that they were photographed in. Designers choose pure ones.
PURE_SHARE = 0.7
PURE_VALUE, PURE_SATURATION = (0.8, 1.0), (0.65, 1.0)
OTHER_HUE_SHARE = 0.35  # of those; most measured text is red
DARK = 140  # grey level under which text on a colour is light
INK_HUE = 0.3  # the most of the accent that is in dark ink

ANY: tuple[Style, ...] = ()
HEADING_STYLES: tuple[tuple[Style, ...], ...] = (("sans",), ("sans", "display", "condensed"), ANY, ANY)
BODY_STYLES: tuple[tuple[Style, ...], ...] = (("sans",), ("sans",), ("sans", "song", "serif", "round"), ANY)
BRAND_STYLES: tuple[tuple[Style, ...], ...] = (("script",), ("display",), ("sans",), ANY, ANY)
HEADING_WEIGHTS = ((800, 900), (600, 900), (100, 900))


class Theme(NamedTuple):
    page: Colour
    accent: Colour
    second: Colour  # another strong colour, for stickers and packaging
    dark_ink: Colour
    heading_styles: tuple[Style, ...]
    heading_weights: tuple[int, int]
    body_styles: tuple[Style, ...]
    brand_styles: tuple[Style, ...]
    from_palette: bool  # the user's palette says which text goes on which colour

    @classmethod
    def sample(cls, context: SceneContext, snapshot: bool) -> Self:
        rng, palette = context.background_rng, context.palette
        accent, second = vivid_colour(rng, palette), vivid_colour(rng, palette)
        page: Colour = palette.pick(rng).background
        if not context.own_palette:
            accent, second = _brightened(rng, accent), _brightened(rng, second)
        if snapshot and not context.own_palette:
            page = mix(rng.choice(ROOM_COLOURS), page, rng.uniform(*ROOM_TINT))
        elif not context.own_palette:
            pages = (
                WHITE,
                mix(accent, WHITE, rng.uniform(*PASTEL)),
                mix(accent, BLACK, rng.choice(STRONG_DARKNESS)),
                page,
            )
            shares = WHITE_PAGE, PASTEL_PAGE, STRONG_PAGE
            (page,) = rng.choices(pages, (*shares, 1 - sum(shares)))
        dark_ink = mix(BLACK, accent, INK_HUE * rng.random())
        faces = rng.choice(HEADING_STYLES), rng.choice(HEADING_WEIGHTS), rng.choice(BODY_STYLES)
        return cls(page, accent, second, dark_ink, *faces, rng.choice(BRAND_STYLES), context.own_palette)

    def ink_on(self, background: Colour, strong: bool = False) -> Colour | None:
        """The colour of text on this colour, or None for the palette's. `strong` is for headings."""
        if self.from_palette:
            return None
        if luminance(background) < DARK:
            return mix(self.second, WHITE, PASTEL[0]) if strong and background == self.page else WHITE
        deep = [colour for colour in (self.accent, self.second) if luminance(colour) < DARK and colour != background]
        return deep[0] if strong and deep else self.dark_ink


def _brightened(rng: Random, colour: Colour) -> Colour:
    if rng.random() >= PURE_SHARE:
        return colour
    hue = rng.random() if rng.random() < OTHER_HUE_SHARE else colorsys.rgb_to_hsv(*colour)[0]
    return colorsys.hsv_to_rgb(hue, rng.uniform(*PURE_SATURATION), 255 * rng.uniform(*PURE_VALUE))
