"""What the recipe's `layout` table says is what comes out."""

import math
from itertools import groupby

import numpy as np
import pytest
from PIL import Image

from synthtext_zh import Recipe, Renderer
from synthtext_zh.geometry import extent
from synthtext_zh.reading_order import reading_order


def lines_of(renderer, count):
    return [line for index in range(count) for line in renderer.render(index).lines]


def heights(lines):
    return [extent(line.polygon)[not line.vertical] for line in lines if len(line.polygon) == 4]


def degrees(line):
    dx, dy = line.polygon[1] - line.polygon[0]
    return abs(math.degrees(math.atan2(dy, dx)))


def test_shares_are_of_lines(on_grey):
    lines = lines_of(on_grey(layout={"vertical": 0.3, "curved": 0.2, "latin": 0.4, "height": (18, 30)}), 150)
    assert np.mean([line.vertical for line in lines]) == pytest.approx(0.3, abs=0.06)
    assert np.mean([len(line.polygon) > 4 for line in lines]) == pytest.approx(0.2, abs=0.06)
    assert np.mean([not any("一" <= c <= "鿿" for c in line.text) for line in lines]) == pytest.approx(0.4, abs=0.06)


def test_shares_of_tilted_signs(on_grey):
    lines = lines_of(on_grey(["大中"], layout={"tilted": 0.3, "extreme": 0.2, "blocks": 0, "height": (18, 30)}), 150)
    assert np.mean([9 < degrees(line) < 45 for line in lines]) == pytest.approx(0.3, abs=0.06)
    assert np.mean([degrees(line) >= 45 for line in lines]) == pytest.approx(0.2, abs=0.06)


@pytest.mark.parametrize("share", [0.001, 0.2, 0.7])
def test_the_share_of_boards_is_met_and_counted(on_grey, share):
    renderer = on_grey(layout={"boards": share, "height": (18, 40)}, outputs__clean=True)
    seen, counted = [], np.zeros(2)
    for sample in map(renderer.render, range(80)):
        counted += sample.counts["signs on boards (in photographs)"]
        for _, (line, *_) in groupby(sample.lines, lambda line: line.block):
            x, y = line.polygon.mean(0).astype(int)
            seen.append(np.abs(sample.clean[y, x].astype(int) - 200).max() > 2)
    assert np.mean(seen) == pytest.approx(share, abs=0.05)
    assert counted[0] / counted[1] == pytest.approx(np.mean(seen), abs=0.02)


def test_real_photographs_get_no_more_boards_than_asked_for():
    renderer = Renderer(Recipe.load("street").changed({"layout.boards": 0.2, "scene.built": 0, "layout.empty": 0}))
    boards, signs = np.sum(
        [renderer.render(index).counts["signs on boards (in photographs)"] for index in range(50)], axis=0
    )
    assert boards / signs == pytest.approx(0.2, abs=0.05)


def test_heights_follow_the_percentiles(on_grey):
    lines = lines_of(on_grey(["大中"], layout__height=(16, 20, 30, 40, 60), layout__blocks=0), 150)
    assert np.percentile(heights(lines), [5, 25, 50, 75, 95]) == pytest.approx([16, 20, 30, 40, 60], rel=0.12)


@pytest.mark.parametrize("name", ["street", "web"])
def test_high_text_gives_fewer_and_shorter_lines_not_smaller_ones(name):
    found = heights(lines_of(Renderer(Recipe.load(name).changed({"layout.height": (60, 100)})), 25))
    assert 66 < np.median(found) < 85 and np.percentile(found, 5) > 50


def test_short_rows_are_drawn_whole(on_grey):
    row = "北京市海淀区中关村大街"
    assert {line.text for line in lines_of(on_grey([row], layout__height=(30, 120)), 10)} == {row}


def test_long_rows_are_cut_to_the_space_that_is_there(tmp_path):
    row = "北京市海淀区中关村大街二十七号院东门向北一百米路西第三家" * 4
    (tmp_path / "rows.txt").write_text(row, "utf-8")
    changes = {"text.files": [tmp_path / "rows.txt"], "layout.lines": (8, 14), "layout.height": (14, 70)}
    lines = lines_of(Renderer(Recipe.load("street").changed(changes)), 20)
    assert len(lines) > 20 * 6 and all(line.text in row for line in lines)


@pytest.mark.parametrize("name", ["street", "web", "lines"])
def test_no_lines_gives_pictures_with_no_text(name):
    sample = Renderer(Recipe.load(name).changed({"layout.lines": (0, 0), "outputs.clean": True})).render(0)
    assert not sample.lines and not sample.ignore and sample.jpeg == sample.clean_jpeg


@pytest.mark.parametrize("name", ["street", "web", "lines"])
def test_n_samples_use_all_of_n_photographs_and_rows(name, tmp_path):
    (tmp_path / "photos").mkdir()
    for number in range(12):
        Image.new("RGB", (320, 240), (100 + number, 120, 140)).save(tmp_path / f"photos/{number}.png")
    rows = {f"第{number}号" for number in range(12)}
    (tmp_path / "rows.txt").write_text("\n".join(rows), "utf-8")
    changes = {"backgrounds": tmp_path / "photos", "text.files": [tmp_path / "rows.txt"]}
    samples = list(map(Renderer(Recipe.load(name).changed(changes)).render, range(12)))
    assert len({sample.photographs for sample in samples}) == 12
    assert {line.text for sample in samples for line in sample.lines} == rows


def test_the_lines_of_a_block_follow_each_other_in_reading_order(on_grey):
    renderer = on_grey(layout={"blocks": 1, "vertical": 0.4, "lines": (8, 8), "height": (16, 30)})
    longest = 0
    for sample in map(renderer.render, range(20)):
        blocks = [list(lines) for _, lines in groupby(sample.lines, lambda line: line.block)]
        assert [block[0].block for block in blocks] == list(range(len(blocks)))
        for block in blocks:
            x, y = np.array([line.polygon.mean(0) for line in block]).T
            assert (np.diff(-x if block[0].vertical else y) > 0).all()
            longest = max(longest, len(block))
    assert longest > 2


def test_blocks_are_read_by_rows_and_columns_from_the_right():
    def box(x, y, width, height):
        return np.array([[x, y], [x + width, y + height]], np.float32)

    rows = [box(200, 12, 80, 30), box(0, 100, 80, 30), box(0, 15, 80, 30)]
    assert reading_order(rows, [False] * 3) == [2, 0, 1]
    assert reading_order([box(0, 0, 30, 200), box(50, 5, 30, 180)], [True, True]) == [1, 0]
