"""What a shop says about itself, and the fonts and colours that it says it in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

from ...backgrounds.built.materials import near
from ...colour import Colour
from ...randomness import weighted
from ...text.content.streets import Shop
from ..board_colours import board_colours
from ..context import SceneContext
from ..scatter.writer import Wording

BOLD = (600, 900)  # weight classes
SMALL_PRINT_WEIGHTS = (400, 900)  # hairlines are seldom made into signs
BOLD_SHARE = 0.8  # of names; the others are in any face
SANS_SHARE = 0.7  # of small print
MAX_OFFERS = 4
PALETTE_SHARE = 0.04  # of shops, whose colours come from the bundled palette instead

WHITE, CREAM, YELLOW, GOLD = (250, 250, 246), (246, 234, 200), (252, 222, 40), (232, 196, 110)
RED, ORANGE, GREEN, BLUE, INK = (206, 28, 28), (240, 130, 24), (20, 124, 66), (20, 72, 164), (28, 26, 28)
BRIGHT_RED, CYAN, LIME = (255, 60, 48), (110, 214, 250), (150, 226, 70)

# The board, and the colours that sign makers put on it. Most are dark, with bright letters.
SCHEMES: dict[tuple[Colour, tuple[Colour, ...]], float] = {
    ((24, 24, 27), (WHITE, WHITE, WHITE, YELLOW, GOLD, BRIGHT_RED, CYAN, LIME, ORANGE)): 6.5,
    ((58, 58, 62), (WHITE, WHITE, YELLOW, CREAM)): 2.2,
    ((62, 40, 30), (WHITE, GOLD, CREAM, YELLOW)): 2,
    ((92, 20, 26), (WHITE, GOLD, CREAM)): 1.5,
    ((164, 30, 28), (WHITE, WHITE, YELLOW, YELLOW, CREAM)): 4,
    ((22, 62, 140), (WHITE, WHITE, YELLOW)): 2,
    ((18, 30, 66), (WHITE, GOLD, CYAN)): 0.8,
    ((30, 116, 178), (WHITE,)): 0.7,
    ((22, 98, 58), (WHITE, WHITE, YELLOW)): 1.5,
    ((216, 104, 24), (WHITE, INK)): 0.6,
    ((214, 172, 44), (RED, RED, INK, BLUE)): 1.2,
    ((220, 218, 212), (RED, RED, BLUE, GREEN, INK)): 2.2,
    ((196, 178, 146), (INK, (110, 24, 20))): 0.8,
}


class Colours(NamedTuple):
    board: Colour
    text: Colour
    second: Colour  # for the logo and the small print


def sign_colours(context: SceneContext) -> Colours:
    rng = context.rng
    if context.own_palette or rng.random() < PALETTE_SHARE:
        board, text = board_colours(rng, context.palette)
        return Colours(board, text, text)
    board, texts = weighted(rng, SCHEMES)
    return Colours(near(rng, (board,)), rng.choice(texts), rng.choice(texts))


@dataclass(eq=False)
class Identity:
    """One shop. Its texts are used up as its signs are written. A user's own text takes the place of them all."""

    context: SceneContext
    max_name_chars: int | None = None

    @cached_property
    def colours(self) -> Colours:
        return sign_colours(self.context)

    @cached_property
    def name_weights(self) -> tuple[int, int]:
        return BOLD if self.context.rng.random() < BOLD_SHARE else Wording.weights

    @cached_property
    def name(self) -> Wording:
        return Wording(self._chinese, self._latin, weights=self.name_weights)

    @cached_property
    def details(self) -> Wording:
        """Its trade, its telephone number and so on, in one second face."""
        return small_print(self.context.rng, self._chinese, self._latin, SMALL_PRINT_WEIGHTS)

    @cached_property
    def offers(self) -> Wording:
        offers = () if self.context.mixer.has_own_text else range(MAX_OFFERS)
        return Wording((self._shop.offer() for _ in offers), weights=self.name_weights)

    @cached_property
    def _shop(self) -> Shop:
        shop = self.context.text.shop()
        if self.max_name_chars:  # before its pinyin is made
            shop.name = self.context.mixer.shorten(shop.name, self.max_name_chars) or shop.name
        return shop

    @cached_property
    def _chinese(self) -> Iterator[str]:
        return self._fields("name", "trade", "phone", "address", "hours")

    @cached_property
    def _latin(self) -> Iterator[str]:
        return self._fields("latin")

    def _fields(self, *names: str) -> Iterator[str]:
        return (getattr(self._shop, name) for name in names if not self.context.mixer.has_own_text)


def notice(context: SceneContext, line_count: int) -> Wording:
    if context.mixer.has_own_text:
        return Wording()
    heading, lines = context.text.notice(max(1, line_count - 1))
    return small_print(context.rng, [heading, *lines])


def small_print(
    rng: Random, chinese: Iterable[str], latin: Iterable[str] = (), weights: tuple[int, int] = Wording.weights
) -> Wording:
    return Wording(iter(chinese), iter(latin), styles=("sans",) if rng.random() < SANS_SHARE else (), weights=weights)
