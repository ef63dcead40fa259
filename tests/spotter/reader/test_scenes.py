"""The scene reader from end to end, on lines of three hanzi that the renderer draws."""

import numpy as np
import pytest

from spotter import Spotter
from spotter.models.reader.settings import Distortion
from spotter.search.metrics import iou
from synthtext_zh import Recipe, Renderer

RECIPE = """
extends = "plain"
size = [512, 32]
text.files = ["text.txt"]
keywords.words = ["口十"]
layout.vertical = 0.5
"""


@pytest.fixture(scope="module")
def trained(train, tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("scenes"), np.random.default_rng(0)
    rows = ["".join(rng.choice(list("口十三"), rng.integers(3, 6))) for _ in range(200)]
    (folder / "text.txt").write_text("\n".join(rows), encoding="utf-8")
    (folder / "recipe.toml").write_text(RECIPE, encoding="utf-8")
    changes = [f"charsets=['{folder / 'text.txt'}']", "batch=8", "strip=256", "learning_rate=0.01"]
    changes += ["recipe.layout.vertical=0.5", *(f"distortion.{kind}=0" for kind in Distortion.model_fields)]
    changes += [f"cropping.{kind}=0" for kind in ("tight", "neighbours", "watermarks", "small", "scanned", "turned")]
    model = train(folder / "run", "--recipe", folder / "recipe.toml", "--steps", 250, changes=changes).model
    renderer = Renderer(Recipe.load(folder / "recipe.toml"), seed=1)
    return model, [renderer.render(i) for i in range(60)]


@pytest.mark.parametrize("vertical", [False, True])
def test_hits_lie_on_the_keyword(trained, tmp_path, vertical):
    model, samples = trained
    samples = [sample for sample in samples if sample.lines[0].vertical == vertical]
    paths = [tmp_path / f"{i}.jpg" for i in range(len(samples))]
    for path, sample in zip(paths, samples, strict=True):
        path.write_bytes(sample.jpeg)
    results = list(Spotter("口十", reader=model, lines=True, device="cpu").find(paths))
    overlaps = [
        max((iou(hit.polygon, keyword.polygon) for hit in found.hits), default=0)
        for found, sample in zip(results, samples, strict=True)
        for keyword in sample.keywords
    ]
    assert len(overlaps) >= 5 and np.mean(np.array(overlaps) > 0.6) >= 0.7
    assert np.mean([bool(found.hits) for found, s in zip(results, samples, strict=True) if not s.keywords]) < 0.2
    assert all(len(found.lines) == 1 for found in results)
