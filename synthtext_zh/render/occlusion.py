"""Poles, wires and branches in front of text, too thin to hide any character."""

import math
from random import Random

import numpy as np

from ..glyphs.charsets import is_hanzi
from ..labels import Line
from .plan import Pole


def draw_pole(rng: Random, lines: tuple[Line, ...], size: tuple[int, int]) -> Pole | None:
    """One that crosses a random line, or None where it would run along a line or over a slight character."""
    target = rng.choice(lines)
    through = rng.choice(list(target.char_quads)).mean(0)
    # Poles stand and wires hang; neither is square to the text, where it might pass for a stroke.
    angle = (0 if target.vertical else math.pi / 2) + rng.choice((-1, 1)) * rng.uniform(0.15, 0.6)
    along = np.array([math.cos(angle), math.sin(angle)], np.float32)
    normal = np.array([-along[1], along[0]])
    width = 14.0
    for line in lines:
        distances = (line.char_quads - through) @ normal
        crossed = np.flatnonzero((distances.min(1) < width / 2) & (distances.max(1) > -width / 2))
        if len(crossed) > 2 or any(not is_hanzi(line.text[i]) for i in crossed):
            return None
        if len(crossed):
            width = min(width, float(np.ptp(distances[crossed], axis=1).min()) * rng.uniform(0.05, 0.1))
    if width < 2:
        return None
    grey = rng.uniform(15, 130)
    return Pole(through + np.outer((-1, 1), along * sum(size)), int(width), (grey * 1.05, grey, grey * 0.95))
