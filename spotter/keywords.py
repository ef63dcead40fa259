"""The keywords that a user gives."""

import re
from collections.abc import Iterable
from pathlib import Path

from synthtext_zh.errors import InputError
from synthtext_zh.textfiles import clean, numbered_rows

_SEPARATOR = re.compile(r"[,;，；、]|\S *\t\s*\S")


def gather_keywords(words: Iterable[str] = (), file: Path | None = None) -> tuple[str, ...]:
    """These words and the file's rows, cleaned, each once."""
    keywords = tuple(dict.fromkeys(map(clean, [*words, *(_rows(file) if file else ())])))
    if "" in keywords:
        raise InputError("--keyword: a keyword cannot be empty")
    return keywords


def _rows(file: Path) -> list[str]:
    rows = [row for _, row in numbered_rows(file)]
    if not rows:
        raise InputError(f"{file}: no keywords; write one a row")
    # Some keywords hold a comma, but where all do, the file is a list on one row or a table.
    if all(map(_SEPARATOR.search, rows)):
        raise InputError(f"{file}: has lists or columns ({clean(rows[0])[:20]}); write one keyword a row, and no more")
    return rows
