"""What colour and texture say about a photograph: where it is even."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np


@dataclass(frozen=True)
class Appearance:
    """float32 maps of a photograph's cells, in CIELAB units."""

    lab: np.ndarray
    edge: np.ndarray  # change of colour from one cell to the next
    grain: np.ndarray  # spread of lightness within a cell

    @classmethod
    def of(cls, image: np.ndarray, cells: tuple[int, int]) -> Self:
        fine = cv2.resize(image, (2 * cells[0], 2 * cells[1]), interpolation=cv2.INTER_AREA)
        fine = cv2.cvtColor(fine, cv2.COLOR_RGB2LAB).astype(np.float32)
        fine = cv2.transform(fine, np.array([[100 / 255, 0, 0, 0], [0, 1, 0, -128], [0, 0, 1, -128]], np.float32))
        lab = cv2.resize(fine, cells, interpolation=cv2.INTER_AREA)
        power = cv2.resize(fine[..., 0] ** 2, cells, interpolation=cv2.INTER_AREA)
        soft = cv2.GaussianBlur(lab, (0, 0), 0.6)
        slopes = cv2.Sobel(soft, -1, 1, 0, scale=1 / 8) ** 2 + cv2.Sobel(soft, -1, 0, 1, scale=1 / 8) ** 2
        edge = np.sqrt(slopes @ np.array([1, 0.6, 0.6], np.float32))
        return cls(lab, edge, np.sqrt(np.maximum(power - lab[..., 0] ** 2, 0)))

    @cached_property
    def even(self) -> np.ndarray:
        """Boolean map of the stretches that can take bare text: plain, or with a fine texture such as brick."""
        plain = (self.edge < 2.0) & (self.grain < 6)
        # In a uniform texture an edge counts only if it stands out from the texture, or parts two colours.
        usual = cv2.medianBlur((self.edge * 16).clip(0, 255).astype(np.uint8), 15) / np.float32(16)
        broad = cv2.GaussianBlur(self.lab, (0, 0), 2)
        drift = np.sqrt((cv2.morphologyEx(broad, cv2.MORPH_GRADIENT, None) ** 2).sum(axis=2)) / 2
        textured = (usual < 2.6) & (self.edge < 2.4 * usual) & (drift < 1.3) & (self.grain < 9)
        free = plain | textured
        _, specks, stats, _ = cv2.connectedComponentsWithStats((~free).astype(np.uint8))
        return free | ((stats[:, cv2.CC_STAT_AREA] <= 5)[specks] & (self.edge < 4))
