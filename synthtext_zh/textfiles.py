"""Users' text files, however they were saved."""

from pathlib import Path

from bs4 import UnicodeDammit


def read_text(path: Path) -> str:
    return UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "gb18030"]).unicode_markup or ""


def read_rows(path: Path) -> list[str]:
    """The rows that hold anything, cleaned of stray spaces and invisible characters."""
    return [row.strip() for row in read_text(path).splitlines() if row.strip()]
