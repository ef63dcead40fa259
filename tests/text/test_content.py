"""Shops, adverts, documents, receipts and screens."""

import re
from collections import Counter
from decimal import Decimal
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthtext_zh.text import Shop
from synthtext_zh.text.content.adverts import Part
from synthtext_zh.text.pinyin import syllables
from synthtext_zh.text.traditional import looks_traditional

PLAIN = {"text.words": 0}
STORY = [f"第{n}段从这里开始。它有两句话，还有一个逗号。Then some English words follow {n}." for n in range(60)]


def strings(value):
    if isinstance(value, Shop):
        fields = [value.name, value.latin, value.phone, value.address, value.hours, value.trade]
        return fields + [value.offer() for _ in range(4)]
    return (
        [value] if isinstance(value, str) else [s for part in value if part not in (True, False) for s in strings(part)]
    )


def scene_text(text, max_chars=40):
    """Of all that a user's text replaces."""
    page, screen = text.document, text.screen
    records = text.shop(max_chars), text.notice(3, max_chars), text.door_plate(max_chars), text.road_sign(max_chars)
    singles = page.list_item, screen.title, screen.contact, screen.button, screen.time, screen.subtitle
    singles += screen.tab, screen.menu_item, screen.section, screen.page_title, screen.address, screen.tag
    singles += screen.card, screen.comment
    tables = page.form(20, max_chars), page.table(2, 12, max_chars)
    lists = screen.chat(5, max_chars), screen.list_rows(3, max_chars)
    return strings(
        [
            records,
            [text.advert.line(part, max_chars) for part in get_args(Part)],
            tables,
            lists,
            [call(max_chars) for call in singles],
        ]
    )


def other_text(text, max_chars=40):
    page = text.document
    singles = page.title, page.heading, page.form_title, page.issuer, page.date, page.seal_caption, page.running_head
    singles += page.signing, page.footnote
    return strings(
        [text.receipt(4, max_chars), [call(max_chars) for call in (*singles, page.page_number, page.paragraph)]]
    )


@pytest.mark.parametrize("max_chars", [1, 12, 40])
def test_everything_fits_and_is_drawable_with_no_notation_left(mixer, samples, drawable, max_chars):
    skipped = Counter()
    for text in samples(mixer(PLAIN), 120 if max_chars == 40 else 20, skipped):
        for line in scene_text(text, max_chars):
            assert 1 <= len(line) <= max_chars
            assert drawable.issuperset(line) and not re.search(r"[{}_]|<[a-z ]+>", line)
        assert all(drawable.issuperset(line) and not re.search("[{}_<]", line) for line in other_text(text, max_chars))
    assert not skipped


def test_fonts_without_hanzi_still_get_text(mixer, samples):
    latin = frozenset(map(chr, range(32, 127)))
    for text in samples(mixer(drawable=latin), 3):
        assert all(line and line.isascii() for line in scene_text(text))
        assert all(line.isascii() for line in other_text(text))


def test_a_users_rows_take_the_place_of_all_bundled_text(mixer, samples):
    rows = ["甲乙", "丙丁", "Hello"]
    for text in samples(mixer(rows=rows, recipe="street"), 5):
        assert set(scene_text(text)) == set(rows)
        assert {item.name for item in text.receipt(5).items} <= set(rows)
        assert text.document.issuer() == ""


def test_keywords_have_their_share_but_stay_out_of_numbers(mixer, samples):
    source = mixer({"keywords.words": ["鼐鼒"], "keywords.share": 0.2} | PLAIN)
    shops = [text.shop() for text in samples(source, 300)]
    lines = strings(shops)
    assert sum("鼐鼒" in line for line in lines) / len(lines) == pytest.approx(0.2, abs=0.02)
    assert not any("鼐鼒" in shop.phone + shop.latin for shop in shops)


def test_a_traditional_sample_is_traditional_throughout(mixer, samples):
    for text in samples(mixer({"text.traditional": 1} | PLAIN), 5):
        everything = "".join(scene_text(text) + other_text(text))
        assert not set(everything) & set("电话时间单价额们这为业") and looks_traditional(text.paragraph(100))


def test_pinyin_spells_the_name(mixer, samples):
    assert syllables("重庆银行厦门大厦A") == ["chong", "qing", "yin", "hang", "xia", "men", "da", "sha"]
    shops = [text.shop() for text in samples(mixer(PLAIN, recipe="street"), 100)]
    assert sum(shop.latin.replace(" ", "") == "".join(syllables(shop.name)).upper() for shop in shops) > 40


def test_an_old_price_is_higher(mixer, samples):
    for advert in (text.advert for text in samples(mixer(PLAIN), 50)):
        old, new = (float(re.split("[¥￥]", price)[1]) for price in (advert.line("old_price"), advert.line("price")))
        assert old > new


def test_a_receipt_adds_up(mixer, samples):
    for receipt in (text.receipt(5) for text in samples(mixer(recipe="street"), 100)):
        assert all(int(item.quantity) * Decimal(item.unit_price) == Decimal(item.amount) for item in receipt.items)
        total, *rest = (Decimal(field.value) for field in receipt.totals)
        named = {label: Decimal(value) for label, value in receipt.totals}
        due = total - named.get("优惠", 0)
        assert total == sum(Decimal(item.amount) for item in receipt.items)
        assert named.get("应收", total) == due == (named["现金"] - named["找零"] if "现金" in named else rest[-1])


def test_values_suit_their_labels(mixer, samples):
    patterns = {"性别": "[男女]", "年龄": r"\d\d岁?", "序号": "[123]", "联系电话": r"[\d -]+"}
    pairs = []
    for page in (text.document for text in samples(mixer(PLAIN), 40)):
        table = page.table(3, 5)
        pairs += page.form(8) + [pair for row in table.rows for pair in zip(table.header, row, strict=True)]
    assert {label for label, _ in pairs} >= set(patterns)
    assert all(re.fullmatch(patterns.get(label, ".+"), value) for label, value in pairs)


def test_bundled_paragraphs_are_whole_sentences_with_keywords_along_them(mixer, samples):
    paragraphs = [text.paragraph(240) for text in samples(mixer({"keywords.words": ["鼐鼒"]} | PLAIN), 60)]
    assert all(150 < len(paragraph) <= 240 and paragraph[-1] in "。？！”" for paragraph in paragraphs)
    assert "".join(paragraphs).count("鼐鼒") / len("".join(paragraphs)) * 24 == pytest.approx(0.25, abs=0.04)


def test_a_users_text_flows_through_a_page_and_on_to_the_next(mixer, samples):
    whole, starts = "".join(STORY).replace(" ", ""), []
    for text in samples(mixer(rows=STORY, recipe="street"), 8):
        page = text.document
        pieces = [page.heading(8), page.paragraph(30), page.list_item(9)]
        long = page.paragraph(100)
        page.give_back(long[4:])
        pieces += [long[:4], page.table(2, 2, 10), page.form(2, 12), [page.paragraph(50) for _ in range(8)]]
        starts.append(whole.index("".join(strings(pieces)).replace(" ", "")))
    assert starts[0] == 0 and starts == sorted(set(starts))
    assert all(whole[start - 1] in "。." for start in starts)
    assert starts[7] == pytest.approx(7 * 200 * len(whole) / len("\n".join(STORY)), abs=40)


def test_short_rows_become_headings(mixer, samples):
    [page] = (text.document for text in samples(mixer(rows=["第一章", STORY[0], "第二章"]), 1))
    assert [page.heading(8), page.heading(8), page.paragraph(99), page.heading(8)] == ["第一章", "", STORY[0], "第二章"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("甲乙é𠮷ab ，。.😀", max_size=30), max_size=4), st.integers(1, 12))
def test_the_flow_loses_only_what_no_font_draws(mixer, samples, rows, max_chars):
    rows = [" ".join(row.split()) for row in ["丙", *rows]]
    [text] = samples(mixer(rows=rows, drawable="甲乙丙é𠮷ab ，。."), 1)
    pieces = [text.paragraph(max_chars) for _ in range(130)]
    assert all(1 <= len(piece) <= max_chars and any(piece in row for row in rows) for piece in pieces)
    assert ("".join(rows).replace("😀", "").replace(" ", "") * 2000).startswith("".join(pieces).replace(" ", ""))


def test_a_users_source_fills_paragraphs(mixer, samples):
    class Motto:
        def line(self, request):
            return "安全第一"

    [text] = samples(mixer(extra=[(Motto(), 1)]), 1)
    paragraph = text.paragraph(100)
    assert set(paragraph.split()) == {"安全第一"} and 50 < len(paragraph) <= 100
