"""What `find` and `read` print and write, with the bundled models."""

import csv
import html
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from spotter import Found, Hit
from spotter.cli import main
from spotter.search.reports import write_csv
from spotter.search.review import write_review
from synthtext_zh.formats import read_labelled
from synthtext_zh.geometry import rectangle

ROWS = ["老街火锅今日开业", "全场商品包邮到家"]
BOX = rectangle(100, 30, 175, 70)


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments), "--workers=1"], catch_exceptions=False)


@pytest.fixture(scope="module")
def photos(poster, tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for index in range(6):
        poster(*ROWS, size=(360, 150)).save(folder / f"hit{index}.png")
    poster("周末特价活动", size=(360, 150)).save(folder / "other.png")
    (folder / "notes.pdf").write_bytes(b"%PDF")
    return folder


def test_find_lists_and_draws_every_hit_and_nothing_else(photos, tmp_path):
    result = run("find", photos, "--keyword", "火锅,熊猫", "--draw", tmp_path, "--json", tmp_path / "r.json")
    rows = [row.split("\t") for row in result.stdout.splitlines()]
    assert sorted((word, Path(path).name) for word, _, path in rows) == [("火锅", f"hit{i}.png") for i in range(6)]
    assert sorted(path.name for path in tmp_path.glob("*.jpg")) == [f"hit{i}.png.hits.jpg" for i in range(6)]
    assert "not a picture (.pdf): 1" in result.stderr and "6 hits in 6 of 7 images" in result.stderr
    images = json.loads((tmp_path / "r.json").read_text("utf-8"))["images"]
    assert [list(image["scores"]) for image in images] == [["火锅", "熊猫"]] * 7


def test_top_ranks_whatever_the_scores(photos):
    assert run("find", photos, "--keyword", "熊猫").stdout == ""
    assert len(run("find", photos, "--keyword", "熊猫", "--top", 2).stdout.splitlines()) == 2


def test_the_threshold_decides_what_is_a_hit(photos):
    """The other script scores under the plain one."""
    result = run("find", photos / "hit0.png", "--keyword", "火锅,火鍋", "--threshold", 0.95)
    assert [row.split("\t")[0] for row in result.stdout.splitlines()] == ["火锅"]


def test_the_exit_status_tells_of_a_keyword_that_was_not_searched(photos, tmp_path):
    result = run("find", photos, "--keyword", "한,火锅,熊猫", "--html", tmp_path / "r.html")
    assert re.findall('class="absent">(.*?)<', (tmp_path / "r.html").read_text("utf-8")) == ["熊猫"]
    assert result.exit_code == 3 and "Could not search for 한" in result.stderr and result.stdout.count("火锅") == 6


def test_progress_is_shown_in_a_log(photos, monkeypatch):
    monkeypatch.setattr(sys.modules["synthtext_zh.cli.progress"], "_LOG", 0)
    assert "7/7" in run("find", photos, "--keyword", "火锅").stderr


def test_read_gives_text_json_drawings_and_labels_that_we_open(photos, tmp_path):
    folder = Path(shutil.copytree(photos, tmp_path / "photos"))
    outputs = ["--json", tmp_path / "r.json", "--labels", folder / "Label.txt", "--draw", folder / "drawn"]
    for _ in range(2):
        assert "13 lines in 7 images" in run("read", folder, *outputs).stderr
    images = json.loads((tmp_path / "r.json").read_text("utf-8"))["images"]
    assert len(images) == 7 and [line["text"] for line in images[0]["lines"]] == ROWS
    assert (folder / "Label.txt").read_text("utf-8").startswith("photos/hit0.png\t[{")
    assert [list(picture.texts) for picture in read_labelled(folder)] == [ROWS] * 6 + [["周末特价活动"]]
    assert len(list((folder / "drawn").iterdir())) == 7
    assert run("read", photos / "hit0.png").stdout.splitlines() == ROWS


def test_labels_that_a_person_corrected_are_kept(photos, tmp_path):
    command = ("read", photos / "hit0.png", "--labels", tmp_path / "Label.txt")
    run(*command)
    corrected = (tmp_path / "Label.txt").read_text("utf-8").replace("老街", "老家")
    (tmp_path / "Label.txt").write_text(corrected, "utf-8")
    assert run(*command).exit_code == 1 and (tmp_path / "Label.txt").read_text("utf-8") == corrected


def test_a_spreadsheet_gets_text_as_text(tmp_path):
    lines = ["=1+1", "@火锅", '火锅,"好"', "13800138000123", "5-1"]
    hits = tuple(Hit("火锅", 0.9 - index / 10, BOX, line) for index, line in enumerate(lines))
    write_csv(tmp_path / "hits.csv", [Found(Path("-a.jpg"), {"火锅": 0.9}, hits)])
    text = (tmp_path / "hits.csv").read_bytes().decode()
    rows = list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))
    assert text[0] == "\ufeff" and rows[0]["file"] == "'-a.jpg" and rows[0]["right"] == "175"
    assert [row["line"] for row in rows] == ["'=1+1", "'@火锅", '火锅,"好"', "'13800138000123", "'5-1"]


def test_the_base_install_goes_from_photographs_to_a_review_page(photos, tmp_path):
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'torchvision', 'timm', 'safetensors', 'onnx']))\n"
        "from spotter.cli import main; main()"
    )
    command = [sys.executable, "-c", code, "find", photos / "hit0.png", "--keyword", "火锅,包邮"]
    cold = {**os.environ, "SYNTHZH_CACHE": str(tmp_path / "cache")}
    subprocess.run([*command, "--html", tmp_path / "r.html"], check=True, env=cold)
    assert (tmp_path / "r.html").read_text("utf-8").count('<img src="data:image/jpeg') == 2
    failed = subprocess.run([*command, "--device", "cuda"], capture_output=True, text=True, check=False)
    assert "Error: torch is not installed (extra [spotter]): pip install " in failed.stderr


_DRIVER = """<iframe src="review.html" onload="
const page = this.contentDocument, seen = [];
const shown = () => [...page.querySelectorAll('figure')].filter(figure => figure.offsetWidth)
  .map(figure => figure.querySelector('.line').textContent + (figure.closest('.doubtful') ? '?' : ''));
const set = (id, value) => {
  page.getElementById(id).value = value;
  page.getElementById(id).dispatchEvent(new Event('input'));
  seen.push(shown());
};
seen.push([...page.images].every(image => image.naturalWidth > 0), shown());
set('keyword', '火锅');
set('score', 0.7);
document.body.textContent = JSON.stringify(seen);
"></iframe>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_review_page_filters_in_a_browser(photos, tmp_path):
    markup = '<b onclick="x">&</b>'
    hits = (Hit(markup, 0.95, BOX, markup), Hit("火锅", 0.9, BOX, "best"), Hit("火锅", 0.6, BOX, "fair", 1, BOX + 9))
    scores, doubtful = {"火锅": 0.9, markup: 0.95, "熊猫": 0}, (Hit("火锅", 0.3, np.roll(BOX, 1, 0), "weak"),)
    results = [Found(photos / "hit0.png", scores, hits, (), doubtful)]
    write_review(tmp_path / "review.html", results, list(scores), 0.5, [], 1)
    (tmp_path / "driver.html").write_text(_DRIVER, "utf-8-sig")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync allow-file-access-from-files dump-dom"
    flags += " no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    options = [f"--{flag}" for flag in flags.split()] + [f"--user-data-dir={tmp_path / 'profile'}"]
    command = ["chromium", *options, (tmp_path / "driver.html").as_uri()]
    page = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", page, re.DOTALL)[1]))
    assert seen == [True, ["best", "fair", "weak?", markup], ["best", "fair", "weak?"], ["best"]]


def test_lines_under_the_least_score_are_left_out(photos, tmp_path):
    def lines(*options):
        run("read", photos / "hit0.png", "--json", tmp_path / "r.json", *options)
        return json.loads((tmp_path / "r.json").read_text("utf-8"))["images"][0]["lines"]

    worst, best = sorted(lines(), key=lambda line: line["score"])
    assert lines("--min-score", (worst["score"] + best["score"]) / 2) == [best]
