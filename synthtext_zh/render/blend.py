"""Putting colour on a window of the image, in place. Windows are uint8 (h, w, 3) and coverage is uint8 (h, w)."""

import cv2
import numpy as np

from .plan import Colour, luminance


def solid(width: int, height: int, colour: Colour) -> np.ndarray:
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), colour, cv2.FILLED)


def ramp_down(ends: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """A gradient from the top to the bottom of the uint8 (2, 1, 3) colours."""
    width, height = size
    return cv2.repeat(cv2.resize(ends, (32, height)), 1, width // 32 + 1)[:, :width]


def shaded(window: np.ndarray, colour: Colour, ground: Colour, strength: float) -> np.ndarray:
    """`colour` at each pixel, lighter and darker as the window is than `ground`."""
    mean = luminance(ground)
    gains = [strength * (channel + 30) / (mean + 90) for channel in colour]
    matrix = [[0.299 * k, 0.587 * k, 0.114 * k, channel - k * mean] for channel, k in zip(colour, gains, strict=True)]
    return cv2.transform(window, np.array(matrix, np.float32))


def blend(window: np.ndarray, alpha: np.ndarray, fill: np.ndarray | None) -> None:
    """Alpha blending; a `fill` of None is black."""
    alpha = cv2.cvtColor(alpha, cv2.COLOR_GRAY2RGB)
    cv2.multiply(window, cv2.bitwise_not(alpha), window, 1 / 255)
    if fill is not None:
        cv2.add(window, cv2.multiply(fill, alpha, fill, 1 / 255), window)


def poisson(window: np.ndarray, alpha: np.ndarray, colour: Colour, ground: Colour) -> None:
    """Poisson blending with mixed gradients: at each pixel the steeper of the text's edge and the surface's is kept.

    The solve is for one channel, the share of the way from `ground` to `colour`. Their greys must differ.
    """
    from scipy import fft  # slow to import, and many recipes never get here

    step = [channel - mean for channel, mean in zip(colour, ground, strict=True)]
    contrast = luminance((step[0], step[1], step[2]))
    rows, columns = alpha.shape
    padding = (0, fft.next_fast_len(rows, True) - rows, 0, fft.next_fast_len(columns, True) - columns)
    text = cv2.copyMakeBorder(alpha, *padding, cv2.BORDER_CONSTANT) * np.float32(1 / 255)
    grey = cv2.copyMakeBorder(cv2.cvtColor(window, cv2.COLOR_RGB2GRAY), *padding, cv2.BORDER_REPLICATE)
    surface = grey * np.float32(1 / contrast)

    divergence = np.zeros_like(text)
    for ahead, behind in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        ours, theirs = text[ahead] - text[behind], surface[ahead] - surface[behind]
        change = (ours - theirs) * (np.abs(ours) > np.abs(theirs))
        divergence[behind] += change
        divergence[ahead] -= change
    down, across = (2 * np.cos(np.arange(1, n + 1, dtype=np.float32) * (np.pi / n)) - 2 for n in text.shape)
    share = fft.idstn(fft.dstn(divergence, 2) / (down[:, None] + across), 2)[:rows, :columns]
    cv2.add(window, cv2.merge([share * np.float32(channel) for channel in step]), window, dtype=cv2.CV_8U)
