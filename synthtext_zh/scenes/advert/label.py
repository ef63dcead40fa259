"""The print on one panel of a product: lines, from the top down."""

import math

import numpy as np

from ...colour import Colour
from ...geometry import project, rectangle, scale_shift
from ...layout import TypesetLine
from ...layout.box import Box
from ...layout.wrapping import MAX_ANGLE, wrapped
from .products import Panel
from .slots import Slot

LEADING = 1.45  # from one line to the next, times its height
MIN_CHARS = {True: 4.0, False: 3.2}  # line heights that must fit across a panel, for Latin and for hanzi
MIN_KEY_PX = 20  # high
MIN_WRAP = 0.3  # radians to either side; a shorter line looks flat
FULL = 0.8  # of a panel's height is for legible lines


class Label:
    """A panel in pixels. Where it lies in the picture is known once the product has its place."""

    def __init__(self, panel: Panel, px_per_unit: float, colour: Colour, sag: float, alignment: float) -> None:
        self.panel, self.colour, self._sag = panel, colour, sag
        self._alignment = 0.5 if panel.radius or panel.is_key else alignment
        self.width, self.height = px_per_unit * panel.size[0], px_per_unit * panel.size[1]
        self.slots: list[Slot] = []
        self.wanted_height = 0.0  # of the slots
        self.ink: Colour | None = None
        self.top = 0.0  # of the space that is left
        self.to_image = panel.to_product

    def add(self, slot: Slot) -> None:
        """Above the lines that it has."""
        self.slots.insert(0, slot)
        self.wanted_height += LEADING * slot.height

    def has_space_for(self, slot: Slot) -> bool:
        if self.panel.is_key:
            return slot.latin and not (self.slots or slot.sideways) and self.height > max(MIN_KEY_PX, slot.height)
        fits_across = slot.height * MIN_CHARS[slot.latin] < self.width
        fits_down = self.wanted_height + slot.height < (FULL if self.slots else 1) * self.height
        return fits_across and fits_down and slot.sideways == self.panel.sideways

    def lay(self, product_to_image: np.ndarray) -> None:
        self.to_image = product_to_image.dot(self.panel.to_product).dot(scale_shift(1 / self.width, 1 / self.height))

    def area(self, top: float, bottom: float) -> Box:
        """The upright box in the picture around this band of the panel."""
        return Box.around(project(self.to_image, rectangle(0, top, self.width, bottom)))

    def wrap(self, line: TypesetLine, px_per_em: float, narrowest: float = 0.0) -> TypesetLine:
        """The line round the panel's cylinder, unless its ends would have less than this share of their width."""
        if not self.panel.radius:
            return line
        half = min(MAX_ANGLE, line.length * px_per_em / 2 / (self.panel.radius * self.width))
        return wrapped(line, -half, half, self._sag) if half >= MIN_WRAP and math.cos(half) >= narrowest else line

    def next_place(self, line: TypesetLine, px_per_em: float, leading: float = LEADING) -> np.ndarray | None:
        """The matrix for the next line; None if the panel is full."""
        height = px_per_em * line.thickness
        if self.top + height > self.height:
            return None
        place = scale_shift(px_per_em, px_per_em, self._alignment * (self.width - px_per_em * line.length), self.top)
        self.top += leading * height
        return self.to_image.dot(place)
