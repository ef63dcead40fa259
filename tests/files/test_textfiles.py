import pytest
from hypothesis import given
from hypothesis import strategies as st

from synthtext_zh import InputError
from synthtext_zh.files import textfiles
from synthtext_zh.files.textfiles import clean, numbered_rows, read_rows, stream_rows

ROWS = ["联通营业厅", "𠮷野 １２３", "café 上海", "Tel: 010"]
TEXT = "\n".join(ROWS) + "\n"


def streamed(path):
    return [row for rows in stream_rows(path) for row in rows]


both_readers = pytest.mark.parametrize("read", [read_rows, streamed])


@both_readers
@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-32")),
        b"\xfe\xff" + TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode() + b"\x1a",
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", " \t\n\n\u3000\n\ufeff ").encode(),
        TEXT.replace(" ", "\xa0 \u200b\u3000").replace("通", "通\u200d\ufe0f\xad").encode(),
        TEXT.replace("é", "e\u0301").rstrip().encode(),
    ],
)
def test_a_file_gives_the_same_rows_however_it_was_saved(tmp_path, read, data):
    (tmp_path / "a.txt").write_bytes(data)
    assert read(tmp_path / "a.txt") == ROWS


@both_readers
@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe", b" \r\n"])
def test_an_empty_file_has_no_rows_and_logs_nothing(tmp_path, caplog, read, data):
    (tmp_path / "a.txt").write_bytes(data)
    assert read(tmp_path / "a.txt") == []
    assert not caplog.records


@both_readers
@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"PK\x03\x04\x14\0",
        "café\n".encode("latin-1"),
        "中国银行\n".encode() * 3 + b"\xff\n",
    ],
)
def test_what_is_not_text_is_refused_by_name(tmp_path, read, data):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(InputError, match=r"a\.txt(:\d)?: not text"):
        read(tmp_path / "a.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_a_stream_is_right_across_blocks_and_after_an_ascii_start(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(textfiles, "_BLOCK", 15)
    rows = ["plain"] * 20 + ROWS * 20
    (tmp_path / "a.txt").write_bytes("\r\n".join(rows).encode(encoding))
    assert streamed(tmp_path / "a.txt") == rows


def test_numbered_rows_count_blank_ones_and_keep_tabs():
    assert numbered_rows("a\tb\n\nc") == [(1, "a\tb"), (3, "c")]


@given(st.text())
def test_cleaning_twice_changes_nothing(text):
    assert clean(clean(text)) == clean(text)


@both_readers
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("火鍋 燒烤 銀行", "big5"),
        ("臺北市立圖書館，歡迎光臨", "big5"),
        ("小时 模式 女装", "gbk"),  # valid UTF-8 too
        ("学校", "gbk"),
        ("千 元", "gbk"),
        ("火锅", "gbk"),
        ("滿族", "big5"),  # valid GBK too, in everyday characters
        ("獎章", "big5"),
        ("第1行𠮷 " * 50, "gb18030"),
        ("пиво café ±5°", "utf-8"),  # valid GBK too
    ],
)
def test_a_few_words_are_enough_to_know_the_encoding(tmp_path, read, text, encoding):
    (tmp_path / "a.txt").write_bytes("\r\n".join(text.split()).encode(encoding))
    assert read(tmp_path / "a.txt") == text.split()


@both_readers
def test_a_file_that_reads_as_well_in_gbk_as_in_big5_is_refused(tmp_path, read):
    (tmp_path / "a.txt").write_bytes("滿".encode("big5"))  # 骸 in GBK
    with pytest.raises(InputError, match="UTF-8"):
        read(tmp_path / "a.txt")
