import numpy as np
import pytest
import shapely
from click.testing import CliRunner
from PIL import Image

from spotter import Spotter
from spotter.cli import main
from spotter.drawing import _caption
from spotter.search.metrics import average_precision, iou
from synthtext_zh import Recipe, Renderer

WORDS = ("火锅", "熊猫", "图书馆")


def test_the_bundled_model_finds_the_keywords_of_mtwi2018(tmp_path):
    recipe = Recipe.load("mtwi2018").changed({"size": (320, 320), "layout.lines": (4, 6), "keywords.share": 0.6})
    renderer, spotter = Renderer(recipe, seed=99), Spotter()
    samples = [renderer.render(index) for index in range(10)]
    for index, sample in enumerate(samples):
        (tmp_path / f"{index}.jpg").write_bytes(sample.jpeg)
    assert set(spotter.keywords) == set(recipe.keywords.words)
    scores = [found.scores[word] for found in spotter.search(tmp_path) for word in spotter.keywords]
    truth = [any(word in line.text for line in sample.lines) for sample in samples for word in spotter.keywords]
    assert average_precision(scores, truth) > 0.8


@pytest.fixture(scope="module")
def streets(tmp_path_factory):
    """A folder of pictures with keywords that the R-CNN was not trained on, and their samples."""
    changes = {"size": (480, 360), "layout.lines": (3, 4), "keywords.words": WORDS, "keywords.share": 0.4}
    folder, renderer = tmp_path_factory.mktemp("streets"), Renderer(Recipe.load("street").changed(changes), seed=99)
    samples = [renderer.render(index) for index in range(16)]
    for index, sample in enumerate(samples):
        (folder / f"{index:02}.jpg").write_bytes(sample.jpeg)
    return folder, samples


def best_hit(found, word, sample):
    """A hit in an ignore region is neither right nor wrong: a line that the frame cuts may still show a keyword."""
    ignored = shapely.union_all([shapely.Polygon(region).buffer(0) for region in sample.ignore])
    hits = [hit for hit in found.hits if not ignored.contains(shapely.Point(hit.polygon.mean(0)))]
    return max((hit.score for hit in hits if hit.keyword == word), default=0)


def test_the_bundled_reader_finds_other_keywords_where_they_stand(streets):
    folder, samples = streets
    results = Spotter(WORDS).search(folder)
    scores = [best_hit(found, word, sample) for found, sample in zip(results, samples, strict=True) for word in WORDS]
    truth = [any(word in line.text for line in sample.lines) for sample in samples for word in WORDS]
    assert average_precision(scores, truth) > 0.8  # of so few keywords, one may be lost in clutter
    placed = [
        any(hit.keyword == keyword.text and iou(hit.polygon, keyword.polygon) > 0.5 for hit in found.hits)
        for found, sample in zip(results, samples, strict=True)
        for keyword in sample.keywords
    ]
    assert len(placed) >= 8 and sum(placed) >= 0.75 * len(placed)


@pytest.mark.parametrize("axis", [0, 1])
def test_both_models_find_each_place_once_in_a_very_long_picture(tmp_path, axis):
    words, text = ("包邮", "火锅"), _caption("正宗火锅底料全场买就包邮到家啦", 24)  # 30 x 364 px
    # The first two pieces overlap from 765 to 1024: side by side, each lacks an end of the second line.
    starts = [40, 850 if axis else 700, 3700]
    long = np.full((4084, 420, 3) if axis else (200, 4084, 3), 255, np.uint8)
    for start in starts:
        left, top = (20, start) if axis else (start, 80)
        long[top : top + text.shape[0], left : left + text.shape[1]] = text
    Image.fromarray(long).save(tmp_path / "long.png")
    [found] = Spotter(words).search(tmp_path)
    for word, middle in zip(words, [15, 15] if axis else [11 * 24, 3 * 24], strict=True):
        places = sorted(hit.polygon.mean(0)[axis] for hit in found.hits if hit.keyword == word)
        assert places == pytest.approx(np.add(starts, middle), abs=10)
    assert len(found.lines) == (3 if axis else 4)


def test_search_settings_reach_the_readers_detector_past_the_cache(streets):
    picture = streets[0] / "00.jpg"
    [usual], [blind] = (Spotter("火锅", changes=each).search(picture) for each in ({}, {"search.sizes": [32]}))
    assert usual.lines and [line.tolist() for line in blind.lines] != [line.tolist() for line in usual.lines]


def test_training_from_bundled_keeps_its_detector_and_takes_new_keywords(streets, tmp_path):
    options = ["--from=bundled", "--keyword=熊猫", "--steps=1", "--set=batch=1"]
    done = CliRunner().invoke(main, ["train", str(tmp_path / "run"), *options])
    assert done.exit_code == 0, done.output
    [found] = Spotter(model=tmp_path / "run").search(streets[0] / "00.jpg")
    assert list(found.scores) == ["熊猫"]
    assert any(iou(line, truth.polygon) > 0.7 for line in found.lines for truth in streets[1][0].lines)
