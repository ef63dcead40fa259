"""The plan of a sample: plain data that says what goes where. The labels are read from it, and so is the paint."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..geometry import project
from ..labels import Keyword, Line
from .typeset import SetLine

Colour = tuple[float, float, float]  # RGB, 0 to 255


class Layer(NamedTuple):
    """One coat of paint in the shape of a line's glyphs."""

    colour: Colour
    opacity: float = 1.0
    rim: bool = False  # the glyphs with their outline
    shift: tuple[int, int] = (0, 0)  # pixels
    swept: bool = False  # all the way to `shift`, as the side of a solid letter
    blur: int = 0  # radius in pixels
    around: bool = False  # leaves the glyphs themselves bare
    fade_to: Colour | None = None  # the colour at the bottom of a gradient
    accent: Colour | None = None  # the colour of the emphasised characters
    shading: float = 0.0  # how far the surface's own light and dark show through
    poisson: bool = False


class Placed(NamedTuple):
    line: SetLine
    to_image: np.ndarray  # 3x3, from the line's frame
    polygon: np.ndarray  # in the image
    em: tuple[float, float]  # pixels, across and down
    layers: tuple[Layer, ...]  # bottom first
    ground: Colour  # the mean under the line; its window may hold much else
    softness: float = 0.0  # sigma of the line's own blur, in pixels


class Board(NamedTuple):
    outline: np.ndarray  # float32 (n, 2) in the image, perhaps reaching past it
    colour: Colour
    frame: Colour | None = None
    frame_width: int = 1
    depth: tuple[int, int] = (0, 0)  # pixels from the face to its back, for a board that stands off the wall
    shading: float = 0.0
    seams: np.ndarray | None = None  # float32 (n, 2, 2), the joints between its slats or panels


class Pole(NamedTuple):
    """Something long and thin in front of the text."""

    ends: np.ndarray  # float32 (2, 2)
    width: int
    colour: Colour


class Plan(NamedTuple):
    boards: list[Board]
    lines: list[Placed]
    poles: list[Pole]


def luminance(colour: Colour) -> float:
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


def mix(a: Colour, b: Colour, share: float) -> Colour:
    """`a` with this share of `b`."""
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


def line_labels(placed: list[Placed]) -> tuple[Line, ...]:
    return tuple(
        Line(line.text, polygon, project(to_image, line.char_quads()), line.vertical, line.lettering.face.name)
        for line, to_image, polygon, *_ in placed
    )


def keyword_labels(placed: list[Placed], find: Callable[[str], list[tuple[int, str]]]) -> tuple[Keyword, ...]:
    return tuple(
        Keyword(word, project(to_image, line.polygon(start, start + len(word))), index)
        for index, (line, to_image, *_) in enumerate(placed)
        for start, word in find(line.text)
    )
