"""A photograph, with signs on its surfaces."""

import math
from dataclasses import replace

import cv2
import numpy as np

from ...backgrounds import CELL, View
from ...geometry import clipped, project, rectangle, scale_shift, warp
from ...layout import Plan, sampling
from ...layout.free_space import FreeSpace, Request
from ...layout.signs import Sign
from ...randomness import sign as either_way
from ..context import SceneContext
from ..ornaments import CODES, STRIPS, SYMBOLS, paint_ornament
from ..scatter import SignPlacer, SignWriter
from ..scatter.writer import MAX_LENGTH, Group, Wording
from .close_ups import CLOSE_UP_ROLL, enlarged, spread_out
from .identity import INK, WHITE, Identity, notice, sign_colours
from .settings import StreetSettings
from .signboard import Signboard

NOTICE_SHARE = 0.5  # of small signs with several lines
ORNAMENT_HEIGHT = (1.0, 2.5)  # times the median of `layout.height`
STRIP_LENGTH = (4, 8)  # times its height
ON_WALLS = (*SYMBOLS, *SYMBOLS, *STRIPS, *CODES)  # a patch of a pattern would look pasted on
ORNAMENT_TRIES = 2


def plan_photograph(context: SceneContext, settings: StreetSettings) -> Plan | None:
    """With the required lines and as many of `layout.lines` as there is space for; None if that is none."""
    rng, writer, view = context.rng, SignWriter(context), context.view()
    closeness = rng.random()
    close_up = 1 - closeness <= settings.close_ups and context.vary
    if close_up:
        view = _tilted(view, either_way(rng) * rng.uniform(*CLOSE_UP_ROLL))
    plan, free_space = context.plan_on(view), FreeSpace(view)
    placer = SignPlacer(context, plan, free_space, Signboard)
    if not all(placer.place_required(sign) for sign in writer.required_signs()):
        return None

    groups = writer.groups(writer.specs(closeness))
    signs = [writer.sign(group, _wording(context, group)) for group in groups]
    if close_up and signs and not signs[0].vertical:
        signs[0] = signs[0]._replace(rows=[enlarged(context, signs[0].rows[0]), *signs[0].rows[1:]])
    placer.place_all([_spread(context, sign) if rng.random() < settings.spread else sign for sign in signs])
    for _ in range(rng.randint(*context.layout.ornaments) if context.vary else 0):
        _add_ornament(context, plan, free_space)
    plan.sort_blocks()
    return plan if plan.lines or not signs else None


def _wording(context: SceneContext, group: Group) -> Wording:
    """Large signs name a shop, and small ones of several lines may be notices."""
    heading = group[0]
    if heading.watermark:
        return Wording()
    if heading.height > sampling.median_height(context.layout.height):
        return Identity(context).name
    return notice(context, len(group)) if len(group) > 1 and context.rng.random() < NOTICE_SHARE else Wording()


def _spread(context: SceneContext, sign: Sign) -> Sign:
    heading = spread_out(context, sign.rows[0], MAX_LENGTH * context.size[sign.vertical])
    return sign._replace(rows=[heading, *sign.rows[1:]])


def _tilted(view: View, angle: float) -> View:
    """Turned about its middle, and enlarged until it fills the frame again."""
    height, width = view.image.shape[:2]
    zoom = math.cos(angle) + abs(math.sin(angle)) * max(width / height, height / width)
    to_tilted = np.vstack([cv2.getRotationMatrix2D((width / 2, height / 2), math.degrees(angle), zoom), (0, 0, 1)])
    to_view = cv2.invert(to_tilted)[1]
    to_cells = scale_shift(1 / CELL, 1 / CELL).dot(to_view).dot(scale_shift(CELL, CELL))

    def tilted_map(cells: np.ndarray) -> np.ndarray:
        return warp(cells, to_cells, cells.shape[::-1], smooth=False, extend=True)

    return replace(
        view,
        image=warp(view.image, to_view, (width, height), extend=True),
        planes=tuple(to_tilted.dot(plane) for plane in view.planes),
        regions=tilted_map(view.regions),
        patches=tilted_map(view.patches),
        nearness=None if view.nearness is None else tilted_map(view.nearness),
        ignore=tuple(part for each in view.ignore for part in clipped(project(to_tilted, each), (width, height))),
    )


def _add_ornament(context: SceneContext, plan: Plan, free_space: FreeSpace) -> None:
    rng, kind = context.rng, context.rng.choice(ON_WALLS)
    height = sampling.median_height(context.layout.height) * rng.uniform(*ORNAMENT_HEIGHT)
    width = height * rng.uniform(*STRIP_LENGTH) if kind in STRIPS else height
    request = Request(width, height, vertical=False, min_length=1, min_scale=0.5, even=True, upright=True)
    if gap := free_space.find(rng, request, ORNAMENT_TRIES):
        quad = project(gap.to_image, rectangle(0, 0, width, height))
        free_space.take(quad)
        colour, background = (INK, WHITE) if kind in CODES else (sign_colours(context).board, None)
        paint_ornament(plan.image, quad, kind, rng, colour, background)
