"""Busy parts of rendered scenes: what lies under a watermark, and what a detector may take for a line."""

from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from synthtext_zh import Sample

MIN_SCENE_PX = 200  # the shorter side of a picture that such parts are taken from

_WINDOWS_TRIED = 4
_THICKNESS_PX = (10, 70)
_LENGTH = (1, 6)  # thicknesses
_VERTICAL_SHARE = 0.25


def busy_window(rng: Random, scene: Sample, size: Sequence[int], max_text_share: float) -> np.ndarray | None:
    """The most varied of a few windows of this width and height. Text covers at most that share of it."""
    image, (width, height) = scene.image, size
    if height > image.shape[0] or width > image.shape[1]:
        return None
    polygons = [*(line.polygon for line in scene.lines), *scene.ignore]
    boxes = np.array([[*polygon.min(0), *polygon.max(0)] for polygon in polygons]).reshape(-1, 4)
    windows = []
    for _ in range(_WINDOWS_TRIED):
        left, top = rng.randint(0, image.shape[1] - width), rng.randint(0, image.shape[0] - height)
        shared = np.minimum(boxes[:, 2:], (left + width, top + height)) - np.maximum(boxes[:, :2], (left, top))
        if shared.clip(0).prod(axis=1).sum() <= max_text_share * width * height:
            windows.append(image[top : top + height, left : left + width])
    return max(windows, key=lambda window: cv2.meanStdDev(window)[1].sum(), default=None)


def textless_window(rng: Random, scene: Sample) -> np.ndarray | None:
    """A busy window in the shape of a line, with no text in it."""
    thickness = rng.randint(*_THICKNESS_PX)
    size = (round(thickness * rng.uniform(*_LENGTH)), thickness)
    return busy_window(rng, scene, size[::-1] if rng.random() < _VERTICAL_SHARE else size, max_text_share=0)
