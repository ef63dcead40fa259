import numpy as np
import pytest

from synthtext_zh.geometry import extent, rectangle, rectify, scale_shift, signed_area, warp

IMAGE = np.arange(20 * 30, dtype=np.float32).reshape(20, 30)


def test_a_rectangle_is_clockwise_and_cuts_out_exactly_its_pixels():
    box = rectangle(3, 4, 13, 9)
    assert signed_area(box) == 50 and extent(box) == (10, 5)
    assert rectify(IMAGE, box) == pytest.approx(IMAGE[4:9, 3:13], abs=0.01)
    assert rectify(IMAGE, box, (0.2, 0.4, -0.2, 0)) == pytest.approx(IMAGE[2:9, 2:12], abs=0.01)


def test_the_first_corner_becomes_the_top_left():
    assert rectify(IMAGE, np.roll(rectangle(3, 4, 13, 9), 2, 0)) == pytest.approx(IMAGE[8:3:-1, 12:2:-1], abs=0.01)


def test_a_ribbon_is_read_piece_by_piece():
    ribbon = np.array([(3, 4), (7, 4), (13, 4), (13, 9), (7, 9), (3, 9)], np.float32)
    assert rectify(IMAGE, ribbon) == pytest.approx(IMAGE[4:9, 3:13], abs=0.01)


def test_coordinates_count_from_the_corner_of_a_pixel():
    assert warp(IMAGE, scale_shift(2, 2), (15, 10))[0, 0] == pytest.approx(IMAGE[:2, :2].mean())
