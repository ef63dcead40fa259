"""Named sets of characters, and the kinds of character that can stand as one labelled box."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

from ..errors import InputError, did_you_mean
from ..files.storage import bundled
from ..files.textfiles import stream_rows

SPACES = " \u3000"
_HANZI_RUN = re.compile("[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+")
# Letters, marks and symbols by their Unicode category, yet invisible: fillers, joiners and variation selectors.
_INVISIBLE = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufffc\U0001d159").union(
    map(chr, [*range(0x180B, 0x1810), *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)])
)


def is_hanzi(char: str) -> bool:
    """Whether `char` is a CJK unified ideograph, of any extension."""
    return (
        "\u4e00" <= char <= "\u9fff"
        or "\u3400" <= char <= "\u4dbf"
        or "\U00020000" <= char < "\U0002f800"
        or "\U00030000" <= char <= "\U0003ffff"
    )


def has_hanzi(text: str) -> bool:
    return _HANZI_RUN.search(text) is not None


def without_hanzi(text: str) -> str:
    return _HANZI_RUN.sub("", text)


def is_blank(char: str) -> bool:
    """Whether a font is right to draw nothing for `char`."""
    return unicodedata.category(char) in ("Zs", "Zl", "Zp", "Cc", "Cf", "Cs") or char in _INVISIBLE


def stands_alone(char: str) -> bool:
    """Whether `char` is visible, and means the same when it is set by itself in a left-to-right line.

    Controls, spaces, combining marks, private use and right-to-left scripts are not.
    """
    return is_hanzi(char) or (
        unicodedata.category(char)[0] in "LNPS"
        and unicodedata.bidirectional(char) not in ("R", "AL")
        and char not in _INVISIBLE
    )


@cache
def hanzi_of(encoding: str, codes: range) -> str:
    """The hanzi at these two-byte codes of an encoding."""
    decoded = (code.to_bytes(2).decode(encoding, "ignore") for code in codes)
    return "".join(dict.fromkeys(char for char in decoded if len(char) == 1 and is_hanzi(char)))


_NAMED: dict[str, Callable[[], str]] = {
    "gb2312-1": lambda: hanzi_of("gb2312", range(0xB0A1, 0xD7FA)),
    "gb2312": lambda: hanzi_of("gb2312", range(0xB0A1, 0xF7FF)),
    "standard": lambda: "".join((bundled("fonts") / "standard.txt").read_text(encoding="utf-8").split()),
    "gbk": lambda: hanzi_of("gbk", range(0x8140, 0xFEFF)),
    "big5-1": lambda: hanzi_of("big5", range(0xA440, 0xC67F)),
    "big5": lambda: hanzi_of("big5", range(0xA440, 0xF9D6)),
    "ascii": lambda: "".join(map(chr, range(0x21, 0x7F))),
    "punctuation": lambda: "，。、；：？！“”‘’（）《》〈〉【】「」『』〔〕…—·～",
}
CHARSETS = tuple(_NAMED)


@cache
def _named(name: str) -> str:
    return _NAMED[name]()


def frequencies(name_or_file: str) -> Counter[str]:
    """How often each character occurs in a text file, or once each for a named set. Spaces are left out."""
    if name_or_file.lower() in _NAMED:
        return Counter(_named(name_or_file.lower()))
    path = Path(name_or_file).expanduser()
    if not path.exists():
        hint = did_you_mean(name_or_file, CHARSETS)
        raise InputError(f"{name_or_file}: neither a file nor one of {', '.join(CHARSETS)}{hint}")
    counts: Counter[str] = Counter()
    for rows in stream_rows(path):
        counts.update("".join(rows))
    counts = Counter({char: count for char, count in counts.items() if not char.isspace()})
    if not counts:
        raise InputError(f"{path}: holds no characters")
    return counts


def charset(name_or_file: str) -> str:
    """The distinct characters of a named set (`CHARSETS`) in its own order, or of a text file as they first occur.

    The Chinese sets hold only their standard's hanzi.
    """
    return "".join(frequencies(name_or_file))
