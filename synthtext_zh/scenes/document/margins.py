"""The margins of a page: a running head, the page's number, and things that are not text."""

import cv2
import numpy as np

from ...colour import BLACK, WHITE
from ...geometry import SHIFT, fixed_point
from ...layout.box import Box
from ...layout.font import Font
from ..pages import put_ornament, sample_ornaments
from .sheet import Sheet

TEXT_SCALE = 0.8  # of the body's size

# These em are of the smaller text.
RUNNING_HEAD_SHARE = 0.4
RULED_HEAD_SHARE = 0.6  # of running heads
RUNNING_HEAD_EM = 1.5  # the height of its row
MIN_HEADER_EM = 2  # for a running head
PAGE_NUMBER_SHARE = 0.6
MIN_FOOTER_EM = 3  # for a page number
FLOURISH_DROP_EM, FLOURISH_HEIGHT_EM = 2.5, 1.5  # below the text
MIN_FLOURISH_MARGIN_EM = 5

ORNAMENTS = ("logo", "code", "holes", "edge", "staple", "flourish")
HEADER_HEIGHT = 0.55  # of the top margin; a logo or a code is as high
MAX_HEADER_EM = 3
CODE_WIDTHS = {"qr": 1.0, "barcode": 3.5}  # times the height
HOLES = ((0.365, 0.635), (0.14, 0.5, 0.86))  # of the page's height
HOLE_RADIUS_EM = 0.7
MAX_HOLE_RADIUS = 0.2  # of the left margin
MAX_EDGE_WIDTH = 0.2  # of the left margin
LEFT_EDGE_SHARE = 0.5
STAPLE_PLACE, STAPLE_LENGTH = (0.3, 0.6), 0.55  # of the margin
STAPLE_ANGLE, STAPLE_PX = (-1.2, -0.2), 3  # radians
SHADOW_GREY = (30, 200)


def write_header(sheet: Sheet, frame: Box, is_official: bool) -> None:
    """The running head above the `frame` of the text, and the ornaments of all four margins."""
    rng, page, font = sheet.rng, sheet.page, sheet.body.scaled(TEXT_SCALE)
    height = min(HEADER_HEIGHT * frame.top, MAX_HEADER_EM * sheet.em)
    header = frame.row(frame.top - height - font.size / 2, height)
    ornaments = sample_ornaments(sheet.context, ORNAMENTS)
    if "logo" in ornaments:
        put_ornament(page, rng, "logo", header.left_column(height), sheet.accent)
        header = header._replace(left=header.left + height + font.size)
    if "code" in ornaments:
        kind = rng.choice(list(CODE_WIDTHS))
        width = min(header.width / 2, CODE_WIDTHS[kind] * height)
        put_ornament(page, rng, kind, header.right_column(width), BLACK, WHITE)
        header = header._replace(right=header.right - width - font.size)
    if "holes" in ornaments:
        _punch_holes(sheet, frame)
    if "edge" in ornaments:
        _scanner_edge(sheet, frame)
    if "staple" in ornaments:
        _staple(sheet, frame)
    if "flourish" in ornaments and not is_official and frame.top > MIN_FLOURISH_MARGIN_EM * font.size:
        middle_third = frame.inset(frame.width / 3)
        strip = middle_third.row(frame.bottom + FLOURISH_DROP_EM * font.size, FLOURISH_HEIGHT_EM * font.size)
        put_ornament(page, rng, "flourish", strip, sheet.accent)
    if rng.random() < RUNNING_HEAD_SHARE and height >= MIN_HEADER_EM * font.size:
        _running_head(sheet, header.bottom_row(RUNNING_HEAD_EM * font.size), font)


def write_footer(sheet: Sheet, frame: Box) -> None:
    font = sheet.body.scaled(TEXT_SCALE)
    margin = sheet.page.box.bottom - frame.bottom
    if sheet.rng.random() < PAGE_NUMBER_SHARE and margin >= MIN_FOOTER_EM * font.size:
        row = frame.row(frame.bottom + font.size, font.size)
        sheet.page.label(sheet.text.page_number(), font, row, sheet.rng.choice(["centre", "centre", "right"]))


def _running_head(sheet: Sheet, row: Box, font: Font) -> None:
    text = sheet.text.running_head(int(row.width / font.size))
    sheet.page.label(text, font, row, sheet.rng.choice(["left", "centre", "right"]))
    if sheet.rng.random() < RULED_HEAD_SHARE:
        sheet.page.rule(row, row.bottom, sheet.accent)


def _punch_holes(sheet: Sheet, frame: Box) -> None:
    radius = min(HOLE_RADIUS_EM * sheet.em, MAX_HOLE_RADIUS * frame.left)
    grey = sheet.rng.uniform(*SHADOW_GREY)
    for share in sheet.rng.choice(HOLES):
        hole = Box.square(frame.left / 2, share * sheet.page.box.height, 2 * radius)
        sheet.page.fill(hole, (grey, grey, grey), radius)


def _staple(sheet: Sheet, frame: Box) -> None:
    """Across the top left corner."""
    rng, side = sheet.rng, min(frame.left, frame.top)
    middle, angle = side * rng.uniform(*STAPLE_PLACE), rng.uniform(*STAPLE_ANGLE)
    half = STAPLE_LENGTH * side / 2 * np.array([np.cos(angle), np.sin(angle)])
    grey, ends = rng.uniform(*SHADOW_GREY), fixed_point(np.array([middle - half, middle + half]))
    cv2.polylines(sheet.page.plan.image, [ends], False, (grey, grey, grey), STAPLE_PX, cv2.LINE_AA, SHIFT)


def _scanner_edge(sheet: Sheet, frame: Box) -> None:
    """The shadow of the sheet's edge, as a thin wedge down one side."""
    rng, (width, height) = sheet.rng, sheet.page.plan.size
    top, bottom = (frame.left * rng.uniform(0, MAX_EDGE_WIDTH) for _ in range(2))
    wedge = np.array([(0, 0), (top, 0), (bottom, height), (0, height)])
    if rng.random() >= LEFT_EDGE_SHARE:
        wedge = (width, height) - wedge
    grey = rng.uniform(*SHADOW_GREY)
    cv2.fillPoly(sheet.page.plan.image, [fixed_point(wedge)], (grey, grey, grey), cv2.LINE_AA, SHIFT)
