from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synthtext_zh import InputError, Recipe
from synthtext_zh.glyphs import lookalikes
from synthtext_zh.glyphs.charsets import is_hanzi
from synthtext_zh.text.uses import use_of


@pytest.mark.parametrize("max_chars", [1, 2, 4, 9, 24])
@pytest.mark.parametrize("templates", ["street", "web"])
def test_lines_fit_and_are_tidy_and_drawable(mixer, lines, drawable, templates, max_chars):
    words, skipped = ["邮政", "Fort Road", "假一赔十"], Counter()
    source = mixer({"text.templates": [templates], "text.characters": 0.05, "keywords.words": words})
    for line in lines(source, 4000, max_chars, skipped):
        assert line in words or 1 <= len(line) <= max_chars
        assert line == " ".join(line.split()) and drawable.issuperset(line)
    assert not skipped


@pytest.mark.parametrize(("templates", "real"), [("street", (1, 2, 3, 4, 7)), ("web", (1, 2, 4, 6, 11))])
def test_lengths_are_near_those_of_real_lines(mixer, lines, templates, real):
    found = lines(mixer({"text.templates": [templates]}), 10_000, max_chars=16)
    lengths = [len(line) for line in found if any(map(is_hanzi, line))]
    assert np.abs(np.percentile(lengths, (5, 25, 50, 75, 95)) - real).max() <= 1


def test_lines_depend_on_the_generator_alone(mixer, lines):
    used = mixer({"keywords.words": ["邮政"]})
    lines(used, 50, max_chars=3)
    assert lines(used) == lines(mixer({"keywords.words": ["邮政"]}))


def test_character_lines_fill_their_max_chars_from_what_can_be_drawn(mixer, lines):
    found = lines(mixer({"text.characters": 1}, drawable="鼐a，𠮷 "), 100, 7, role="title")
    assert {len(line) for line in found} == {7}
    assert set("".join(found)) == set("鼐a，")


def test_rows_are_drawn_evenly_and_unchanged(mixer, lines):
    rows = ["甲", "，乙 丙（", "Tel: 010-12"]
    counts = Counter(lines(mixer({"keywords.words": ["邮政"], "keywords.share": 0}, rows), 3000))
    assert set(counts) == set(rows) and min(counts.values()) > 900


def test_a_long_row_is_cut_between_latin_words(mixer, lines):
    row = "the quick brown fox jumps over a lazy dog"
    found = lines(mixer(rows=[row]), 300)
    assert all(f" {line} " in f" {row} " for line in found)
    assert set(" ".join(found).split()) == set(row.split())


@given(st.lists(st.text("甲乙ab1 ，（😀", max_size=30), max_size=4), st.integers(1, 12))
def test_a_line_is_always_a_piece_of_one_row(mixer, lines, drawable, rows, max_chars):
    rows = [" ".join(row.split()) for row in [*rows, "丙"]]
    for line in lines(mixer(rows=rows), 40, max_chars):
        assert 1 <= len(line) <= max_chars and line == line.strip() and drawable.issuperset(line)
        assert any(line in row for row in rows)


def test_what_no_font_draws_is_counted_and_its_sides_are_not_joined(mixer, lines):
    skipped = Counter()
    assert set(lines(mixer(rows=["甲乙😀丙丁"]), 100, skipped=skipped)) == {"甲乙", "丙丁"}
    assert skipped == {"no font draws 😀 (U+1F600)": 100}


def test_one_drawable_row_among_many_is_found(mixer, lines):
    assert set(lines(mixer(rows=["😀"] * 777 + ["甲"] + ["😀"] * 222), 50)) == {"甲"}


@pytest.mark.parametrize(
    ("changes", "rows", "message"),
    [
        ({}, ["😀, 😀!"], r"rows\.txt: none of the text can be drawn: no font draws 😀"),
        ({}, [" ", "\u200b"], r"rows\.txt: holds no text"),
        ({"text.files": ["absent.txt"]}, None, r"absent\.txt: no such"),
        ({"keywords.words": ["好", "𠮷野"]}, None, "no font draws 𠮷 .* in 𠮷野"),
        ({"keywords.words": ["长" * 33]}, None, "keywords.words: .* limit of 32"),
        ({"coverage.charset": "gbk"}, None, "coverage.charset: no font draws 丂"),
    ],
)
def test_hopeless_settings_fail_at_once(mixer, changes, rows, message):
    with pytest.raises(InputError, match=message):
        mixer(changes, rows)


def test_keywords_are_cleaned_and_listed_once():
    assert Recipe().changed({"keywords.words": [" 邮\u200b政", "", "邮政", "A  B"]}).keywords.words == ("邮政", "A B")


def test_keywords_are_planted_at_their_share_evenly_and_in_every_place(mixer, lines):
    words = ["邮政", "银行", "假一赔十"]
    source = mixer({"keywords.words": words, "keywords.share": 0.3, "keywords.near_misses": 0.3}, ["北京银河"])
    hits = [(word, line) for line in lines(source, 6000) for _, word in source.keywords_in(line)]
    assert all(520 < count < 680 for count in Counter(word for word, _ in hits).values())
    places = Counter((line.startswith(word), line.endswith(word)) for word, line in hits)
    assert len(places) == 4 and min(places.values()) > 300


def test_latin_keywords_stand_as_whole_words(mixer, lines):
    found = lines(mixer({"keywords.words": ["Fort"], "keywords.share": 1}, ["send the men to it"]), 500, max_chars=14)
    assert all("Fort" in line.split() for line in found)
    assert set(" ".join(found).split()) == {"Fort", "send", "the", "men", "to", "it"}


def test_near_misses_are_look_alikes_parts_and_reversals(mixer, lines):
    changes = {"keywords.words": ["邮政局"], "keywords.share": 1e-6, "keywords.near_misses": 1}
    found = {line.replace("1", "") for line in lines(mixer(changes, ["1"]))}
    assert {lookalikes("邮")[0] + "政局", "邮政", "政局", "局政邮"} <= found
    assert "邮政局" not in found


@given(st.lists(st.text("正品牌", min_size=1, max_size=3), unique=True), st.text("正品牌 ", max_size=12))
def test_every_occurrence_is_found(mixer, words, text):
    truth = sorted((i, word) for word in words for i in range(len(text)) if text.startswith(word, i))
    assert mixer({"keywords.words": words}).keywords_in(text) == truth


def test_the_fingerprint_follows_the_rows_and_not_their_saving(mixer):
    prints = [mixer(rows=rows).fingerprint for rows in (["甲", "乙"], [" 甲\r", "", "乙"], ["甲", "丙"])]
    assert prints[0] == prints[1] != prints[2]


@pytest.mark.parametrize("recipe", ["web", "street"])
def test_each_bundled_keyword_has_phrases_that_hold_it(drawable, recipe):
    rng = Random(0)
    for word in Recipe.load(recipe).keywords.words:
        phrases = {use_of(rng, word, 20, drawable) for _ in range(60)}
        assert len(phrases) > 8 and all(word in phrase for phrase in phrases)


def test_a_bundled_keyword_stands_where_people_write_it(mixer, lines):
    source = mixer({"keywords.words": ["必究"], "keywords.share": 1, "keywords.near_misses": 0}, recipe="web")
    found = [line for line in lines(source, 400) if line != "必究"]
    assert np.mean([line.endswith("必究") and line[-3] in "图版用冒权者印造制袭载" for line in found]) > 0.85
