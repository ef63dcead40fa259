"""The quick way to paint: lines that were set at their final size, in one colour, on an even background."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..colour import Colour, Palette, blend, solid
from ..effects import Backdrop, Layer, Picture, Style
from ..layout import Placed
from ..layout.legibility import min_em
from .ink import stamp

HAIRLINE_PX = 0.9  # ink spreads, so that a finer stroke looks about this wide
MAX_SPREAD = 1.6  # times its own darkness
# Where the background of a line is looked at, as shares of its width and height.
_SPOTS = (np.array([(0, 2), (1, 5), (2, 0), (3, 3), (4, 6), (5, 1), (6, 4), (7, 7)]) + 0.5) / 8


def print_lines(picture: Picture, lines: Sequence[Placed], palette: Palette, min_contrast: float) -> None:
    """Copy the lines' glyphs pixel for pixel, each in its own colour with any contrast that it lacks."""
    if not lines:
        return
    corners = np.array([placed.polygon for placed in lines])
    top_lefts, bottom_rights = corners[:, 0], corners[:, 2]
    windows = np.hstack([top_lefts, np.ceil(bottom_rights)]).astype(int).tolist()
    backgrounds = _backgrounds(picture.image, top_lefts, bottom_rights)
    colours: dict[tuple, Colour] = {}  # most lines of a page are alike in all that decides their colour
    for placed, background, (left, top, right, bottom) in zip(lines, backgrounds, windows, strict=True):
        line = placed.line
        least_em = min_em(line.text, line.lettering.face)
        kind = placed.colour, background, placed.labelled, line.raster_px, line.lettering.stroke, least_em
        if (colour := colours.get(kind)) is None:
            style = _style(placed, background, palette, min_contrast)
            picture.add_styles([style])
            colour = colours[kind] = style.fill.colour
        size, window = (right - left, bottom - top), np.s_[top:bottom, left:right]
        alpha = _alpha(placed, left, top, size)
        if picture.mask is not None and placed.labelled:
            np.maximum(picture.mask[window], alpha, out=picture.mask[window])
        blend(picture.image[window], alpha, solid(size, colour) if any(colour) else None)


def _backgrounds(image: np.ndarray, top_lefts: np.ndarray, bottom_rights: np.ndarray) -> list[Colour]:
    """The mean colour in each of these boxes."""
    spots = (top_lefts[:, None] + _SPOTS * (bottom_rights - top_lefts)[:, None]).astype(int)
    return [(red, green, blue) for red, green, blue in image[spots[..., 1], spots[..., 0]].mean(axis=1).tolist()]


def _style(placed: Placed, background: Colour, palette: Palette, min_contrast: float) -> Style:
    assert placed.colour is not None
    backdrop = Backdrop.plain(background)
    stroke_px = placed.line.raster_px * placed.line.lettering.stroke
    style = Style(placed, background, backdrop, palette, 0.0, min_contrast, stroke_px, Layer(placed.colour))
    if style.contrast < (needed := style.needed_contrast()):
        style.fill.colour = backdrop.strengthened(placed.colour, needed, backdrop.side(placed.colour, needed))
    return style


def _alpha(placed: Placed, left: int, top: int, size: tuple[int, int]) -> np.ndarray:
    """uint8: the line's ink in the window of the picture that has this top left and size."""
    line = placed.line
    pen_x = placed.to_image.item(0, 2) + line.raster_px * line.from_stamps.item(0, 2)
    pen_y = placed.to_image.item(1, 2) + line.raster_px * line.from_stamps.item(1, 2)
    alpha = np.zeros(size[::-1], np.uint8)
    stamp(alpha, line, left - round(pen_x), top - round(pen_y))
    finest_px = line.raster_px * line.lettering.face.strokes.horizontal
    if finest_px < HAIRLINE_PX:
        cv2.convertScaleAbs(alpha, alpha, HAIRLINE_PX / max(finest_px, HAIRLINE_PX / MAX_SPREAD))
    return alpha
