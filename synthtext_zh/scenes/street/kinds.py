"""The kinds of sign besides the fascia: where each hangs, what it says, and its colours."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from ...backgrounds.built.materials import near
from ...colour import Colour
from ..scatter.writer import Group, Wording
from .identity import BLUE, BOLD, BRIGHT_RED, GREEN, INK, RED, WHITE, YELLOW, Colours, Identity, notice, sign_colours
from .site import Site

Mount = Literal["window", "lintel", "pier", "wall", "bracket", "post", "tower", "lens"]

PAPERS = ((232, 230, 222), (232, 230, 222), (236, 214, 80), (228, 190, 190))


class Kind(NamedTuple):
    mount: Mount
    weight: float  # how common it is
    text_height: float  # metres, usually
    rows: tuple[int, int]  # the fewest and the most
    margins: tuple[float, float]  # along its lines and across them, times the height of its text
    thickness: float  # metres; 0 for paper and film
    wording: Callable[[Site, Identity, Group], Wording]
    colours: Callable[[Site, Identity], Colours]
    printed: bool = False  # its text is flat, and takes no text effects
    pictured: bool = False  # it may have a picture over its text
    lit: bool = False  # it shines at night


def _offers(site: Site, identity: Identity, group: Group) -> Wording:
    return identity.offers


def _details(site: Site, identity: Identity, group: Group) -> Wording:
    return identity.details


def _other_shop(site: Site, identity: Identity, group: Group) -> Wording:
    """A business upstairs."""
    return Identity(site.context).name


def _notice(site: Site, identity: Identity, group: Group) -> Wording:
    return notice(site.context, len(group))


def _slogan(site: Site, identity: Identity, group: Group) -> Wording:
    return Wording(iter(site.context.text.notice(1).lines), weights=BOLD)


def _dots(site: Site, identity: Identity, group: Group) -> Wording:
    return Wording(iter(site.context.text.notice(1).lines), styles=("dot",))


def _door_plate(site: Site, identity: Identity, group: Group) -> Wording:
    plate = site.context.text.door_plate()
    return Wording(iter([plate.street]), iter([plate.number]), styles=("sans",))


def _road_sign(site: Site, identity: Identity, group: Group) -> Wording:
    road = site.context.text.road_sign()
    return Wording(iter([road.name]), iter([road.latin]), styles=("sans",))


def _of_the_shop(site: Site, identity: Identity) -> Colours:
    return identity.colours


def _any_colours(site: Site, identity: Identity) -> Colours:
    return sign_colours(site.context)


def _among(boards: tuple[Colour, ...], texts: tuple[Colour, ...]) -> Callable[[Site, Identity], Colours]:
    def colours(site: Site, identity: Identity) -> Colours:
        if site.context.own_palette:
            return sign_colours(site.context)
        return Colours(near(site.rng, boards), site.rng.choice(texts), texts[0])

    return colours


_PAPER, _ENAMEL = _among(PAPERS, (INK, RED)), _among((BLUE, BLUE, GREEN), (WHITE,))
_LAMPS, _CLOTH = _among(((16, 12, 12),), (BRIGHT_RED,)), _among(((190, 26, 28),), (YELLOW, WHITE))

LED = Kind("lintel", 2.5, 0.24, (1, 1), (0.4, 0.15), 0.08, _dots, _LAMPS, printed=True, lit=True)
ROW_KINDS = (
    Kind("window", 3, 0.16, (1, 4), (0.4, 0.3), 0, _offers, _any_colours, pictured=True),  # a poster
    Kind("window", 4, 0.09, (2, 4), (0.6, 0.8), 0, _notice, _PAPER, printed=True),
    Kind("window", 1.5, 0.1, (1, 2), (0.6, 0.35), 0, _details, _of_the_shop, printed=True),  # a strip of film
    Kind("lintel", 1.2, 0.2, (1, 1), (0.7, 0.2), 0, _slogan, _CLOTH, printed=True),  # a banner
    Kind("pier", 2, 0.1, (1, 2), (0.35, 0.3), 0.01, _door_plate, _ENAMEL, printed=True),
    Kind("wall", 2.5, 0.45, (1, 4), (0.4, 0.25), 0.06, _other_shop, _any_colours),
    Kind("bracket", 1.5, 0.22, (1, 3), (0.4, 0.5), 0.14, _offers, _of_the_shop, lit=True),  # a light box
    Kind("post", 0.5, 0.2, (1, 2), (0.8, 0.3), 0.03, _road_sign, _ENAMEL, printed=True),
)
COLUMN_KINDS = (
    Kind("bracket", 4, 0.38, (1, 2), (0.4, 0.3), 0.16, _other_shop, _any_colours, lit=True),
    Kind("pier", 3, 0.22, (1, 2), (0.5, 0.25), 0.03, _offers, _any_colours),
    Kind("window", 1.5, 0.16, (1, 4), (0.3, 0.25), 0, _offers, _any_colours),
    Kind("wall", 1, 0.45, (1, 4), (0.5, 0.3), 0.06, _other_shop, _any_colours),
)
TOWER = Kind("tower", 1, 0.6, (1, 1), (0.25, 0.16), 0.08, _other_shop, _any_colours, lit=True)
WATERMARK = Kind("lens", 1, 1, (1, 1), (0, 0), 0, lambda *_: Wording(), _of_the_shop)
