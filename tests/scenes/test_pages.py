"""The recipes document, receipt and screen."""

from itertools import pairwise
from random import Random

import numpy as np
import pytest

from synthtext_zh import Recipe, Renderer
from synthtext_zh.exports.transcript import transcript
from synthtext_zh.files.storage import bundled
from synthtext_zh.shards.rules import broken_rules

NAMES = ["document", "receipt", "screen"]
SIZES = {"document": (560, 760), "receipt": (400, 800), "screen": (640, 400)}
HANZI = "的一是在不了有和人这中大为上个国我以要他时来用们生到作地于出就分对成会可主发年动"


def renderer(name, flat=True, **changes):
    settings = {"size": SIZES[name], "layout.empty": 0, "document.text_size": (13, 18)}
    settings |= {"camera": Recipe.load("plain").camera.model_dump()} if flat else {}
    return Renderer(Recipe.load(name).changed(settings).changed(changes))


def samples(name, count=3, **changes):
    return list(map(renderer(name, **changes).render, range(count)))


def text_of(sample):
    return "".join(line.text for line in sample.lines)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """Short and long rows of random characters, so that no piece of it occurs twice."""
    rng, path = Random(0), tmp_path_factory.mktemp("book") / "book.txt"
    rows = (
        "，".join("".join(rng.choices(HANZI, k=rng.randint(4, 12))) for _ in range(rng.choice([1, 3, 12, 40]))) + "。"
        for _ in range(200)
    )
    path.write_text("\n".join(rows), "utf-8")
    return path


@pytest.mark.parametrize("name", NAMES)
def test_samples_obey_every_rule_and_hold_their_keywords(name):
    words = ["火锅", "有限公司"]
    made = samples(name, 8, flat=False, **{"keywords.words": words, "outputs.mask": True})
    assert not [fault for sample in made for fault in broken_rules(sample, words)]
    assert {keyword.text for sample in made for keyword in sample.keywords} == set(words)
    assert np.mean([len(sample.lines) for sample in made]) > 12


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("size", [(16, 16), (700, 100), (100, 700)])
def test_any_size_works(name, size):
    for sample in samples(name, 4, flat=False, size=size):
        assert sample.size == size and not broken_rules(sample, [])


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("font", ["Pacifico-Regular.woff2", "MaShanZheng_400Regular.woff2"])
def test_one_font_of_any_kind_is_enough(name, font):
    for sample in samples(name, 2, fonts=[bundled("fonts") / font]):
        assert sample.lines and not broken_rules(sample, [])


@pytest.mark.parametrize("name", NAMES)
def test_no_lines_means_no_text(name):
    for sample in samples(name, **{"layout.lines": (0, 0), "outputs.clean": True, "document.seals": 1}):
        assert not sample.lines and sample.jpeg == sample.clean_jpeg


@pytest.mark.parametrize("name", NAMES)
def test_given_text_and_coverage_are_whole(name):
    line = "饕餮盛宴，欢迎各位新老顾客光临本店品尝 OK"
    assert all(line in [each.text for each in renderer(name, False).render(i, line).lines] for i in range(2))
    covering = renderer(name, False, **{"coverage.charset": "ascii", "coverage.per_image": 30})
    seen = "".join(text_of(covering.render(i)) for i in range(covering.images_for_coverage))
    assert set(seen) >= set(map(chr, range(33, 127)))


@pytest.mark.parametrize("name", NAMES)
def test_traditional_pages_have_no_simplified_characters(name):
    text = "".join(map(text_of, samples(name, 4, **{"text.traditional": 1})))
    assert set(text) & set("這們為個時數單發") and not set(text) & set("这们为个时数单发")


@pytest.mark.parametrize("kind", ["tables", "figures", "forms", "vertical", "columns", "seals"])
def test_a_users_text_flows_through_each_page_with_nothing_lost_or_added(book, kind):
    whole, starts = book.read_text("utf-8").replace("\n", ""), []
    for sample in samples("document", 8, **{"text.files": [book], f"document.{kind}": 1}):
        assert len(text_of(sample)) > 50 and text_of(sample) in whole
        starts.append(whole.index(text_of(sample)))
    assert starts[0] == 0 and starts == sorted(set(starts))


def test_the_recipe_shows_nearly_all_of_a_users_text_about_twice(book):
    whole = book.read_text("utf-8").replace("\n", "")
    full_size = Recipe.load("document")
    changes = {"text.files": [book], "size": full_size.size, "document.text_size": full_size.document.text_size}
    times_shown = np.zeros(len(whole), int)
    for text in map(text_of, samples("document", 30, **changes)):
        start = whole.index(text)
        times_shown[start : start + len(text)] += 1
    times_shown = times_shown[:start]  # up to the last page
    assert np.mean(times_shown > 0) > 0.95 and times_shown.mean() < 2.3


def test_the_shares_of_pages_come_out():
    changes = {"size": (260, 480), "document": {"text_size": (11, 12), "forms": 0, "vertical": 0.3, "seals": 0.5}}
    made = samples("document", 60, **changes)
    vertical = [any(line.vertical for line in sample.lines) for sample in made]
    tables = [any(line.cell for line in each.lines) for each, tall in zip(made, vertical, strict=True) if not tall]
    assert np.mean(vertical) == pytest.approx(0.3, abs=0.12)
    assert np.mean(tables) == pytest.approx(0.45, abs=0.15)


def test_vertical_text_is_read_from_the_right():
    for sample in samples("document", **{"document.vertical": 1}):
        columns = [line for line in sample.lines if line.vertical]
        steps = [b.polygon[0, 0] - a.polygon[0, 0] for a, b in pairwise(columns)]
        assert len(columns) > 8 and sum(step > 0 for step in steps) <= 1  # once, for a second tier


def test_a_seal_has_a_red_curved_line():
    for sample in samples("document", **{"document.seals": 1, "document.text_size": (20, 20), "outputs.mask": True}):
        (curved,) = [line for line in sample.lines if len(line.polygon) > 4]
        (left, top), (right, bottom) = curved.char_quads[1].min(0).astype(int), curved.char_quads[1].max(0).astype(int)
        red, green, _ = sample.image[top:bottom, left:right][sample.mask[top:bottom, left:right] > 128].mean(0)
        assert red > green + 70


def test_a_receipt_adds_up_in_aligned_columns():
    for sample in samples("receipt"):
        amounts = [line for line in sample.lines if line.cell and (line.cell.table, line.cell.column) == (0, 3)][1:]
        total = next(line for line in sample.lines if line.cell and line.cell[:3] == (1, 0, 1))
        assert sum(float(line.text) for line in amounts) == pytest.approx(float(total.text))
        assert np.ptp([line.polygon[1, 0] for line in amounts]) < 3
        assert f"| {amounts[0].text} |" in transcript(sample.lines)


def test_screens_are_dark_or_light_as_asked_and_sharp_at_11_px():
    for dark in (0, 1):
        changes = {"screen": {"dark": dark, "subtitles": 0, "text_size": (11, 11)}, "outputs.mask": True}
        for sample in samples("screen", 3, **changes):
            assert (np.median(sample.image) < 128) == dark
            assert (sample.mask > 170).sum() > 0.15 * (sample.mask > 0).sum()


@pytest.mark.parametrize("name", NAMES)
def test_no_line_of_a_page_is_lost_for_want_of_space(name):
    made = samples(name, 12, size=Recipe.load(name).size, **{"document.forms": 0.6})
    assert not any(sample.skipped for sample in made)


def test_a_fold_does_not_shade_the_desk():
    changes = {"size": (800, 800)}
    for flat, folded in zip(
        *(samples("receipt", 4, **changes, **{"camera.folds": share}) for share in (0, 1)), strict=True
    ):
        assert folded.image[:, :30].mean() == pytest.approx(flat.image[:, :30].mean(), abs=1)
        assert folded.image.mean() < flat.image.mean() - 0.5
