import re
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from synthtext_zh import InputError, Recipe, Renderer
from synthtext_zh.settings import assignments


def keys(values, prefix=""):
    for key, value in values.items():
        yield from keys(value, f"{key}.") if isinstance(value, dict) and value else [prefix + key]


KEYS = list(keys(Recipe().model_dump()))


def test_the_papers_corpora():
    street, web = Recipe.load("rctw17"), Recipe.load("mtwi2018")
    assert (street.count, street.scene.kind, len(street.keywords.words)) == (130_000, "street", 30)
    assert (web.count, web.scene.kind, len(web.keywords.words)) == (160_000, "advert", 30)


def test_a_file_extends_another_and_its_paths_start_at_its_own_folder(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base/a.toml").write_text('extends = "web"\nbackgrounds = "photos"\n[layout]\ncurved = 0.5')
    (tmp_path / "b.toml").write_text('extends = "base/a.toml"\r\n[layout] # 竖排\r\nvertical = 0.4', "utf-8-sig")
    recipe = Recipe.load(tmp_path / "b.toml")
    assert (recipe.layout.vertical, recipe.layout.curved, recipe.size) == (0.4, 0.5, (800, 800))
    assert recipe.backgrounds == tmp_path / "base/photos"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[layout]\nvertcal = 0.1", "layout.vertcal: unknown key"),
        ("[layout]\nvertical = 1.5", "layout.vertical"),
        ("[layout]\nlines = [9, 3]", "layout.lines"),
        ("[camera]\nnoise = nan", "camera.noise"),
        ('extends = "a.toml"', "circle"),
        ('extends = "stret"', "a.toml: extends: stret"),
        ("", "no settings"),
        ("size = ", "a.toml"),
        ("[layout]\nvertcal = 0.1", "did you mean layout.vertical"),
        ('backgrounds = "C:\\Users\\李\\photos"', "line 1: write a Windows path in single quotes"),
        ('count = 3\nfonts = ["a", "D:\\new\\fonts"]', "line 2: write a Windows path in single quotes"),
        ('[text]\nfiles = ["data\\text.txt"]', "line 2: write a Windows path in single quotes"),
        ('[scene]\nkind = "stret"', "scene.kind: stret is not street"),
    ],
)
def test_a_fault_is_named(tmp_path, text, named):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(InputError, match=named):
        Recipe.load(tmp_path / "a.toml")


def test_backslashes_that_are_meant_are_left_alone(tmp_path):
    text = r"""# "C:\Users"
    backgrounds = 'C:\Users'
    palette = "C:\\Users\\a.json"
    keywords.words = ["5\"寸", "火\u9505"]
    """
    (tmp_path / "a.toml").write_text(text, "utf-8")
    recipe = Recipe.load(tmp_path / "a.toml")
    assert (recipe.backgrounds.name, recipe.keywords.words) == (r"C:\Users", ('5"寸', "火锅"))


def test_a_windows_path_in_an_assignment_is_text():
    assert assignments([r"backgrounds=D:\new"]) == {"backgrounds": r"D:\new"}


def test_assignments_are_toml_or_plain_text():
    found = assignments(["a.b=0", "c = [1, 2]", "d=false", "e=照片/一", "f="])
    assert found == {"a.b": 0, "c": [1, 2], "d": False, "e": "照片/一", "f": ""}


@given(st.sampled_from([*KEYS, "", ".", "layout", "size.x"]), st.text() | st.sampled_from(["[]", "{}", "~no/x", "-1"]))
def test_any_assignment_gives_a_recipe_or_our_error(key, value):
    try:
        recipe = Recipe().changed(assignments([f"{key}={value}"]))
    except InputError as error:
        assert str(error)
    else:
        assert Recipe.model_validate_json(recipe.model_dump_json()) == recipe


ODD = [b"\0", b"\xff", b"[", b'"', b"\n", b"=", b"-", b"9" * 5000, b"[" * 5000, b"\\u0000", b"x" * 300]


@given(st.integers(0, 2000), st.integers(0, 9), st.sampled_from(ODD))
@example(0, 0, b'extends = "\\u0000"\n')
@example(0, 0, b'extends = "' + b"x" * 300 + b'"\n')
@example(0, 0, b"x = " + b"[" * 5000)
@example(0, 0, b"x = " + b"9" * 5000 + b"\n")
def test_any_damage_to_a_file_gives_a_recipe_or_our_error(tmp_path_factory, place, cut, splice):
    data = (Path(__file__).parent / "version-1/recipe.toml").read_bytes()
    place %= len(data)
    (path := tmp_path_factory.getbasetemp() / "damaged.toml").write_bytes(data[:place] + splice + data[place + cut :])
    try:
        assert Recipe.load(path).count >= 1
    except InputError as error:
        assert "damaged.toml" in str(error)


def test_a_version_1_recipe_with_every_key_and_its_palette_still_render():
    recipe = Recipe.load(Path(__file__).parent / "version-1/recipe.toml")
    assert (recipe.keywords.words, recipe.layout.watermarks) == (("正品", "包邮"), 0.16)
    assert Renderer(recipe).render(0).image.shape == (320, 320, 3)


def test_the_manual_lists_every_key():
    manual = "".join(
        (Path(__file__).parents[1] / f"docs/{name}.md").read_text("utf-8") for name in ("recipes", "effects")
    )
    assert set(re.findall(r"^\| `([\w.]+)`", manual, re.MULTILINE)) >= set(KEYS)


def test_one_value_in_place_of_a_list_is_told_how_to_write_one():
    with pytest.raises(InputError, match="size: write a list in brackets"):
        Recipe().changed({"size": "320x240"})
