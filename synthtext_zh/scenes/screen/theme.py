"""The colours of one app, light or dark."""

from random import Random
from typing import NamedTuple, Self

from ...colour import BLACK, WHITE, Colour, mix

ACCENTS: tuple[Colour, ...] = (
    (7, 160, 80), (22, 119, 255), (224, 48, 48), (230, 96, 0), (112, 72, 220), (0, 140, 150), (220, 60, 120),
)  # fmt: skip

ALERT: Colour = (232, 52, 44)  # of prices, and of counts of unread messages

# Grey levels.
LIGHT_TEXT, LIGHT_BACKGROUND = (0, 50), (235, 247)
DARK_TEXT, DARK_SURFACE = (215, 250), (24, 44)
DARK_SURFACE_BLUES = (0, 2, 10)  # added to its blue

# Shares of the way from one colour to another.
DARK_BACKGROUND_MIX = 0.45  # from the surface to black
DIVIDER_MIX = 0.12  # from the surface to the text
MUTED_MIX = 0.42  # from the text to the surface
LIGHT_LINK_MIX, DARK_LINK_MIX = 0.15, 0.35  # from the accent to the text


class Theme(NamedTuple):
    surface: Colour  # of cards and bubbles
    background: Colour  # behind them
    divider: Colour
    text: Colour
    muted: Colour  # of less important text
    accent: Colour
    link: Colour

    @classmethod
    def sample(cls, rng: Random, dark: bool) -> Self:
        accent = rng.choice(ACCENTS)
        if dark:
            level = rng.randint(*DARK_SURFACE)
            surface: Colour = (level, level, level + rng.choice(DARK_SURFACE_BLUES))
            text = _grey(rng.randint(*DARK_TEXT))
            background = mix(surface, BLACK, DARK_BACKGROUND_MIX)
        else:
            surface = WHITE
            text = _grey(rng.randint(*LIGHT_TEXT))
            background = _grey(rng.randint(*LIGHT_BACKGROUND))
        return cls(
            surface=surface,
            background=background,
            divider=mix(surface, text, DIVIDER_MIX),
            text=text,
            muted=mix(text, surface, MUTED_MIX),
            accent=accent,
            link=mix(accent, text, DARK_LINK_MIX if dark else LIGHT_LINK_MIX),
        )


def _grey(level: int) -> Colour:
    return level, level, level
