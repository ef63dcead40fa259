"""Painting the lines of a plan. Each touches only its own window of the image."""

import math

import cv2
import numpy as np

from ..colour import BLACK, Colour, blend, gradient, luminance, mix, solid
from ..colour.rgb import LUMA
from ..effects import Layer, Picture, Style
from ..geometry import SHIFT, Size, fixed_point, project, scale_shift, window_around
from ..layout import Placed, Plan
from ..layout.foreground import painting_behind
from ..randomness import Streams
from .ink import masks
from .poisson import poisson_blend
from .printing import print_lines
from .styling import Stylist

BLUR_REACH = 1.8  # sigmas
POISSON_BORDER = 2  # px around the ink
MAX_SWEEP_STEPS = 4
SMALL_BLUR = 2  # px; a layer's blur up to this radius is one 3x3 box
# Shading is in proportion to the paint's brightness over the surface's. These keep that ratio tame near black.
PAINT_FLOOR, SURFACE_FLOOR = 30, 90


def paint_plan(picture: Picture, plan: Plan, stylist: Stylist, streams: Streams) -> list[tuple[Placed, float]]:
    """Returns each line as it was painted, and how far its ink reaches beyond its glyphs, in em."""
    styles = stylist.styles(plan, streams)
    with painting_behind(plan.foreground, picture.image, picture.mask):
        print_lines(picture, [placed for placed in plan.lines if placed.pasted], stylist.palette, stylist.min_contrast)
        for style in sorted(styles, key=lambda style: style.placed.faint):  # watermarks lie over everything else
            paint_line(picture.image, style, picture.mask if style.placed.labelled else None)
    picture.add_styles(styles)
    styled = ((style.placed, style.grow) for style in styles)
    return [(placed, 0.0) if placed.pasted else next(styled) for placed in plan.lines]


def paint_line(image: np.ndarray, style: Style, ink_mask: np.ndarray | None = None) -> None:
    """Paint the line's layers on `image`, and add its outline and fill to `ink_mask`."""
    placed, layers = style.placed, style.layers
    margin = 1 + math.ceil(max([_reach(layer, max(placed.em)) for layer in layers]) + BLUR_REACH * style.blur)
    window, (left, top) = window_around(image, placed.polygon, margin)
    if not window.size:
        return

    to_window = scale_shift(1, 1, -left, -top).dot(placed.to_image)
    grows = sorted({layer.grow for layer in layers} | {0.0})
    shapes = dict(zip(grows, masks(placed.line, grows, to_window, window.shape[1::-1], placed.em), strict=True))
    if ink_mask is not None:
        ink, _ = window_around(ink_mask, placed.polygon, margin)
        for layer in style.ink_layers:
            cv2.max(ink, _coverage(shapes, layer), ink)
    if style.blur:
        side = 2 * math.ceil(BLUR_REACH * style.blur) + 1
        shapes = {grow: cv2.GaussianBlur(shape, (side, side), style.blur) for grow, shape in shapes.items()}

    fills = [_fill(window, layer, style, to_window) for layer in layers]  # shading needs the surface unpainted
    for layer, fill in zip(layers, fills, strict=True):
        alpha = _coverage(shapes, layer)
        if layer.opacity < 1:
            alpha = cv2.convertScaleAbs(alpha, None, layer.opacity)
        if layer.poisson and fill is not None:
            poisson_blend(window, alpha, fill, layer.colour, style.surface)
        else:
            blend(window, alpha, fill)


def _reach(layer: Layer, px_per_em: float) -> float:
    """How far beyond the line's polygon the layer goes, in pixels."""
    dx, dy = layer.shift
    return layer.grow * px_per_em + max(abs(dx), abs(dy)) + 2 * layer.blur + POISSON_BORDER * layer.poisson


def _coverage(shapes: dict[float, np.ndarray], layer: Layer) -> np.ndarray:
    alpha = shapes[layer.grow]
    if layer.shift != (0, 0):
        alpha = _shifted(alpha, *layer.shift, layer.swept)
    if layer.blur > SMALL_BLUR:
        box = (layer.blur // 2 * 2 + 3,) * 2
        alpha = cv2.blur(cv2.blur(alpha, box), box)
    elif layer.blur:
        alpha = cv2.blur(alpha, (3, 3))
    return cv2.subtract(alpha, shapes[0]) if layer.hollow else alpha


def _shifted(shape: np.ndarray, dx: int, dy: int, swept: bool) -> np.ndarray:
    shifted = np.zeros_like(shape)
    steps = min(MAX_SWEEP_STEPS, max(abs(dx), abs(dy))) if swept else 1
    for step in range(1, steps + 1):
        (to_x, from_x), (to_y, from_y) = _slices(round(dx * step / steps)), _slices(round(dy * step / steps))
        np.maximum(shifted[to_y, to_x], shape[from_y, from_x], out=shifted[to_y, to_x])
    return shifted


def _slices(shift: int) -> tuple[slice, slice]:
    """Where a row that is moved by `shift` lands, and which part of it that is."""
    if shift >= 0:
        return slice(shift, None), slice(None, -shift or None)
    return slice(None, shift), slice(-shift, None)


def _fill(window: np.ndarray, layer: Layer, style: Style, to_window: np.ndarray) -> np.ndarray | None:
    """The layer's colour at each pixel of the window; None for plain black."""
    size = window.shape[1::-1]
    if layer.fade_to and layer.bands:
        bands = np.array([[mix(layer.colour, layer.fade_to, share) for share in layer.bands]], np.uint8)
        fill = cv2.repeat(cv2.resize(bands, (size[0], 1)), size[1], 1)
    elif layer.fade_to:
        fill = _faded(size, layer.colour, layer.fade_to, project(to_window, style.placed.line.polygon()))
    elif layer.shading and not layer.poisson:  # Poisson blending keeps the surface's light and dark by itself
        fill = _shaded(window, layer.colour, style.surface, layer.shading)
    elif layer.colour == BLACK and not (layer.accent or layer.poisson):
        return None
    else:
        fill = solid(size, layer.colour)
    if layer.accent and (emphasis := style.placed.line.emphasis):
        polygon = project(to_window, style.placed.line.polygon(emphasis.start, emphasis.stop, layer.grow))
        cv2.fillPoly(fill, [fixed_point(polygon)], layer.accent, cv2.LINE_8, SHIFT)
    return fill


def _faded(size: Size, top_colour: Colour, bottom_colour: Colour, polygon: np.ndarray) -> np.ndarray:
    """A gradient from the top of the polygon to its bottom, however large the window around it is."""
    width, height = size
    top = min(max(int(polygon[:, 1].min()), 0), height - 1)
    bottom = min(max(int(polygon[:, 1].max()), top + 1), height)
    ramp = gradient((width, bottom - top), top_colour, bottom_colour)
    return cv2.copyMakeBorder(ramp, top, height - bottom, 0, 0, cv2.BORDER_REPLICATE)


def _shaded(window: np.ndarray, colour: Colour, surface: Colour, strength: float) -> np.ndarray:
    """`colour` at each pixel, lighter and darker as the window is than the colour `surface`."""
    grey = luminance(surface)
    matrix = []
    for channel in colour:
        gain = strength * (channel + PAINT_FLOOR) / (grey + SURFACE_FLOOR)
        matrix.append([gain * LUMA[0], gain * LUMA[1], gain * LUMA[2], channel - gain * grey])
    return cv2.transform(window, np.array(matrix, np.float32))
