"""Kinds of line that nobody could read are made legible, or get no label."""

from random import Random

import cv2
import numpy as np
import pytest

from synthtext_zh import Recipe, Renderer
from synthtext_zh.colour import solid
from synthtext_zh.geometry import scale_shift
from synthtext_zh.glyphs import FontSet
from synthtext_zh.layout import Plan
from synthtext_zh.layout.lettering import plain_lettering, varied_lettering
from synthtext_zh.layout.settings import LetteringSettings

STILL = {"camera.quality": (70, 70), "camera.blur": 0, "camera.low_resolution": 0, "camera.noise": 0}


def rendered(image, text, em, style="sans", **how):
    """Samples of one line, of so many pixels per em, on this picture."""

    class Scene:
        def plan(self, context):
            plan, line = Plan(image.copy()), context.typesetter.line(text, em, styles=[style], plain=True)
            plan.add(line, scale_shift(em, em, 9, 9), plain=True, **how)
            return plan

    recipe = Recipe.load("web").changed(STILL | {"outputs.mask": True})
    return list(map(Renderer(recipe, scenes=[Scene()]).render, range(8)))


def grey_step(sample):
    """Between the middle of the strokes and what lies just beside them."""
    grey = cv2.cvtColor(sample.image, cv2.COLOR_RGB2GRAY)
    strokes = sample.mask >= np.percentile(sample.mask[sample.mask > 0], 80)
    beside = (cv2.dilate(sample.mask, np.ones((3, 3))) > 100) & (sample.mask < 20)
    return abs(grey[strokes].mean() - grey[beside].mean())


@pytest.mark.parametrize(
    ("text", "em", "style", "labelled"),
    [
        ("NET 50G", 7.6, "sans", True),
        ("lpccoc", 8, "sans", False),
        ("lpccoc", 9, "sans", True),
        ("lpccoc", 9, "serif", False),
    ],
)
def test_small_letters_and_serifs_need_more_pixels_than_plain_capitals(text, em, style, labelled):
    for sample in rendered(solid((96, 32), (255, 255, 255)), text, em, style):
        assert (len(sample.lines), len(sample.ignore)) == (labelled, not labelled)


@pytest.mark.parametrize(("ground", "ink"), [((255, 0, 160), (40, 0, 20)), ((255, 0, 0), (0, 0, 0))])
def test_fine_print_on_a_pure_colour_outlasts_the_jpeg(ground, ink):
    assert min(map(grey_step, rendered(solid((96, 32), ground), "Peg-47, peg-85", 9, colour=ink))) > 85


@pytest.mark.parametrize(("text", "em", "least_step"), [("DIR", 16, 105), ("补水面膜", 34, 143)])
def test_a_watermark_stands_out_from_stripes(text, em, least_step):
    stripes = solid((200, 60), (235, 235, 235))
    stripes[:, np.arange(200) % 24 < 5] = 20
    assert np.mean([grey_step(sample) for sample in rendered(stripes, text, em, faint=True, contrast=0.6)]) > least_step


def test_squeezed_glyphs_never_touch():
    face, settings = FontSet.load().pick(Random(0), "脚垫"), LetteringSettings(width=1, extreme_width=1, touching=1)
    base = plain_lettering(face, face, {face})
    found = [varied_lettering(Random(seed), settings, 0, base, {face}, "脚垫", 50) for seed in range(60)]
    assert {each.width < 0.7 for each in found} == {True, False}
    assert all((each.spacing >= -0.06) for each in found if each.width < 0.7)
    assert any(each.spacing < -0.06 for each in found)
