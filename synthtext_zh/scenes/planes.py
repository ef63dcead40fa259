"""Planes in a depth map.

On a plane, inverse depth is linear in the ray: it is p . (x, y, 1), and p points along the normal. So planes are
fitted to inverse depth, where a sensor's noise is even and an unknown shift moves only the last term of p.
"""

from typing import NamedTuple

import cv2
import numpy as np

from .depth import Depth
from .surfaces import FACING, Camera, absorb, pieces, unit
from .vanishing import Perspective
from .walls import floor_axes

_MOST = 30  # planes
_SMALLEST = 0.008  # share of the picture
_SEEDS = 300  # local planes that compete
_AGREE = np.cos(np.radians(35))  # between a cell's own normal and its plane's
_ALIKE = np.cos(np.radians(14))  # between two planes that may be one
_USUAL_SHIFT = 0.25  # the farthest thing is usually about five times as far as the nearest


class Relief(NamedTuple):
    """Maps of the camera's cells."""

    labels: np.ndarray  # as `assemble` takes them
    axes: list[np.ndarray]
    inverse: np.ndarray  # with holes filled
    measured: np.ndarray  # True on and around cells that have a depth
    steps: np.ndarray  # True where depth jumps


def fit_relief(depth: Depth, perspective: Perspective) -> Relief:
    camera = perspective.camera
    inverse, known = _on_cells(depth.inverse, camera.cells)
    if depth.shifted:
        inverse += _USUAL_SHIFT * known
    local, fitted = _local_planes(camera, inverse, known)
    labels, planes = _merged(camera, inverse, *_peel(camera, inverse, known & fitted, local))
    areas = np.bincount(labels.ravel(), minlength=len(planes) + 1)[1:]
    if depth.shifted and len(planes):
        planes[:, 2] += _shift(planes, areas, perspective) - _USUAL_SHIFT
    down = _down(unit(planes), areas, perspective)
    axes = [_axes(normal, down, perspective.horizontals) for normal in unit(planes)]
    labels[labels == 0] = len(axes) + 1
    filled = np.where(known, inverse, (local * camera.rays).sum(axis=2).clip(0) * fitted).astype(np.float32)
    calm = cv2.medianBlur(filled, 5)
    steps = np.abs(cv2.Laplacian(calm, -1)) > 0.12 * calm
    return Relief(absorb(labels, _SMALLEST), [*axes, FACING], calm, known | fitted, steps & fitted)


def _on_cells(inverse: np.ndarray, cells: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """The mean of the known values in each cell, and whether it has any."""
    how = cv2.INTER_AREA if inverse.shape[1] >= cells[0] and inverse.shape[0] >= cells[1] else cv2.INTER_LINEAR
    values = inverse.clip(0, 4 * np.percentile(inverse[inverse > 0][::7], 98) if inverse.any() else 0)
    if min(values.shape) >= 3:  # a stray value would spoil its whole cell
        median = cv2.medianBlur(values, 3)
        values = np.where((median > 0) & (np.abs(values - median) > 0.1 * median), 0, values)
    share = cv2.resize((values > 0).astype(np.float32), cells, interpolation=how)
    return cv2.resize(values, cells, interpolation=how) / np.maximum(share, 1e-6), share > 0.01


def _local_planes(camera: Camera, inverse: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's plane (rows, columns, 3) by least squares over its neighbours, and where they were enough."""
    weight = known.astype(float)
    x, y = (camera.rays[..., i].astype(float) for i in (0, 1))
    share = cv2.blur(weight, (7, 7))

    def mean(values: np.ndarray) -> np.ndarray:
        return cv2.blur(values * weight, (7, 7)) / np.maximum(share, 1e-6)

    mx, my, mw = mean(x), mean(y), mean(inverse)
    xx, xy, yy = mean(x * x) - mx * mx, mean(x * y) - mx * my, mean(y * y) - my * my
    xw, yw = mean(x * inverse) - mx * mw, mean(y * inverse) - my * mw
    determinant = xx * yy - xy * xy
    fitted = (share > 0.1) & (determinant > 0.05 * ((x[0, 1] - x[0, 0]) * (y[1, 0] - y[0, 0])) ** 2)
    a, b = (
        np.where(fitted, top, 0) / np.where(fitted, determinant, 1) for top in (xw * yy - yw * xy, yw * xx - xw * xy)
    )
    return np.dstack([a, b, mw - a * mx - b * my]).astype(np.float32), fitted


def _peel(camera: Camera, inverse: np.ndarray, free: np.ndarray, local: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Take planes one by one, the best supported first. Gives a map of 1 + their index, and the planes (n, 3)."""
    labels, planes = np.zeros(inverse.shape, np.uint8), []
    if free.sum() < 12:
        return labels, np.zeros((0, 3))
    rays, normals = camera.rays, unit(local)
    noise = 1.5 * np.median(np.abs((local * rays).sum(axis=2) - inverse)[free])
    tolerance = 3 * noise + 0.008 * inverse + 0.002 * np.median(inverse[free])
    # In a noisy map a cell's own normal means little.
    steady = np.median(np.abs((normals * np.roll(normals, 7, axis=1)).sum(axis=2))[free]) > 0.9
    agree = _AGREE if steady else 0

    def holds(plane: np.ndarray, cells: tuple[np.ndarray, ...] | slice) -> np.ndarray:
        """(..., m) for planes (m, 3)."""
        close = np.abs(rays[cells] @ plane.T - inverse[cells][..., None]) < tolerance[cells][..., None]
        return close & (normals[cells] @ unit(plane).T > agree)

    seeds, voters = local[_evenly(free, _SEEDS)], _evenly(free, 2500)
    support, holes, free = holds(seeds, voters).astype(np.float32), ~free, free.copy()
    for _ in range(_MOST):
        counts = free[voters].astype(np.float32) @ support
        if counts.max() < max(3, 0.4 * _SMALLEST * len(support)):
            break
        best = counts.argmax()
        plane, support[:, best] = seeds[best], 0
        for _ in range(4):
            inliers = holds(plane[None], slice(None))[..., 0] & free
            parts = pieces(_closed(inliers, holes) & (labels == 0), _SMALLEST * labels.size / 2)
            if not parts or (chosen := parts[0] & inliers).sum() < 6:
                break
            plane = np.linalg.lstsq(rays[chosen].astype(float), inverse[chosen], rcond=None)[0].astype(np.float32)
        else:
            planes.append(plane)
            labels[np.any(parts, axis=0)] = len(planes)
            free &= labels == 0
    return _rimmed(labels, planes, rays, inverse, tolerance), np.array(planes, float).reshape(-1, 3)


def _merged(
    camera: Camera, inverse: np.ndarray, labels: np.ndarray, planes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Join neighbours that meet at a slight angle and with no step: estimated depth bends a flat wall."""
    normals = unit(planes)
    for first, second in np.argwhere(np.triu(normals @ normals.T > _ALIKE, 1)):
        seam = (cv2.dilate((labels == first + 1).astype(np.uint8), None, iterations=2) > 0) & (labels == second + 1)
        rays = camera.rays[seam]
        if len(rays) > 8 and np.median(np.abs(rays @ (planes[first] - planes[second]) / (rays @ planes[first]))) < 0.02:
            labels[labels == second + 1] = first + 1
            cells = (labels == first + 1) & (inverse > 0)
            planes[first] = np.linalg.lstsq(camera.rays[cells].astype(float), inverse[cells], rcond=None)[0]
    return labels, planes


def _evenly(mask: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
    """The indices of about `count` of a mask's cells, scattered over it."""
    cells = np.nonzero(mask)
    chosen = (np.arange(min(count, len(cells[0]))) * 0.6180339887 % 1 * len(cells[0])).astype(int)
    return tuple(axis[chosen] for axis in cells)


def _closed(inliers: np.ndarray, holes: np.ndarray) -> np.ndarray:
    """With specks filled, and the gaps between sparse measurements."""
    cells = inliers.astype(np.uint8)
    wide = cv2.morphologyEx(cells, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8)) & holes
    return cv2.morphologyEx(cells | wide, cv2.MORPH_CLOSE, None) > 0


def _rimmed(
    labels: np.ndarray, planes: list[np.ndarray], rays: np.ndarray, inverse: np.ndarray, tolerance: np.ndarray
) -> np.ndarray:
    """Give each plane its rim, where the cells' own normals were spoilt by what lies next to it."""
    for label, plane in enumerate(planes, 1):
        near = cv2.dilate((labels == label).astype(np.uint8), np.ones((9, 9), np.uint8)) > 0
        labels[near & (labels == 0) & ((np.abs(rays @ plane - inverse) < 1.5 * tolerance) | (inverse == 0))] = label
    return labels


def _shift(planes: np.ndarray, areas: np.ndarray, perspective: Perspective) -> float:
    """The constant that best squares the planes with one another and with the picture's lines."""
    shifts = np.geomspace(0.01, 4, 60)
    normals = unit(planes + (shifts - _USUAL_SHIFT)[:, None, None] * np.array([0, 0, 1]))
    shares = areas / areas.sum()
    directions = np.array([*([perspective.down] if perspective.plumbed else []), *perspective.horizontals[:2]])

    def square(cosines: np.ndarray) -> np.ndarray:
        return np.exp(-0.5 * (cosines / 0.08) ** 2)

    score = square(normals @ normals.transpose(0, 2, 1)) @ shares @ shares
    if len(directions):
        score += square(normals @ directions.T).sum(axis=2) @ shares / 2
    return float(shifts[(score - 0.02 * np.log(shifts / _USUAL_SHIFT) ** 2).argmax()])


def _down(normals: np.ndarray, areas: np.ndarray, perspective: Perspective) -> np.ndarray:
    """By the picture's vertical lines, or else by a floor that has a wall on it."""
    if not perspective.plumbed:
        for normal in normals[np.argsort(-areas)]:
            if normal[1] > 0.75 and (np.abs(normals @ normal) < 0.15).any():
                return normal
    return perspective.down


def _axes(normal: np.ndarray, down: np.ndarray, horizontals: np.ndarray) -> np.ndarray:
    if abs(normal @ down) > 0.85:
        return floor_axes(normal, horizontals)
    across = unit(np.cross(down, normal))
    return np.array([across, np.cross(normal, across)])
