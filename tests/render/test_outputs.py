import cv2
import numpy as np
import pytest

from synthtext_zh import Recipe, Renderer
from synthtext_zh.effects import Picture
from synthtext_zh.geometry import rectangle
from synthtext_zh.labels import Line
from synthtext_zh.shards.rules import broken_rules

BOTH = {"outputs": {"mask": True, "clean": True}}


@pytest.mark.parametrize("name", ["street", "web", "lines"])
def test_asking_for_them_leaves_the_picture_as_it_is(name):
    plain, full = Renderer(Recipe.load(name)), Renderer(Recipe.load(name).changed(BOTH))
    for index in range(12):
        without, sample = plain.render(index), full.render(index)
        assert without.mask is None and without.clean is None and sample.jpeg == without.jpeg
        assert sample.mask.shape == sample.image.shape[:2] and sample.clean.shape == sample.image.shape
        assert broken_rules(sample, plain.recipe.keywords.words) == []


def test_the_mask_is_the_share_of_each_pixel_that_is_ink(on_grey):
    sample = on_grey(palette=Recipe.load("plain").palette, **BOTH).render(0)
    assert (sample.clean == 200).all()
    assert np.abs(sample.image[..., 1] - 200 * (1 - sample.mask / 255)).max() <= 4


def test_the_clean_picture_has_the_same_boards_noise_and_blur(on_grey):
    camera = {"noise": 20, "blur": 1, "glare": 1, "occlusion": 1, "night": 1}
    renderer = on_grey(camera=camera, layout__boards=0.5, scene__vary=True, **BOTH)
    for sample in map(renderer.render, range(5)):
        far = cv2.dilate(sample.mask, np.ones((49, 49))) == 0
        assert (sample.image == sample.clean)[far].all() and sample.clean[far].std() > 1


class Turn:
    def apply(self, picture, rng):
        picture.warp(np.vstack([cv2.getRotationMatrix2D((320, 240), 25, 1.2), (0, 0, 1)]))


def test_labels_and_mask_follow_a_warp_and_cut_lines_are_ignored(on_grey):
    recipe = on_grey(["火锅店"], keywords={"words": ["火锅"], "share": 0}, layout__lines=(8, 8), **BOTH).recipe
    samples = list(map(Renderer(recipe, picture_effects=[Turn()]).render, range(6)))
    assert sum(len(sample.ignore) for sample in samples) > 3 and sum(len(sample.keywords) for sample in samples) > 10
    for sample in samples:
        assert broken_rules(sample, ["火锅"]) == []
        known = np.zeros(sample.mask.shape, np.uint8)
        for polygon in (*sample.ignore, *(line.polygon for line in sample.lines)):
            cv2.fillPoly(known, [polygon.round().astype(np.int32)], 1)
        ink = np.abs(cv2.cvtColor(sample.image, cv2.COLOR_RGB2GRAY).astype(int) - 200) > 50
        assert not (ink & (cv2.dilate(known, np.ones((5, 5))) == 0)).any()
        assert ink[sample.mask > 200].all()


def test_a_line_that_a_warp_cuts_leaves_no_ink_in_the_mask():
    polygon, mask = rectangle(10, 10, 60, 30), np.zeros((100, 100), np.uint8)
    mask[10:30, 10:60] = 255  # ink right up to the polygon's edges
    for degrees in range(5, 45, 3):
        picture = Picture(
            np.zeros((100, 100, 3), np.uint8), [Line("一", polygon, polygon[None], False, "f")], mask=mask
        )
        picture.warp(np.vstack([cv2.getRotationMatrix2D((70, 20), degrees, 1.6), (0, 0, 1)]))
        assert not picture.lines and picture.mask.max() < 128
