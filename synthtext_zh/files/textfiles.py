"""Users' text files, however they were saved: UTF-8, UTF-16, GBK or Big5, with any line ends and stray characters."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from .decoding import decode, encoding_of, not_text, refuse_binary

Rows = list[tuple[int, str]]  # each after its line number

_BLOCK = 1 << 20
_SKIMMED = 1 << 16  # bytes
_LONGEST_ROW = 64 << 20  # bytes
# Controls other than white space, soft hyphens, zero-width and direction marks, variation selectors, stray BOMs,
# and the half characters that JSON can spell.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufe00-\ufe0f\ufeff\ufff9-\ufffc\U000e0000-\U000e01ef]"
)


def read_text(path: Path) -> str:
    """The whole file, with LF line ends."""
    data = path.read_bytes()
    return _with_lf(decode(data, encoding_of(data), path))


def read_together(paths: Iterable[Path]) -> dict[Path, str]:
    """`read_text` for the files of one set, of which some may be too short to show their own encoding."""
    contents = {path: path.read_bytes() for path in paths}
    usual = encoding_of(b"\n".join(contents.values()))
    return {path: _with_lf(decode(data, encoding_of(data, usual), path)) for path, data in contents.items()}


def skim_text(path: Path, *, whole: bool = False) -> str:
    """The start of the text, with U+FFFD for what cannot be decoded: enough to see what kind of file this is."""
    with path.open("rb") as file:
        data = file.read(-1 if whole else _SKIMMED)
    return _INVISIBLE.sub("", _with_lf(data.decode(encoding_of(data), "replace")))


def read_rows(path: Path) -> list[str]:
    """The rows that hold anything, cleaned of stray spaces and invisible characters."""
    return clean_rows(read_text(path))


def numbered_rows(text: str) -> Rows:
    """The rows that hold anything. Tabs and spaces stay, for files with columns."""
    rows = _INVISIBLE.sub("", text).split("\n")
    return [(number, row) for number, row in enumerate(rows, 1) if row.strip()]


def stream_text(path: Path) -> Iterator[str]:
    """What `read_text` gives, a megabyte or so of whole rows at a time."""
    with path.open("rb") as raw:
        blocks = iter(lambda: raw.read(_BLOCK) + raw.readline(_LONGEST_ROW), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
    try:
        with path.open(encoding=encoding_of(sample)) as file:
            while block := file.read(_BLOCK) + file.readline():
                yield refuse_binary(block, path)
    except UnicodeError as error:
        raise not_text(path) from error


def stream_rows(path: Path) -> Iterator[list[str]]:
    """What `read_rows` gives, a megabyte or so at a time."""
    return map(clean_rows, stream_text(path))


def clean(text: str) -> str:
    """`text` as one row: composed (NFC), with nothing invisible, single plain spaces inside and none outside."""
    return " ".join(_visible(text).split())


def clean_rows(text: str) -> list[str]:
    """The rows of `text` that hold anything, each as `clean` gives it."""
    return [" ".join(words) for words in map(str.split, _visible(text).split("\n")) if words]


def _visible(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
