"""Bytes to text. chardet names the encoding. Of a few Chinese words it cannot, so our dictionary does."""

import re
from pathlib import Path

import chardet

from ..errors import InputError
from .few_words import BIG5, GBK, chinese_encoding, is_few_words

_UNMISTAKABLE = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_BINARY = re.compile(r"[\x00-\x06]")
_NOT_GBK = re.compile(r"[\ue000-\ue765]|\ufffd.", re.DOTALL)  # a sample may end inside its last character


def encoding_of(data: bytes, of_its_set: str = "utf-8") -> str:
    """The name of a codec. It is UTF-8 where nothing fits, so that decoding shows the place of the fault."""
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=("utf-8", GBK, BIG5, *_UNMISTAKABLE),
        no_match_encoding=GBK,  # chardet turns it down where rare characters are many
        compat_names=False,
    )["encoding"]
    if found and found not in _UNMISTAKABLE and is_few_words(data):
        return chinese_encoding(data, of_its_set) or "utf-8"
    damaged = found == GBK and _NOT_GBK.search(data.decode(found, "replace"))
    return found if found and not damaged else "utf-8"


def decode(data: bytes, encoding: str, path: Path) -> str:
    """The text of the file at `path`, or an error that names the line with a bad byte."""
    try:
        return refuse_binary(data.decode(encoding), path)
    except UnicodeDecodeError as error:
        refuse_binary(data.decode(encoding, "ignore"), path)
        line = data[: error.start].decode(encoding, "ignore").count("\n") + 1
        raise InputError(
            f"{path}:{line}: not text in UTF-8, UTF-16, GBK or Big5, or too little to tell which; "
            "correct this line, or save the file as UTF-8"
        ) from error


def refuse_binary(text: str, path: Path) -> str:
    """`text`, unless it has control characters that no text file has."""
    if _BINARY.search(text):
        raise not_text(path)
    return text


def not_text(path: Path) -> InputError:
    return InputError(f"{path}: not text in UTF-8, UTF-16, GBK or Big5; save it as plain text or CSV, in UTF-8")
