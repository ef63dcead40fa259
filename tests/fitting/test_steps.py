"""The steps of a fit, each against a truth that the test makes."""

import tomllib
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from synthtext_zh import Recipe, Sample
from synthtext_zh.fitting import pixel_measures
from synthtext_zh.fitting.correcting import Corrector, Probe
from synthtext_zh.fitting.erasing import erase
from synthtext_zh.fitting.estimates import estimate
from synthtext_zh.fitting.faces import CROP_MARGINS, FaceMatcher, face_factors
from synthtext_zh.fitting.kinds import kind_of
from synthtext_zh.fitting.observing import Observation
from synthtext_zh.fitting.placing import free_quads
from synthtext_zh.fitting.recipe_file import recipe_text
from synthtext_zh.fitting.survey import Findings
from synthtext_zh.geometry import rectangle, rectify
from synthtext_zh.glyphs import FontSet

BOX = rectangle(38, 55, 250, 104)


def with_word(background, quality=80):
    image = cv2.putText(
        background.copy(), "SALE 50", (40, 100), cv2.FONT_HERSHEY_DUPLEX, 1.6, (9, 9, 9), 3, cv2.LINE_AA
    )
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR)


@pytest.mark.parametrize(("left", "right", "tolerance"), [(250, 250, 2), (190, 205, 4), (90, 250, 20)])
def test_erasing_gives_back_the_background(left, right, tolerance):
    background = np.broadcast_to(np.linspace(left, right, 320)[:, None], (160, 320, 3)).astype(np.uint8)
    assert np.percentile(cv2.absdiff(erase(with_word(background), [BOX]), background), 99.9) <= tolerance


def test_erasing_leaves_a_rule_that_passes_by():
    page = np.full((160, 320, 3), 250, np.uint8)
    page[107:109] = 0
    erased = erase(with_word(page, quality=100), [BOX])
    assert erased[107:109].max() < 30 and erased[:105].min() > 240


SIDES = st.floats(0, 120)


@given(st.lists(st.tuples(st.floats(-30, 230), st.floats(-30, 230), SIDES, SIDES, st.floats(-50, 50)), max_size=8))
def test_places_are_inside_the_picture_and_apart(boxes):
    polygons = [np.roll(cv2.boxPoints(((x, y), (w, h), angle)), -1, axis=0) for x, y, w, h, angle in boxes]
    taken = rectangle(80, 80, 120, 120)
    shapes = [shapely.Polygon(quad) for quad in free_quads(polygons, [taken], (200, 200)) if quad is not None]
    assert all(shapely.box(0, 0, 200, 200).contains(shape) for shape in shapes)
    shapes.append(shapely.Polygon(taken))
    assert shapely.union_all(shapes).area == pytest.approx(sum(shape.area for shape in shapes))


def test_touching_lines_and_one_at_the_edge_keep_their_places():
    quads = free_quads([rectangle(-5, 10, 90, 31), rectangle(10, 30, 90, 51)], [], (200, 200))
    assert all(cv2.contourArea(quad) > 1400 for quad in quads)


@pytest.mark.parametrize(
    ("family", "rows"),
    [
        ("Noto Serif SC", ["新鲜牛奶", "全场特价", "欢迎光临"]),
        ("ZCOOL KuaiLe", ["新鲜牛奶", "全场特价", "欢迎光临"]),
        ("Oswald", ["FRESH BREAD", "Garage 24", "Open Sunday"]),
    ],
)
def test_the_weights_go_to_the_face_that_was_used(on_grey, family, rows):
    fonts = FontSet.load()
    renderer = on_grey(rows, glyphs={"weights": {family: 1e6}}, camera__quality=(70, 70))
    matcher, votes = FaceMatcher(fonts), Counter()
    for sample in map(renderer.render, range(10)):
        for line in sample.lines:
            found = matcher.match(rectify(sample.image, line.polygon, CROP_MARGINS), line.text, False)
            votes.update({face.name: vote for face, vote in found.items()})
    factors = {name: factor for name, (factor, _) in face_factors(votes, fonts).items()}
    fitted = FontSet.load((), Recipe().changed({"glyphs": {"weights": factors}}).glyphs).faces
    rivals = [face for face in fitted if face.chinese != rows[0].isascii()]
    assert sum(face.weight for face in rivals if face.family == family) > 0.4 * sum(face.weight for face in rivals)


def test_noise_blur_and_quality_are_measured(tmp_path):
    noisy = np.random.default_rng(0).normal(128, 6, (200, 200)).round().astype(np.uint8)
    assert pixel_measures.noise(noisy) == pytest.approx(6, rel=0.12)
    bars = np.tile(np.repeat(np.array([30, 220], np.uint8), 30), (40, 3))
    assert pixel_measures.edge_sigma(cv2.GaussianBlur(bars, (0, 0), 2.5)) == pytest.approx(2.5, rel=0.12)
    for quality in (35, 82):
        Image.fromarray(noisy).save(tmp_path / "a.jpg", quality=quality)
        assert pixel_measures.jpeg_quality(tmp_path / "a.jpg") == quality


def seen(size=(800, 600), lines=10, height=30, flat=0.0, paper=0.0, blur=1.0, noise=1.0, unread=0):
    values = {
        "lines": [lines],
        "found": [lines + unread],
        "flat": [flat],
        "paper": [paper],
        "blur": [blur],
        "noise": [noise],
    }
    return Observation(size, values | {"height": [height] * lines, "length": [6] * lines, "contrast": [90] * lines})


@pytest.mark.parametrize(
    ("kind", "picture"),
    [
        ("street", seen()),
        ("advert", seen((800, 800), flat=0.5, paper=0.8)),
        ("document", seen((1240, 1754), 60, 22, flat=0.6, paper=0.9)),
        ("receipt", seen((500, 1400), 40, 22, paper=0.9)),
        ("screen", seen((1920, 1080), 50, 16, flat=0.7, paper=0.8)),
        ("document", seen((1754, 1240), 60, 22, flat=0.6, paper=0.9)),
        ("screen", seen((1080, 2340), 30, 40, flat=0.7)),
    ],
)
def test_kinds(kind, picture):
    assert kind_of(picture) == kind


def test_the_loop_makes_up_for_what_the_renderer_loses():
    """A renderer that places half of its lines, at three quarters of their height."""
    values = {"size": [800, 600], "layout.lines": [20, 20], "layout.height": [30] * 5, "paint.contrast": 45}
    values |= {"camera.blur": 0, "camera.blur_sigma": [0, 0], "camera.noise": 0}
    corrector = Corrector(values, {"a": seen(lines=20, blur=2, noise=4)})
    for _ in range(4):
        lines, height = round(values["layout.lines"][0] / 2), 0.75 * values["layout.height"][2]
        blur, noise = np.hypot(1, values["camera.blur_sigma"][0]), np.hypot(1, 0.67 * values["camera.noise"])
        ours = seen(lines=lines, height=height, blur=blur, noise=noise)
        corrector.correct("street", [Probe(Sample(b"", (800, 600), (), (), (), "a"), ours)], is_main=True)
    assert (lines, height, blur, noise) == pytest.approx((20, 30, 2, 4), rel=0.06)
    assert values["camera.blur"] == 1


def test_new_lines_that_are_hard_to_read_call_for_no_more_lines():
    values = {"rewrite.filled": 1.0, "rewrite.elsewhere": 0.1, "rewrite.height": 1.0}
    probe = Probe(Sample(b"", (800, 600), (), (), (), "a"), seen(lines=6, unread=4))
    Corrector(values, {"a": seen(lines=10)}).correct("rewrite", [probe], is_main=False)
    assert values["rewrite.elsewhere"] == pytest.approx(0.1)


def estimated(*pictures):
    for picture in pictures:
        picture.values.update({name: [0] * picture.values["lines"][0] for name in ("angle", "latin", "vertical")})
    return estimate([Findings("a", Path(), True, picture, 90, False) for picture in pictures], ["字"], are_lines=False)


def test_a_few_crowded_pictures_do_not_lift_the_number_of_lines():
    assert np.mean(estimated(*(seen(lines=count) for count in (1, 1, 2, 2, 2, 9, 30)))["layout.lines"]) == 2


def test_pages_get_the_size_of_the_real_print():
    values = estimated(*(seen((1240, 1754), 60, height, flat=0.6, paper=0.9) for height in (40, 40, 44, 44)))
    assert tomllib.loads(recipe_text(values, {}))["document"] == {"text_size": [40, 44]}


def test_names_stay_text_in_the_recipe():
    name = 'a "b" \\c #d\ne = 1\x7f'
    parsed = tomllib.loads(recipe_text({"fonts": [name], "keywords.words": [name]}, {name: (2.0, 0.5)}))
    assert parsed == {"fonts": [name], "keywords": {"words": [name]}, "glyphs": {"weights": {name: 2}}}
