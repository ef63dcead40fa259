"""From a photograph, and its depth if there is any, to its surfaces."""

import cv2
import numpy as np

from .appearance import Appearance
from .depth import Depth
from .planes import fit_relief
from .sky import find_sky
from .surfaces import Surfaces, assemble
from .vanishing import Perspective
from .walls import orient


def find_surfaces(image: np.ndarray, depth: Depth | None = None) -> Surfaces:
    """For a uint8 RGB picture. Without depth, the directions of surfaces come from its straight lines."""
    perspective = Perspective.of(image)
    camera = perspective.camera
    looks = Appearance.of(image, camera.cells)
    sky = find_sky(looks, perspective)
    even = looks.even & ~_seams(perspective)
    if depth is None:
        return assemble(camera, *orient(perspective, looks, sky), even)
    relief = fit_relief(depth, perspective)
    labels, axes = relief.labels, relief.axes
    if sky.any() and not sky.all():
        # A blue wall is as near as other things are.
        far = ~relief.measured | (relief.inverse < 0.5 * np.median(relief.inverse[~sky]))
        sky &= far[sky].mean() > 0.5
    if relief.measured[~sky].mean() < 0.9:  # a sensor sees only so far; lines go on
        guessed, more = orient(perspective, looks, sky)
        labels, axes = np.where(relief.measured | (labels < len(axes)), labels, guessed + len(axes)), axes + more
    if depth.segments is not None:
        segments = cv2.resize(depth.segments, camera.cells, interpolation=cv2.INTER_NEAREST_EXACT)
        even &= (segments > 0) & (cv2.morphologyEx(segments, cv2.MORPH_GRADIENT, None) == 0)
        sky |= cv2.medianBlur((segments == 0).astype(np.uint8), 5) > 0  # not the thin lines between regions
    return assemble(camera, labels * ~sky, axes, even & ~relief.steps, relief.inverse)


def _seams(perspective: Perspective) -> np.ndarray:
    """Long lines too faint to part two colours, such as a white door's edge. Many together are only a texture."""
    lines = perspective.drawn(perspective.segments.lengths > 0.08)
    return (lines > 0) & (cv2.blur(lines, (21, 21)) < 0.13)
