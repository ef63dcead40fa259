"""Text on a photograph passes behind nearer things and off the frame, and its labels say so."""

import cv2
import numpy as np
import pytest

from synthtext_zh.geometry import rectangle
from synthtext_zh.layout.foreground import Foreground, painting_behind
from synthtext_zh.shards.rules import broken_rules

POLES = ((150, 190), (440, 470))  # their left and right edges


@pytest.fixture
def behind_poles(on_grey, tmp_path):
    """A slanted wall behind two poles. The depth map has them 3 px to the right of the photograph, as sensors do."""
    image, inverse = np.full((480, 640, 3), 200, np.uint8), np.tile(np.linspace(0.2, 0.3, 640), (480, 1))
    for left, right in POLES:
        image[:, left:right], inverse[:, left + 3 : right + 3] = (150, 90, 30), 0.6
    (tmp_path / "poles").mkdir()
    cv2.imwrite(str(tmp_path / "poles/wall.png"), image)
    np.save(tmp_path / "poles/wall.disparity.npy", inverse)
    settings = {"backgrounds": tmp_path / "poles", "scene.find_text": False, "outputs": {"mask": True, "clean": True}}
    return lambda share: list(map(on_grey(["大中小学校"], street__behind=share, **settings).render, range(20)))


def on_a_pole(polygon):
    return any(cv2.intersectConvexConvex(polygon, rectangle(left, 0, right, 480))[0] > 0 for left, right in POLES)


def lies_on_the_wall(polygon):
    return not any(left - 2 < polygon[:, 0].min() and polygon[:, 0].max() < right + 4 for left, right in POLES)


def test_text_passes_behind_what_is_nearer(behind_poles):
    hidden = 0
    for sample in behind_poles(1):
        assert not list(broken_rules(sample, []))
        painted = np.abs(sample.image.astype(int) - sample.clean).max(axis=2) > 40
        for region in filter(on_a_pole, sample.ignore):
            inside = cv2.fillConvexPoly(np.zeros((480, 640), np.uint8), region.astype(np.int32), 1) > 0
            assert (painted & inside).any() and not sample.mask[inside].any()
            assert not any((painted & inside)[:, left + 2 : right - 2].any() for left, right in POLES)
            hidden += 1
        for line in (line for line in sample.lines if lies_on_the_wall(line.polygon)):
            for quad in line.char_quads:
                covered = sum(cv2.intersectConvexConvex(quad, rectangle(x, 0, end, 480))[0] for x, end in POLES)
                assert covered < 0.12 * cv2.contourArea(quad)
    assert hidden >= 8


def test_no_text_is_hidden_unless_the_recipe_says_so(behind_poles):
    assert not any(sample.ignore for sample in behind_poles(0))


@pytest.mark.parametrize("share", [0, 1])
def test_lines_run_off_the_frame_as_ignore_regions(on_grey, share):
    samples = list(map(on_grey(street__off_frame=share, outputs={"mask": True, "clean": True}).render, range(12)))
    assert sum(len(sample.ignore) for sample in samples) == pytest.approx(12 * share, abs=2 * share)
    for sample in samples:
        assert not list(broken_rules(sample, []))
        for region in sample.ignore:
            assert region.min() == 0 or region[:, 0].max() == 640 or region[:, 1].max() == 480
            inside = cv2.fillPoly(np.zeros((480, 640), np.uint8), [region.astype(np.int32)], 1) > 0
            assert np.abs(sample.image.astype(int) - sample.clean)[inside].max() > 40
            assert not sample.mask[inside].any()


def test_the_mask_loses_what_is_hidden():
    image, mask = np.full((20, 30, 3), 200, np.uint8), np.zeros((20, 30), np.uint8)
    with painting_behind([Foreground(10, 5, np.full((5, 8), 255, np.uint8))], image, mask):
        image[:], mask[:] = 0, 255
    assert (image[5:10, 10:18] == 200).all() and not mask[5:10, 10:18].any()
    assert np.count_nonzero(image[..., 0]) == np.count_nonzero(mask == 0) == 40
