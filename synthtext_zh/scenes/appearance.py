"""What colour and texture say about a photograph: where it is even, and where it shows sky."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from .surfaces import pieces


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

    def sky(self) -> np.ndarray:
        """Boolean map of sky: smooth, blue or bright, open to the top of the picture, and with ground beneath it."""
        light, a, b = cv2.split(self.lab)
        blue = (b < -5) & (a < -0.45 * b + 2) & (a > 1.2 * b - 4) & (light > 22)
        pale = (light > 60) & (np.hypot(a, b) < 14)
        smooth = (self.edge < 2.5) & (self.grain < 2.5)
        sky = np.zeros(light.shape, bool)
        for piece in pieces((blue | pale) & smooth, 0.003 * light.size):
            if self._is_open_sky(piece, blue):
                sky |= piece
        if not sky.any():
            return sky
        return cv2.dilate(self._spread(sky, blue | pale, smooth).astype(np.uint8), None) > 0

    def _is_open_sky(self, piece: np.ndarray, blue: np.ndarray) -> bool:
        rows = np.nonzero(piece)[0]
        top = piece[: 1 + len(piece) // 30].any(axis=0).mean()
        if top < 0.04 or piece[-1 - len(piece) // 30 :].any(axis=0).mean() > 0.15 or rows.mean() > 0.42 * len(piece):
            return False  # a wall or a studio backdrop goes on down to the bottom
        light, _, b = self.lab[piece].mean(axis=0)
        if blue[piece].mean() > 0.3:
            return bool(light > 30)
        # White walls and ceilings are warmer than cloud, and seldom the brightest thing.
        return bool(b < 2.5 and light > 72 and light > np.percentile(self.lab[..., 0][~piece], 92))

    def _spread(self, sky: np.ndarray, coloured: np.ndarray, smooth: np.ndarray) -> np.ndarray:
        """Take in the sunset's glow, clouds, and the sky that wires, branches and towers cut off."""
        above = np.arange(len(sky))[:, None] <= np.nonzero(sky.any(axis=1))[0].max()
        soft = (self.edge < 1.2) & (self.grain < 1.2) & (self.lab[..., 0] > 45)
        for piece in pieces(sky | soft, 1 + 0.003 * sky.size):
            if (piece & sky).any() and not piece[-len(piece) // 4 :].any():
                sky = sky | piece
        known = self.lab[sky][:: 1 + sky.sum() // 60]
        for piece in pieces(coloured & smooth & ~sky, 12, 40):
            distance = np.linalg.norm(known - self.lab[piece].mean(axis=0), axis=1).min()
            if distance < 4 and (piece & above).sum() > 0.9 * piece.sum():
                sky = sky | piece
        for piece in pieces(~sky, 1, 60)[1:]:
            if piece.sum() < 0.004 * sky.size or (coloured[piece].mean() > 0.8 and not piece[-1].any()):
                sky = sky | piece
        return sky
