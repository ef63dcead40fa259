import pytest

from spotter import Spotter
from spotter.metrics import average_precision
from synthtext_zh import InputError, Recipe, Renderer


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


def test_another_keyword_asks_for_a_reader():
    with pytest.raises(InputError, match=r"火锅.*--reader"):
        Spotter(["包邮", "火锅"])
