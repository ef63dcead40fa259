"""The keywords that a user gives."""

from collections.abc import Iterable
from pathlib import Path

from synthtext_zh.errors import InputError
from synthtext_zh.textfiles import clean, read_rows


def gather_keywords(words: Iterable[str] = (), file: Path | None = None) -> tuple[str, ...]:
    """These words and the file's rows, cleaned, each once."""
    rows = read_rows(file) if file else []
    if file and not rows:
        raise InputError(f"{file}: no keywords; write one a row")
    keywords = tuple(dict.fromkeys([*map(clean, words), *rows]))
    if "" in keywords:
        raise InputError("--keyword: a keyword cannot be empty")
    return keywords
