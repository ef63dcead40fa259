import re
from random import Random

import pytest

from synthtext_zh import InputError, Recipe
from synthtext_zh.text import TextRequest
from synthtext_zh.text.cutting import shorten
from synthtext_zh.text.templates import Templates


def templates(tmp_path, content):
    (tmp_path / "own.toml").write_text(content, encoding="utf-8")
    (tmp_path / "recipe.toml").write_text('text.templates = ["own.toml"]')
    return Templates(Recipe.load(tmp_path / "recipe.toml").text.templates[0])


def test_the_notation(tmp_path):
    own, rng = templates(tmp_path, 'title = "{kind}_{01-12}-{#3}*3 {surname}"\nkind = "甲 乙"'), Random(0)
    lines = [own.line(TextRequest(rng, "price", 20)) for _ in range(1000)]
    coded = [line for line in lines if len(line) > 1]
    assert 700 < len(coded) < 800
    assert all(re.fullmatch(r"[甲乙] (0[1-9]|1[0-2])-\d{3}", line) for line in coded)


@pytest.mark.parametrize(
    ("max_chars", "line"), [(11, "北京宏达科技有限公司"), (8, "宏达科技有限公司"), (5, "北京宏达")]
)
def test_a_long_phrase_is_cut_between_its_slots(tmp_path, max_chars, line):
    own = templates(tmp_path, 'title = "北京{x}科技{y}"\nx = "宏达"\ny = "有限公司"')
    assert own.line(TextRequest(Random(0), "title", max_chars)) == line


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('title = "{nope}"', "title: {nope} is not a slot"),
        ('title = "{9-1}"', "title: {9-1} is not a slot"),
        ('title = "{x}"\nx = "{title}"', "circle"),
        ('title = ["a"]', "title: expected one string"),
        ('detail = "a"', "title: missing"),
        ('title = "{x}{x}"\nx = "' + "{A}" * 150 + '"', "at most 200"),
        ("title = ", "own.toml"),
    ],
)
def test_a_faulty_file_is_named_with_its_slot(tmp_path, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        templates(tmp_path, content)


def test_a_cut_phrase_does_not_end_in_a_colon(tmp_path):
    own = templates(tmp_path, 'title = "电话{colon}{#8}"')
    assert {own.line(TextRequest(Random(seed), "title", 4)) for seed in range(20)} == {"电话"}
    assert shorten("主营：五金建材", 3) == "主营"
    assert shorten("原价：¥186", 5) == "原价"
