"""From a photograph, and its depth if there is any, to its surfaces."""

import numpy as np

from .appearance import Appearance
from .depth import Depth
from .planes import fit_relief
from .surfaces import Surfaces, assemble
from .vanishing import Perspective
from .walls import orient


def find_surfaces(image: np.ndarray, depth: Depth | None = None) -> Surfaces:
    """For a uint8 RGB picture. Without depth, the directions of surfaces come from its straight lines."""
    perspective = Perspective.of(image)
    camera = perspective.camera
    looks = Appearance.of(image, camera.cells)
    sky = looks.sky()
    if depth is None:
        return assemble(camera, *orient(perspective, looks, sky), looks.even)
    relief = fit_relief(depth, perspective)
    labels, axes = relief.labels, relief.axes
    if sky.any() and not sky.all():
        # A blue wall is as near as other things are.
        far = ~relief.measured | (relief.inverse < 0.5 * np.median(relief.inverse[~sky]))
        sky &= far[sky].mean() > 0.5
    if relief.measured[~sky].mean() < 0.9:  # a sensor sees only so far; lines go on
        guessed, more = orient(perspective, looks, sky)
        labels, axes = np.where(relief.measured | (labels < len(axes)), labels, guessed + len(axes)), axes + more
    return assemble(camera, labels * ~sky, axes, looks.even & ~relief.steps, relief.inverse)
