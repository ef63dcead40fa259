"""The keywords that a user gives."""

from collections.abc import Iterable
from pathlib import Path

from synthtext_zh.errors import InputError
from synthtext_zh.textfiles import clean, read_keywords


def gather_keywords(words: Iterable[str] = (), file: Path | None = None) -> tuple[str, ...]:
    """These words and the file's rows, cleaned, each once."""
    keywords = tuple(dict.fromkeys(map(clean, [*words, *(read_keywords(file) if file else ())])))
    if "" in keywords:
        raise InputError("--keyword: a keyword cannot be empty")
    return keywords
