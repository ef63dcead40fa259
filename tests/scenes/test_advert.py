"""Adverts meet the shares of the `layout` and `advert` tables."""

import math
from collections import Counter
from itertools import combinations
from random import Random
from typing import get_args

import cv2
import numpy as np
import pytest
from PIL import Image

from synthtext_zh import Recipe, Renderer
from synthtext_zh.files.storage import bundled
from synthtext_zh.geometry import extent, project, rectangle, rectify, scale_shift
from synthtext_zh.layout.box import Box
from synthtext_zh.scenes.advert.packaging import Paint
from synthtext_zh.scenes.advert.products import RANGES, TIPS, model
from synthtext_zh.scenes.advert.space import Space
from synthtext_zh.shards.rules import broken_rules


def web(count, **changes):
    renderer = Renderer(Recipe.load("web").changed({key.replace("__", "."): value for key, value in changes.items()}))
    return [renderer.render(index) for index in range(count)]


def lines_of(samples):
    return [line for sample in samples for line in sample.lines]


def has_hanzi(line):
    return any("一" <= char <= "鿿" for char in line.text)


def degrees(line):
    dx, dy = line.polygon[1] - line.polygon[0]
    return abs(math.degrees(math.atan2(dy, dx)))


@pytest.fixture(scope="module")
def samples():
    return web(100)


def test_web_is_as_hard_as_real_adverts(samples):
    lines, ignored = lines_of(samples), sum(len(sample.ignore) for sample in samples)
    latin = [extent(line.polygon)[1] for line in lines if not has_hanzi(line) and not line.vertical]
    assert len(lines) / len(samples) >= 14
    assert len(latin) / len(lines) == pytest.approx(0.55, abs=0.05)
    assert np.percentile(latin, [5, 50]) == pytest.approx([7, 13], rel=0.25)
    assert ignored / (ignored + len(lines)) == pytest.approx(0.31, abs=0.04)
    assert np.mean([90 - 20 < degrees(line) < 90 + 20 for line in lines]) == pytest.approx(0.55 * 0.06, abs=0.015)


def test_the_layout_table_has_its_meaning(samples):
    lines, recipe = lines_of(samples), Recipe.load("web")
    heights = [extent(line.polygon)[not line.vertical] for line in lines if len(line.polygon) == 4]
    assert np.percentile(heights, [5, 25, 50, 75, 95]) == pytest.approx(recipe.layout.height, rel=0.2)
    assert np.mean([line.vertical for line in lines]) == pytest.approx(recipe.layout.vertical, abs=0.025)
    boards, signs = np.sum([sample.counts.get("signs on boards", (0, 0)) for sample in samples], axis=0)
    assert boards / signs == pytest.approx(recipe.layout.boards, abs=0.04)
    blocks = {(index, line.block): line for index, sample in enumerate(samples) for line in sample.lines}
    assert np.mean([9 < degrees(line) < 46 for line in blocks.values()]) == pytest.approx(
        recipe.layout.tilted, abs=0.045
    )
    with_keyword = sum(len({word.line for word in sample.keywords}) for sample in samples)
    assert with_keyword / len(lines) == pytest.approx(recipe.keywords.share, abs=0.05)
    assert not [rule for sample in samples for rule in broken_rules(sample, recipe.keywords.words)]


def test_sizes_vary_unless_one_is_asked_for(samples):
    assert np.mean([sample.size != (800, 800) for sample in samples]) == pytest.approx(0.6, abs=0.12)
    assert {sample.size for sample in web(8, size=(300, 200))} == {(300, 200)}
    assert len({sample.size for sample in web(8, size=(300, 200), advert__sizes=1)}) > 4


def test_the_share_of_photographs(samples):
    assert np.mean([len(sample.photographs) for sample in samples]) == pytest.approx(
        0.15 + 0.85 * (0.35 + 0.65 * 0.6), abs=0.12
    )


SMALL = {"size": (320, 320), "layout__lines": (2, 3), "layout__height": (14, 24), "layout__empty": 0}


@pytest.mark.parametrize(
    ("key", "shows"),
    [
        ("advert__huge", lambda sample: max(min(extent(line.polygon)) for line in sample.lines) > 37),
        ("advert__products", lambda sample: not sample.photographs),
        ("layout__empty", lambda sample: not sample.lines and not sample.ignore),
    ],
)
def test_shares_of_pictures(key, shows):
    changes = SMALL | {
        "advert__photographs": 0,
        "advert__artwork": 0,
        "advert__snapshots": 0,
        "layout__watermarks": 0,
        key: 0.4,
    }
    assert np.mean([shows(sample) for sample in web(80, **changes)]) == pytest.approx(0.4, abs=0.14)


def test_the_share_of_photographs_that_are_framed_on_a_page():
    off, on = (web(60, **SMALL, advert__products=0, advert__inset=share) for share in (0, 0.4))
    assert np.mean([a.jpeg != b.jpeg for a, b in zip(off, on, strict=True)]) == pytest.approx(0.4, abs=0.15)


def test_the_shares_of_watermarks_curves_and_blocks():
    faint = []

    class Spy:
        def apply(self, style, rng):
            if style.placed.labelled:
                faint.append(style.placed.faint)

    changes = {"size": (500, 500), "advert": {"tiled": 0, "illegible": 0, "huge": 0, "products": 0}}
    changes["layout"] = {"watermarks": 0.3, "curved": 0.2, "blocks": 0, "height": (14, 24), "lines": (6, 8)}
    renderer = Renderer(Recipe.load("web").changed(changes), text_effects=[Spy()])
    found = [renderer.render(index) for index in range(50)]
    assert np.mean(faint) == pytest.approx(0.3, abs=0.07)
    assert np.mean([len(line.polygon) > 4 for line in lines_of(found)]) == pytest.approx(0.2, abs=0.07)
    assert all(len({line.block for line in sample.lines}) == len(sample.lines) for sample in found)


def test_a_tiled_watermark_is_repeated_and_labelled_only_where_it_crosses_nothing():
    found = web(60, **SMALL, layout__watermarks=1, advert__tiled=0.4, advert__illegible=0)
    copies = [max(Counter(line.text for line in sample.lines).values()) + len(sample.ignore) for sample in found]
    assert np.mean(np.array(copies) >= 4) == pytest.approx(0.4, abs=0.16)
    assert not [rule for sample in found for rule in broken_rules(sample, Recipe.load("web").keywords.words)]


def test_an_empty_picture_still_holds_a_line_that_is_asked_for():
    sample = Renderer(Recipe.load("web").changed({"layout.empty": 1})).render(0, "欢迎光临")
    assert "欢迎光临" in [line.text for line in sample.lines]


def test_ornaments_show_and_have_no_label():
    bare, decorated = (web(6, size=(400, 400), layout__lines=(0, 0), layout__ornaments=(n, n)) for n in (0, 3))
    for a, b in zip(bare, decorated, strict=True):
        assert not b.lines and not b.ignore and (cv2.absdiff(a.image, b.image) > 30).sum() > 50


def test_plain_adds_nothing_but_text_to_a_photograph(on_grey):
    renderer = on_grey(scene__kind="advert", outputs__clean=True, outputs__mask=True)
    for sample in map(renderer.render, range(10)):
        assert sample.lines and not sample.ignore and np.abs(sample.clean.astype(int) - 200).max() <= 1


def test_nothing_is_put_on_the_masked_part_of_a_photograph(tmp_path):
    Image.new("RGB", (400, 400), (90, 140, 200)).save(tmp_path / "a.png")
    mask = np.zeros((400, 400), np.uint8)
    mask[120:280, 120:280] = 255
    Image.fromarray(mask).save(tmp_path / "a.mask.png")
    for sample in web(15, backgrounds=tmp_path, size=(400, 400), scene__vary=False, camera__noise=0):
        assert np.abs(sample.image[136:264, 136:264].astype(int) - (90, 140, 200)).max() < 8


def test_free_boxes_never_meet_what_was_taken():
    rng, space, taken = Random(0), Space(Box(0, 0, 500, 500)), []
    for _ in range(15):
        x, y = rng.uniform(0, 450), rng.uniform(0, 450)
        taken.append(Box(x, y, x + rng.uniform(5, 150), y + rng.uniform(5, 60)))
        space.take(taken[-1])
        assert space.boxes and not any(box.meets(used) for box in space.boxes for used in taken)
        assert not any(a.within(b) in (a, b) for a, b in combinations(space.boxes, 2))


def test_a_palette_of_one_scheme_is_enough_for_products():
    assert all(sample.lines for sample in web(20, **SMALL, palette=bundled("recipes") / "black-on-white.json"))


def test_snapshots_have_more_latin_than_posters_and_the_mean_stays():
    found = web(80, size=(400, 400), advert__products=1, advert__snapshots=0.5, layout__height=(9, 14), layout__empty=0)
    shares = [np.mean([not has_hanzi(line) for line in sample.lines]) for sample in found]
    assert np.mean(shares) == pytest.approx(0.55, abs=0.06)
    assert np.std(shares) > 0.15  # chance alone gives 0.13


@pytest.mark.parametrize("shape", sorted({shape for shapes in RANGES.values() for shape in shapes}, key=str))
def test_a_panel_for_print_has_its_own_colour_all_over(shape):
    paints = get_args(Paint)
    colours = {paint: (30.0 * number, 0.0, 0.0) for number, paint in enumerate(paints)}
    for number in range(8):
        product, image = model(shape, TIPS[number % 2], number), np.zeros((460, 700, 3), np.uint8)
        to_image = scale_shift(400, 400, 350, 425)
        for part in product.parts:
            fill = [(part.outline, part.paint), *((decal.outline, decal.paint) for decal in part.decals)]
            for outline, paint in fill:
                cv2.fillPoly(image, [project(to_image, outline).round().astype(np.int32)], colours[paint])
        for panel in (panel for panel in product.panels if min(panel.size) > 0.04):  # wider than the rounding
            quad = project(to_image.dot(panel.to_product), rectangle(0.1, 0.1, 0.9, 0.9))
            assert np.mean(rectify(image, quad)[..., 0] == colours[panel.paint][0]) > 0.95
