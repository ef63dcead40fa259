"""Which Chinese words a very short file spells: 食品 in GBK is valid UTF-8 too, and 滿族 in Big5 is valid GBK."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from math import prod

from .storage import bundled

GBK, BIG5 = "gb18030", "cp950"

_FEW_BYTES = 24  # beyond ASCII; chardet is sure of a file with more
_WORD_ODDS = 1e6  # how much likelier a reading is for each dictionary word in it
_SURE_ODDS = 100  # how much likelier than the other a reading must be
_ASCII = bytes(range(128))
_HANZI = re.compile(r"[\u4e00-\u9fff]")
_PRIVATE_USE = re.compile(r"[\ue000-\uf8ff]")
_STRAY_LETTER = re.compile(r"[\u01dd-\u0217\u0250-\u02ff\u0321-\u0385\u03cf-\u0400\u0492-\u07ff]")  # 女装 gives Ůװ


def is_few_words(data: bytes) -> bool:
    return 0 < len(data.translate(None, _ASCII)) < _FEW_BYTES


def chinese_encoding(data: bytes, of_its_set: str) -> str | None:
    """GBK or Big5, whichever reads as Chinese. None if the file is UTF-8, or if the choice is in doubt."""
    in_utf8 = _reading(data, "utf-8")
    if _HANZI.search(in_utf8):
        return None
    if of_its_set in (GBK, BIG5) and _reading(data, of_its_set):
        return of_its_set
    in_gbk = _reading(data, GBK)
    if in_utf8:
        return GBK if _word_count(in_gbk) or (in_gbk and _STRAY_LETTER.search(in_utf8)) else None
    gbk, big5 = _likelihood(in_gbk), _likelihood(_reading(data, BIG5))
    return GBK if gbk > _SURE_ODDS * big5 else BIG5 if big5 > _SURE_ODDS * gbk else None


def _reading(data: bytes, encoding: str) -> str:
    """Empty if `data` is not text in this encoding."""
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        return ""
    return "" if _PRIVATE_USE.search(text) else text


def _likelihood(text: str) -> float:
    text = _to_simplified()(text)
    return bool(text) * _WORD_ODDS ** _word_count(text) * prod(_frequencies().get(char, 1) for char in text)


def _word_count(text: str) -> int:
    return sum(first + second in _frequencies() for first, second in pairwise(text))


@cache
def _to_simplified() -> Callable[[str], str]:
    from opencc import OpenCC  # slow to import, and seldom needed

    return OpenCC("t2s").convert


@cache
def _frequencies() -> dict[str, int]:
    rows = (bundled("recipes") / "text" / "words.txt").read_text("utf-8").splitlines()
    return {word: int(count) for count, *words in map(str.split, rows) for word in words}
