from pathlib import Path

import pytest

import spotter.models
from spotter.models.rcnn.settings import RcnnPreset
from spotter.models.reader.settings import ReaderPreset
from synthtext_zh.glyphs import FontSet

FILES = sorted(Path(spotter.models.__file__).parent.glob("*/presets/*.toml"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_preset_names_no_font_that_a_machine_may_lack(file):
    preset = {"rcnn": RcnnPreset, "reader": ReaderPreset}[file.parents[1].name].load(file.stem)
    for recipe in preset.load_recipes()[:1]:
        assert FontSet.load(["bundled"], recipe.glyphs).chars
