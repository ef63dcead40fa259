"""The one geometry convention, and the operations on it.

A polygon is float32 (n, 2): x and y in pixels, clockwise on screen from the text's own top left. Pixel (0, 0)
covers the square from (0, 0) to (1, 1). Four points make a quad. More make a ribbon: the top edge, then as many
points of the bottom edge, backwards.
"""

import math

import cv2
import numpy as np

__all__ = ["extent", "is_vertical", "part_of_edges", "rectangle", "rectify", "signed_area"]  # for spotter

Size = tuple[int, int]  # width, height

SHIFT = 4  # bits after the point, in the coordinates that OpenCV draws with
SUBPIXELS = 2**SHIFT

_VERTICAL_FROM = 1.4  # times as high as wide
_IDENTITY = np.eye(3)
_CENTRE_TO_CORNER = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
_CORNER_TO_CENTRE = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]])


def rectangle(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array((left, top, right, top, right, bottom, left, bottom), np.float32).reshape(4, 2)


def scale_shift(sx: float, sy: float, dx: float = 0, dy: float = 0) -> np.ndarray:
    """The 3x3 matrix of (x, y) -> (sx * x + dx, sy * y + dy)."""
    matrix = _IDENTITY.copy()  # twice as quick as a new array
    matrix[0, 0], matrix[1, 1], matrix[0, 2], matrix[1, 2] = sx, sy, dx, dy
    return matrix


def project(homography: np.ndarray, points: np.ndarray) -> np.ndarray:
    """float32 points (..., 2) through a 3x3 matrix."""
    return cv2.perspectiveTransform(points.reshape(1, -1, 2), homography).reshape(points.shape)


def warp(
    source: np.ndarray, to_source: np.ndarray, size: tuple[int, int], *, smooth: bool = True, extend: bool = False
) -> np.ndarray:
    """An image of `size` (width, height) whose point p shows `source` at `to_source` p.

    Beyond the source lies zero, or with `extend` its nearest pixel.
    """
    matrix = _CORNER_TO_CENTRE.dot(to_source).dot(_CENTRE_TO_CORNER)  # OpenCV counts from the middle of a pixel
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_LINEAR if smooth else cv2.INTER_NEAREST)
    border = cv2.BORDER_REPLICATE if extend else cv2.BORDER_CONSTANT
    tilt_x, tilt_y, divisor = matrix[2].tolist()
    if tilt_x or tilt_y or not divisor:
        return cv2.warpPerspective(source, matrix, size, None, flags, border)
    # Up to three times as quick, where it only scales and shifts.
    return cv2.warpAffine(source, matrix[:2] / divisor, size, None, flags, border)


def local_scale(matrix: list[list[float]], x: float, y: float) -> tuple[float, float, float]:
    """At a point: the image pixels for a unit along x and along y, and the sine of the angle between the two."""
    (a, b, c), (d, e, f), (g, h, i) = matrix
    w = g * x + h * y + i
    if w <= 0:
        return 0.0, 0.0, 0.0
    u, v = (a * x + b * y + c) / w, (d * x + e * y + f) / w
    ux, vx, uy, vy = a - g * u, d - g * v, b - h * u, e - h * v
    across, down = math.hypot(ux, vx), math.hypot(uy, vy)
    return across / w, down / w, (ux * vy - uy * vx) / (across * down or 1)


def is_inside(polygon: np.ndarray, size: Size) -> bool:
    width, height = size
    for x, y in polygon.tolist():  # noqa: SIM110 (twice as quick as `all`)
        if not (0 <= x <= width and 0 <= y <= height):
            return False
    return True


def clamped(points: np.ndarray, size: Size) -> np.ndarray:
    """float32 (..., 2) points, with those outside an image moved to its edge."""
    return np.clip(points, 0, np.array(size, np.float32))


def clipped(polygon: np.ndarray, size: Size) -> list[np.ndarray]:
    """The pieces of a polygon that lie inside an image and cover a pixel or more, each clockwise."""
    if is_inside(polygon, size):
        return [polygon]
    left, top, width, height = cv2.boundingRect(polygon)
    if left >= size[0] or top >= size[1] or left + width <= 0 or top + height <= 0:
        return []
    import shapely  # slow to import, and seldom needed

    inside = shapely.make_valid(shapely.polygons(polygon)).intersection(shapely.box(0, 0, *size))
    pieces = [np.array(part.exterior.coords[:-1], np.float32) for part in shapely.get_parts(inside) if part.area >= 1]
    return [piece if signed_area(piece) > 0 else piece[::-1].copy() for piece in pieces]


def window_around(image: np.ndarray, polygon: np.ndarray, margin: int) -> tuple[np.ndarray, tuple[int, int]]:
    """The part of the image that holds the polygon and a margin, which may be empty; and its top left."""
    x, y, width, height = cv2.boundingRect(polygon)
    left, top = max(0, x - margin), max(0, y - margin)
    return image[top : max(0, y + height + margin), left : max(0, x + width + margin)], (left, top)


def fixed_point(points: np.ndarray) -> np.ndarray:
    """Points as OpenCV draws them with `shift=SHIFT`: sixteenths of a pixel, from the middle of the first."""
    return (points * SUBPIXELS - SUBPIXELS // 2).astype(np.int32)


def signed_area(polygon: np.ndarray) -> float:
    """Positive when the points run clockwise on screen."""
    return cv2.contourArea(polygon, oriented=True)


def edges(polygon: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The top and bottom edge, each (n / 2, 2) from left to right."""
    half = len(polygon) // 2
    return polygon[:half], polygon[: half - 1 : -1]


def extent(polygon: np.ndarray) -> tuple[float, float]:
    """Width along the top and bottom edges, and height between them: a vertical line is higher than wide."""
    top, bottom = edges(polygon)
    middle = ((top + bottom) / 2).tolist()  # on so few points, plain floats are several times as quick as numpy
    return sum(map(math.dist, middle, middle[1:])), sum(map(math.dist, top.tolist(), bottom.tolist())) / len(top)


def is_vertical(polygon: np.ndarray) -> bool:
    """Whether a line with this polygon runs downwards, where no label says so."""
    width, height = extent(polygon)
    return height >= _VERTICAL_FROM * width


def shares_along(polygon: np.ndarray) -> np.ndarray:
    """How far along the line's middle each point of its top edge lies, from 0 to 1, always rising."""
    top, bottom = edges(polygon)
    steps = np.linalg.norm(np.diff((top + bottom) / 2, axis=0), axis=1) + 1e-3  # points may coincide
    return np.concatenate([[0], np.cumsum(steps) / steps.sum()])


def part_of_edges(polygon: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The polygon whose top and bottom edge have their points at these `shares_along` the line."""
    known = shares_along(polygon)
    top, bottom = (np.stack([np.interp(shares, known, axis) for axis in edge.T], axis=1) for edge in edges(polygon))
    return np.vstack([top, bottom[::-1]]).astype(np.float32)


def rectify(
    image: np.ndarray, polygon: np.ndarray, margins: tuple[float, float, float, float] = (0, 0, 0, 0)
) -> np.ndarray:
    """The polygon's content as an upright rectangle at its own size; a ribbon is straightened.

    `margins` (left, top, right, bottom) are shares of the shorter side, and may be negative.
    """
    top, bottom = edges(polygon)
    width, height = (max(side, 1.0) for side in extent(polygon))
    left, above, right, below = (margin * min(width, height) for margin in margins)
    knots = left + width * shares_along(polygon)
    cuts = [0, *np.clip(knots[1:-1], 0, None).round().astype(int), max(1, round(left + width + right))]
    rows = max(1, round(above + height + below))
    pieces = []
    for i in range(len(top) - 1):
        if cuts[i + 1] > cuts[i]:
            flat = rectangle(knots[i] - cuts[i], above, knots[i + 1] - cuts[i], above + height)
            quad = np.array([top[i], top[i + 1], bottom[i + 1], bottom[i]], np.float32)
            pieces.append(
                warp(image, cv2.getPerspectiveTransform(flat, quad), (cuts[i + 1] - cuts[i], rows), extend=True)
            )
    return np.hstack(pieces)
