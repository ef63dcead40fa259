"""Which way each part of a photograph faces, from its vanishing points alone.

A wall holds vertical lines and those of one horizontal vanishing point. The floor lies below the horizon and below
whatever stands on it. Lines vote for what is around them, and each stretch of one colour takes one answer.
"""

import cv2
import numpy as np

from .appearance import Appearance
from .surfaces import EDGE_ON, FACING, absorb, unit
from .vanishing import Perspective

_NO_EVIDENCE = 0.003  # density of lines, in cells a cell, below which a part faces the camera
_SEED_STEP = 7  # cells between the seeds from which clutter is segmented


def orient(perspective: Perspective, looks: Appearance, sky: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    """Labels and axes, as `assemble` takes them."""
    down, horizontals = perspective.down, perspective.horizontals
    if not len(horizontals):
        return (~sky).astype(np.uint8), [FACING]
    upright, *level = (perspective.drawn(votes) for votes in perspective.votes)
    parts = _segment(looks, perspective.drawn(perspective.segments.lengths > 0.08) > 0)
    axes = [FACING, *(np.array([across, down]) for across in horizontals)]
    scores = [np.full(sky.shape, _NO_EVIDENCE)]
    for lines, (across, _) in zip(level, axes[1:], strict=True):
        slant = np.abs(perspective.camera.bearings @ unit(np.cross(across, down)))
        scores.append(_spread(lines) * np.minimum(1, slant / (2 * EDGE_ON)))
    choice = np.argmax([_mean_over(parts, score) for score in scores], axis=0)
    floor = _floor(perspective, parts, upright, level)
    choice[floor] = len(axes)
    axes.append(floor_axes(down, horizontals))
    votes = [cv2.blur((choice == i).astype(np.float32), (5, 5)) for i in range(len(axes))]
    return absorb(1 + np.argmax(votes, axis=0).astype(np.uint8), 0.025) * ~sky, axes


def floor_axes(normal: np.ndarray, horizontals: np.ndarray) -> np.ndarray:
    """A floor's or ceiling's axes: along the wall that runs most nearly across the picture, if one is known."""
    choices = [*horizontals[:1], *np.cross(horizontals[:1], normal)] or [FACING[0]]
    across = max(choices, key=lambda direction: abs(direction[0]))
    along = unit(np.cross(normal, across))
    return np.array([unit(np.cross(along, normal)), along])


def _floor(perspective: Perspective, parts: np.ndarray, upright: np.ndarray, level: list[np.ndarray]) -> np.ndarray:
    """Boolean map of floors, pavements and table tops."""
    depression = perspective.camera.bearings @ perspective.down
    if not perspective.plumbed or (len(level) < 2 and perspective.down[2] < 0.15):
        return np.zeros(parts.shape, bool)  # a lone wall, seen squarely, may well go on to the bottom
    near = cv2.GaussianBlur(upright, (0, 0), 5)
    beneath = np.cumsum(cv2.blur(upright, (31, 1))[::-1], axis=0)[::-1]
    open_ground = np.exp(-beneath / (0.25 + 2 * max(0, perspective.down[2])))
    odds = open_ground * np.exp(-near / 0.03) * np.clip((depression - 0.08) / 0.15, 0, 1)
    return (_mean_over(parts, odds) > 0.55) & (_mean_over(parts, depression < 0.03) < 0.04)


def _spread(lines: np.ndarray) -> np.ndarray:
    """A density of lines that reaches farther up and down than sideways, as walls do."""
    small = cv2.resize(lines, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    reaches = ((0.8, 1.5, 0.3), (1.2, 8, 0.55), (6, 10, 0.15))
    density = sum(share * cv2.GaussianBlur(small, (0, 0), x, sigmaY=y) for x, y, share in reaches)
    return cv2.resize(density, lines.shape[::-1])


def _segment(looks: Appearance, cuts: np.ndarray) -> np.ndarray:
    """int32 map of parts: each even stretch between long lines, and small pieces of the clutter."""
    cores = cv2.erode((looks.even & ~cuts).astype(np.uint8), None)
    count, seeds = cv2.connectedComponents(cores, connectivity=4)
    lattice = (slice(_SEED_STEP // 2, None, _SEED_STEP),) * 2
    clutter = cv2.dilate(cores, np.ones((5, 5), np.uint8))[lattice] == 0
    seeds[lattice][clutter] = count + np.arange(clutter.sum())
    parts = cv2.watershed((looks.lab * (2.5, 1.5, 1.5) + (0, 128, 128)).clip(0, 255).astype(np.uint8), seeds)
    return np.where(parts > 0, parts, cv2.dilate(parts.astype(np.float32), None)).clip(0).astype(np.int32)


def _mean_over(parts: np.ndarray, values: np.ndarray) -> np.ndarray:
    sums = np.bincount(parts.ravel(), values.ravel())
    return (sums / np.maximum(np.bincount(parts.ravel()), 1))[parts]
