"""Built streets keep to the recipe, and put text where sign makers do."""

from collections import Counter
from functools import cache
from random import Random

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthtext_zh import Recipe, Renderer
from synthtext_zh.backgrounds.built import Stage
from synthtext_zh.geometry import extent, project
from synthtext_zh.shards.rules import broken_rules


def built(**changes):
    changes = {key.replace("__", "."): value for key, value in changes.items()}
    return Renderer(Recipe.load("street").changed({"scene.built": 1, "layout.empty": 0} | changes))


@cache
def usual():
    return list(map(built().render, range(60)))


def height(line):
    return extent(line.polygon)[not line.vertical]


@pytest.mark.parametrize(("share", "expected"), [(0, 0), (0.25, 2), (1, 8)])
def test_the_share_of_built_scenes_leaves_the_photographs_their_rounds(share, expected):
    samples = list(map(built(scene__built=share, size=(320, 240), layout__lines=(0, 0)).render, range(8)))
    assert sum(sample.background.startswith("built/") for sample in samples) == expected
    assert len({name for sample in samples for name in sample.photographs}) == 8 - expected


def test_the_layout_keeps_its_shares():
    lines = [line for sample in usual() for line in sample.lines]
    assert len(lines) / len(usual()) == pytest.approx(8.4, abs=0.8)
    heights = np.percentile([height(line) for line in lines], [5, 25, 50, 75, 95])
    assert heights == pytest.approx([16, 24, 40, 73, 172], rel=0.15)
    assert np.mean([line.vertical for line in lines]) == pytest.approx(0.13, abs=0.05)
    assert np.mean([not any("一" <= c <= "鿿" for c in line.text) for line in lines]) == pytest.approx(0.22, abs=0.06)


def test_labels_are_sound_and_some_names_run_off_the_frame():
    assert not [rule for sample in usual() for rule in broken_rules(sample, Recipe.load("street").keywords.words)]
    cut = [region for sample in usual() for region in sample.ignore if region.min() <= 0 or region[:, 0].max() >= 800]
    assert len(cut) > 10


def test_no_ignore_region_covers_a_line():
    for sample in usual():
        for region in sample.ignore:
            overlaps = (
                cv2.intersectConvexConvex(region, line.polygon)[0] for line in sample.lines if len(line.polygon) == 4
            )
            assert max(overlaps, default=0) < 1


def test_most_names_are_bright_on_a_dark_fascia():
    renderer, brighter = built(outputs__mask=True, outputs__clean=True, layout__lines=(1, 1), layout__vertical=0), []
    for sample in map(renderer.render, range(20)):
        ink = sample.mask > 128
        brighter.append(sample.image[ink].mean() > sample.clean[ink].mean())
    assert np.mean(brighter) > 0.6


@pytest.mark.parametrize("share", [0, 1])
def test_close_ups_are_tilted_and_long(share):
    samples = map(built(street__close_ups=1, scene__built=share).render, range(12))
    edges = [
        max((line.polygon[1] - line.polygon[0] for line in sample.lines), key=np.linalg.norm) for sample in samples
    ]
    assert np.median([abs(np.degrees(np.arctan2(dy, dx))) for dx, dy in edges]) > 8
    assert np.median(np.linalg.norm(edges, axis=1)) > (400 if share else 200)


def test_spread_letters_stand_ems_apart(on_grey):
    lines = [line for i in range(6) for line in on_grey(["大中"], street__spread=1, layout__blocks=0).render(i).lines]
    gaps = [np.linalg.norm(line.char_quads[1, 0] - line.char_quads[0, 1]) / height(line) for line in lines]
    assert np.median(gaps) > 1.3 and max(gaps) > 2


def test_own_rows_and_given_lines_are_drawn(tmp_path):
    rows = {f"第{number}号" for number in range(6)}
    (tmp_path / "rows.txt").write_text("\n".join(rows), "utf-8")
    samples = map(built(text__files=[tmp_path / "rows.txt"]).render, range(6))
    assert {line.text for sample in samples for line in sample.lines} == rows
    for index in range(4):
        assert "北京市海淀区中关村大街" in [line.text for line in built().render(index, "北京市海淀区中关村大街").lines]


def test_text_half_as_high_as_the_picture_finds_a_place():
    lines = [line for sample in map(built(layout__height=(300, 400)).render, range(4)) for line in sample.lines]
    assert np.median([height(line) for line in lines]) > 240


def test_very_high_text_keeps_the_share_of_columns():
    renderer = built(layout__height=(30, 100), layout__vertical=0.3, size=(400, 300))
    assert np.mean([line.vertical for i in range(120) for line in renderer.render(i).lines]) == pytest.approx(
        0.3, abs=0.08
    )


def test_paint_and_camera_move_no_label():
    other = built(camera__night=1, paint__neon=1, paint__extruded=0)
    for index, sample in enumerate(usual()[:4]):
        assert Counter(line.text for line in other.render(index).lines) == Counter(line.text for line in sample.lines)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(120, 900), st.integers(120, 900), st.integers(0, 999))
def test_any_shape_of_picture_is_built(width, height, index):
    sample = built(size=(width, height), layout__watermarks=0.1, layout__tilted=0.2).render(index)
    assert sample.lines and not list(broken_rules(sample, Recipe.load("street").keywords.words))


@pytest.mark.parametrize("seed", range(5))
def test_a_texture_lands_where_its_face_says(seed):
    rng = Random(seed)
    stage = Stage((400, 300), (rng.uniform(-4, 4), -1.5, -5), (0, -3, 0), rng.uniform(-0.5, 0.5), 300)
    face, texture = stage.front(-2, -4, 2, -2, 0), np.zeros((101, 201, 3), np.uint8)
    texture[18:23, 148:153] = 255
    stage.cover(face, [texture])
    spot = np.argwhere(stage.image[..., 0] > 128).mean(axis=0)[::-1] + 0.5
    assert spot == pytest.approx(project(face.to_image, np.array([[3, 0.4]], np.float32))[0], abs=1)
    assert spot == pytest.approx(stage.spot((1, -3.6, 0))[0], abs=1)
