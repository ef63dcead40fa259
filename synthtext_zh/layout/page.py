"""A flat page or screen, on which paragraphs and rules are put at whole pixels."""

from bisect import bisect, insort
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import attrgetter

import cv2
import numpy as np

from ..colour import Colour, blend
from ..geometry import SHIFT, SUBPIXELS
from ..labels import Cell
from .box import Box
from .font import Font
from .paragraph import LEADING, Align, Paragraph, wrap
from .plan import Plan

_BOTTOM = attrgetter("bottom")


@dataclass(eq=False)
class Page:
    """Put text in reading order. A line that would leave the page or touch another is left out, and counted."""

    plan: Plan
    keywords_in: Callable[[str], Iterable[tuple[int, str]]]
    skipped: Counter[str]
    blank: bool = False  # everything but the text is drawn
    tables: int = 0  # so far
    _taken: list[Box] = field(default_factory=list)  # by their bottoms

    @property
    def box(self) -> Box:
        return Box(0, 0, *self.plan.size)

    def wrap(
        self,
        text: str,
        font: Font,
        length: float,
        *,
        depth: float = float("inf"),
        leading: float = LEADING,
        indent: float = 0,
        align: Align = "left",
        vertical: bool = False,
    ) -> Paragraph:
        """See `paragraph.wrap`. No keyword is broken."""
        unbroken = {start + i for start, word in self.keywords_in(text) for i in range(1, len(word))}
        return wrap(
            text,
            font,
            length,
            depth=depth,
            leading=leading,
            indent=indent,
            align=align,
            vertical=vertical,
            unbroken=unbroken,
        )

    def put(self, paragraph: Paragraph, x: float, y: float, cell: Cell | None = None) -> None:
        """As one block, with its top left at (x, y); or its top right, if it is vertical."""
        if self.blank or not paragraph.rows:
            return
        block, font = self.plan.new_block(), paragraph.font
        x, y = round(x), round(y)
        for line, (pen_x, pen_y) in paragraph.rows:
            left = x + pen_x - font.size * line.from_stamps.item(0, 2)
            top = y + pen_y - font.size * line.from_stamps.item(1, 2)
            width, height = line.extent
            if self.take(box := Box(left, top, left + font.size * width, top + font.size * height)):
                self.plan.paste(line, box, font.colour, block, cell)

    def label(self, text: str, font: Font, box: Box, align: Align = "left", cell: Cell | None = None) -> float:
        """As much of `text` as fits in one row, half way down the box. Returns its length."""
        paragraph = self.wrap(text, font, box.width, depth=font.size, leading=1, align=align)
        self.put(paragraph, box.left, box.middle[1] - font.size / 2, cell)
        return paragraph.length

    def take(self, box: Box) -> bool:
        """Keep other lines out of this box. False if it is not free."""
        left, top, right, bottom = box
        width, height = self.plan.size
        inside = left >= 0 and top >= 0 and right <= width and bottom <= height
        near = self._taken[bisect(self._taken, top, key=_BOTTOM) :]
        if not inside or any(other.right > left and other.left < right and other.top < bottom for other in near):
            self.skipped["line with no space on its page"] += 1
            return False
        insort(self._taken, box, key=_BOTTOM)
        return True

    def fill(self, box: Box, colour: Colour, radius: float = 0) -> None:
        """With corners rounded to `radius` pixels."""
        fill_rounded(self.plan.image, box, colour, radius)

    def blend(self, box: Box, alpha: np.ndarray, paint: np.ndarray) -> None:
        """`paint` through `alpha`, both with their top left at the box's. What leaves the page is cut off."""
        left, top = round(box.left), round(box.top)
        inside = np.s_[max(0, -top) :, max(0, -left) :]
        window = self.plan.image[max(0, top) : max(0, top + len(alpha)), max(0, left) : max(0, left + alpha.shape[1])]
        if window.size:
            shown = np.s_[: len(window), : window.shape[1]]
            blend(window, alpha[inside][shown], paint[inside][shown])

    def dashes(self, row: Box, length: float, gap: float, colour: Colour) -> None:
        """A broken line that fills the box."""
        left, top, right, bottom = map(round, row.within(self.box))
        if right > left and bottom > top:
            inked = np.arange(right - left) % (length + gap) < length
            self.plan.image[top:bottom, left + np.flatnonzero(inked)] = colour

    def rule(self, box: Box, y: float, colour: Colour, thickness: int = 1) -> None:
        """A level line across the box."""
        self.fill(box.row(round(y), thickness), colour)

    def outline(self, box: Box, colour: Colour, thickness: int = 1) -> None:
        left, top, right, bottom = map(round, box)
        for step in range(thickness):  # all sides grow the same way, so that neighbours share their rules
            cv2.rectangle(self.plan.image, (left - step, top - step), (right - step, bottom - step), colour)


def fill_rounded(image: np.ndarray, box: Box, colour: Colour, radius: float) -> None:
    left, top, right, bottom = map(round, box)
    if right <= left or bottom <= top:
        return
    corner = int(min(radius, (right - left - 1) / 2, (bottom - top - 1) / 2))
    cv2.rectangle(image, (left + corner, top), (right - 1 - corner, bottom - 1), colour, cv2.FILLED)
    if corner:
        cv2.rectangle(image, (left, top + corner), (right - 1, bottom - 1 - corner), colour, cv2.FILLED)
        radius = SUBPIXELS * corner - SUBPIXELS // 2
        for x in {left + corner, right - 1 - corner}:
            for y in {top + corner, bottom - 1 - corner}:
                cv2.circle(image, (SUBPIXELS * x, SUBPIXELS * y), radius, colour, cv2.FILLED, cv2.LINE_AA, SHIFT)
