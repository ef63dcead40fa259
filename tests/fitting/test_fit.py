"""`synthzh fit`, from start to end, on pictures whose text is known because it was rendered."""

import json
import shutil
from statistics import median

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from synthtext_zh import Recipe, Renderer
from synthtext_zh.cli import main
from synthtext_zh.fitting import run
from synthtext_zh.fitting.survey import Surveyor
from synthtext_zh.formats import LabelledImage
from synthtext_zh.geometry import extent

ROWS = ["新鲜牛奶", "全场特价", "欢迎光临", "进口水果", "今日推荐", "免费送货"]
BLUE = (20, 40, 170)


def synthzh(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="module", autouse=True)
def few_probes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "_PROBES_A_PICTURE", 1)
        yield


def rendered(folder, count, **changes):
    """Blue text on yellow, as files in `folder`/photos."""
    (folder / "rows.txt").write_text("\n".join(ROWS), "utf-8")
    (folder / "blue.json").write_text(json.dumps({"schemes": [{"text": "#1428aa", "ground": "#f0e6a0"}]}))
    Image.new("RGB", (320, 240), (240, 230, 160)).save(folder / "wall.png")
    settings = {"backgrounds": folder / "wall.png", "palette": folder / "blue.json", "camera.quality": (70, 70)}
    renderer = Renderer(Recipe.load("plain").changed(settings | {"text.files": [folder / "rows.txt"]} | changes))
    samples = list(map(renderer.render, range(count)))
    (folder / "photos").mkdir()
    for number, sample in enumerate(samples):
        (folder / "photos" / f"<i>{number}.jpg").write_bytes(sample.jpeg)
    return samples


def signs(folder, count):
    layout = {"layout.lines": (3, 3), "layout.height": (30, 36), "layout.blocks": 0}
    return rendered(folder, count, size=(320, 240), **layout, **{"scene.kind": "street"})


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    real = signs(folder, 3)
    (folder / "photos" / "broken.jpg").write_bytes(real[0].jpeg[:100])
    result = synthzh("fit", folder / "photos", "--output", folder / "mine", "--workers", 1)
    assert result.exit_code == 0, result.output
    return folder, real, result.output


def test_samples_are_like_the_pictures(fitted, tmp_path):
    folder, real, _ = fitted
    moved = shutil.copytree(folder / "mine", tmp_path / "elsewhere")
    recipe = Recipe.load(moved / "recipe.toml")
    assert recipe.scene.kind == "rewrite" and recipe.camera.quality == (70, 70) and recipe.size == (320, 240)
    ours = list(map(Renderer(recipe.changed({"scenes": []})).render, range(12)))
    for measure in (lambda line: extent(line.polygon)[1], lambda line: len(line.text)):
        theirs, mine = (median(measure(line) for sample in side for line in sample.lines) for side in (real, ours))
        assert mine == pytest.approx(theirs, rel=0.25)
    assert median(len(sample.lines) for sample in ours) == pytest.approx(3, abs=1)
    texts = [line.text for sample in ours for line in sample.lines]
    assert set(texts) - set(ROWS) and np.mean([char in "".join(ROWS) for char in "".join(texts)]) > 0.5
    scheme = json.loads((moved / "palette.json").read_text())["schemes"][0]
    assert tuple(bytes.fromhex(scheme["text"][1:])) == pytest.approx(BLUE, abs=50)


def test_the_backgrounds_hold_no_text(fitted):
    pictures = list((fitted[0] / "mine" / "backgrounds").glob("*.jpg"))
    assert len(pictures) == 3
    assert all(np.asarray(Image.open(path))[..., 0].min() > 215 for path in pictures)


def test_it_says_what_it_skipped_and_whose_the_files_are(fitted):
    folder, _, output = fitted
    page, recipe = ((folder / "mine" / name).read_text("utf-8") for name in ("report.html", "recipe.toml"))
    assert "broken.jpg" in output and "Fitted to 3 of 4 pictures; none had labels" in output
    assert all("pictures and" in text and "words" in text for text in (output, page, recipe))
    assert "&lt;i&gt;" in page and "<i>" not in page


def test_its_samples_verify(fitted, tmp_path):
    recipe = fitted[0] / "mine" / "recipe.toml"
    assert synthzh("render", tmp_path / "out", "--recipe", recipe, "--count", 16, "--workers", 1).exit_code == 0
    assert synthzh("verify", tmp_path / "out", "--workers", 1).exit_code == 0


def test_a_second_fit_is_the_same_with_more_workers_and_spares_edits(fitted, tmp_path):
    photos, first = shutil.copytree(fitted[0] / "photos", tmp_path / "photos"), fitted[0] / "mine"
    mine = shutil.copytree(first, photos / "mine")  # among the pictures, where it must not be read as more of them
    assert synthzh("fit", photos, "--output", mine, "--workers", 2).exit_code == 0
    for name in ("recipe.toml", "lines.txt", "backgrounds/0000.jpg", "backgrounds/0000.places.json"):
        assert (mine / name).read_bytes() == (first / name).read_bytes()
    (mine / "recipe.toml").write_text("count = 5")
    result = synthzh("fit", photos, "--output", mine)
    assert result.exit_code and "edited" in result.output and (mine / "recipe.toml").read_text() == "count = 5"


def test_labels_give_the_words_and_what_they_call_illegible_is_ignored(tmp_path):
    (sample,) = signs(tmp_path, 1)
    texts = ["龘鑫銀行", "犇骉飯店", "###"]
    rows = [",".join([*map(str, line.polygon.ravel()), text]) for line, text in zip(sample.lines, texts, strict=True)]
    (tmp_path / "photos" / "<i>0.txt").write_text("\n".join([*rows, "2,2,9,2,9,9,2,9,###"]), "utf-8")
    assert synthzh("fit", tmp_path / "photos", "--output", tmp_path / "mine", "--workers", 1).exit_code == 0
    assert "鑫银行" in (tmp_path / "mine" / "lines.txt").read_text("utf-8")
    assert Recipe.load(tmp_path / "mine" / "recipe.toml").text.traditional == 1
    assert "[[2.0, 2.0], [9.0, 2.0]" in (tmp_path / "mine" / "backgrounds" / "Label.txt").read_text()


def test_line_crops_give_a_recipe_for_lines(tmp_path):
    rendered(tmp_path, 6, size=(400, 40))
    assert synthzh("fit", tmp_path / "photos", "--output", tmp_path / "mine", "--workers", 1).exit_code == 0
    recipe = Recipe.load(tmp_path / "mine" / "recipe.toml")
    assert recipe.scene.kind == "line" and not recipe.scenes
    samples = list(map(Renderer(recipe).render, range(15)))
    assert all(sample.size[1] == 40 and len(sample.lines) == 1 for sample in samples)
    colours = [np.median(sample.image, axis=(0, 1)) for sample in samples]
    assert np.median(colours, axis=0) == pytest.approx((240, 230, 160), abs=50)


def test_pictures_with_no_text_are_refused_and_leave_nothing(grey_wall, tmp_path):
    result = synthzh("fit", grey_wall, "--output", tmp_path / "mine")
    assert result.exit_code and "no legible text" in result.output
    assert not any((tmp_path / "mine").iterdir())


@pytest.mark.parametrize(("size", "kept"), [((1, 1), (1, 1)), ((900, 2), (900, 2)), ((4000, 3000), (2000, 1500))])
def test_pictures_of_any_size_are_surveyed(tmp_path, size, kept):
    Image.new("L", size, 90).save(tmp_path / "a.png")
    findings = Surveyor(tmp_path, (), are_lines=False)(("b.jpg", LabelledImage(tmp_path / "a.png", (), None)))
    assert findings.observation.size == Image.open(tmp_path / "b.jpg").size == kept


def test_a_kind_with_no_room_is_left_out(fitted):
    recipe = Recipe.load(fitted[0] / "mine" / "recipe.toml")
    assert run._can_render(recipe, "street")
    assert not run._can_render(recipe.changed({"size": (16, 16), "layout.min_height": 40}), "street")
