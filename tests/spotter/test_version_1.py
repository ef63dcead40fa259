"""A model file of format 1, which every release must open."""

import json
from pathlib import Path

from click.testing import CliRunner

from spotter.cli import main


def test_a_version_1_model_still_finds_its_keywords(unseen, tmp_path):
    model = Path(__file__).parent / "version-1/keywords.safetensors"
    done = CliRunner().invoke(main, ["eval", str(unseen), "--model", str(model), "--json", str(tmp_path / "a.json")])
    assert done.exit_code == 0, done.output
    figures = json.loads((tmp_path / "a.json").read_text("utf-8"))
    assert set(figures["AP"]) == {"口口", "十十"} and figures["mAP"] > 0.95
