"""Users' text files, however they were saved: UTF-8, UTF-16 or GBK, with any line ends and stray characters."""

import codecs
import logging
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from bs4.dammit import EncodingDetector, UnicodeDammit

from .errors import InputError

_BLOCK = 1 << 20
_ENCODINGS = {"utf-8", "gb18030", "utf-16le", "utf-16be", "utf-32le", "utf-32be"}
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BINARY = re.compile(r"[\x00-\x06]")
_SEPARATOR = re.compile(r"[,;，；、]|\S *\t\s*\S")
# Big5 is valid GB18030 too, but comes out full of GBK's user-defined characters.
_USER_DEFINED = re.compile(r"[\ue000-\ue765]")
# Controls other than white space, soft hyphens, zero-width and direction marks, variation selectors, stray BOMs,
# and the half characters that JSON can spell.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufe00-\ufe0f\ufeff\ufff9-\ufffc\U000e0000-\U000e01ef]"
)

# Undecodable files get our own one-line error, without the library's warning before it.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_text(path: Path) -> str:
    """The whole file, with LF line ends."""
    return _decode(path.read_bytes(), path)[0].replace("\r\n", "\n").replace("\r", "\n")


def read_rows(path: Path) -> list[str]:
    """The rows that hold anything, cleaned of stray spaces and invisible characters."""
    return _clean_rows(read_text(path))


def numbered_rows(path: Path) -> list[tuple[int, str]]:
    """The rows that hold anything, each after its line number. Tabs and spaces stay, for files with columns."""
    rows = _INVISIBLE.sub("", read_text(path)).split("\n")
    return [(number, row) for number, row in enumerate(rows, 1) if row.strip()]


def read_keywords(path: Path) -> list[str]:
    """The rows of a keyword file, cleaned."""
    rows = [row for _, row in numbered_rows(path)]
    if not rows:
        raise InputError(f"{path}: no keywords; write one a row")
    # Some keywords hold a comma, but where all do, the file is a list on one row or a table.
    if all(map(_SEPARATOR.search, rows)):
        raise InputError(f"{path}: has lists or columns ({clean(rows[0])[:20]}); write one keyword a row, and no more")
    return list(map(clean, rows))


def stream_rows(path: Path) -> Iterator[list[str]]:
    """What `read_rows` gives, a megabyte or so at a time."""
    with path.open("rb") as raw:
        blocks = iter(lambda: raw.read(_BLOCK) + raw.readline(_BLOCK * 64), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
    # A block cut at a line feed ends half-way through a UTF-16 character, so there the BOM alone must decide.
    encoding = EncodingDetector.strip_byte_order_mark(sample)[1] or _decode(sample, path)[1]
    try:
        with path.open(encoding=encoding) as file:
            while block := file.read(_BLOCK) + file.readline():
                if _BINARY.search(block):
                    raise _not_text(path)
                yield _clean_rows(block)
    except UnicodeDecodeError as error:
        raise _not_text(path) from error


def clean(text: str) -> str:
    """`text` as one row: composed (NFC), with nothing invisible, single plain spaces inside and none outside."""
    return " ".join(_visible(text).split())


def _clean_rows(text: str) -> list[str]:
    return [" ".join(words) for words in map(str.split, _visible(text).split("\n")) if words]


def _visible(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _decode(data: bytes, path: Path) -> tuple[str, str]:
    """The text and the name of its encoding."""
    if data in _EMPTY:
        return "", "utf-16" if len(data) == 2 else "utf-8"
    result = UnicodeDammit(data, user_encodings=["utf-8", "gb18030"])
    text, encoding = result.unicode_markup or "", result.original_encoding or ""
    if encoding not in _ENCODINGS or result.contains_replacement_characters or _BINARY.search(text):
        raise _not_text(path)
    if encoding == "gb18030" and _USER_DEFINED.search(text):
        raise _not_text(path)
    return text, encoding


def _not_text(path: Path) -> InputError:
    return InputError(f"{path}: not text in UTF-8, UTF-16 or GBK; save it as plain text in UTF-8")
