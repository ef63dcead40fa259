"""Traditional characters, as Taiwan and Hong Kong write them."""

from functools import cache

import opencc

from ..glyphs.charsets import has_hanzi, is_hanzi

CONVERSIONS = ("s2tw", "s2tw", "s2hk")  # OpenCC's names; a sample takes one of them
_CORNER_QUOTES = str.maketrans("“”‘’", "「」『』")


def to_traditional(text: str, conversion: str = "s2tw") -> str:
    if not has_hanzi(text):
        return text
    return _converter(conversion).convert(text).translate(_CORNER_QUOTES)


def to_simplified(text: str) -> str:
    return _converter("t2s").convert(text)


def looks_traditional(text: str) -> bool:
    """Whether the hanzi of `text` are all in Big5, and not all in GB2312."""
    if text.isascii() or b"?" not in text.encode("gb2312", "replace"):  # as most lines are
        return False
    hanzi = "".join(filter(is_hanzi, text))
    return b"?" in hanzi.encode("gb2312", "replace") and b"?" not in hanzi.encode("big5hkscs", "replace")


@cache
def _converter(conversion: str) -> opencc.OpenCC:
    return opencc.OpenCC(conversion)
