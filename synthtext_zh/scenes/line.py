"""One bare line, cut out as a detector would, for training recognisers."""

import math
from random import Random

import cv2
import numpy as np

from ..colour import solid, tint
from ..geometry import Size, rectangle, scale_shift
from ..layout import Plan, TypesetLine, sampling
from ..layout.legibility import WATERMARK_CONTRAST
from ..layout.wrapping import MAX_ANGLE, wrapped
from ..randomness import weighted
from ..settings import Settings, Share
from ..text import Role
from .context import USUAL_MAX_CHARS, SceneContext
from .filler import filler
from .flat import plain_or_gradient
from .gloss import STEPS, Gloss

ROLES: dict[Role, float] = {"title": 9, "detail": 6, "tag": 1.5, "price": 1}
COLUMN_ROLES: dict[Role, float] = {"title": 3, "detail": 1}

# Lengths are times the crop's height.
TEXT_HEIGHT = 0.8  # about
MARGIN = (0.04, 0.2, 0.06)  # the least, the most and the commonest
MAX_RISE, MAX_LEAN, MAX_TAPER = 0.12, 0.15, 0.08
OUTLINE_SHARE = 0.8  # of the narrowest margin; skew may take the rest

ZOOM = (0.15, 0.9)
TINT = (0.3, 0.85)

WRAP_A_CHARACTER = (0.1, 0.3)  # radians round the cylinder, for each em of the line
MAX_SAG = 0.3  # em
CROSSING_HEIGHT = (0.25, 0.55)  # of the crop's
CROSSING_TURN = 0.35  # radians, the spread
CROSSING_CHARS = 12
CROSSING_CONTRAST = 0.4


class BareLine(Settings):
    photographs: Share = 0.6  # of lines on part of a photograph, not on a plain colour
    tinted: Share = 0.7  # of those photographs, taken towards one colour
    inverted: Share = 0.3  # of lines on a text colour, as on a board
    packaging: Share = 0.0  # of lines that run round a shiny bottle or tin
    crossed: Share = 0.0  # of lines with fainter text across them
    sideways: Share = 0.0  # of Latin lines, that run downwards on their side

    def plan(self, context: SceneContext) -> Plan | None:
        rng, layout = context.rng, context.layout
        watermark = rng.random() < layout.watermarks
        has_text = bool(layout.lines[1] or context.required)
        on_packaging, crossed, sideways = (
            rng.random() < share and context.vary for share in (self.packaging, self.crossed, self.sideways)
        )
        line = _line(context, watermark, sideways)
        if on_packaging:
            line = _round_a_cylinder(rng, line)
        size, to_image, margin = _crop_around(rng, line, context.size[1], askew=context.vary)
        if (plan := self._background(context, size, on_packaging)) is None:
            return None
        if has_text:
            contrast = WATERMARK_CONTRAST if watermark else 1.0
            plan.add(line, to_image, contrast=contrast, faint=watermark, margin=margin)
            if crossed:
                _cross(context, plan)
        return plan

    def _background(self, context: SceneContext, size: Size, on_packaging: bool) -> Plan | None:
        """None if it is a part of a photograph that may not be written on."""
        rng = context.background_rng
        scheme = context.palette.pick(rng)
        inverted = rng.random() < self.inverted and context.vary and not context.own_palette
        colour = scheme.text if inverted else scheme.background
        if rng.random() >= self.photographs and not context.own_backgrounds:
            if on_packaging:
                row = Gloss(rng).row(colour)[:, rng.randrange(STEPS // 4) : STEPS - rng.randrange(STEPS // 4)]
                return Plan(cv2.repeat(cv2.resize(row, (size[0], 1)), size[1], 1))
            return Plan(plain_or_gradient(rng, size, colour) if context.vary else solid(size, colour))
        crop = context.photograph(size, rng.uniform(*ZOOM))
        if rng.random() < self.tinted and context.vary and not context.own_backgrounds:
            tint(crop.image, colour, rng.uniform(*TINT))
        return context.plan_on(crop) if crop.excluded is None else None


def _line(context: SceneContext, watermark: bool, sideways: bool) -> TypesetLine:
    rng, layout, (max_length, side) = context.rng, context.layout, context.size
    direction = sampling.sample_direction(rng, layout)
    vertical = direction == "vertical"
    role = "watermark" if watermark else weighted(rng, COLUMN_ROLES if vertical else ROLES)
    if not vertical and context.wants_latin():
        role, vertical = "latin", sideways and direction == "horizontal"
    max_chars = max(1, max_length // side)
    if not context.mixer.has_own_text:
        max_chars = min(max_chars, rng.randint(*USUAL_MAX_CHARS))
    text = "".join(context.required) or context.next_text(role, max_chars)
    line = context.typesetter.line(text, TEXT_HEIGHT * side, vertical=vertical)
    return sampling.on_arc(rng, line) if direction == "curved" else line


def _round_a_cylinder(rng: Random, line: TypesetLine) -> TypesetLine:
    angle = min(2 * MAX_ANGLE, line.length * rng.uniform(*WRAP_A_CHARACTER))
    start = rng.uniform(-MAX_ANGLE, MAX_ANGLE - angle)
    depth = line.length / angle * (1 - math.cos(max(-start, start + angle)))
    return wrapped(line, start, start + angle, rng.uniform(-1, 1) * min(MAX_SAG, MAX_SAG / depth))


def _cross(context: SceneContext, plan: Plan) -> None:
    """Smaller, fainter text that the line lies across. It has no label, so it takes no turn from a user's rows."""
    rng, (width, height) = context.rng, plan.size
    text = filler(rng, context.typesetter.fonts, CROSSING_CHARS)
    if not text:
        return
    text_height = min(plan.size) * rng.uniform(*CROSSING_HEIGHT)
    line = context.typesetter.line(text, text_height, plain=True)
    centred = line.at(-text_height * line.length / line.thickness / 2, -text_height / 2, text_height)
    place = scale_shift(1, 1, rng.random() * width, rng.random() * height).dot(
        sampling.rotation(rng.gauss(0, CROSSING_TURN))
    )
    plan.add(line, place.dot(centred), contrast=CROSSING_CONTRAST, faint=True, labelled=False)


def _crop_around(rng: Random, line: TypesetLine, side: int, askew: bool) -> tuple[Size, np.ndarray, float]:
    """The size of a crop that is `side` pixels across, the matrix that lays the line in it, and its margin in em."""
    length, thickness = line.extent[::-1] if line.vertical else line.extent
    above, below, before, after = (side * rng.triangular(*MARGIN) for _ in range(4))
    px_per_em = (side - above - below) / thickness
    corners = rectangle(before, above, before + px_per_em * length, side - below)

    skew = side * rng.random() ** 2 * min(1, px_per_em * length / side) * askew
    rise, lean, taper = (skew * rng.uniform(-most, most) for most in (MAX_RISE, MAX_LEAN, MAX_TAPER))
    up, down, near, far = max(rise, 0), max(-rise, 0), max(taper, 0), max(-taper, 0)
    top, bottom = max(lean, 0), max(-lean, 0)
    corners += np.array([(top, up + near), (top, down + far), (bottom, -up - far), (bottom, -down - near)], np.float32)

    size = (math.ceil(before + px_per_em * length + after + abs(lean)), side)
    if line.vertical:
        size, corners = size[::-1], np.ascontiguousarray(corners[[0, 3, 2, 1], ::-1])
    margin = OUTLINE_SHARE * min(above, below, before, after) / px_per_em
    return size, cv2.getPerspectiveTransform(rectangle(0, 0, *line.extent), corners), margin
