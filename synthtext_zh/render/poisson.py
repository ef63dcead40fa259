"""Poisson blending with mixed gradients: at each pixel, the steeper of the text's edge and the surface's is kept."""

import cv2
import numpy as np

from ..colour import Colour, luminance


def poisson_blend(window: np.ndarray, alpha: np.ndarray, fill: np.ndarray, colour: Colour, surface: Colour) -> None:
    """In place. `colour` is the usual colour of `fill`, and `surface` that of the window; their greys must differ.

    One channel is solved for: the share of the way from the surface to the fill.
    """
    rows, columns = alpha.shape
    padding = (0, _quick_size(rows) - rows, 0, _quick_size(columns) - columns)
    text = cv2.copyMakeBorder(alpha, *padding, cv2.BORDER_CONSTANT) * np.float32(1 / 255)
    grey = cv2.copyMakeBorder(cv2.cvtColor(window, cv2.COLOR_RGB2GRAY), *padding, cv2.BORDER_REPLICATE)
    texture = grey * np.float32(1 / (luminance(colour) - luminance(surface)))

    divergence = np.zeros_like(text)
    for ahead, behind in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        of_text, of_texture = text[ahead] - text[behind], texture[ahead] - texture[behind]
        change = (of_text - of_texture) * (np.abs(of_text) > np.abs(of_texture))
        divergence[behind] += change
        divergence[ahead] -= change
    share = _integrated(divergence)[:rows, :columns]
    step = cv2.subtract(fill, (*surface, 0), dtype=cv2.CV_32F)
    cv2.add(window, cv2.multiply(step, cv2.cvtColor(share, cv2.COLOR_GRAY2RGB)), window, dtype=cv2.CV_8U)


def _integrated(divergence: np.ndarray) -> np.ndarray:
    """The field that has this Laplacian, and is 0 all round.

    That takes a sine transform. With every other sign changed it is a cosine transform, which OpenCV has.
    """
    signs = np.ones_like(divergence)
    signs[::2, 1::2] = signs[1::2, ::2] = -1
    down, across = (-2 * np.cos(np.arange(n, dtype=np.float32) * (np.pi / n)) - 2 for n in divergence.shape)
    return signs * cv2.idct(cv2.dct(signs * divergence) / (down[:, None] + across))


def _quick_size(side: int) -> int:
    return 2 * cv2.getOptimalDFTSize((side + 1) // 2)
