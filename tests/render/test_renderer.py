import os
import pickle
import subprocess
import sys
from collections import Counter

import cv2
import numpy as np
import pytest
from PIL import Image

from synthtext_zh import InputError, Recipe, Renderer
from synthtext_zh.files.storage import bundled


def lines_of(renderer, count):
    return [line for index in range(count) for line in renderer.render(index).lines]


@pytest.mark.parametrize("name", ["street", "web", "lines"])
def test_a_sample_depends_on_seed_and_index_alone(name):
    first = Renderer(Recipe.load(name), seed=5)
    forwards = [first.render(index).jpeg for index in range(8)]
    second = pickle.loads(pickle.dumps(first))  # as a DataLoader sends it to a worker
    assert [second.render(index).jpeg for index in np.arange(8)[::-1]][::-1] == forwards
    assert [sample.jpeg for sample in first.render_many(range(8))] == forwards
    assert len({*forwards, Renderer(Recipe.load(name), seed=6).render(0).jpeg}) == 9


def test_keywords_are_planted_evenly_whatever_their_length(on_grey):
    words = ["店", "超市", "有限责任公司"]
    renderer = on_grey(["山川"], keywords__words=words, keywords__share=1, keywords__near_misses=0)
    counts = Counter(word.text for index in range(100) for word in renderer.render(index).keywords)
    assert min(counts[word] for word in words) > 0.7 * max(counts.values())


def test_a_line_that_no_font_covers_falls_back_by_character(on_grey):
    fonts = [bundled("fonts") / name for name in ("NotoSansSC-Regular.woff2", "Quicksand-Medium.ttf")]
    assert {line.text for line in lines_of(on_grey(["中Å文"], fonts=fonts), 3)} == {"中Å文"}


@pytest.mark.parametrize("asset", ["backgrounds", "fonts"])
def test_a_second_set_from_other_assets_has_other_text_with_the_same_seed(tmp_path, asset):
    sets = []
    for shade, font in ((90, "NotoSansSC-Regular.woff2"), (200, "NotoSansSC-Black.woff2")):
        Image.new("RGB", (800, 600), (shade,) * 3).save(tmp_path / f"{shade}.png")
        choice = {"backgrounds": tmp_path / f"{shade}.png", "fonts": [bundled("fonts") / font]}[asset]
        lines = lines_of(Renderer(Recipe.load("web").changed({asset: choice})), 20)
        sets.append({line.text for line in lines if len(line.text) > 7})
    assert len(sets[0] & sets[1]) < 0.1 * len(sets[0])


def test_the_way_in_which_photographs_are_prepared_moves_no_random_choice(tmp_path):
    Image.new("RGB", (800, 600), (90, 90, 90)).save(tmp_path / "wall.png")
    recipe = Recipe.load("lines").changed({"backgrounds": tmp_path})
    searched, trusted = (Renderer(recipe.changed({"scene.find_text": find})) for find in (True, False))
    assert searched.fingerprints != trusted.fingerprints
    assert searched.render(0).jpeg == trusted.render(0).jpeg


@pytest.mark.parametrize("name", ["street", "web", "lines"])
def test_a_given_line_is_drawn_whole(name):
    renderer, text = Renderer(Recipe.load(name)), "请勿在此处停放 Bikes 2027"
    for index in range(5):
        texts = [line.text for line in renderer.render(index, text=f" {text}\n").lines]
        assert texts == [text] if name == "lines" else text in texts
    with pytest.raises(InputError, match="no font draws 𐀀"):
        renderer.render(0, text="a𐀀")
    with pytest.raises(InputError, match="empty"):
        renderer.render(0, text=" ")


@pytest.mark.parametrize("name", ["street", "web", "lines"])
def test_coverage_draws_every_character(name, tmp_path):
    chars = "龟鼎麟霹雳魑魅魍魉饕餮耄耋鬈髯"
    (tmp_path / "chars.txt").write_text(chars, "utf-8")
    renderer = Renderer(Recipe.load(name).changed({"coverage": {"charset": str(tmp_path / "chars.txt"), "times": 3}}))
    counts = Counter("".join(line.text for line in lines_of(renderer, renderer.images_for_coverage)))
    assert min(counts[char] for char in chars) >= 3


@pytest.mark.parametrize("picture", ["white", "noise"])
def test_every_sample_gets_lines(picture, tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8) | (255 if picture == "white" else 0)
    Image.fromarray(pixels).save(tmp_path / "a.png")
    renderer = Renderer(
        Recipe.load("street").changed(
            {"backgrounds": tmp_path, "layout.empty": 0, "layout.lines": (8, 14), "layout.height": (14, 80)}
        )
    )
    assert min(len(renderer.render(index).lines) for index in range(10)) >= 3


@pytest.mark.parametrize("name", ["street", "web"])
def test_text_keeps_off_labelled_text_in_a_background(name, tmp_path):
    Image.new("RGB", (800, 600), "gray").save(tmp_path / "a.jpg")
    (tmp_path / "a.txt").write_text("200,200,600,200,600,330,200,330,旧字\n", "utf-8")
    changes = {"backgrounds": tmp_path, "layout.curved": 0, "advert": {"illegible": 0, "tiled": 0}}
    renderer = Renderer(Recipe.load(name).changed(changes))
    samples = [renderer.render(index) for index in range(30)]
    assert sum(len(sample.ignore) for sample in samples) > 10
    for sample in samples:
        assert not any(cv2.intersectConvexConvex(a, b.polygon)[0] > 0 for a in sample.ignore for b in sample.lines)


def test_no_room_is_a_quick_error(on_grey):
    with pytest.raises(InputError, match="no room"):
        on_grey(size=(32, 32), layout__min_height=60).render(0)


def test_indices_and_seeds_are_whole_numbers_of_any_type():
    renderer = Renderer(Recipe.load("lines"), np.int64(2))
    assert renderer.render(np.int32(1)).jpeg == Renderer(Recipe.load("lines"), 2).render(1).jpeg
    with pytest.raises(IndexError, match="no sample -1"):
        renderer.render(-1)
    with pytest.raises(TypeError):
        renderer.render(1.5)


def test_bundled_keywords_do_not_stop_a_font_that_lacks_them(on_grey):
    renderer = on_grey(
        ["Open"],
        fonts=[bundled("fonts") / "Quicksand-Medium.ttf"],
        keywords={"words": Recipe.load("street").keywords.words, "share": 0.9},
    )
    sample = renderer.render(0)
    assert "keywords.words: no font draws 中" in renderer.problems[0]
    assert {line.text for line in sample.lines} == {"Open"}
    assert any(reason.startswith("no font draws") for reason in sample.skipped)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_rendering_is_serial_leaves_the_callers_threads_alone_and_survives_a_fork():
    script = """
import multiprocessing, cv2, numpy as np
from synthtext_zh import Recipe, Renderer
threads = []
def note(image): return threads.append(cv2.getNumThreads()) or image
def jpeg(index): return Renderer(Recipe.load("web"), picture_effects=[note]).render(index).jpeg
cv2.setNumThreads(4)
first = jpeg(0)
assert threads == [1] and cv2.getNumThreads() == 4
cv2.GaussianBlur(np.zeros((2000, 2000), np.uint8), (5, 5), 1)  # starts the pool
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.apply_async(jpeg, [0]).get(100) == first
"""
    subprocess.run([sys.executable, "-c", script], check=True)
