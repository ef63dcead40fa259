"""What a reader leaves on a page: a highlighter's strokes, and lines drawn under words with a pen."""

import cv2
import numpy as np

from ...colour import Colour
from ...geometry import SHIFT, fixed_point
from ...layout.box import Box
from .sheet import Sheet

MARKS = (1, 6)
MIN_CHARS = 4  # of a line that is marked
MIN_LENGTH = 0.3  # of its line
HIGHLIGHTER_SHARE = 0.4  # the others use a pen
HIGHLIGHTERS: tuple[Colour, ...] = ((255, 246, 120), (196, 250, 170), (255, 206, 226))
HIGHLIGHT_MARGIN_EM = 0.08
PENS: tuple[Colour, ...] = ((30, 50, 160), (200, 36, 40), (50, 50, 54))
PEN_PX = (1, 2)
PEN_DROP_EM = (0.12, 0.26)  # below the line
PEN_STEP_EM = 2  # from one wobble to the next


def mark_by_hand(sheet: Sheet, frame: Box) -> None:
    rng, plan = sheet.rng, sheet.page.plan
    rows = [
        Box.around(placed.polygon)
        for placed in plan.lines
        if placed.pasted and not placed.line.vertical and len(placed.line.text) >= MIN_CHARS
    ]
    highlights = rng.random() < HIGHLIGHTER_SHARE
    colour, pen_px = rng.choice(HIGHLIGHTERS if highlights else PENS), rng.randint(*PEN_PX)
    for row in rng.sample(rows, min(len(rows), rng.randint(*MARKS))):
        length = row.width * rng.uniform(MIN_LENGTH, 1)
        words = row.column(rng.uniform(row.left, row.right - length), length)
        if highlights:
            left, top, right, bottom = map(round, words.inset(0, -HIGHLIGHT_MARGIN_EM * sheet.em).within(frame))
            window = plan.image[top:bottom, left:right]
            np.minimum(window, np.array(colour, np.uint8), out=window)
        else:
            xs = np.linspace(words.left, words.right, 2 + int(length / sheet.em / PEN_STEP_EM))
            points = np.array([(x, words.bottom + sheet.em * rng.uniform(*PEN_DROP_EM)) for x in xs])
            cv2.polylines(plan.image, [fixed_point(points)], False, colour, pen_px, cv2.LINE_AA, SHIFT)
