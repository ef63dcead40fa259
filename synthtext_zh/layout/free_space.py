"""The free space on a background's surfaces, and the search for a place where a rectangle lies on one of them."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from ..backgrounds import CELL, View
from ..backgrounds.masks import interior
from ..geometry import SHIFT, SUBPIXELS, is_inside, local_scale, project, rectangle, scale_shift, warp
from .legibility import effective_em

Point = tuple[float, float]

# A neighbourhood is searched on a grid that is turned and stretched to suit the rectangle.
STEPS_ALONG, STEPS_ACROSS = 24, 6  # grid steps that the rectangle covers
GRID_ALONG, GRID_ACROSS = 58, 19
COARSE_PX = 2 * CELL
SURELY_ALONG, SURELY_ACROSS = 0.95, 1.1  # times its sides: the free space that a rectangle needs around a start
EDGE_GRID = 32  # cells a side, on which a picture's strong edges are found
EDGE_SHARE = 0.1  # of those cells

OFF_FRAME_TRIES, BEHIND_TRIES = 4, 14
OFF_FRAME = (0.2, 0.6)  # of its length
BEHIND = (0.005, 0.35)  # of its area
END_BEHIND = (0.05, 0.5)  # of its length, from the edge of what hides it
BEHIND_SURFACES = 4  # that are tried
EDGE_CELLS = 5

MAX_UPRIGHT_STRETCH = 1.4  # a surface whose horizontal looks this much longer than its vertical is a floor or ceiling
MAX_ENLARGEMENT = 1.5  # of the height of text on a wall that is seen from the side
MIN_SINE = 0.55  # of the angle between a line's two axes; any more skewed, and it is hard to read
MAX_FORESHORTENING = 3.0  # of one axis against the other, and of one end against the other

_TO_CELLS = scale_shift(1 / CELL, 1 / CELL)
_SWAP_AXES = np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, 1]])
_ACROSS = np.ones((STEPS_ACROSS + 1, 1), np.uint8)


class Where(NamedTuple):
    """The kind of place that something needs."""

    even: bool = False  # within one even patch
    upright: bool = False  # not on a floor or ceiling
    across_edges: bool = False  # as a watermark lies across a product


class Request(NamedTuple):
    """A rectangle that needs a place. Lengths are pixels."""

    width: float
    height: float
    vertical: bool  # its text runs downwards, so that it can be shortened in height, not in width
    min_length: float  # the share of its length that will still do
    min_scale: float  # how small perspective may make its far end
    tilt: float  # radians from the surface's horizontal
    where: Where


class Gap(NamedTuple):
    to_image: np.ndarray  # 3x3, from the rectangle's own pixels
    length: float  # the share of the rectangle's length that fits, from its start
    surface: int  # its number in `View.regions`


class FreeSpace:
    """Keeps track of what is taken. Nothing that it hands out overlaps anything that was taken."""

    def __init__(self, view: View) -> None:
        self._planes, self._image = view.planes, view.image
        self._size = view.image.shape[1], view.image.shape[0]
        self._regions, self._patches = view.regions, view.patches
        self._untaken = np.full_like(view.regions, 255)
        self._upright = list(map(_is_upright, view.planes))
        self.has_floors = not all(self._upright)
        # The free cells of each kind, by `even` and `upright`; and the same in a coarse map, as 255.
        self._fine: dict[tuple[bool, bool], np.ndarray] = {}
        self._coarse: dict[tuple[bool, bool], np.ndarray] = {}
        self._coarse_size = math.ceil(self._size[0] / COARSE_PX), math.ceil(self._size[1] / COARSE_PX)
        for polygon in view.ignore:
            self.take(cv2.convexHull(polygon)[:, 0])

    def take(self, polygon: np.ndarray) -> None:
        """Mark a convex polygon, and a cell around it, as used."""
        points = _cell_points(polygon)
        cv2.polylines(cv2.fillConvexPoly(self._untaken, points, 0, shift=SHIFT), [points], True, 0, 2, shift=SHIFT)
        for cells in self._fine.values():
            cv2.bitwise_and(cells, self._untaken, cells)
        if self._coarse:
            untaken = self._coarsened(self._untaken)
            for cells in self._coarse.values():
                cv2.bitwise_and(cells, untaken, cells)

    def is_free(self, polygon: np.ndarray) -> bool:
        """Whether a convex polygon lies inside the image, on one surface, and on nothing that is taken."""
        if not is_inside(polygon, self._size):
            return False
        window, under = _under(polygon, self._regions)
        low, high, *_ = cv2.minMaxLoc(cv2.bitwise_and(self._regions[window], self._untaken[window]), under)
        return bool(low == high != 0)

    def starts(self, where: Where, thickness: float, length: float, vertical: bool) -> np.ndarray:
        """Where to look for a place of at least this size; empty if there is none. `find` takes them.

        They are flat indices in a coarse map. Perspective is not allowed for, so this is quick.
        """
        sides = round(SURELY_ACROSS * thickness / COARSE_PX) or 1, round(SURELY_ALONG * length / COARSE_PX) or 1
        key = where.even, where.upright and self.has_floors
        if key not in self._coarse:
            self._coarse[key] = self._coarsened(cv2.compare(self._free(where), 0, cv2.CMP_GT))
        middles = cv2.erode(self._coarse[key], np.ones(sides[::-1] if vertical else sides, np.uint8), borderValue=0)
        if where.across_edges and (on_edges := middles & self._strong_edges).any():
            middles = on_edges
        return (middles.ravel() > 0).nonzero()[0]

    def find(self, rng: Random, request: Request, starts: np.ndarray, tries: int, enough: float = 1.0) -> Gap | None:
        """The longest gap of a few tries. The search ends at one that holds `enough` of the rectangle's length."""
        cells, best = self._free(request.where), None
        for _ in range(tries if len(starts) else 0):
            row, column = divmod(starts.item(rng.randrange(len(starts))), self._coarse_size[0])
            point = (
                (column + 0.5) / self._coarse_size[0] * self._size[0],
                (row + 0.5) / self._coarse_size[1] * self._size[1],
            )
            best = self._gap_near(point, cells, request, best.length if best else 0) or best
            if best and best.length >= enough:
                break
        return best

    def find_off_frame(self, rng: Random, request: Request) -> Gap | None:
        """A place where one end of the rectangle is beyond the edge of the picture."""
        cells = self._free(request.where)
        starts = cells.copy()
        starts[np.s_[1:-1] if request.vertical else np.s_[:, 1:-1]] = 0
        for x, y in _some_points(rng, starts, OFF_FRAME_TRIES):
            along = rng.uniform(*OFF_FRAME)
            along = along if (y if request.vertical else x) < CELL else 1 - along
            if placed := self._laid_at((x, y), request, (0.5, along) if request.vertical else (along, 0.5)):
                gap, area = placed
                window, under = _under(area, cells)
                low, high, *_ = cv2.minMaxLoc(cells[window], under)
                if low == high != 0 and not is_inside(area, self._size):
                    return gap
        return None

    def find_behind(self, rng: Random, request: Request, in_front_of: Callable[[int], np.ndarray | None]) -> Gap | None:
        """A place where part of the rectangle is hidden. `in_front_of` gives the cells that hide a surface."""
        cells = self._free(request.where)
        for x, y in _some_points(rng, cells, BEHIND_SURFACES):
            surface = self._regions.item(int(y / CELL), int(x / CELL))
            if (in_front := in_front_of(surface)) is None:
                continue
            own = cv2.compare(cv2.bitwise_and(self._regions, self._regions, mask=cells), surface, cv2.CMP_EQ)
            # A patch ends a little before the edge of what stands in front of it.
            near = cv2.dilate(in_front, None, iterations=EDGE_CELLS)
            rim = near & cv2.dilate(own, None, iterations=EDGE_CELLS) & cv2.compare(self._regions, 0, cv2.CMP_GT)
            allowed = (own | rim | in_front) & self._untaken
            for point in _some_points(rng, own & near, BEHIND_TRIES):
                if placed := self._laid_at(point, request, _near_an_end(rng, request, END_BEHIND)):
                    gap, area = placed
                    window, under = _under(area, cells)
                    is_allowed = is_inside(area, self._size) and cv2.minMaxLoc(allowed[window], under)[0]
                    if is_allowed and BEHIND[0] < cv2.mean(in_front[window], under)[0] / 255 < BEHIND[1]:
                        return gap
        return None

    def _free(self, where: Where) -> np.ndarray:
        """A map that has the number of the patch or of the surface on each free cell of this kind, and else 0."""
        key = where.even, where.upright and self.has_floors
        if key not in self._fine:
            suits = np.zeros(256, np.uint8)
            suits[1 : len(self._planes) + 1] = [255 * (upright or not where.upright) for upright in self._upright]
            numbers = self._patches if where.even else self._regions * interior(self._regions)
            self._fine[key] = numbers & cv2.LUT(self._regions, suits) & self._untaken
        return self._fine[key]

    def _coarsened(self, free: np.ndarray) -> np.ndarray:
        """A coarse cell is free (255) if all its cells are."""
        return cv2.compare(cv2.resize(free, self._coarse_size), 255, cv2.CMP_EQ)

    def _laid_at(self, point: Point, request: Request, shares: Point) -> tuple[Gap, np.ndarray] | None:
        """The whole rectangle, with the spot at these shares of its sides on `point`; and its corners."""
        surface = self._regions.item(int(point[1] / CELL), int(point[0] / CELL))
        if (frame := _frame_at(self._planes[surface - 1], point, request)) is None:
            return None
        to_image = frame.dot(scale_shift(1, 1, -shares[0] * request.width, -shares[1] * request.height))
        if least_scale(to_image, request.width, request.height) < request.min_scale:
            return None
        return Gap(to_image, 1.0, surface), project(to_image, rectangle(0, 0, request.width, request.height))

    def _gap_near(self, point: Point, cells: np.ndarray, request: Request, to_beat: float) -> Gap | None:
        cell = int(point[1] / CELL), int(point[0] / CELL)
        surface = self._regions.item(cell)
        if not cells.item(cell) or (frame := _frame_at(self._planes[surface - 1], point, request)) is None:
            return None

        length, thickness = (request.height, request.width) if request.vertical else (request.width, request.height)
        along, across = length / STEPS_ALONG, thickness / STEPS_ACROSS
        from_grid = scale_shift(along, across, -along * GRID_ALONG / 2, -across * GRID_ACROSS / 2)
        if request.vertical:
            from_grid = _SWAP_AXES.dot(from_grid)
        grid = warp(cells, _TO_CELLS.dot(frame).dot(from_grid), (GRID_ALONG, GRID_ACROSS), smooth=False)
        min_steps = max(math.ceil(request.min_length * STEPS_ALONG), round(to_beat * STEPS_ALONG) + 1)
        if (run := _longest_run(cv2.compare(grid, cells.item(cell), cv2.CMP_EQ), min_steps)) is None:
            return None

        column, row, steps = run
        x, y, _ = from_grid.dot((column + 0.5, row + 0.5 - STEPS_ACROSS / 2, 1)).tolist()
        gap = Gap(frame.dot(scale_shift(1, 1, x, y)), steps / STEPS_ALONG, surface)
        width, height = (thickness, length * gap.length) if request.vertical else (length * gap.length, thickness)
        if least_scale(gap.to_image, width, height) < request.min_scale:
            return None
        return gap if self.is_free(project(gap.to_image, rectangle(0, 0, width, height))) else None

    @cached_property
    def _strong_edges(self) -> np.ndarray:
        """A map that is 255 where the picture changes most."""
        grey = cv2.cvtColor(cv2.resize(self._image, (EDGE_GRID, EDGE_GRID)), cv2.COLOR_RGB2GRAY)
        change = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, None)
        strong = np.uint8(255) * (change >= np.quantile(change, 1 - EDGE_SHARE))
        return cv2.resize(strong, self._coarse_size, interpolation=cv2.INTER_NEAREST)


def least_scale(to_image: np.ndarray, width: float, height: float) -> float:
    """The scale at a rectangle's worst corner; 0 if it is mirrored, or too skewed or foreshortened to read."""
    matrix = to_image.tolist()
    in_perspective = any(matrix[2][:2])
    corners = ((0.0, 0.0), (width, 0.0), (width, height), (0.0, height)) if in_perspective else ((0.0, 0.0),)
    scales = []
    for x, y in corners:
        across, down, sine = local_scale(matrix, x, y)
        if sine < MIN_SINE or not down / MAX_FORESHORTENING < across < down * MAX_FORESHORTENING:
            return 0.0
        scales.append(sine * effective_em(across, down))
    return min(scales) if max(scales) < MAX_FORESHORTENING * min(scales) else 0.0


def _near_an_end(rng: Random, request: Request, shares: tuple[float, float]) -> Point:
    """A spot on the rectangle's middle line, as shares of its sides, that is about so far from one of its ends."""
    along = abs(rng.getrandbits(1) - rng.uniform(*shares))
    return (0.5, along) if request.vertical else (along, 0.5)


def _some_points(rng: Random, cells: np.ndarray, count: int) -> Iterator[Point]:
    """Random pixels in cells that are not 0."""
    found = np.flatnonzero(cells > 0)
    for _ in range(count if len(found) else 0):
        row, column = divmod(found.item(rng.randrange(len(found))), cells.shape[1])
        yield (column + rng.random()) * CELL, (row + rng.random()) * CELL


def _under(polygon: np.ndarray, cells: np.ndarray) -> tuple[tuple[slice, slice], np.ndarray]:
    """The window of a map around a convex polygon that reaches into it, and a mask of the polygon in that window."""
    left, top, width, height = cv2.boundingRect(polygon)
    column, row = max(0, left // CELL), max(0, top // CELL)
    window = slice(row, (top + height) // CELL + 1), slice(column, (left + width) // CELL + 1)
    under = np.zeros(cells[window].shape, np.uint8)
    return window, cv2.fillConvexPoly(under, _cell_points(polygon, column, row), 1, shift=SHIFT)


def _is_upright(plane: np.ndarray) -> bool:
    """At its origin, which is the middle of its region."""
    across, down, _ = local_scale(plane.tolist(), 0, 0)
    return across <= MAX_UPRIGHT_STRETCH * down


def _longest_run(free: np.ndarray, min_steps: int) -> tuple[int, int, int] | None:
    """The first column, the middle row and the steps of the longest free band on the grid, near its middle."""
    free_across = cv2.erode(free, _ACROSS, borderValue=0)
    free_across[:, -1] = 0  # so that no run goes on into the next row
    cells = free_across.tobytes()  # searching bytes is many times quicker than numpy on so small a grid
    for steps in range(STEPS_ALONG, min_steps - 1, -1):
        run = b"\xff" * (steps + 1)
        centred = GRID_ACROSS // 2 * GRID_ALONG + (GRID_ALONG - steps) // 2
        start = cells.find(run, centred)
        if start < 0:
            start = cells.rfind(run, 0, centred + steps)
        if start >= 0:
            return start % GRID_ALONG, start // GRID_ALONG, steps
    return None


def _frame_at(plane: np.ndarray, point: Point, request: Request) -> np.ndarray | None:
    """The plane with its origin at a pixel, turned by the request's tilt, in units that are about a pixel there."""
    u, v, w = cv2.invert(plane)[1].dot((*point, 1)).tolist()
    if w <= 0:
        return None
    across, down, _ = local_scale(plane.tolist(), u / w, v / w)
    unit = 1 / min(down, MAX_ENLARGEMENT * across)
    cos, sin = unit * math.cos(request.tilt), unit * math.sin(request.tilt)
    return plane.dot(np.array([[cos, -sin, u / w], [sin, cos, v / w], [0, 0, 1]]))


def _cell_points(polygon: np.ndarray, column: int = 0, row: int = 0) -> np.ndarray:
    """Pixels as sixteenths of a cell, counted from the middle of the given cell, for OpenCV's `shift=SHIFT`."""
    return (
        polygon * (SUBPIXELS / CELL) - np.array((SUBPIXELS * (column + 0.5), SUBPIXELS * (row + 0.5)), np.float32)
    ).astype(np.int32)
