"""A line's masks, against the area and the extent of its glyphs."""

from random import Random

import numpy as np
import pytest

from synthtext_zh.effects import Backdrop, Layer, Picture, Style
from synthtext_zh.files.storage import bundled
from synthtext_zh.geometry import scale_shift
from synthtext_zh.glyphs import FontSet
from synthtext_zh.layout import Plan
from synthtext_zh.layout.legibility import SCRIPT_FACTOR
from synthtext_zh.layout.lettering import EM, plain_lettering
from synthtext_zh.layout.typeset import typeset
from synthtext_zh.render.ink import masks

MARGIN_PX = 30


def line_in(font, text, vertical=False, **changes):
    face = FontSet.load([bundled("fonts") / font]).faces[0]
    return typeset(text, [face] * len(text), plain_lettering(face, face, {face})._replace(**changes), vertical, EM)


def masks_of(line, px_per_em, grows=(0.0,)):
    size = tuple(round(side * px_per_em) + 2 * MARGIN_PX for side in line.extent)
    to_window = scale_shift(px_per_em, px_per_em, MARGIN_PX, MARGIN_PX)
    return masks(line, grows, to_window, size, (px_per_em, px_per_em))


def test_no_ink_is_lost_or_gained_at_any_size_width_or_slant():
    rng = Random(0)
    for _ in range(30):
        vertical, width, px_per_em = rng.random() < 0.3, rng.uniform(0.5, 2), rng.uniform(6, 90)
        slant = 0.0 if vertical else rng.uniform(0, 0.3)
        line = line_in("NotoSansSC-Bold.woff2", "j国家f队", vertical, width=width, slant=slant, spacing=0.05)
        expected = sum(int(ink.sum()) for ink, _, _ in line.stamps) * width * (px_per_em / EM) ** 2
        assert masks_of(line, px_per_em)[0].sum() == pytest.approx(expected, rel=0.04)


@pytest.mark.parametrize(("px_per_em", "grow"), [(12, 0.25), (12, 0.12), (30, 0.25), (60, 0.06)])
def test_ink_grows_by_nearly_what_is_asked_and_no_more(px_per_em, grow):
    plain, grown = masks_of(line_in("NotoSansSC-Black.woff2", "田"), px_per_em, (0.0, grow))
    for axis in (0, 1):
        gained = (grown.max(axis).sum() - plain.max(axis).sum()) / 255 / 2
        assert grow * px_per_em - 1 < gained < grow * px_per_em + 0.25


def test_the_camera_spares_brush_lettering_more_than_print():
    def picture_with(font):
        plan, white = Plan(np.zeros((100, 100, 3), np.uint8)), (255.0,) * 3
        placed = plan.add(line_in(font, "国家"), scale_shift(18, 18, 10, 10))
        picture = Picture(plan.image)
        assert picture.max_blur == np.inf  # as an effect before the text may ask
        picture.add_styles([Style(placed, white, Backdrop.plain(white), None, 0.0, 40, 3.0, Layer((0, 0, 0)))])
        return picture

    printed, brushed = picture_with("NotoSansSC-Bold.woff2"), picture_with("MaShanZheng_400Regular.woff2")
    assert brushed.min_scale == pytest.approx(SCRIPT_FACTOR * printed.min_scale)
    assert brushed.max_blur < printed.max_blur < 1
