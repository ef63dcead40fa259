"""The labels against the pixels, and against truth that the renderer has no part in."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from synthtext_zh import Recipe, Renderer
from synthtext_zh.backgrounds.surfaces import USUAL_FOCAL
from synthtext_zh.effects import Picture
from synthtext_zh.files.storage import bundled
from synthtext_zh.geometry import extent, project, rectify
from synthtext_zh.layout import Plan
from synthtext_zh.render.labelling import add_labels
from synthtext_zh.shards.rules import broken_rules

SANS = bundled("fonts") / "NotoSansSC-Regular.woff2"
share = st.sampled_from([0, 0.3, 1])


def ink_of(image):
    return np.abs(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(int) - 200) > 50


def inked(crop):
    """The crop's ink, cut to its bounds and scaled to a square."""
    ink = ink_of(crop).astype(np.uint8)
    x, y, width, height = cv2.boundingRect(ink)
    return cv2.blur(cv2.resize(ink[y : y + height, x : x + width].astype(np.float32), (24, 24)), (3, 3)).ravel()


def drawn_by_pillow(char):
    image = Image.new("RGB", (80, 90), (200, 200, 200))
    ImageDraw.Draw(image).text((8, 0), char, "black", ImageFont.truetype(SANS, 60))
    return np.array(image)


@pytest.mark.parametrize(("name", "count"), [("street", 40), ("web", 60), ("lines", 400)])
def test_bundled_recipes_keep_the_rules(name, count):
    recipe = Recipe.load(name).changed({"layout.empty": 0})
    renderer = Renderer(recipe, seed=3)
    for index in range(count):
        sample = renderer.render(index)
        assert sample.lines
        assert broken_rules(sample, recipe.keywords.words) == []


@settings(max_examples=30)
@given(
    name=st.sampled_from(["street", "web", "lines"]),
    size=st.tuples(st.integers(64, 900), st.integers(48, 500)),
    layout=st.fixed_dictionaries(
        dict.fromkeys(["tilted", "extreme", "blocks", "spaced", "boards", "watermarks", "emphasis", "curved"], share)
    ),
    lettering=st.fixed_dictionaries(
        dict.fromkeys(["weight", "width", "slant", "rounded", "squared", "elastic"], share)
    ),
    paint=st.fixed_dictionaries(dict.fromkeys(["outline", "shadow", "extruded", "gradient", "poisson", "soft"], share)),
    camera=st.fixed_dictionaries(dict.fromkeys(["motion", "night", "glare", "occlusion"], share)),
    seed=st.integers(0, 1000),
)
def test_any_settings_keep_the_rules(grey_wall, name, size, layout, lettering, paint, camera, seed):
    changes = {"size": size, "layout": layout, "lettering": lettering, "paint": paint, "camera": camera}
    recipe = Recipe.load(name).changed({**changes, "backgrounds": grey_wall})
    renderer = Renderer(recipe, seed)
    for index in range(4):
        assert broken_rules(renderer.render(index), recipe.keywords.words) == []


@pytest.mark.parametrize("layout", [{}, {"layout__vertical": 1}, {"layout__curved": 1}, {"layout__extreme": 1}])
def test_all_ink_lies_in_character_quads_and_every_character_has_some(on_grey, layout):
    lettering = {f"lettering__{key}": 0.5 for key in ("weight", "width", "slant", "rounded", "squared", "elastic")}
    rows = ["欢迎光临", "Tel: 010-8866", "「特价」，全场（5折）…", "jiffy Quay", "一二三", "龘𠮷x鑫"]
    renderer = on_grey(rows, **layout, **lettering, paint__outline=0.3, layout__emphasis=0.3)
    for index in range(25):
        sample = renderer.render(index)
        ink = ink_of(sample.image)
        in_lines, in_chars = np.zeros((2, *ink.shape), np.uint8)
        for line in sample.lines:
            cv2.fillPoly(in_lines, [(line.polygon * 16 - 8).astype(np.int32)], 1, shift=4)
            for char, quad in zip(line.text, line.char_quads, strict=True):
                cv2.fillPoly(in_chars, [(quad * 16 - 8).astype(np.int32)], 1, shift=4)
                assert char == " " or np.ptp(rectify(sample.image, quad)[..., 1].astype(int)) > 20
        for inside in (in_lines, in_chars):
            assert not (ink & (cv2.dilate(inside, np.ones((3, 3))) == 0)).any()
            assert (ink & (inside == 0)).sum() < 0.003 * ink.sum()


@pytest.mark.parametrize("layout", [{}, {"layout__vertical": 1}, {"layout__curved": 1}, {"layout__extreme": 1}])
def test_each_quad_shows_its_own_character_upright_and_unmirrored(on_grey, layout):
    chars = "上下左右大山片司可了"
    templates = np.array([inked(drawn_by_pillow(char)) for char in chars])
    renderer = on_grey([chars[i : i + 4] for i in range(7)], fonts=[SANS], **layout)
    for index in range(8):
        sample = renderer.render(index)
        for line in sample.lines:
            seen = [inked(rectify(sample.image, quad, (-0.01,) * 4)) for quad in line.char_quads]
            assert "".join(chars[np.corrcoef(crop, templates)[0, 1:].argmax()] for crop in seen) == line.text


def test_added_weight_does_not_fill_a_crowded_glyph(on_grey):
    fonts = [bundled("fonts") / "ZCOOLKuaiLe_400Regular.woff2"]
    renderer = on_grey(["量"], fonts=fonts, lettering__weight=1, lettering__rounded=0.5, layout__height=(70, 80))
    for sample in map(renderer.render, range(10)):
        for line in sample.lines:
            depth = 200 - cv2.cvtColor(rectify(sample.image, line.polygon), cv2.COLOR_RGB2GRAY).astype(int)
            ink = (depth > 0.75 * depth.max()).astype(np.uint8)
            assert cv2.distanceTransform(np.pad(ink, 1), cv2.DIST_L2, 3).max() < 0.13 * len(ink)


def test_polygons_are_tight(on_grey):
    sample = on_grey(["国家图书馆"], fonts=[SANS]).render(0)
    for line in sample.lines:
        ink = ink_of(rectify(sample.image, line.polygon))
        _, _, width, height = cv2.boundingRect(ink.astype(np.uint8))
        assert height > 0.88 * len(ink) and width > ink.shape[1] - 0.2 * len(ink)


@pytest.mark.parametrize("text", ["一", "一二三", "。"])
def test_flat_glyphs_get_a_full_height_polygon(on_grey, text):
    for line in on_grey([text], fonts=[SANS], layout__spaced=0).render(0).lines:
        width, height = extent(line.polygon)
        assert 0.75 < height / (width / len(text)) < 1.3


@pytest.mark.parametrize("font", ["NotoSansSC-Regular.woff2", "ZCOOLKuaiLe_400Regular.woff2", "wqy-microhei.ttc"])
def test_a_column_has_vertical_forms_and_turned_latin(on_grey, font):
    renderer = on_grey(["国（一）ll。"], fonts=[bundled("fonts") / font], layout__vertical=1, layout__spaced=0)
    sample = renderer.render(0)
    line = sample.lines[0]
    assert line.vertical and line.text == "国（一）ll。"
    for position in (1, 2, 3, 4):
        _, _, width, height = cv2.boundingRect(
            ink_of(rectify(sample.image, line.char_quads[position])).astype(np.uint8)
        )
        assert width > 1.5 * height
    stop = ink_of(rectify(sample.image, line.char_quads[-1]))
    rows, columns = np.nonzero(stop)
    assert rows.mean() < 0.45 * len(stop) and columns.mean() > 0.6 * stop.shape[1]


@pytest.mark.parametrize("yaw", [-45, 25, 55])
def test_lines_are_level_rectangles_on_a_wall_of_known_tilt(on_grey, tmp_path, yaw):
    def rays(x, y):
        return np.stack(np.broadcast_arrays((x - 320) / (USUAL_FOCAL * 640), (y - 240) / (USUAL_FOCAL * 640), 1), -1)

    normal = np.array([np.sin(np.radians(yaw)), 0, np.cos(np.radians(yaw))])
    level = np.array([normal[2], 0, -normal[0]])
    (tmp_path / "wall").mkdir()
    Image.new("RGB", (640, 480), (200, 200, 200)).save(tmp_path / "wall/a.png")
    facing = rays(np.arange(640) + 0.5, np.arange(480)[:, None] + 0.5) @ normal
    np.save(tmp_path / "wall/a.depth.npy", np.where(facing > 0.15, 3 / facing, 0))
    renderer = on_grey(["国国国国"], backgrounds=tmp_path / "wall", fonts=[SANS], layout__spaced=0)
    for line in [line for index in range(6) for line in renderer.render(index).lines]:
        corners = rays(*line.polygon.T)
        corners /= (corners @ normal)[:, None]
        top, right, bottom, left = np.roll(corners, -1, 0) - corners
        for edge, direction in ((top, level), (-bottom, level), (right, (0, 1, 0)), (-left, (0, 1, 0))):
            assert edge @ direction / np.linalg.norm(edge) > np.cos(np.radians(2))
        assert 3.9 < np.linalg.norm(top) / np.linalg.norm(left) < 4.9


@pytest.mark.parametrize(("name", "count"), [("street", 30), ("web", 50), ("lines", 300)])
def test_every_part_of_every_character_shows_in_the_final_pixels(name, count):
    """Each half of each letter and hanzi, against the same picture without the text."""
    renderer = Renderer(Recipe.load(name).changed({"outputs": {"mask": True, "clean": True}}))
    strengths = []
    for sample in map(renderer.render, range(count)):
        change = cv2.absdiff(sample.image, sample.clean).max(axis=2)
        for line in sample.lines:
            for char, quad in zip(line.text, line.char_quads, strict=True):
                changed, ink = rectify(change, quad), rectify(sample.mask, quad)
                halves = zip(np.array_split(changed, 2), np.array_split(ink, 2), strict=True)
                if char.isalnum():
                    assert ink.max() > 50, line.text
                    strengths += [np.percentile(part, 97) for part, inked in halves if inked.mean() > 20]
    assert min(strengths) >= 10
    assert np.percentile(strengths, 2) >= 0.5 * renderer.recipe.paint.contrast


@pytest.mark.parametrize("halo", [True, False])
def test_text_over_black_and_white_gets_a_halo_or_is_ignored(on_grey, tmp_path, halo):
    (tmp_path / "stripes").mkdir()
    stripes = np.repeat(np.arange(480) // 20 % 2 * 255, 640).reshape(480, 640).astype(np.uint8)
    Image.fromarray(stripes).save(tmp_path / "stripes/a.png")
    changes = {"scene.kind": "advert", "paint.halo": halo, "paint.contrast": 45, "outputs.mask": True}
    changes["fonts"] = [bundled("fonts") / "NotoSansSC-Black.woff2"]
    sample = on_grey(["国国"], backgrounds=tmp_path / "stripes", **changes).render(0)
    if not halo:
        assert len(sample.ignore) >= 3 and not sample.lines and not sample.mask.any()
        return
    assert sample.counts["lines with a halo"] == (len(sample.lines), len(sample.lines))
    grey = cv2.cvtColor(sample.image, cv2.COLOR_RGB2GRAY)
    around = (cv2.dilate(sample.mask, np.ones((5, 5))) > 200) & (sample.mask < 20)
    for stripe in (stripes == 0, stripes == 255):
        for line in sample.lines:
            inside = stripe & (cv2.fillPoly(np.zeros_like(grey), [line.polygon.astype(np.int32)], 1) > 0)
            assert abs(np.median(grey[inside & (sample.mask > 230)]) - np.median(grey[inside & around])) > 40


def test_fine_print_on_clutter_still_shows_its_shapes(on_grey, tmp_path):
    (tmp_path / "gravel").mkdir()
    gravel = cv2.resize(np.random.default_rng(0).integers(0, 256, (120, 160), np.uint8), (640, 480))
    Image.fromarray(gravel).save(tmp_path / "gravel/a.png")
    layout = {"height": (8, 9), "min_height": 6}
    changes = {"backgrounds": tmp_path / "gravel", "paint.contrast": 30, "outputs.mask": True}
    renderer = on_grey(["Inventory list"], fonts=[SANS], layout=layout, **changes)
    likeness = []
    for sample in map(renderer.render, range(6)):
        assert sample.lines
        for line in sample.lines:
            seen, ink = (rectify(each, line.polygon).ravel() for each in (sample.image[..., 1], sample.mask))
            likeness.append(abs(np.corrcoef(seen, ink)[0, 1]))
    assert np.median(likeness) > 0.85 and min(likeness) > 0.75


def test_brush_lettering_is_labelled_only_when_it_is_larger_than_print_need_be(on_grey):
    brush = {"fonts": [bundled("fonts") / "MaShanZheng_400Regular.woff2"]}
    sample = on_grey(["原价"], layout={"height": (9, 9), "min_height": 6}, **brush).render(0)
    assert sample.lines and min(extent(line.polygon)[1] for line in sample.lines) > 12


class ArcsInTheCorner:
    """Keeps curved, tilted lines whose polygons, with an outline, touch the top and the left of the frame."""

    OUTLINE = 0.12  # em

    def __init__(self):
        self.placed = []

    def plan(self, context):
        plan, rng = Plan(np.full((*context.size[::-1], 3), 200, np.uint8)), context.rng
        line = context.line(40, max_chars=3, vertical=False).bent(rng.choice((-1, 1)) * rng.uniform(0.5, 2))
        turn = np.vstack([cv2.getRotationMatrix2D((0, 0), rng.uniform(-30, 30), 40), (0, 0, 1)])
        turn[:2, 2] = 0.001 - project(turn, line.polygon(margin=self.OUTLINE)).min(0)
        self.placed.append(plan.add(line, turn))
        return plan


def test_the_parts_of_a_curved_line_at_the_frame_stay_inside():
    scene, picture = ArcsInTheCorner(), Picture(np.zeros((600, 800, 3), np.uint8))
    renderer = Renderer(Recipe.load("street").changed({"layout.empty": 0, "layout.curved": 0}), scenes=[(scene, 1)])
    for index in range(30):
        renderer.render(index)
    add_labels(picture, [(placed, scene.OUTLINE) for placed in scene.placed], lambda text: [(0, text[0])])
    parts = [*(line.char_quads for line in picture.lines), *(keyword.polygon for keyword in picture.keywords)]
    assert len(picture.lines) > 25 and min(part.min() for part in parts) == 0
