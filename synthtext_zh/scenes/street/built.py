"""A built street: a row of shops, their fascias, their other signs, and what stands before them."""

import math

import numpy as np

from ...backgrounds.built import Face, Row, build_row
from ...backgrounds.built.props import furnish
from ...labels import BUILT_PREFIX
from ...layout import Plan
from ..context import LIGHT_SPREAD, SceneContext
from ..scatter import SignWriter
from ..scatter.heights import sample_closeness
from ..scatter.placer import NO_SPACE
from ..scatter.writer import LineSpec
from .close_ups import is_close_up
from .fascia import paint_fascia, trim_fascia
from .framing import Subject, take_subject, viewpoint
from .identity import Identity
from .light import Light, nearness
from .names import letter_middle, letter_neighbour
from .settings import StreetSettings
from .site import Site
from .small_signs import SmallSigns
from .towers import hang_tower

OPEN_AT_NIGHT = 0.8


def plan_built(context: SceneContext, settings: StreetSettings) -> Plan | None:
    rng, writer, identity = context.rng, SignWriter(context), Identity(context)
    required, closeness = writer.required_signs(), sample_closeness(rng, context.turn)
    specs = writer.specs(closeness)
    has_text, close_up, indoors = (
        bool(specs),
        is_close_up(rng, closeness, settings.close_ups),
        rng.random() < settings.malls,
    )
    subject = take_subject(context, writer, identity, specs, close_up and not required, settings.spread)

    row = build_row(
        context.background_rng, context.size, viewpoint(context, subject, specs, close_up, indoors), indoors
    )
    identities = [identity, *(Identity(context) for _ in row.shops[1:])]
    site, fascias = _with_fascias(context, writer, row, identities)
    _letter_subject(site, fascias[0], identity, subject, specs)
    for fascia, owner in zip(fascias[1:], identities[1:], strict=True) if has_text else ():
        letter_neighbour(site, fascia, owner, specs)

    signs = SmallSigns(site, identities, settings.led)
    if not all(map(signs.hang_required, required)):
        return None
    signs.hang_all(specs)
    for _ in range(rng.randint(*context.layout.ornaments)):
        signs.hang_sticker()
    furnish(context.streams("props"), row, site.text)

    plan = site.plan
    plan.lit += _lit_fronts(site)
    plan.sort_blocks()
    return plan if not has_text or any(placed.labelled for placed in plan.lines) else None


def _with_fascias(
    context: SceneContext, writer: SignWriter, row: Row, identities: list[Identity]
) -> tuple[Site, list[Face]]:
    """The row in its light, ready for its text; and the fascia of each shop."""
    stage, rng = row.stage, context.background_rng
    from_far = sorted(zip(row.shops, identities, strict=True), key=lambda pair: -pair[0].distance(stage))
    faces = {
        shop: paint_fascia(stage, context.rng, shop, row.fascia_depth, owner.colours.board) for shop, owner in from_far
    }
    light = Light(context.streams("light"), context.size, row.indoors, may_be_sunny=not (row.indoors or row.shows_sky))
    light.fall_on(stage.image)
    stage.enlarge()

    title = f"{BUILT_PREFIX}{'mall' if row.indoors else 'shops'}-{rng.getrandbits(32):08x}"
    plan = Plan(stage.image, title, nearness=nearness(stage), light_angle=rng.gauss(math.pi / 2, LIGHT_SPREAD / 2))
    site = Site(context, writer, row, plan, light)
    faces = {shop: trim_fascia(site, faces[shop], owner.colours) for shop, owner in from_far}
    return site, [faces[shop] for shop in row.shops]


def _letter_subject(site: Site, fascia: Face, identity: Identity, subject: Subject, specs: list[LineSpec]) -> None:
    """A tower that does not fit goes back into `specs`."""
    for spec in subject.towers:
        if rest := hang_tower(site, site.row.shops[0], identity, spec, fascia):
            fascia = rest
        else:
            specs.append(spec)
    if subject.name and not letter_middle(site, fascia, identity, subject.name, specs):
        site.context.skipped[NO_SPACE] += 1
        letter_neighbour(site, fascia, identity, specs)  # a lower line, rather than a blank fascia


def _lit_fronts(site: Site) -> list[np.ndarray]:
    """The shops that are open at night, with their fascias."""
    stage, open_shops = site.stage, (shop for shop in site.row.shops if site.rng.random() < OPEN_AT_NIGHT)
    fronts = (stage.front(shop.left + shop.pier, -shop.top, shop.right - shop.pier, 0, 0) for shop in open_shops)
    return [outline for outline in map(stage.outline, fronts) if outline is not None]
