"""Line segments, their vanishing points, and the camera that these imply.

Points here are measured from the middle of the picture, in shares of its longer side. A vanishing point is
homogeneous, (x, y, w); with focal length f it is the direction (x, y, f w).
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from ..pictures import fitted
from .surfaces import USUAL_FOCAL, Camera, unit

_SIDE = 640  # pixels along the longer side of the picture that is searched
_SHORTEST = 0.022
_MOST = 500  # segments, the longest
_PAIRED = 44  # the longest segments, whose crossings are the candidates
_LEAST_SUPPORT = 0.3  # summed weight of the segments that make a vanishing point believable
_FOCALS = USUAL_FOCAL * 1.12 ** np.arange(-6, 12)
_FOCAL_PRIOR = np.exp(-0.5 * (np.log(_FOCALS / USUAL_FOCAL) / 0.7) ** 2)
_PLUMB = np.array([0, 1.0, 0])


@dataclass(frozen=True)
class Segments:
    ends: np.ndarray  # (n, 2, 2), longest first
    lines: np.ndarray  # (n, 3) homogeneous, with a normal of length 1
    lengths: np.ndarray

    @classmethod
    def of(cls, image: np.ndarray) -> Self:
        size = fitted((image.shape[1], image.shape[0]), min(_SIDE, max(image.shape[:2])))
        grey = cv2.resize(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
        grey = cv2.convertScaleAbs(grey, None, min(2.5, 250 / (1 + np.percentile(grey[::4, ::4], 90))) ** 0.7)
        found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD).detect(grey)[0] if min(size) >= 16 else None
        ends = np.zeros((0, 2, 2)) if found is None else found.reshape(-1, 2, 2) + 0.5 - np.array(size) / 2
        framing = (np.abs(ends) > np.array(size) * 0.48).all(axis=1).any(axis=1)  # a border is not in the scene
        ends = ends[~framing] / max(size)
        lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
        kept = np.argsort(-lengths, kind="stable")[: min(_MOST, (lengths > _SHORTEST).sum())]
        ends, lengths = ends[kept], lengths[kept]
        points = np.concatenate([ends, np.ones((len(ends), 2, 1))], axis=2)
        return cls(ends, np.cross(points[:, 0], points[:, 1]) / lengths[:, None], lengths)

    @property
    def weights(self) -> np.ndarray:
        """Short segments are mostly leaves and curves."""
        return self.lengths - 0.7 * _SHORTEST

    def agreement(self, points: np.ndarray) -> np.ndarray:
        """(points, segments), 0 to 1: how nearly each segment aims at each vanishing point."""
        reach = self._reach(points)
        sines = points @ self.lines.T / reach
        tolerance = 0.018 + 0.0009 / self.lengths
        beyond = reach > 0.5 * self.lengths * np.abs(points[:, 2:])  # no segment runs through its vanishing point
        return np.maximum(0, 1 - (sines / tolerance) ** 2) * beyond

    def refined(self, point: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The least-squares vanishing point of the segments that agree with `point`."""
        for _ in range(3):
            trust = self.agreement(point[None])[0] * weights * self.lengths / self._reach(point[None])[0] ** 2
            if np.count_nonzero(trust) < 3:
                break
            point = np.linalg.eigh((self.lines.T * trust) @ self.lines)[1][:, 0]
        return point

    def crossings(self, weights: np.ndarray) -> np.ndarray:
        """Candidate vanishing points (m, 3), from pairs of the weightiest segments."""
        lines = self.lines[np.argsort(-weights, kind="stable")[: min(_PAIRED, np.count_nonzero(weights))]]
        first, second = np.triu_indices(len(lines), 1)
        return unit(np.cross(lines[first], lines[second]))

    def _reach(self, points: np.ndarray) -> np.ndarray:
        x, y = self.ends.mean(axis=1).T
        return np.sqrt((points[:, :1] - points[:, 2:] * x) ** 2 + (points[:, 1:2] - points[:, 2:] * y) ** 2) + 1e-9


@dataclass(frozen=True)
class Perspective:
    """What the straight lines of a photograph say of its directions."""

    camera: Camera
    segments: Segments
    down: np.ndarray  # direction; the picture's own where no lines show it
    plumbed: bool  # whether lines show it
    horizontals: np.ndarray  # (0 to 3, 3) directions, the best supported first
    votes: np.ndarray  # (1 + len(horizontals), segments), 0 to 1: each segment's part in `down`, then in each of those

    @classmethod
    def of(cls, image: np.ndarray) -> Self:
        segments = Segments.of(image)
        vertical = _vertical(segments)
        points = [_PLUMB if vertical is None else vertical]
        while len(points) < 4 and (point := _horizontal(segments, points, vertical is not None)) is not None:
            points.append(point)
        focal = _focal(points, vertical is not None)
        directions = unit(np.array(points) * (1, 1, focal))
        agreement = segments.agreement(np.array(points))
        # A segment on the line through two vanishing points says nothing of which is its own.
        votes = np.maximum(0, agreement - np.minimum(1, 2 * (agreement.sum(axis=0) - agreement)))
        down = directions[0] * np.sign(directions[0, 1])
        camera = Camera((image.shape[1], image.shape[0]), focal)
        return cls(camera, segments, down, vertical is not None, directions[1:], votes)

    def drawn(self, strengths: np.ndarray) -> np.ndarray:
        """float32 map of the camera's cells, with each segment drawn at its strength and short ones fainter."""
        width, height = self.camera.cells
        drawn = np.zeros((height, width), np.float32)
        ends = (self.segments.ends * max(width, height) + (width / 2, height / 2)).astype(int).tolist()
        strengths = strengths * np.minimum(1, self.segments.lengths / 0.06)
        for i in np.nonzero(strengths)[0][::-1]:
            cv2.line(drawn, *ends[i], float(strengths[i]))
        return drawn


def _vertical(segments: Segments) -> np.ndarray | None:
    weights = segments.weights * (np.abs(segments.lines[:, 1]) < 0.65)
    points = segments.crossings(weights)
    roll = np.arctan2(np.abs(points[:, 0]), np.abs(points[:, 1]))
    pitch = np.arctan2(USUAL_FOCAL * np.abs(points[:, 2]), np.abs(points[:, 1]))
    prior = (0.4 + 0.6 * np.exp(-((roll / 0.15) ** 2))) * (roll < 0.45) * np.cos(pitch) ** 2 * (pitch < 1)
    return _best(segments, points, weights, prior, _LEAST_SUPPORT)


def _horizontal(segments: Segments, found: list[np.ndarray], plumbed: bool) -> np.ndarray | None:
    """The next horizontal vanishing point, among the segments that those `found` leave unexplained."""
    weights = segments.weights * (segments.agreement(np.array(found)).max(axis=0) == 0)
    points = segments.crossings(weights)
    cosines = [_cosines(points, point) for point in found]
    # A cropped picture has its horizon off the middle, so a right angle to the vertical is only roughly met.
    prior = _FOCAL_PRIOR[:, None] * np.exp(-0.5 * (cosines[0] / (0.16 if plumbed else 0.22)) ** 2)
    for cosine in cosines[1:]:
        prior *= (0.45 + 0.55 * np.exp(-0.5 * (cosine / 0.12) ** 2)) * (cosine < 0.93)
    if not plumbed:  # lines that run straight ahead are then likelier a road, or a tower from below, than a wall
        prior *= _cosines(points, np.array([1.0, 0, 0])) > 0.35
    least = _LEAST_SUPPORT * (1, 0.6, 1.2)[len(found) - 1] * (1 if plumbed else 2)
    return _best(segments, points, weights, prior.max(axis=0), least)


def _best(
    segments: Segments, points: np.ndarray, weights: np.ndarray, prior: np.ndarray, least: float
) -> np.ndarray | None:
    points, prior = points[prior > 0.1], prior[prior > 0.1]
    if not len(points):
        return None
    scores = segments.agreement(points) @ weights * prior
    best = points[scores.argmax()]
    # Any point at all gathers some of a picture's segments by chance.
    if scores.max() < least + 0.06 * weights.sum() or np.count_nonzero(segments.agreement(best[None]) * weights) < 3:
        return None
    return segments.refined(best, weights)


def _focal(points: list[np.ndarray], plumbed: bool) -> float:
    """The focal length that best puts the vanishing points at right angles."""
    likelihood = _FOCAL_PRIOR.copy()
    if len(points) > 2:
        likelihood *= 0.3 + np.exp(-0.5 * (_cosines(points[1][None], points[2])[:, 0] / 0.07) ** 2)
    for point in points[1:3] if plumbed else ():
        likelihood *= 0.5 + np.exp(-0.5 * (_cosines(point[None], points[0])[:, 0] / 0.07) ** 2)
    return float(_FOCALS[likelihood.argmax()])


def _cosines(points: np.ndarray, other: np.ndarray) -> np.ndarray:
    """(focal lengths, points): the absolute cosine between each of `points` and `other`, as directions."""
    scales = np.column_stack([np.ones((len(_FOCALS), 2)), _FOCALS])[:, None]
    return np.abs((unit(points * scales) * unit(other * scales)).sum(axis=2))
