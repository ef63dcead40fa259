import random

import cv2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spotter.models.reader.batches import Batcher
from spotter.models.reader.distortion import distort
from spotter.models.reader.settings import Distortion, ReaderPreset
from spotter.training.reader import Trainee
from synthtext_zh.files.pictures import encode_jpeg
from synthtext_zh.formats import LabelledImage
from synthtext_zh.geometry import project, rectangle
from synthtext_zh.labels import Line, Sample
from synthtext_zh.reading.alphabet import Alphabet
from synthtext_zh.reading.crops import MID, Crop
from synthtext_zh.reading.polygons import along, part
from synthtext_zh.reading.strips import GAP, pack

COLOURS = {"红": (255, 0, 0), "绿": (0, 255, 0), "蓝": (0, 0, 255)}
ALPHABET = Alphabet.of(COLOURS)
SEEN = np.array([[1, 0.1, 30], [0.05, 1, 30], [3e-4, 2e-4, 1]])


def coloured(text, shape):
    """A sample whose characters are plain squares, each of the colour that it names."""
    count = len(text)
    if shape == "curved":
        angles = np.linspace(-0.7, 0.7, count + 1)
        rays = np.stack([np.sin(angles), -np.cos(angles)], axis=1)
        top, bottom = (
            (radius * rays + (450, 25 * count + 80)).astype(np.float32) for radius in (25 * count + 36, 25 * count)
        )
        quads, polygon = np.stack([top[:-1], top[1:], bottom[1:], bottom[:-1]], 1), np.vstack([top, bottom[::-1]])
    else:
        step = np.array([0, 36] if shape == "vertical" else [36, 0], np.float32)
        quads = project(SEEN, np.stack([rectangle(0, 0, 36, 36) + i * step for i in range(count)]))
        polygon = project(SEEN, rectangle(0, 0, *(36 + (count - 1) * step)))
    image = np.full((900, 900, 3), 85, np.uint8)
    for char, quad in zip(text, quads, strict=True):
        cv2.fillPoly(image, [quad.round().astype(np.int32)], COLOURS[char])
    return Sample(encode_jpeg(image), (900, 900), (Line(text, polygon, quads, shape == "vertical", ""),), (), (), "")


def batch_of(shapes, seed=0, **changes):
    rng = random.Random(seed)
    texts = ["".join(rng.choices(list(COLOURS), k=count)) for count in (3, 4, 7, 21) for _ in shapes]
    preset = ReaderPreset().changed(
        {"strip": 384, "cropping": dict.fromkeys(["small", "scanned", "turned", "watermarks", "textless"], 0)} | changes
    )
    return Batcher(preset, ALPHABET)(list(map(coloured, texts, shapes * 4)), rng), texts, preset


@pytest.mark.parametrize("shape", ["straight", "vertical", "curved"])
def test_each_character_is_labelled_at_its_middle(shape):
    batch, texts, _ = batch_of([shape])
    assert batch["pixels"].shape[1:] == (32, 384, 3)
    assert batch["horizontal"] == (0 if shape == "vertical" else len(batch["pixels"]))
    strips, frames = np.nonzero(batch["frames"].numpy().T > 0)
    labels = batch["frames"].numpy().T[strips, frames]
    assert labels.tolist() == batch["labels"].tolist() and len(labels) == len("".join(texts))
    for offset in (-2, 9):
        shown = batch["pixels"].numpy()[strips, 16, 8 * frames + offset].argmax(axis=1)
        assert "".join(list(COLOURS)[channel] for channel in shown) == ALPHABET.decode(labels)


@pytest.mark.parametrize("shape", ["straight", "vertical", "curved"])
def test_part_undoes_along(shape):
    (line,) = coloured("红绿蓝红绿", shape).lines
    start, end = along(line.polygon, line.vertical, line.char_quads[[1, 3], [0, 2]])
    piece = part(line.polygon, line.vertical, start, end)
    assert piece[[0, len(piece) // 2]] == pytest.approx(line.char_quads[[1, 3], [0, 2]], abs=0.1)


@given(st.lists(st.tuples(st.integers(1, 300), st.booleans()), min_size=1, max_size=40))
def test_packed_crops_are_whole_and_apart(shapes):
    crops = [Crop(np.full((4, n, 1), i, np.uint8), vertical, (0, 1)) for i, (n, vertical) in enumerate(shapes)]
    strips = pack(crops, 128)
    assert (strips.pixels != MID).sum() == 4 * sum(n for n, _ in shapes)
    for row, places in enumerate(strips.places):
        for index, left in places:
            length, vertical = shapes[index]
            assert left % GAP == 0 and vertical == (row >= strips.horizontal)
            assert strips.pixels[row, 0, left : left + length + GAP, 0].tolist() == [index] * length + [MID] * GAP


def test_distortion_leaves_characters_in_their_frames():
    torch.manual_seed(0)
    strips = torch.zeros(64, 3, 32, 256)
    strips[..., 6:26, 120:136] = 2
    moved = distort(strips, Distortion(light=0, noise=0, relief=0)).abs().sum((1, 2))
    middles = (moved * (torch.arange(256) + 0.5)).sum(1) / moved.sum(1)
    assert 0.1 < (middles - 128).abs().max() < 4


@pytest.mark.parametrize("shapes", [["straight"], ["vertical"], ["straight", "vertical"]])
@pytest.mark.parametrize("front_end", ["conv", "zones"])
def test_every_parameter_gets_a_gradient(shapes, front_end):
    batch, _, preset = batch_of(shapes, **{"network.channels": [4, 4, 4], "network.front_end": front_end})
    model = Trainee(preset, len(ALPHABET))
    sum(model(batch).values()).backward()
    assert all(p.grad is not None and p.grad.isfinite().all() for p in model.parameters())


@pytest.mark.parametrize("frozen", [False, True])
def test_frozen_statistics_stay_as_they_were(frozen):
    batch, _, preset = batch_of(["straight"], **{"network.channels": [4, 4, 4], "frozen_statistics": frozen})
    model = Trainee(preset, len(ALPHABET)).train()
    model(batch)
    assert any(value.any() for name, value in model.state_dict().items() if "running_mean" in name) != frozen


def test_real_lines_lose_their_fine_detail_only_if_asked(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), np.tile(np.repeat(np.uint8([0, 255]), 2), (32, 40)))
    line = LabelledImage(tmp_path / "a.png", ("红绿蓝",), (rectangle(0, 0, 160, 32),))

    def steepness(share):
        preset = ReaderPreset().changed({"cropping.small_real": share, "cropping.min_hanzi_px": 4})
        pixels = Batcher(preset, ALPHABET)([line] * 4, random.Random(0))["pixels"]
        return pixels.float().diff(dim=2).abs().sum()

    assert steepness(1) < steepness(0) / 2


def test_the_chinese_network_fits_in_12_mb_at_half_precision():
    weights = Trainee(ReaderPreset.load("chinese"), 11_000).state_dict().values()
    assert sum(tensor.numel() * (2 if tensor.ndim > 1 else 4) for tensor in weights) < 12_000_000
