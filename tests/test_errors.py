import pytest
from click.testing import CliRunner
from PIL import Image

from spotter.cli import main as spotter
from synthtext_zh.cli import main as synthzh
from synthtext_zh.errors import InputError, require


def test_the_hint_for_a_missing_extra_names_its_packages():
    with pytest.raises(InputError, match=r'no_such_module is not installed .*: pip install "lmdb>=[\d.]+"$'):
        require("no_such_module", "export")


@pytest.mark.parametrize(
    ("command", "meant"),
    [
        ("synthzh render out --recipe stret", "street"),
        ("synthzh render out --set curved=1", "layout.curved"),
        ("synthzh render out --set layot.curvd=1", "layout.curved"),
        ("synthzh render out --set camera.vertical=1", "document.vertical or layout.vertical"),
        ("synthzh render out --set scene.kind=documents", "document"),
        ("synthzh fonts audit --charset gb2321", "gb2312"),
        ("synthzh export in out --format paddle_rec", "paddle-rec"),
        ("spotter find a.png --set search.size=3", "search.sizes"),
        ("spotter find a.png --set sizes=3", "search.sizes"),
        ("spotter train run --preset lit", "lite"),
        ("spotter train run --set recipe.layout.vertcal=0", "layout.vertical"),
        ("spotter train-reader run --set learningrate=1", "learning_rate"),
    ],
)
def test_a_mistyped_name_gets_the_nearest_one(tmp_path, monkeypatch, command, meant):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (8, 8)).save("a.png")
    program, *arguments = command.split()
    result = CliRunner().invoke({"synthzh": synthzh, "spotter": spotter}[program], arguments)
    assert result.exit_code and f"; did you mean {meant}?" in result.stderr
