"""From a photograph, and its depth if there is any, to its surfaces."""

import numpy as np

from .appearance import Appearance
from .depth import Depth
from .surfaces import FACING, Camera, Surfaces, assemble


def find_surfaces(image: np.ndarray, depth: Depth | None = None) -> Surfaces:
    camera = Camera((image.shape[1], image.shape[0]))
    looks = Appearance.of(image, camera.cells)
    return assemble(camera, ~looks.sky(), [FACING], looks.even())
