"""Logos, icons, codes and patterns, on the products and in the gaps of the page."""

from functools import cache
from random import Random

import numpy as np

from ...colour import BLACK, WHITE, Colour
from ...geometry import project, rectangle
from ...layout.box import Box
from ..ornaments import CODES, ORNAMENTS, PATTERNS, paint_stencil
from .label import Label
from .page import Page

# Each kind's width over its height, and its height in shares of the picture's shorter side.
SHAPES = {
    "logo": (1, (0.04, 0.11)),
    "icon": (1, (0.04, 0.1)),
    "arrow": (1, (0.04, 0.09)),
    "icons": (5, (0.035, 0.08)),
    "flourish": (7, (0.025, 0.05)),
    "barcode": (2, (0.04, 0.07)),
    "qr": (1, (0.06, 0.12)),
    "lace": (6, (0.04, 0.08)),
}
ON_PAGE = ("logo", "logo", "logo", "icon", "arrow", "icons", "icons", "flourish", "qr", "lace")
ON_LABEL = ("logo", "logo", "icon", "icons", "flourish", "barcode", "qr")
ON_LABEL_SHARE = 0.65
MAX_ON_LABEL = 0.6  # of the space that is left on it, each way
MIN_HEIGHT_PX = 12
PATTERN_OPACITY = 0.5
GAP = 0.2  # times its height
STENCILS = 40  # of each kind; colour, size and place are chosen apart from them
STENCIL_PX = {True: 72, False: 44}  # high, for squares and for strips


def decorate(page: Page, labels: list[Label]) -> None:
    rng = page.rng
    fronts = [label for label in labels if not (label.panel.sideways or label.panel.is_key)]
    for _ in range(rng.randint(*page.context.layout.ornaments)):
        if fronts and rng.random() < ON_LABEL_SHARE:
            _on_label(page, fronts.pop(rng.randrange(len(fronts))), rng.choice(ON_LABEL))
        else:
            _on_page(page, rng.choice(ON_PAGE))


def _size(page: Page, kind: str) -> tuple[float, float]:
    aspect, heights = SHAPES[kind]
    height = min(page.plan.size) * page.rng.uniform(*heights)
    return aspect * height, height


def _on_label(page: Page, label: Label, kind: str) -> None:
    width, height = _size(page, kind)
    scale = min(1, MAX_ON_LABEL * label.width / width, MAX_ON_LABEL * max(0, label.height - label.top) / height)
    left, top = (label.width - scale * width) / 2, label.top + GAP * scale * height
    if scale * height < MIN_HEIGHT_PX:
        return
    quad = project(label.to_image, rectangle(left, top, label.width - left, top + scale * height))
    if page.is_free(Box.around(quad)):
        _paint(page, quad, kind, label.ink or page.theme.accent)
        label.top = top + (1 + GAP) * scale * height


def _on_page(page: Page, kind: str) -> None:
    rng, (width, height) = page.rng, _size(page, kind)
    if boxes := page.clear.holding(width, height):
        left, top = rng.choice(boxes).spot(width, height, rng.choice((0, 0.5, 1)), rng.choice((0, 1)))
        quad = rectangle(left, top, left + width, top + height)
        area = Box.around(quad, GAP * height)
        _paint(page, quad, kind, page.theme.ink_on(page.colour_in(area), strong=True) or page.theme.accent)
        page.take(area)


def _paint(page: Page, quad: np.ndarray, kind: str, colour: Colour) -> None:
    stencil = _stencil(kind, page.rng.randrange(STENCILS))
    if kind in CODES:
        paint_stencil(page.plan.image, quad, stencil, BLACK, WHITE)
    else:
        paint_stencil(page.plan.image, quad, stencil, colour, None, PATTERN_OPACITY if kind in PATTERNS else 1)


@cache
def _stencil(kind: str, number: int) -> np.ndarray:
    aspect, _ = SHAPES[kind]
    height = STENCIL_PX[aspect == 1]
    return ORNAMENTS[kind](Random(f"{kind}/{number}"), (aspect * height, height))
