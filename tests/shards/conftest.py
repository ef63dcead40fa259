"""Samples made by hand, with labels known by construction, and the `synthzh` command in and out of process."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from synthtext_zh import Keyword, Line, Recipe, Sample
from synthtext_zh.cli import main
from synthtext_zh.files.parallel import LocalPool
from synthtext_zh.files.pictures import encode_jpeg
from synthtext_zh.geometry import rectangle
from synthtext_zh.labels import Cell, encode_mask
from synthtext_zh.shards.build import build

CELL = 16
# Tests that a shell started in the background would pass on its SIG_IGN.
HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"


def straight(text, x, y, vertical=False):
    dx, dy = (0, CELL) if vertical else (CELL, 0)
    corners = [(x + i * dx, y + i * dy) for i in range(len(text))]
    quads = np.array([rectangle(left, top, left + CELL, top + CELL) for left, top in corners])
    return Line(text, rectangle(x, y, *quads[-1, 2]), quads, vertical, "Test Sans")


def curved(text, x, y):
    top = np.array([(x + i * CELL, y + (i - len(text) / 2) ** 2) for i in range(len(text) + 1)], np.float32)
    bottom = top + np.float32([0, CELL])
    quads = np.stack([top[:-1], top[1:], bottom[1:], bottom[:-1]], axis=1)
    return Line(text, np.concatenate([top, bottom[::-1]]), quads, False, "Test Serif")


def make_sample(index, texts=("中国 A,1", "大学", "弯曲文字")):
    """A horizontal, a vertical and a curved line, and an ignored region. A line's first cell is red, the rest blue."""
    shift = Random(index).randrange(8)
    lines = straight(texts[0], 8 + shift, 8), straight(texts[1], 8, 32, True), curved(texts[2], 40, 40)
    size = 200 + index % 3, 120
    image = np.full((size[1], size[0], 3), 255, np.uint8)
    for line in lines:
        for place, quad in enumerate(line.char_quads.astype(int)):
            image[quad[0, 1] : quad[2, 1], quad[0, 0] : quad[2, 0]] = (0, 0, 255) if place else (255, 0, 0)
    keywords = (Keyword("中国", rectangle(8 + shift, 8, 8 + shift + 2 * CELL, 8 + CELL), 0),) * (texts[0][:2] == "中国")
    ignore = (np.float32([[150, 90], [190, 90], [195, 100], [190, 110], [150, 110]]),)
    skipped = {"no room": 2} if index % 2 else {}
    name = f"照片 {index}.jpg"
    return Sample(encode_jpeg(image), size, lines, keywords, ignore, name, skipped, photographs=(name,))


def make_full_sample(index):
    """With every optional group: the last two lines are cells of a table."""
    sample = make_sample(index)
    first, second, third = sample.lines
    lines = replace(first, block=5), replace(second, cell=Cell(0, 0, 0)), replace(third, cell=Cell(0, 1, 0, 1, 2))
    mask = np.uint8(sample.image[..., 1] < 128) * 255
    extras = {"mask_png": encode_mask(mask), "clean_jpeg": encode_jpeg(np.full_like(sample.image, (0, 200, 200)))}
    return replace(sample, lines=lines, counts={"signs on boards": (index % 2, 2)}, **extras)


@dataclass
class HandRenderer:
    """Stands in for `Renderer`, and notes what it was asked for."""

    recipe: Recipe
    make: object = make_sample
    seed: int = 0
    fingerprints: dict = field(default_factory=lambda: {"fonts": "a", "backgrounds": "b"})
    images_for_coverage: int = 0
    asked: list = field(default_factory=list)

    def render(self, index):
        self.asked.append(index)
        return self.make(index)

    def render_many(self, indices):
        return map(self.render, indices)


@pytest.fixture
def sample_at():
    return make_sample


@pytest.fixture
def full_sample_at():
    return make_full_sample


@pytest.fixture
def renderer():
    def make(count=10, changes=(), **others):
        recipe = Recipe().changed({"count": count, "shard_size": 4, "keywords.words": ["中国", "no"], **dict(changes)})
        return HandRenderer(recipe, **others)

    return make


@pytest.fixture
def write(tmp_path, renderer):
    def run(*arguments, name="set", **options):
        build(tmp_path / name, renderer(*arguments, **options), LocalPool(1))
        return tmp_path / name

    return run


@pytest.fixture(scope="session")
def contents():
    return lambda folder: {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


@pytest.fixture(scope="session")
def plain():
    """A sample as values that compare with ==."""

    def convert(sample):
        lines = [
            (x.text, x.polygon.tolist(), x.char_quads.tolist(), x.vertical, x.font, x.block, x.cell)
            for x in sample.lines
        ]
        keywords = [(x.text, x.polygon.tolist(), x.line) for x in sample.keywords]
        ignore = [polygon.tolist() for polygon in sample.ignore]
        optional = dict(sample.counts), sample.photographs, sample.mask_png, sample.clean_jpeg
        return sample.jpeg, sample.size, lines, keywords, ignore, sample.background, dict(sample.skipped), optional

    return convert


@pytest.fixture(scope="session")
def synthzh():
    """Run the command in this process; any exception that it does not turn into a message fails the test."""
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def start():
    """Start Python in a process group of its own, which ends with the test."""
    started = []

    def run(*arguments, before="", module=None, **options):
        script = f"{HEED_CTRL_C}\n{before}\nfrom synthtext_zh.cli import main\nmain()"
        program = ["-m", module] if module else ["-c", script]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8", **options}
        command = [sys.executable, *program, *map(str, arguments)]
        started.append(subprocess.Popen(command, start_new_session=True, **options))
        return started[-1]

    yield run
    for process in started:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, 9)
            process.communicate()


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.005)

    return wait
