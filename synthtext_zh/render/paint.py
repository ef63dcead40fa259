"""Painting a plan. Each board and line touches only its own window of the image."""

import math

import cv2
import numpy as np

from ..geometry import fixed_point, project, scale_shift
from .blend import blend, poisson, ramp_down, shaded, solid
from .ink import masks
from .plan import Board, Layer, Placed, Plan, mix
from .style import BLACK, WHITE


def paint(image: np.ndarray, plan: Plan) -> None:
    for board in plan.boards:
        _paint_board(image, board)
    for placed in plan.lines:
        _paint_line(image, placed)
    for ends, width, colour in plan.poles:
        start, end = fixed_point(ends).tolist()
        cv2.line(image, start, end, colour, width, cv2.LINE_AA, 4)
        cv2.line(image, start, end, mix(colour, WHITE, 0.25), max(1, width // 3), cv2.LINE_AA, 4)


def _paint_board(image: np.ndarray, board: Board) -> None:
    window, x, y = _window(image, board.outline, 5 + board.frame_width)
    points = fixed_point(board.outline - (x, y))
    if board.shading:
        _hang(window, points, board)
    else:
        cv2.fillPoly(window, [points], board.colour, cv2.LINE_AA, 4)
    if board.seams is not None:
        cv2.polylines(
            window, fixed_point(board.seams - (x, y)), False, mix(board.colour, BLACK, 0.13), 1, cv2.LINE_AA, 4
        )
    if board.frame:
        cv2.polylines(window, [points], True, board.frame, board.frame_width, cv2.LINE_AA, 4)


def _hang(window: np.ndarray, points: np.ndarray, board: Board) -> None:
    """A solid board with its edge, and with the light falling from above."""
    rows, columns = window.shape[:2]
    edge = mix(board.colour, BLACK, 0.65)
    cv2.fillConvexPoly(window, points + 16 * np.array(board.depth, np.int32), edge, cv2.LINE_AA, 4)
    ends = [[mix(board.colour, WHITE, 0.5 * board.shading)], [mix(board.colour, BLACK, board.shading)]]
    inside = cv2.fillConvexPoly(np.zeros((rows, columns), np.uint8), points, 1, cv2.LINE_8, 4)
    cv2.copyTo(ramp_down(np.array(ends, np.uint8), (columns, rows)), inside, window)
    cv2.polylines(window, [points], True, mix(board.colour, WHITE, 0.1), 1, cv2.LINE_AA, 4)


def _paint_line(image: np.ndarray, placed: Placed) -> None:
    reach = max(
        abs(layer.shift[0]) + abs(layer.shift[1]) + 2 * layer.blur + 2 * layer.poisson for layer in placed.layers
    )
    window, x, y = _window(image, placed.polygon, 1 + reach + math.ceil(2 * placed.softness))
    to_window = scale_shift(1, 1, -x, -y) @ placed.to_image
    shapes = masks(placed.line, to_window, window.shape[1::-1], placed.em)
    if placed.softness:
        side = 2 * math.ceil(1.8 * placed.softness) + 1
        shapes = [cv2.GaussianBlur(shape, (side, side), placed.softness) for shape in shapes]
    for layer in placed.layers:
        alpha = _alpha(shapes, layer)
        if layer.poisson:
            poisson(window, alpha, layer.colour, placed.ground)
        else:
            blend(window, alpha, _fill(window, layer, placed, to_window))


def _alpha(shapes: list[np.ndarray], layer: Layer) -> np.ndarray:
    shape = alpha = shapes[-1 if layer.rim else 0]
    dx, dy = layer.shift
    if dx or dy:
        alpha = np.zeros_like(shape)
        steps = min(4, max(abs(dx), abs(dy))) if layer.swept else 1
        for step in range(1, steps + 1):
            (to_x, from_x), (to_y, from_y) = _slid(round(dx * step / steps)), _slid(round(dy * step / steps))
            np.maximum(alpha[to_y, to_x], shape[from_y, from_x], out=alpha[to_y, to_x])
    if layer.blur:
        side = (layer.blur // 2 * 2 + 3,) * 2
        alpha = cv2.blur(cv2.blur(alpha, side), side) if layer.blur > 2 else cv2.blur(alpha, (3, 3))
    if layer.around:
        alpha = cv2.subtract(alpha, shapes[0])
    return alpha if layer.opacity == 1 else cv2.convertScaleAbs(alpha, None, layer.opacity)


def _fill(window: np.ndarray, layer: Layer, placed: Placed, to_window: np.ndarray) -> np.ndarray | None:
    """The layer's colour at each pixel of the window; None for black."""
    rows, columns = window.shape[:2]
    if layer.shading:
        fill = shaded(window, layer.colour, placed.ground, layer.shading)
    elif layer.fade_to:
        fill = ramp_down(np.array([[layer.colour], [layer.fade_to]], np.uint8), (columns, rows))
    elif layer.colour == BLACK and not layer.accent:
        return None
    else:
        fill = solid(columns, rows, layer.colour)
    if layer.accent and (emphasis := placed.line.emphasis):
        quad = project(to_window, placed.line.polygon(emphasis.start, emphasis.stop))
        cv2.fillConvexPoly(fill, fixed_point(quad), layer.accent, cv2.LINE_8, 4)
    return fill


def _slid(by: int) -> tuple[slice, slice]:
    """Where a row moved by this many places lands, and which part of it that is."""
    return (slice(by, None), slice(None, -by or None)) if by >= 0 else (slice(None, by), slice(-by, None))


def _window(image: np.ndarray, polygon: np.ndarray, margin: int) -> tuple[np.ndarray, int, int]:
    x, y, width, height = cv2.boundingRect(polygon)
    left, top = max(0, x - margin), max(0, y - margin)
    return image[top : y + height + margin, left : x + width + margin], left, top
