"""A photograph, with signs on its surfaces."""

import math
from dataclasses import replace

import cv2
import numpy as np

from ...backgrounds import CELL, View
from ...geometry import clipped, project, rectangle, scale_shift, warp
from ...layout import Plan, sampling
from ...layout.free_space import FreeSpace, Request
from ...layout.occluders import Occluders
from ...randomness import sign as either_way
from ..context import SceneContext
from ..ornaments import CODES, STRIPS, SYMBOLS, paint_ornament
from ..scatter import SignPlacer, SignWriter
from ..scatter.heights import sample_closeness
from ..scatter.writer import LineSpec
from .close_ups import CLOSE_UP_ROLL, is_close_up
from .identity import INK, WHITE, sign_colours
from .settings import StreetSettings
from .surface_signs import EVEN_WALL, SurfaceSigns

SPARE_ZOOM = 1.01  # so that no pixel of a tilted view comes from the very edge
ORNAMENT_HEIGHT = (1.0, 2.5)  # times the median of `layout.height`
STRIP_LENGTH = (4, 8)  # times its height
ON_WALLS = (*SYMBOLS, *SYMBOLS, *STRIPS, *CODES)  # a patch of a pattern would look pasted on
ORNAMENT_TRIES = 2


def plan_photograph(context: SceneContext, settings: StreetSettings) -> Plan | None:
    """With the required lines and as many of `layout.lines` as there is space for; None if that is none."""
    rng, writer, view = context.rng, SignWriter(context), context.view()
    closeness = sample_closeness(rng, context.turn)
    close_up = is_close_up(rng, closeness, settings.close_ups) and context.vary
    if close_up:
        view = _tilted(view, either_way(rng) * rng.uniform(*CLOSE_UP_ROLL))
    plan, free_space = context.plan_on(view), FreeSpace(view)
    placer = SignPlacer(context, plan, free_space, Occluders(view))
    if not all(placer.place_required(sign) for sign in writer.required_signs()):
        return None

    specs, signs = writer.specs(closeness), SurfaceSigns(context, writer, placer, plan, settings.spread)
    if specs:
        _add_hidden_lines(context, settings, placer, signs, specs, has_depth=view.nearness is not None)
    signs.place_all(specs, close_up)
    for _ in range(rng.randint(*context.layout.ornaments) if context.vary else 0):
        _add_ornament(context, plan, free_space)
    plan.sort_blocks()
    return plan if not specs or any(placed.labelled for placed in plan.lines) else None


def _add_hidden_lines(
    context: SceneContext,
    settings: StreetSettings,
    placer: SignPlacer,
    signs: SurfaceSigns,
    specs: list[LineSpec],
    has_depth: bool,
) -> None:
    """One of `specs` may pass behind something, and one more line may run off the frame."""
    rng, plain = context.rng, [spec for spec in specs[1:] if not spec.watermark]
    if not plain:
        return
    spec = plain[len(plain) // 2]
    if rng.random() < settings.behind and has_depth and placer.place_behind(signs.sign([spec])):
        specs.remove(spec)
    if rng.random() < settings.off_frame:
        placer.place_off_frame(signs.sign([rng.choice(plain)]))


def _tilted(view: View, angle: float) -> View:
    """Turned about its middle, and enlarged until it fills the frame again."""
    height, width = view.image.shape[:2]
    zoom = SPARE_ZOOM * (math.cos(angle) + abs(math.sin(angle)) * max(width / height, height / width))
    to_tilted = np.vstack([cv2.getRotationMatrix2D((width / 2, height / 2), math.degrees(angle), zoom), (0, 0, 1)])
    to_view = cv2.invert(to_tilted)[1]
    to_cells = scale_shift(1 / CELL, 1 / CELL).dot(to_view).dot(scale_shift(CELL, CELL))

    def tilted_map(cells: np.ndarray) -> np.ndarray:
        return warp(cells, to_cells, cells.shape[::-1], smooth=False, extend=True)

    return replace(
        view,
        image=warp(view.image, to_view, (width, height)),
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
    request = Request(width, height, vertical=False, min_length=1, min_scale=0.5, tilt=0, where=EVEN_WALL)
    if gap := free_space.find(rng, request, free_space.starts(EVEN_WALL, height, width, False), ORNAMENT_TRIES):
        quad = project(gap.to_image, rectangle(0, 0, width, height))
        free_space.take(quad)
        colour, background = (INK, WHITE) if kind in CODES else (sign_colours(context).board, None)
        paint_ornament(plan.image, quad, kind, rng, colour, background)
