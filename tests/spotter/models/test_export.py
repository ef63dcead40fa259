"""ONNX files give what torch gives, at sizes other than those they were traced at."""

from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from click.testing import CliRunner

from spotter import Spotter
from spotter.cli import main
from spotter.models.bundled import BUNDLED_RCNN, BUNDLED_READER
from spotter.models.card import Card, read_card, read_notes
from spotter.models.devices import fast_dtype, pick_device
from spotter.models.inference import TorchNetwork
from spotter.models.modelfile import save_model
from spotter.models.reader.network import Network
from spotter.models.reader.settings import NetworkSettings
from synthtext_zh import InputError
from synthtext_zh.reading import BUNDLED_DETECTOR, BUNDLED_RECOGNISER, RECOGNISER_OUTPUTS, OnnxNetwork

VERSION_1 = Path(__file__).parents[1] / "version-1/keywords.safetensors"
SMALL = {"channels": (4, 6, 8), "blocks": (0, 0, 1), "hidden": 6, "embedding": 8}


@pytest.fixture(autouse=True)
def full_precision(monkeypatch):
    monkeypatch.setattr("spotter.models.devices.fast_dtype", lambda device: torch.float32)


def export(model, path, *options):
    result = CliRunner().invoke(main, ["export", str(model), str(path), *options], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert {opset.domain for opset in onnx.load(path).opset_import} == {""}
    return path


@pytest.mark.parametrize("changes", [{}, {"search.masks": 1, "search.lines": "regions", "search.look": 0}])
def test_an_exported_rcnn_finds_what_it_found_before(sample_at, tmp_path, changes):
    path = export(VERSION_1, tmp_path / "m.onnx", *(f"--set={key}={value}" for key, value in changes.items()))
    pictures = [sample_at(1).image, sample_at(2).image[:40], np.full((9, 9, 3), 255, np.uint8)]
    before, after = Spotter(model=VERSION_1, changes=changes).search(*pictures), Spotter(model=path).search(*pictures)
    assert any(found.hits for found in before)
    for old, new in zip(before, after, strict=True):
        assert new.scores == pytest.approx(old.scores, abs=0.01) and len(new.lines) == len(old.lines)


@pytest.mark.parametrize("changes", [{}, {"kind": "handwriting", "stride": 4, "front_end": "zones"}])
def test_an_exported_reader_gives_the_same_posteriors(tmp_path, changes):
    torch.manual_seed(0)
    settings = NetworkSettings(**SMALL, **changes)
    card = Card(kind="reader", settings=settings.model_dump(mode="json"), alphabet="abcdefgh")
    save_model(tmp_path / "m.safetensors", card, Network(settings, 9).state_dict())
    networks = (
        TorchNetwork.load(tmp_path / "m.safetensors", torch.device("cpu")),
        OnnxNetwork(export(tmp_path / "m.safetensors", tmp_path / "m.onnx")),
    )
    lines = np.random.default_rng(0).integers(0, 256, (3, 32, 96, settings.colours), np.uint8)
    for vertical in {False, settings.kind == "scene"}:
        inputs = {"lines": lines, "vertical": np.array(vertical)}
        (_, old), (_, new) = (network.run(RECOGNISER_OUTPUTS, inputs) for network in networks)
        assert new == pytest.approx(old, abs=1e-3)


def test_int8_is_close_to_float(poster, tmp_path, monkeypatch):
    monkeypatch.setattr("spotter.models.quantise._PICTURES", 1)
    inputs = {"image": np.array(poster("口口 十十", size=(192, 96), px=16))}
    [old] = TorchNetwork.load(VERSION_1, torch.device("cpu")).run(["cores"], inputs)
    [new] = OnnxNetwork(export(VERSION_1, tmp_path / "m.onnx", "--int8")).run(["cores"], inputs)
    assert old.max() > 0.5 and 0 < np.abs(new - old).mean() < 0.01


@pytest.mark.parametrize(("path", "source"), [(BUNDLED_DETECTOR, BUNDLED_RCNN), (BUNDLED_RECOGNISER, BUNDLED_READER)])
def test_the_bundled_onnx_files_are_current_and_cannot_overflow_without_vnni(path, source):
    card, trained = OnnxNetwork(path).card, read_card(source)
    assert (card["steps"], card["samples"]) == (trained.steps, trained.samples)
    tensors = map(onnx.numpy_helper.to_array, onnx.load(path).graph.initializer)
    largest = max(np.abs(tensor.astype(int)).max() for tensor in tensors if tensor.dtype == np.int8)
    assert 2 * 255 * largest < 2**15


@pytest.mark.parametrize("path", [BUNDLED_RCNN, BUNDLED_READER])
def test_the_bundled_weights_have_a_checksum(path):
    assert "crc32" in read_notes(path)


def test_mps_is_taken_where_there_is_one(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    with pytest.raises(InputError, match="no such device"):
        pick_device("mps")
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert pick_device("mps").type == "mps" and fast_dtype(pick_device("mps")) == torch.float32
